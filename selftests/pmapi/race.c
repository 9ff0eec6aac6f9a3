// SPDX-License-Identifier: MIT
/*
 * Threads come, go and make calls while their group is set and deleted. Each
 * call must work or find no program, and nothing may be left at the end.
 */
#include <pthread.h>

#include <kselftest_harness.h>

#include "common.h"

#define CALLERS 3
#define ROUNDS	40

static atomic_bool over;
static atomic_int worked, failed;

static void note(int error)
{
	if (!error) {
		worked++;
	} else if (error != PM_ERR_NOPROGRAM) {
		pm_error("# in a race", error);
		failed++;
	}
}

static void *make_calls(void *none)
{
	pm_data_t data;
	pm_prog_t prog;

	note(pm_get_data_mythread(&data));
	note(pm_stop_mythread());
	note(pm_start_mygroup());
	note(pm_get_program_mythread(&prog));
	note(pm_reset_data_mythread());
	note(pm_get_data_mygroup(&data));
	note(pm_get_data_thread(getpid(), gettid(), &data));
	note(pm_stop_mygroup());
	note(pm_reset_data_mygroup());
	note(pm_start_mythread());
	return none;
}

static void *keep_calling(void *none)
{
	while (!over) {
		pthread_t helper;

		must(-pthread_create(&helper, NULL, make_calls, NULL));
		make_calls(NULL);
		pthread_join(helper, NULL);
	}
	return none;
}

TEST(calls_race_with_set_and_delete)
{
	int descriptors = open_descriptors();
	pthread_t callers[CALLERS];

	for (int i = 0; i < CALLERS; i++)
		must(-pthread_create(&callers[i], NULL, keep_calling, NULL));
	for (int round = 0; round < ROUNDS; round++) {
		int enough = worked + 1 + round % 16;

		ASSERT_EQ(0, set_my_process());
		while (worked < enough)
			sched_yield();
		ASSERT_EQ(0, pm_delete_program_mygroup());
	}
	over = true;
	for (int i = 0; i < CALLERS; i++)
		pthread_join(callers[i], NULL);

	EXPECT_EQ(0, (int)failed);
	EXPECT_EQ(0, sessions("task"));
	EXPECT_EQ(descriptors, open_descriptors());
}

int main(int argc, char **argv)
{
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
