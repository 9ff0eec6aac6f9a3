// SPDX-License-Identifier: MIT
/* The mygroup scope: who is a member, and what each call does to the totals. */
#include <kselftest_harness.h>

#include "common.h"

TEST(a_group_is_the_founder_and_its_descendants)
{
	struct worker *elder, *child, *grandchild, *nephew, *process;

	drop_privilege();
	elder = new_thread(NULL);
	ASSERT_EQ(0, set_my_group());
	EXPECT_EQ(1, group_data().ginfo.members);
	child = new_thread(NULL);
	grandchild = new_thread(child);
	nephew = new_thread(elder);
	process = new_process(NULL);

	work(1);
	work_on(child, 2);
	work_on(grandchild, 4);
	work_on(elder, 8);
	work_on(nephew, 8);
	work_on(process, 8);
	EXPECT_EQ(7, group_units());
	EXPECT_EQ(7, on(grandchild, group_units));
	EXPECT_EQ(4, on(grandchild, thread_units));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(elder, group_units));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(nephew, group_units));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(process, group_units));
	EXPECT_EQ(3, group_data().ginfo.members);
	EXPECT_EQ(1, (int)group_data().ginfo.flags.b.consistent);
	EXPECT_EQ(0, (int)group_data().ginfo.flags.b.process);
	finish(process);
}

TEST(totals_are_exactly_the_sum_of_the_members)
{
	struct worker *members[4];
	long long sum;

	ASSERT_EQ(0, set_my_group());
	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		members[i] = new_thread(NULL);
		pin_thread(members[i]->tid, i);
		keep_busy(members[i]);
	}
	EXPECT_EQ(0, pm_stop_mygroup());

	sum = thread_count();
	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		pm_data_t data;

		rest(members[i]);
		EXPECT_EQ(0,
			  pm_get_data_thread(getpid(), members[i]->tid, &data));
		EXPECT_LE(UNIT, data.accu[INSNS]);
		sum += data.accu[INSNS];
	}
	EXPECT_EQ(sum, group_data().accu[INSNS]);
}

TEST(two_groups_do_not_mix)
{
	struct worker *other = new_thread(NULL);

	ASSERT_EQ(0, set_my_group());
	EXPECT_EQ(0, on(other, set_my_group));
	work_on(new_thread(NULL), 1);
	work_on(new_thread(other), 2);
	EXPECT_EQ(1, group_units());
	EXPECT_EQ(0, pm_delete_program_mygroup());
	EXPECT_EQ(2, on(other, group_units));
}

TEST(process_takes_in_present_and_future_threads)
{
	struct worker *elder, *founder;
	pm_prog_t prog;

	drop_privilege();
	elder = new_thread(NULL);
	founder = new_thread(NULL);
	work_on(elder, 8);
	ASSERT_EQ(0, on(founder, set_my_process));
	work(1);
	work_on(elder, 2);
	work_on(new_thread(elder), 4);

	EXPECT_EQ(7, group_units());
	EXPECT_EQ(2, on(elder, thread_units));
	EXPECT_EQ(4, group_data().ginfo.members);
	EXPECT_EQ(1, (int)group_data().ginfo.flags.b.process);
	EXPECT_EQ(0, pm_get_program_mygroup(&prog));
	EXPECT_EQ(0,
		  memcmp(program(COUNTING | PM_PROCESS), &prog, sizeof(prog)));
}

TEST(process_fails_if_a_thread_has_a_program)
{
	struct worker *bystander = new_thread(NULL), *owner = new_thread(NULL);

	EXPECT_EQ(0, on(owner, set_my_thread));
	EXPECT_EQ(PM_ERR_PROGRAMMED, set_my_process());
	EXPECT_TRUE(says(PM_ERR_PROGRAMMED, "PM_PROCESS"));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, thread_units());
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(bystander, thread_units));
	work_on(owner, 1);
	EXPECT_EQ(1, on(owner, thread_units));

	EXPECT_EQ(0, on(owner, pm_delete_program_mythread));
	EXPECT_EQ(0, set_my_process());
}

