// SPDX-License-Identifier: MIT
/* A program that is slower than it looks. Documentation/slow.md finds out why. */
#include <stdio.h>

#define NR_PRODUCTS 20000
#define NR_ORDERS   3000

struct product {
	struct product *next;
	unsigned int id;
	unsigned int price;
	char name[112];
};

static struct product catalogue[NR_PRODUCTS], *products;

static void add_product(unsigned int id)
{
	struct product *new = &catalogue[id * 7919 % NR_PRODUCTS];

	new->id = id;
	new->price = 100 + id % 900;
	snprintf(new->name, sizeof(new->name), "product");
	new->next = products;
	products = new;
}

static unsigned int price_of(unsigned int id)
{
	const struct product *p;

	for (p = products; p->id != id; p = p->next)
		continue;
	return p->price;
}

int main(void)
{
	unsigned long total = 0;

	for (unsigned int id = 0; id < NR_PRODUCTS; id++)
		add_product(id);
	for (unsigned int order = 0; order < NR_ORDERS; order++)
		total += price_of(order * 6007 % NR_PRODUCTS);
	printf("total %lu\n", total);
	return 0;
}
