// SPDX-License-Identifier: MIT
/* A system-wide context counts all that runs on one CPU. */
#include "support/case.h"

#define TURNS 1000000
#define RUN   (TURNS * SPIN_INSNS)

/* The test machine runs nothing else. A real one may. */
static uint64_t others(void)
{
	return on_model() ? RUN / 100 : 100ull * RUN;
}

static int context_on_cpu(int n)
{
	int fd = counting_context(PFM_FL_SYSTEM_WIDE);

	load_on(fd, nth_cpu(n));
	return fd;
}

CASE(the_callers_own_cpu)
{
	int fd = context_on_cpu(0);

	pin_thread(0, 0);
	spin(TURNS);
	EXPECT_EQ(insns(fd), 0);
	run_counted(fd, spin, TURNS);
	spin(TURNS);
	EXPECT_WITHIN(insns(fd), RUN + COUNTED_INSNS, others());
	EXPECT_EQ(info_of(fd).live, 1);
}

CASE(every_thread_on_the_cpu)
{
	int fd = context_on_cpu(0);
	struct actor *process, *thread;

	pin_thread(0, 0);
	must(pfm_start(fd, NULL));
	process = spawn(ACTOR_PROCESS, TURNS);
	thread = spawn(ACTOR_THREAD, TURNS);
	join(process);
	join(thread);
	must(pfm_unload_context(fd));
	EXPECT_WITHIN(insns(fd), 2 * RUN, others());
	EXPECT_FALSE(has_message(fd));
}

CASE(each_cpu_apart_and_from_afar)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int near, far;

	if (nr_cpus() < 2)
		SKIP(return, "there is only one CPU");
	pin_thread(0, 0);
	pin_thread(target->tid, 1);
	near = context_on_cpu(0);
	far = context_on_cpu(1);
	write_pmd(far, 0, PMD_INSNS, 1ull << 40);
	must(pfm_start(near, NULL));
	must(pfm_start(far, NULL));
	spin(TURNS);
	finish(target, 3 * TURNS);

	EXPECT_WITHIN(insns(near), RUN, others());
	EXPECT_WITHIN(insns(far) - (1ull << 40), 3 * RUN, others());
	close(far);
	EXPECT_EQ(read_sysfs("sys_sessions_count"), 1);
}

CASE(the_kernel_of_an_idle_cpu)
{
	int fd = context_on_cpu(1);

	pin_thread(0, 0);
	write_pmc(fd, 0, PMD_INSNS,
		  (event_select(EVENT_INSNS) & ~SELECT_USER) | SELECT_KERNEL);
	must(pfm_start(fd, NULL));
	EXPECT_TRUE(eventually(insns(fd) > 1000));
}

CASE(one_context_to_a_cpu)
{
	int first = context_on_cpu(0);
	int second = counting_context(PFM_FL_SYSTEM_WIDE);

	EXPECT_REFUSED(pfm_attach(second, 0, nth_cpu(0)), EBUSY, "CPU");
	must(pfm_unload_context(first));
	EXPECT_EQ(pfm_attach(second, 0, nth_cpu(0)), 0);
}

CASE(the_two_kinds_exclude_each_other)
{
	int system = context_on_cpu(1), thread = counting_context(0);

	pin_thread(0, 0);
	EXPECT_REFUSED(pfm_attach(thread, 0, gettid()), EBUSY, "system-wide");
	must(pfm_unload_context(system));

	load_on(thread, gettid());
	EXPECT_REFUSED(pfm_attach(system, 0, nth_cpu(1)), EBUSY, "thread");
	run_counted(thread, spin, TURNS);
	EXPECT_COUNT(insns(thread), RUN + COUNTED_INSNS);
	close(thread);
	EXPECT_EQ(pfm_attach(system, 0, nth_cpu(1)), 0);
}

TEST_HARNESS_MAIN
