// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "halves.h"

#define TURNS	   1000000
#define TURN_INSNS 2
#define GLUE	   50000 /* more than the calls around the loop take */

void work(void)
{
	long turns = TURNS;

	__asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns));
}

void check_count(const char *library, long long instructions)
{
	long long extra = instructions - TURNS * TURN_INSNS;

	if (extra < 0 || extra > GLUE)
		errx(1, "%s counted %lld instructions", library, instructions);
}

int main(void)
{
	use_ours();
	use_theirs();
	use_ours();
	puts("both work");
	return 0;
}
