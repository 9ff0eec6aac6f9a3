// SPDX-License-Identifier: MIT
/* The thread and group scopes, as an unprivileged debugger uses them. */
#include <sys/ptrace.h>

#include <kselftest_harness.h>

#include "common.h"

static void halt(struct worker *debuggee)
{
	must(ptrace(PTRACE_INTERRUPT, debuggee->tid, 0, 0));
	must(waitpid(debuggee->tid, NULL, __WALL));
}

static void resume(struct worker *debuggee)
{
	must(ptrace(PTRACE_CONT, debuggee->tid, 0, 0));
}

/* From now on it is stopped, except within run() and ask(). */
static struct worker *attach(struct worker *debuggee)
{
	must(ptrace(PTRACE_SEIZE, debuggee->tid, 0, 0));
	halt(debuggee);
	return debuggee;
}

static struct worker *detach(struct worker *debuggee)
{
	must(ptrace(PTRACE_DETACH, debuggee->tid, 0, 0));
	return debuggee;
}

static void run(struct worker *debuggee, int units)
{
	resume(debuggee);
	work_on(debuggee, units);
	halt(debuggee);
}

static int ask(struct worker *debuggee, int (*call)(void))
{
	int result;

	resume(debuggee);
	result = on(debuggee, call);
	halt(debuggee);
	return result;
}

static struct worker *spawn(struct worker *debuggee)
{
	struct worker *thread;

	resume(debuggee);
	thread = new_thread(debuggee);
	halt(debuggee);
	return thread;
}

static int units_of(struct worker *debuggee)
{
	pm_data_t data;

	return -pm_get_data_thread(debuggee->pid, debuggee->tid, &data) ?:
		       units(data.accu[INSNS]);
}

static int units_of_group(struct worker *debuggee)
{
	pm_data_t data;

	return -pm_get_data_group(debuggee->pid, debuggee->tid, &data) ?:
		       units(data.accu[INSNS]);
}

static pm_ginfo_t ginfo_of(struct worker *debuggee)
{
	pm_data_t data;

	must(-pm_get_data_group(debuggee->pid, debuggee->tid, &data));
	return data.ginfo;
}

static struct worker *new_debuggee(void)
{
	drop_privilege();
	return attach(new_process(NULL));
}

TEST(a_debugger_has_all_seven_calls_on_a_thread)
{
	struct worker *target = new_debuggee();
	int descriptors = open_descriptors();
	pm_prog_t prog;

	ASSERT_EQ(0, pm_set_program_thread(target->pid, target->tid,
					   program(PM_USER)));
	EXPECT_EQ(13, pm_set_program_thread(target->pid, target->tid,
					    program(PM_USER)));
	EXPECT_EQ(0, pm_get_program_thread(target->pid, target->tid, &prog));
	EXPECT_EQ(0, memcmp(program(PM_USER), &prog, sizeof(prog)));
	run(target, 1);
	EXPECT_EQ(0, units_of(target));

	EXPECT_EQ(0, pm_start_thread(target->pid, target->tid));
	EXPECT_EQ(0, pm_get_program_thread(target->pid, target->tid, &prog));
	EXPECT_EQ(COUNTING, prog.mode.w);
	run(target, 2);
	work(8);
	EXPECT_EQ(0, pm_stop_thread(target->pid, target->tid));
	run(target, 4);
	EXPECT_EQ(2, units_of(target));
	EXPECT_EQ(-PM_ERR_NOGROUP, units_of_group(target));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, thread_units());

	EXPECT_EQ(0, pm_reset_data_thread(target->pid, target->tid));
	EXPECT_EQ(0, units_of(target));
	EXPECT_EQ(0, pm_delete_program_thread(target->pid, target->tid));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, units_of(target));
	EXPECT_EQ(0, sessions("task"));
	EXPECT_EQ(descriptors, open_descriptors());
	finish(detach(target));
}

TEST(a_thread_and_its_debugger_share_one_program)
{
	struct worker *target = new_debuggee();

	EXPECT_EQ(0, ask(target, set_my_thread));
	run(target, 1);
	EXPECT_EQ(1, units_of(target));
	EXPECT_EQ(0, pm_reset_data_thread(target->pid, target->tid));
	EXPECT_EQ(0, ask(target, thread_units));
	EXPECT_EQ(0, pm_stop_thread(target->pid, target->tid));
	EXPECT_EQ(0, ask(target, thread_counting));

	EXPECT_EQ(0, pm_delete_program_thread(target->pid, target->tid));
	EXPECT_EQ(0, pm_set_program_group(target->pid, target->tid,
					  program(COUNTING)));
	run(target, 2);
	EXPECT_EQ(2, ask(target, group_units));
	EXPECT_EQ(2, ask(target, thread_units));
	EXPECT_EQ(0, pm_delete_program_group(target->pid, target->tid));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, ask(target, thread_units));
	finish(detach(target));
}

