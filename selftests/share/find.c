// SPDX-License-Identifier: MIT
/* Which of a thread's contexts pfm_find_context() opens. */
#include "../module/support/case.h"
#include "support/share.h"

#define TURNS 10000

static void leave_running_on(pid_t tid, uint32_t flags)
{
	close(start_on(counting_context(PFM_FL_PERSIST | flags), tid));
}

static uint32_t flags_found(pid_t tid)
{
	return info_of(must(pfm_find_context(tid))).flags;
}

CASE(the_one_that_does_not_share_comes_first)
{
	leave_running_on(gettid(), SHARING);
	leave_running_on(gettid(), 0);
	leave_running_on(gettid(), SHARING_FIRST);
	EXPECT_EQ(flags_found(gettid()), PFM_FL_PERSIST);
}

CASE(even_if_it_does_not_persist)
{
	leave_running_on(gettid(), SHARING);
	self_context();
	EXPECT_REFUSED(pfm_find_context(gettid()), EBUSY, "persist");
}

CASE(then_a_sharing_one_that_persists)
{
	struct actor *target = sleeper(ACTOR_PROCESS);
	int fd;

	start_on(counting_context(SHARING), target->tid);
	leave_running_on(target->tid, SHARING);
	start_on(counting_context(SHARING), target->tid);
	fd = must(pfm_find_context(target->tid));
	EXPECT_EQ(info_of(fd).flags, PFM_FL_PERSIST | SHARING);
	finish(target, TURNS);
	EXPECT_TRUE(counted_all(fd, TURNS));
}

CASE(other_sharing_ones_are_not_there)
{
	start_on(counting_context(SHARING), gettid());
	EXPECT_REFUSED(pfm_find_context(gettid()), ENOENT, "no context");
}

CASE(roots_does_not_hide_the_users_own)
{
	leave_running_on(gettid(), SHARING_FIRST);
	act_as(TEST_UID);
	EXPECT_EQ(pfm_find_context(gettid()), -1);
	leave_running_on(gettid(), SHARING);
	act_as(0);
	leave_running_on(gettid(), SHARING_FIRST);
	act_as(TEST_UID);
	EXPECT_EQ(flags_found(gettid()), PFM_FL_PERSIST | SHARING);
}

CASE(all_go_with_their_target)
{
	struct actor *target = sleeper(ACTOR_PROCESS);

	for (int i = 0; i < 3; i++)
		leave_running_on(target->tid, i ? SHARING : 0);
	EXPECT_EQ(read_sysfs("task_sessions_count"), 3);
	finish(target, 0);
	EXPECT_TRUE(eventually(module_is_idle()));
}

TEST_HARNESS_MAIN
