// SPDX-License-Identifier: MIT
/* PFM_FL_START_AT_EXEC measures a program, and nothing that came before. */
#include "support/case.h"

CASE(from_the_first_instruction_once_for_each_load)
{
	int fd = counting_context(PFM_FL_START_AT_EXEC);
	int file = spinner_file(0755);

	for (int loads = 1; loads <= 2; loads++) {
		pid_t pid = stopped_before_exec(file);

		load_on(fd, pid);
		EXPECT_EQ(info_of(fd).state, PFM_STATE_LOADED);
		must(kill(pid, SIGCONT));
		reap(pid);
		EXPECT_EQ(next_message(fd).msg_type, PFM_MSG_END);
		EXPECT_COUNT(insns(fd), loads * SPINNER_INSNS);
	}
}

CASE(a_failed_exec_starts_nothing)
{
	int good = spinner_file(0755), bad = spinner_file(0644), fd;

	drop_privilege();
	fd = counting_context(PFM_FL_START_AT_EXEC);
	if (fork_and_wait()) {
		load_on(fd, gettid());
		exec_file(bad);
		spin(1000);
		exec_file(good);
		_exit(1);
	}
	EXPECT_COUNT(insns(fd), SPINNER_INSNS);
}

CASE(any_members_exec_starts_a_group_once)
{
	int fd = counting_context(PFM_FL_START_AT_EXEC | PFM_FL_KEEP_EXITED |
				  PFM_FL_INHERIT_PROCESSES);
	int file = spinner_file(0755);

	load_on(fd, gettid());
	for (int execs = 0; execs < 2; execs++) {
		if (fork_and_wait()) {
			exec_file(file);
			_exit(1);
		}
		EXPECT_EQ(!!(info_of(fd).state & PFM_STATE_STARTED), !execs);
		must(pfm_stop(fd));
	}
	EXPECT_COUNT(member_insns(fd, 2), SPINNER_INSNS);
	EXPECT_EQ(member_insns(fd, 3), 0);
}

CASE(a_non_dumpable_exec_never_starts)
{
	int file = spinner_file(0711), fd;

	drop_privilege();
	fd = counting_context(PFM_FL_START_AT_EXEC);
	if (fork_and_wait()) {
		load_on(fd, gettid());
		exec_file(file);
		_exit(1);
	}
	EXPECT_EQ(insns(fd), 0);
}

TEST_HARNESS_MAIN
