// SPDX-License-Identifier: MIT
/*
 * Linux's perf driver counts the events of top-down's first level, and the
 * formulas in perf's tables turn them into the slots that the model's rule gives.
 */
#include "kselftest_harness.h"
#include "perf.h"

#define TURNS 10000

#define ANY	 (1 << 21)
#define INVERT	 (1 << 23)
#define CMASK(n) ((n) << 24)

#define ZEN_NO_DISPATCH(umask) (0x1000000a0ULL | (umask) << 8)

#define FRONT_END (cpu_is("zen") ? ZEN_NO_DISPATCH(0x01) : 0x019c)
#define RETIRED	  (cpu_is("zen") ? 0x00c1 : 0x02c2)
#define RECOVERY  (cpu_is("haswell") ? 0x030d | CMASK(1) : 0x010d)
#define WIDTH	  (cpu_is("zen") ? 6 : 4)

/* Each of these has 10 steps in a turn, of which the last is a branch. */
/* clang-format off */
static ONE_COPY void registers(unsigned long n)
{
	asm volatile("1: .rept 8; inc %%eax; .endr\n"
		     "dec %0; jnz 1b"
		     : "+r"(n) : : "eax");
}

static ONE_COPY void loads(unsigned long n)
{
	static const int word;

	asm volatile("1: .rept 8; mov %1, %%eax; .endr\n"
		     "dec %0; jnz 1b"
		     : "+r"(n) : "m"(word) : "eax");
}

extern const char first_target[], second_target[];

static ONE_COPY void branches(unsigned long n)
{
	asm volatile("1: .rept 2; jz 2f; 2: jmp 3f; 3: nop; .endr\n"
		     "jmp *%1; .globl first_target; first_target:\n"
		     "jmp *%2; .globl second_target; second_target:\n"
		     "dec %0; jnz 1b"
		     : "+&r"(n) : "r"(first_target), "r"(second_target));
}
/* clang-format on */

struct slots {
	int64_t all, retiring, bad_speculation, front_end, back_end;
};

static int64_t count(uint64_t select, workload *work)
{
	return perf_count(raw(select), work, TURNS);
}

static struct slots measure(workload *work)
{
	struct slots slots = {
		.all = WIDTH * perf_count(generic(PERF_COUNT_HW_CPU_CYCLES),
					  work, TURNS),
		.retiring = count(RETIRED, work),
		.front_end = count(FRONT_END, work),
	};

	if (cpu_is("zen")) {
		slots.bad_speculation = count(0x07aa, work) - slots.retiring;
		slots.back_end = count(ZEN_NO_DISPATCH(0x1e), work);
	} else {
		slots.bad_speculation = count(0x010e, work) - slots.retiring +
					WIDTH * count(RECOVERY, work);
		slots.back_end = slots.all - slots.retiring -
				 slots.bad_speculation - slots.front_end;
	}
	return slots;
}

TEST(each_slot_has_one_fate)
{
	/* What a turn has. The last three are kinds of branch. */
	static const struct {
		workload *work;
		int steps, loads, conditional, direct, indirect;
	} turns[] = {
		{ registers, 10, 0, 1, 0, 0 },
		{ loads, 10, 8, 1, 0, 0 },
		{ branches, 10, 0, 3, 2, 2 },
		{ loop, LOOP_INSNS, LOOP_LOADS, 1, 2, 0 },
		{ system_call, SYSCALL_INSNS, 0, 1, 0, 1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(turns); i++) {
		typeof(*turns) *t = &turns[i];
		struct slots slots = measure(t->work);

		EXPECT_EQ(t->steps * TURNS, slots.retiring);
		EXPECT_EQ((t->conditional + WIDTH * t->indirect) * TURNS,
			  slots.bad_speculation);
		EXPECT_EQ(((WIDTH - 1) * t->conditional + WIDTH * t->direct) *
				  TURNS,
			  slots.front_end);
		EXPECT_EQ(((WIDTH - 1) * t->steps + WIDTH * t->loads) * TURNS,
			  slots.back_end);
		EXPECT_EQ(slots.all, slots.retiring + slots.bad_speculation +
					     slots.front_end + slots.back_end);
	}
}

/* A turn has 17 cycles. The front end starves in 2, and delivers one slot in 3. */
TEST(a_counter_mask_counts_cycles)
{
	EXPECT_EQ(5 * TURNS, count(FRONT_END | CMASK(1), branches));
	EXPECT_EQ(5 * TURNS, count(FRONT_END | CMASK(WIDTH - 1), branches));
	EXPECT_EQ(2 * TURNS, count(FRONT_END | CMASK(WIDTH), branches));
	EXPECT_EQ(0, count(FRONT_END | CMASK(WIDTH + 1), branches));
	EXPECT_EQ(12 * TURNS, count(FRONT_END | CMASK(1) | INVERT, branches));
	EXPECT_EQ(7 * TURNS, count(RETIRED | CMASK(1) | INVERT, branches));
	EXPECT_EQ(17 * TURNS, count(RETIRED | CMASK(16) | INVERT, branches));
}

TEST(a_thread_has_its_core_to_itself)
{
	if (cpu_is("zen")) {
		EXPECT_EQ(0, count(ZEN_NO_DISPATCH(0x60), branches));
		return;
	}
	/* CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE and REF_XCLK */
	EXPECT_EQ(10 * TURNS, count(0x023c, branches));
	EXPECT_EQ(10 * TURNS, count(0x013c, branches));
	EXPECT_EQ(2 * TURNS, count(RECOVERY | ANY, branches));
}

TEST(slots_can_be_sampled)
{
	struct perf_event_attr attr = raw(FRONT_END);

	attr.sample_period = (WIDTH - 1) * TURNS;
	EXPECT_EQ(10,
		  perf_sample(attr, registers, 10 * TURNS + TURNS / 2)->count);
}

TEST_HARNESS_MAIN
