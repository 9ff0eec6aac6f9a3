// SPDX-License-Identifier: MIT
/*
 * known WORK ROUNDS [TURNS]
 *
 * A program whose instructions, data and callers are known, and which has no frame
 * pointers. In each round it moves to the next of its CPUs, lets others run, and then
 * runs TURNS turns of one loop. It moves while outer(), middle() and inner() are on its
 * stack.
 */
#include <err.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <selftest.h>

#include "known_loops.h"

#define USUAL_TURNS 25000

/* This is twice the first-level cache, and the range of scan()'s 16-bit offset. */
#define ARRAY_BYTES (64 << 10)

#define TLB_ENTRIES 512
#define PAGE_BYTES  4096

#define FRAME  __attribute__((noipa))
#define UNUSED __attribute__((unused))

/* They have contents, so that they are in the file's mapping, where perf finds names. */
static char loaded[ARRAY_BYTES] = { 1 }, stored[ARRAY_BYTES] = { 1 };

/* One load from each page, of twice as many as the TLB holds. */
static FRAME void stride(unsigned long turns, void *first UNUSED,
			 void *second UNUSED)
{
	static volatile char pages[TLB_ENTRIES * 2][PAGE_BYTES];

	while (turns--)
		(void)pages[turns % (TLB_ENTRIES * 2)][0];
}

static FRAME void lock(unsigned long turns, void *first, void *second UNUSED)
{
	while (turns--)
		__atomic_fetch_add((char *)first, 1, __ATOMIC_SEQ_CST);
}

static FRAME void third_link(void)
{
}

static FRAME void second_link(void)
{
	third_link();
}

static FRAME void first_link(void)
{
	second_link();
}

/* Each turn goes down a chain of three calls, and comes back. */
static FRAME void chain(unsigned long turns, void *first UNUSED,
			void *second UNUSED)
{
	while (turns--)
		first_link();
}

static const struct work {
	const char *name;
	loop_t *loop;
	void *first, *second;
} works[] = {
	{ "scan", scan, loaded, stored },
	{ "mix", mix, leaf, direct_jump },
	{ "stride", stride, NULL, NULL },
	{ "lock", lock, loaded, NULL },
	{ "calls", call_kernel, loaded, stored },
	{ "split", split, NULL, NULL },
	{ "chain", chain, NULL, NULL },
};

static unsigned long rounds, nr_turns = USUAL_TURNS;
static cpu_set_t allowed;
static int last_cpu;

static void move_on(void)
{
	static int cpu = -1;
	cpu_set_t next;

	do
		cpu = cpu < last_cpu ? cpu + 1 : 0;
	while (!CPU_ISSET(cpu, &allowed));
	CPU_ZERO(&next);
	CPU_SET(cpu, &next);
	must(sched_setaffinity(0, sizeof(next), &next));
	sched_yield();
}

static FRAME void inner(const struct work *work)
{
	while (rounds--) {
		move_on();
		work->loop(nr_turns, work->first, work->second);
	}
}

static FRAME void middle(const struct work *work)
{
	inner(work);
}

static FRAME void outer(const struct work *work)
{
	middle(work);
}

int main(int argc, char **argv)
{
	must(sched_getaffinity(0, sizeof(allowed), &allowed));
	last_cpu = (int)sysconf(_SC_NPROCESSORS_CONF) - 1;
	for (size_t i = 0; argc > 2 && i < sizeof(works) / sizeof(*works);
	     i++) {
		if (strcmp(argv[1], works[i].name))
			continue;
		rounds = strtoul(argv[2], NULL, 10);
		if (argc > 3)
			nr_turns = strtoul(argv[3], NULL, 10);
		outer(&works[i]);
		return EXIT_SUCCESS;
	}
	errx(EXIT_FAILURE, "usage: known WORK ROUNDS [TURNS]");
}