TEST(a_later_start_counts_the_whole_process)
{
	struct worker *elder = new_thread(NULL);

	ASSERT_EQ(0, pm_set_program_mygroup(program(PM_USER | PM_PROCESS)));
	work_on(elder, 4);
	EXPECT_EQ(0, group_data().accu[INSNS]);
	EXPECT_EQ(0, pm_start_mygroup());
	work(1);
	work_on(elder, 2);
	EXPECT_EQ(3, group_units());
}

TEST(the_group_begins_as_its_founder)
{
	ASSERT_EQ(0, pm_set_program_mygroup(program(PM_USER)));
	EXPECT_EQ(0, group_counting());
	EXPECT_EQ(0, thread_counting());
	EXPECT_EQ(0, pm_delete_program_mygroup());
	ASSERT_EQ(0, set_my_group());
	EXPECT_EQ(1, group_counting());
	EXPECT_EQ(1, thread_counting());
}

TEST(a_member_counts_when_it_and_the_group_are_on)
{
	struct worker *member;

	ASSERT_EQ(0, set_my_group());
	member = new_thread(NULL);
	for (int state = 0; state < 4; state++) {
		bool group_on = state & 1, member_on = state & 2;

		EXPECT_EQ(0, group_on ? pm_start_mygroup() : pm_stop_mygroup());
		EXPECT_EQ(0, on(member, member_on ? pm_start_mythread :
						    pm_stop_mythread));
		work_on(member, 1);
		EXPECT_EQ(group_on && member_on, on(member, thread_units));
		EXPECT_EQ(group_on && member_on, on(member, thread_counting));
		EXPECT_EQ(group_on, on(member, group_counting));
	}
}

TEST(start_turns_on_the_caller_and_resumes_those_that_are_on)
{
	struct worker *on_member, *off_member;

	ASSERT_EQ(0, pm_set_program_mygroup(program(PM_USER)));
	off_member = new_thread(NULL);
	on_member = new_thread(NULL);
	EXPECT_EQ(0, on(on_member, pm_start_mythread));
	work_on(on_member, 8);

	EXPECT_EQ(0, pm_start_mygroup());
	work(1);
	work_on(on_member, 2);
	work_on(off_member, 4);
	EXPECT_EQ(1, thread_units());
	EXPECT_EQ(2, on(on_member, thread_units));
	EXPECT_EQ(0, on(off_member, thread_count));
	EXPECT_EQ(3, group_units());
}

TEST(stop_and_start_reach_a_member_on_another_cpu)
{
	struct worker *member;
	long long stopped;

	pin_thread(0, 0);
	ASSERT_EQ(0, set_my_group());
	member = new_thread(NULL);
	pin_thread(member->tid, 1);
	keep_busy(member);
	EXPECT_LE(UNIT, group_data().accu[INSNS]);

	EXPECT_EQ(0, pm_stop_mygroup());
	stopped = group_data().accu[INSNS];
	await_progress(member);
	EXPECT_EQ(stopped, group_data().accu[INSNS]);

	EXPECT_EQ(0, pm_start_mygroup());
	await_progress(member);
	EXPECT_LE(stopped + UNIT, group_data().accu[INSNS]);
	rest(member);
}

TEST(a_members_reset_or_delete_comes_off_the_totals)
{
	struct worker *resets, *deletes;

	ASSERT_EQ(0, set_my_group());
	resets = new_thread(NULL);
	deletes = new_thread(NULL);
	work(1);
	work_on(resets, 2);
	work_on(deletes, 4);

	EXPECT_EQ(0, on(resets, pm_reset_data_mythread));
	EXPECT_EQ(0, on(resets, thread_units));
	EXPECT_EQ(5, group_units());
	EXPECT_EQ(3, group_data().ginfo.members);

	EXPECT_EQ(0, on(deletes, pm_delete_program_mythread));
	work_on(deletes, 8);
	EXPECT_EQ(1, group_units());
	EXPECT_EQ(PM_ERR_NOPROGRAM, on(deletes, pm_stop_mygroup));
	EXPECT_EQ(2, group_data().ginfo.members);
	EXPECT_EQ(1, (int)group_data().ginfo.flags.b.consistent);
}

