// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <pmapi.h>

#include "halves.h"

static void check(int error)
{
	if (!error)
		return;
	pm_error("libpmapi", error);
	exit(1);
}

static pthread_barrier_t worked;

/* As in a thread pool, it stays. That must not keep the counters from perf. */
static void *work_and_idle(void *data)
{
	work();
	check(pm_get_data_mythread(data));
	pthread_barrier_wait(&worked);
	pause();
	return NULL;
}

void use_ours(void)
{
	pm_prog_t prog = { .mode.w = PM_USER | PM_COUNT };
	pthread_t thread;
	pm_data_t data;
	pm_info_t info;

	check(pm_init(PM_VERIFIED, &info));
	for (int i = 0; i < MAX_COUNTERS; i++)
		prog.events[i] = COUNT_NOTHING;
	for (int i = 0; i < info.maxevents[0]; i++)
		if (!strcmp(info.list_events[0][i].short_name, "PM_INST_CMPL"))
			prog.events[0] = info.list_events[0][i].event_id;

	check(pm_set_program_mygroup(&prog));
	pthread_barrier_init(&worked, NULL, 2);
	if (pthread_create(&thread, NULL, work_and_idle, &data))
		errx(1, "no thread");
	pthread_barrier_wait(&worked);
	check(pm_delete_program_mygroup());
	check_count("libpmapi", data.accu[0]);
}
