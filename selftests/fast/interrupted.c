// SPDX-License-Identifier: MIT
/*
 * A fast read is right wherever it is interrupted. The trap flag sends a signal
 * after each instruction, and the handler disturbs the read after the first,
 * then in another read after the second, and so on.
 */
#include <sched.h>
#include <signal.h>
#include <ucontext.h>
#include <x86intrin.h>

#include "common.h"
#include "kselftest_harness.h"

#define TRAP_FLAG 0x100

/* No counter holds as much, so a read that mixes two states is far out. */
#define BASE (1ull << 52)

static int fd;
static struct pfm_fast *fast;
static void (*disturb)(void);
static volatile sig_atomic_t steps_left, in_child;

static void on_trap(int signal __attribute__((unused)),
		    siginfo_t *info __attribute__((unused)), void *context)
{
	if (--steps_left)
		return;
	((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
	disturb();
}

static __attribute__((noinline)) void set_trap_flag(bool on)
{
	__writeeflags(on ? __readeflags() | TRAP_FLAG :
			   __readeflags() & ~TRAP_FLAG);
}

static void read_in_handler(void)
{
	uint64_t before = read_pmd(fd, 0, PMD_INSNS), count;

	must(pfm_fast_read(fast, &count, 1));
	if (count < before || count > read_pmd(fd, 0, PMD_INSNS))
		abort();
}

static void let_neighbour_run(void)
{
	usleep(500);
}

static void migrate(void)
{
	pin_thread(0, sched_getcpu() == nth_cpu(0));
}

static void stop(void)
{
	must(pfm_stop(fd));
}

static void unload(void)
{
	must(pfm_unload_context(fd));
	switch_away();
}

static void advance(void)
{
	write_pmd(fd, 0, PMD_INSNS, 2 * BASE);
	write_pmd(fd, 0, PMD_BRANCHES, 2 * BASE);
}

static void change_set(void)
{
	must(pfm_start(fd, &(pfarg_start_t){ .start_set = 1 }));
}

/* The child finishes the read too, while the parent waits. */
static void split(void)
{
	pid_t child = must(fork());

	in_child = !child;
	if (child && !succeeds(child))
		abort();
}

/* clang-format off */
FIXTURE(step) {};

FIXTURE_VARIANT(step) {
	void (*disturb)(void);
};

FIXTURE_VARIANT_ADD(step, read_in_handler) { read_in_handler };
FIXTURE_VARIANT_ADD(step, let_neighbour_run) { let_neighbour_run };
FIXTURE_VARIANT_ADD(step, migrate) { migrate };
FIXTURE_VARIANT_ADD(step, stop) { stop };
FIXTURE_VARIANT_ADD(step, unload) { unload };
FIXTURE_VARIANT_ADD(step, advance) { advance };
FIXTURE_VARIANT_ADD(step, change_set) { change_set };
FIXTURE_VARIANT_ADD(step, split) { split };
/* clang-format on */

FIXTURE_SETUP(step)
{
	struct sigaction action = { .sa_sigaction = on_trap,
				    .sa_flags = SA_SIGINFO };

	disturb = variant->disturb;
	must(sigaction(SIGTRAP, &action, NULL));
	if (disturb == let_neighbour_run)
		start_neighbour();
	fd = counting_context(0);
	must(pfm_create_evtsets(fd, &(pfarg_setdesc_t){ .set_id = 1 }, 1));
	count_event(fd, 1, PMD_INSNS, EVENT_CYCLES);
	count_event(fd, 1, PMD_BRANCHES, EVENT_CYCLES);
}

FIXTURE_TEARDOWN(step)
{
	close(fd);
}

/* Return: whether both counts are true, and of one moment. */
static bool read_disturbed_after(int steps)
{
	uint64_t before[2], counts[2];
	bool right = true;

	write_pmd(fd, 0, PMD_INSNS, BASE);
	write_pmd(fd, 0, PMD_BRANCHES, BASE);
	load_on(fd, gettid());
	fast = open_fast(fd, both_pmds, 2);
	must(pfm_start(fd, NULL));
	spin(1000);
	for (int n = 0; n < 2; n++)
		before[n] = read_pmd(fd, 0, n);

	steps_left = steps;
	set_trap_flag(true);
	must(pfm_fast_read(fast, counts, 2));
	set_trap_flag(false);

	for (int n = 0; n < 2; n++)
		right &= counts[n] >= before[n] &&
			 counts[n] <= read_pmd(fd, 0, n) &&
			 counts[n] % BASE < BASE >> 24;
	right &= counts[0] / BASE == counts[1] / BASE;
	if (in_child)
		_exit(!right);
	must(pfm_unload_context(fd));
	pfm_fast_close(fast);
	return right;
}

TEST_F_TIMEOUT(step, after_each_instruction, TIME_LIMIT)
{
	int steps = 0;

	do {
		int wrong_after = read_disturbed_after(++steps) ? 0 : steps;

		ASSERT_EQ(0, wrong_after);
	} while (!steps_left);
	EXPECT_GT(steps, 20);
}

TEST_HARNESS_MAIN