TEST(a_program_is_inherited_and_outlasts_the_debugging)
{
	struct worker *target = new_debuggee(), *child;

	ASSERT_EQ(0, pm_set_program_thread(target->pid, target->tid,
					   program(COUNTING)));
	run(target, 1);
	child = new_thread(detach(target));
	work_on(target, 2);
	work_on(child, 4);
	EXPECT_EQ(-PM_ERR_PERMISSION, units_of(target));
	EXPECT_EQ(3, units_of(attach(target)));
	EXPECT_EQ(4, units_of(attach(child)));
	detach(child);
	finish(detach(target));
}

TEST(group_start_and_stop_act_for_the_target)
{
	struct worker *founder = new_debuggee(), *on_member, *off_member;
	pm_prog_t prog;

	ASSERT_EQ(0, pm_set_program_group(founder->pid, founder->tid,
					  program(PM_USER)));
	on_member = attach(spawn(founder));
	off_member = spawn(founder);
	EXPECT_EQ(0, pm_start_thread(on_member->pid, on_member->tid));
	run(on_member, 8);
	EXPECT_EQ(0,
		  pm_get_program_group(on_member->pid, on_member->tid, &prog));
	EXPECT_EQ(0, memcmp(program(PM_USER), &prog, sizeof(prog)));

	EXPECT_EQ(0, pm_start_group(founder->pid, founder->tid));
	EXPECT_EQ(0,
		  pm_get_program_group(on_member->pid, on_member->tid, &prog));
	EXPECT_EQ(COUNTING, prog.mode.w);
	run(founder, 1);
	run(on_member, 2);
	work_on(off_member, 4);
	EXPECT_EQ(0, pm_stop_group(on_member->pid, on_member->tid));
	run(founder, 8);
	run(on_member, 8);

	EXPECT_EQ(1, units_of(founder));
	EXPECT_EQ(2, units_of(on_member));
	EXPECT_EQ(3, units_of_group(founder));
	EXPECT_EQ(3, ginfo_of(on_member).members);
	detach(on_member);
	finish(detach(founder));
}

TEST(members_are_reset_and_removed_from_outside)
{
	struct worker *founder = new_debuggee(), *member, *exits;

	ASSERT_EQ(0, pm_set_program_group(founder->pid, founder->tid,
					  program(COUNTING)));
	member = attach(spawn(founder));
	exits = spawn(founder);
	run(founder, 1);
	run(member, 2);
	work_on(exits, 4);
	finish(exits);
	EXPECT_EQ(7, units_of_group(member));

	EXPECT_EQ(0, pm_reset_data_thread(member->pid, member->tid));
	EXPECT_EQ(5, ask(member, group_units));
	run(member, 2);
	EXPECT_EQ(0, pm_delete_program_thread(member->pid, member->tid));
	EXPECT_EQ(5, units_of_group(founder));
	EXPECT_EQ(2, ginfo_of(founder).members);
	EXPECT_EQ(1, (int)ginfo_of(founder).flags.b.consistent);

	/* What it knew of the group must not let it act on it. */
	EXPECT_EQ(PM_ERR_NOPROGRAM, ask(member, pm_delete_program_mygroup));
	EXPECT_EQ(5, units_of_group(founder));
	detach(member);
	finish(detach(founder));
}

TEST(group_reset_and_delete_act_for_the_target)
{
	struct worker *founder = new_debuggee(), *member;

	ASSERT_EQ(0, pm_set_program_group(founder->pid, founder->tid,
					  program(COUNTING)));
	EXPECT_EQ(0, pm_reset_data_group(founder->pid, founder->tid));
	EXPECT_EQ(1, (int)ginfo_of(founder).flags.b.consistent);
	member = attach(spawn(founder));
	run(founder, 1);
	run(member, 2);

	EXPECT_EQ(0, pm_reset_data_group(member->pid, member->tid));
	EXPECT_EQ(0, units_of_group(founder));
	EXPECT_EQ(0, units_of(member));
	EXPECT_EQ(1, units_of(founder));
	EXPECT_EQ(0, (int)ginfo_of(founder).flags.b.consistent);

	EXPECT_EQ(0, pm_delete_program_group(member->pid, member->tid));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, units_of(founder));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, units_of(member));
	detach(member);
	finish(detach(founder));
}

