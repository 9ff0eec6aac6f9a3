// SPDX-License-Identifier: MIT
#include "turns.h"

#define COPIED 12

/* clang-format off */
ONE_COPY void registers(unsigned long n)
{
	asm volatile("1: .rept 8; inc %%eax; .endr\n"
		     "dec %0; jnz 1b"
		     : "+r"(n) : : "eax");
}

ONE_COPY void loads(unsigned long n)
{
	static const int word;

	asm volatile("1: .rept 8; mov %1, %%eax; .endr\n"
		     "dec %0; jnz 1b"
		     : "+r"(n) : "m"(word) : "eax");
}

extern const char first_target[], second_target[];

ONE_COPY void branches(unsigned long n)
{
	asm volatile("1: .rept 2; jz 2f; 2: jmp 3f; 3: nop; .endr\n"
		     "jmp *%1; .globl first_target; first_target:\n"
		     "jmp *%2; .globl second_target; second_target:\n"
		     "dec %0; jnz 1b"
		     : "+&r"(n) : "r"(first_target), "r"(second_target));
}

static ONE_COPY void strings(unsigned long n)
{
	static char bytes[COPIED];
	char *to;

	asm volatile("1: mov %[count], %%ecx; mov %[bytes], %[to]; rep stosb\n"
		     "dec %0; jnz 1b"
		     : "+&r"(n), [to] "=&D"(to)
		     : [count] "i"(COPIED), [bytes] "r"(bytes) : "ecx", "memory");
}

const struct turn known_turns[] = {
	{ registers,   10,	      0,      0,	  1, 0, 0, 0 },
	{ loads,       10,	      0,      8,	  1, 0, 0, 0 },
	{ branches,    10,	      0,      0,	  3, 2, 2, 0 },
	{ strings,     5 + COPIED,    COPIED, 0,	  1, 0, 0, 0 },
	{ loop,	       LOOP_INSNS,    0,      LOOP_LOADS, 1, 2, 0, 0 },
	{ system_call, SYSCALL_INSNS, 0,      0,	  1, 0, 0, 1 },
	{}
};
/* clang-format on */

int64_t slots_by_rule(int64_t slots[NR_FATES], const struct turn *turn,
		      int width, int64_t n)
{
	slots[HEAVY_OPERATIONS] = n * turn->repeats;
	slots[MISPREDICTIONS] =
		n * (turn->conditional + width * turn->indirect);
	slots[FETCH_LATENCY] = n * width * turn->direct;
	slots[MEMORY_BOUND] = n * width * turn->loads;

	slots[RETIRING] = n * turn->steps;
	slots[BAD_SPECULATION] = slots[MISPREDICTIONS] + n * width * turn->far;
	slots[FRONT_END_BOUND] =
		slots[FETCH_LATENCY] + n * (width - 1) * turn->conditional;
	slots[BACK_END_BOUND] =
		slots[MEMORY_BOUND] + n * (width - 1) * turn->steps;
	return slots[RETIRING] + slots[BAD_SPECULATION] +
	       slots[FRONT_END_BOUND] + slots[BACK_END_BOUND];
}
