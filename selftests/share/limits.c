// SPDX-License-Identifier: MIT
/* How many sharing contexts a thread or a CPU takes. */
#include "../module/support/case.h"
#include "support/share.h"

#define ALL_USERS 64
#define TURNS	  10000

static int try_one_more(uint32_t flags, int target)
{
	return pfm_attach(counting_context(flags), 0, target);
}

/* Loads as many contexts as one user may. Returns the last. */
static int fill(uint32_t flags, int target)
{
	int fd = -1;

	for (int i = 0; i < PFM_MAX_SHARING; i++)
		fd = start_on(counting_context(flags), target);
	return fd;
}

CASE(one_user_on_a_thread)
{
	int last;

	drop_privilege();
	last = fill(SHARING, gettid());
	EXPECT_REFUSED(try_one_more(SHARING, gettid()), ENOSPC, "16");
	EXPECT_EQ(try_one_more(0, gettid()), 0);
	EXPECT_EQ(try_one_more(SHARING, sleeper(ACTOR_THREAD)->tid), 0);
	must(pfm_unload_context(last));
	EXPECT_EQ(try_one_more(SHARING, gettid()), 0);
}

CASE(one_user_on_a_cpu)
{
	int last = fill(SHARING_CPU, nth_cpu(0));

	EXPECT_REFUSED(try_one_more(SHARING_CPU, nth_cpu(0)), ENOSPC, "16");
	EXPECT_EQ(try_one_more(PFM_FL_SYSTEM_WIDE, nth_cpu(0)), 0);
	EXPECT_EQ(try_one_more(SHARING, gettid()), 0);
	close(last);
	EXPECT_EQ(try_one_more(SHARING_CPU, nth_cpu(0)), 0);
}

CASE(inherited_contexts_count_too)
{
	struct actor *thread;
	int last = fill(SHARING | PFM_FL_INHERIT_THREADS, gettid());

	thread = sleeper(ACTOR_THREAD);
	EXPECT_EQ(info_of(last).live, 2);
	EXPECT_REFUSED(try_one_more(SHARING, thread->tid), ENOSPC, "16");
}

CASE(a_whole_process_is_loaded_on_all_threads_or_none)
{
	int fd = counting_context(SHARING | PFM_FL_WHOLE_PROCESS);

	fill(SHARING, sleeper(ACTOR_THREAD)->tid);
	EXPECT_REFUSED(pfm_attach(fd, 0, gettid()), ENOSPC, "16");
	EXPECT_EQ(info_of(fd).live, 0);
	fill(SHARING, gettid());
}

CASE(all_users_together)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	uid_t uid = TEST_UID;
	int first = -1, last, plain;

	for (int n = PFM_MAX_SHARING; n < ALL_USERS; n += PFM_MAX_SHARING) {
		act_as(uid--);
		first = fill(SHARING, target->tid);
	}
	act_as(uid);
	EXPECT_REFUSED(try_one_more(SHARING, target->tid), ENOSPC, "");
	act_as(0);
	last = fill(SHARING, target->tid);
	/* Not even a user with the capability gets past that. */
	must(setresuid(uid, 0, 0));
	EXPECT_REFUSED(try_one_more(SHARING, target->tid), ENOSPC, "");

	plain = start_on(counting_context(0), target->tid);
	pin_thread(target->tid, 0);
	fill(SHARING_CPU, nth_cpu(0));
	finish(target, TURNS);
	EXPECT_TRUE(counted_all(first, TURNS));
	EXPECT_TRUE(counted_all(last, TURNS));
	EXPECT_TRUE(counted_all(plain, TURNS));
}

TEST_HARNESS_MAIN