TEST(process_takes_in_threads_that_are_not_traced)
{
	struct worker *target = new_debuggee(), *elder = spawn(target);
	pm_prog_t *prog = program(COUNTING | PM_PROCESS);

	EXPECT_EQ(0, on(elder, set_my_thread));
	EXPECT_EQ(13, pm_set_program_group(target->pid, target->tid, prog));
	EXPECT_EQ(0, on(elder, pm_delete_program_mythread));
	ASSERT_EQ(0, pm_set_program_group(target->pid, target->tid, prog));
	work_on(elder, 1);
	work_on(new_thread(elder), 2);
	EXPECT_EQ(3, units_of_group(target));
	EXPECT_EQ(3, ginfo_of(target).members);
	EXPECT_EQ(1, (int)ginfo_of(target).flags.b.process);
	finish(detach(target));
}

TEST(only_a_debugger_may_call)
{
	const int refused = PM_ERR_PERMISSION;
	struct worker *other;
	pm_prog_t prog = *program(COUNTING);

	drop_privilege();
	other = new_process(NULL);
	EXPECT_EQ(refused,
		  pm_set_program_thread(other->pid, other->tid, &prog));
	EXPECT_EQ(refused, pm_set_program_group(other->pid, other->tid, &prog));

	EXPECT_EQ(0, on(other, set_my_group));
	work_on(other, 1);
	EXPECT_EQ(refused,
		  pm_get_program_thread(other->pid, other->tid, &prog));
	EXPECT_EQ(refused, pm_get_program_group(other->pid, other->tid, &prog));
	EXPECT_EQ(refused, pm_start_thread(other->pid, other->tid));
	EXPECT_EQ(refused, pm_start_group(other->pid, other->tid));
	EXPECT_EQ(refused, pm_stop_thread(other->pid, other->tid));
	EXPECT_EQ(refused, pm_stop_group(other->pid, other->tid));
	EXPECT_EQ(refused, pm_reset_data_thread(other->pid, other->tid));
	EXPECT_EQ(refused, pm_reset_data_group(other->pid, other->tid));
	EXPECT_EQ(-refused, units_of(other));
	EXPECT_EQ(-refused, units_of_group(other));
	EXPECT_EQ(refused, pm_delete_program_thread(other->pid, other->tid));
	EXPECT_EQ(refused, pm_delete_program_group(other->pid, other->tid));
	work_on(other, 1);
	EXPECT_EQ(2, on(other, group_units));
	finish(other);
}

static int set_as_root_and_drop(void)
{
	int error = pm_set_program_mythread(program(PM_KERNEL | PM_COUNT));

	drop_privilege();
	return error;
}

TEST(a_debugger_does_not_reach_a_privileged_program)
{
	struct worker *target = new_process(NULL);

	ASSERT_EQ(0, on(target, set_as_root_and_drop));
	drop_privilege();
	attach(target);
	EXPECT_EQ(-PM_ERR_PERMISSION, units_of(target));
	EXPECT_EQ(PM_ERR_PERMISSION,
		  pm_delete_program_thread(target->pid, target->tid));
	EXPECT_LT(0, ask(target, thread_count));
	finish(detach(target));
}

/* This stands in for AIX's stop through /proc. */
TEST(root_need_not_trace)
{
	struct worker *other = new_process(NULL);

	must(kill(other->pid, SIGSTOP));
	must(waitpid(other->pid, NULL, WUNTRACED));
	EXPECT_EQ(0, pm_set_program_thread(other->pid, other->tid,
					   program(COUNTING)));
	must(kill(other->pid, SIGCONT));
	work_on(other, 1);
	EXPECT_EQ(1, units_of(other));
	finish(other);
}

TEST(a_target_need_not_be_stopped)
{
	struct worker *target = new_debuggee();
	pm_data_t data;

	resume(target);
	keep_busy(target);
	ASSERT_EQ(0, pm_set_program_thread(target->pid, target->tid,
					   program(COUNTING)));
	await_progress(target);
	EXPECT_EQ(0, pm_get_data_thread(target->pid, target->tid, &data));
	EXPECT_LE(UNIT, data.accu[INSNS]);
	rest(target);
	halt(target);
	finish(detach(target));
}

TEST(the_thread_must_be_in_the_process)
{
	struct worker *target = new_debuggee();
	pm_prog_t *prog = program(COUNTING);

	EXPECT_EQ(PM_ERR_NOTHREAD,
		  pm_set_program_thread(getpid(), target->tid, prog));
	EXPECT_EQ(PM_ERR_NOTHREAD, pm_set_program_group(getpid(), 0, prog));
	EXPECT_EQ(PM_ERR_NOTHREAD, pm_start_thread(-1, -1));
	finish(detach(target));
	EXPECT_EQ(-PM_ERR_NOTHREAD, units_of(target));
}

int main(int argc, char **argv)
{
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