TEST(an_exited_member_keeps_its_totals_and_its_place)
{
	struct worker *founder = new_thread(NULL), *heir, *other;

	ASSERT_EQ(0, on(founder, set_my_process));
	heir = new_thread(founder);
	other = new_thread(founder);
	work_on(founder, 1);
	work_on(other, 2);
	finish(founder);
	finish(other);
	work_on(heir, 4);
	EXPECT_EQ(7, group_units());
	EXPECT_EQ(4, group_data().ginfo.members);
	EXPECT_EQ(1, (int)group_data().ginfo.flags.b.consistent);
}

TEST(reset_leaves_a_lone_member_consistent)
{
	ASSERT_EQ(0, set_my_group());
	work(1);
	EXPECT_EQ(0, pm_reset_data_mygroup());
	work(2);
	EXPECT_EQ(2, group_units());
	EXPECT_EQ(2, thread_units());
	EXPECT_EQ(1, (int)group_data().ginfo.flags.b.consistent);
}

TEST(reset_zeroes_the_group_and_the_caller_only)
{
	struct worker *member;

	ASSERT_EQ(0, set_my_group());
	member = new_thread(NULL);
	work(1);
	work_on(member, 2);
	EXPECT_EQ(0, pm_stop_mygroup());
	EXPECT_EQ(0, pm_reset_data_mygroup());
	EXPECT_EQ(0, group_data().accu[INSNS]);
	EXPECT_EQ(0, thread_count());
	EXPECT_EQ(2, on(member, thread_units));
	EXPECT_EQ(0, (int)group_data().ginfo.flags.b.consistent);

	/* The member has more than the totals can give up. */
	EXPECT_EQ(0, on(member, pm_delete_program_mythread));
	EXPECT_EQ(0, group_data().accu[INSNS]);
	EXPECT_EQ(0, (int)group_data().ginfo.flags.b.consistent);
}

TEST(delete_removes_every_members_program)
{
	int descriptors = open_descriptors();
	struct worker *reader, *busy;

	ASSERT_EQ(0, set_my_group());
	reader = new_thread(NULL);
	busy = new_thread(NULL);
	EXPECT_EQ(0, on(reader, thread_units));
	keep_busy(busy);
	EXPECT_EQ(0, pm_delete_program_mygroup());
	EXPECT_EQ(0, sessions("task"));
	rest(busy);

	EXPECT_EQ(-PM_ERR_NOPROGRAM, thread_units());
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(reader, thread_units));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(busy, group_units));
	EXPECT_EQ(descriptors, open_descriptors());
}

TEST(a_member_finds_the_group_that_replaced_its_own)
{
	struct worker *member = new_thread(NULL);

	for (int round = 1; round <= 3; round++) {
		ASSERT_EQ(0, set_my_process());
		work_on(member, round);
		EXPECT_EQ(round,
			  on(member, round % 2 ? thread_units : group_units));
		EXPECT_EQ(0, pm_delete_program_mygroup());
	}
}

/* The descriptors and mappings that keep the counters from perf. */
static int holds_on_the_device(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	struct pfarg_info context;
	char line[512];
	int holds = 0;

	while (fgets(line, sizeof(line), maps))
		holds += !!strstr(line, PFM_DEVICE);
	fclose(maps);
	for (int fd = 0; fd < LOW_DESCRIPTORS; fd++)
		holds += !pfm_get_info(fd, &context);
	return holds;
}

TEST(a_delete_frees_the_counters_while_members_idle)
{
	int usual = holds_on_the_device();
	struct worker *idle;

	ASSERT_EQ(0, set_my_group());
	idle = new_thread(NULL);
	EXPECT_EQ(0, on(idle, thread_units));
	EXPECT_LT(usual, holds_on_the_device());
	EXPECT_EQ(0, pm_delete_program_mygroup());
	EXPECT_EQ(usual, holds_on_the_device());
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(idle, thread_units));

	ASSERT_EQ(0, on(idle, set_my_thread));
	EXPECT_EQ(0, pm_delete_program_thread(idle->pid, idle->tid));
	EXPECT_EQ(usual, holds_on_the_device());
	EXPECT_EQ(0, pm_set_program_thread(idle->pid, idle->tid,
					   program(COUNTING)));
	work_on(idle, 1);
	EXPECT_EQ(1, on(idle, thread_units));
}

int main(int argc, char **argv)
{
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
