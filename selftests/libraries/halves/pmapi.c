// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include <pmapi.h>

#include "halves.h"

static void check(int error)
{
	if (!error)
		return;
	pm_error("libpmapi", error);
	exit(1);
}

void use_ours(void)
{
	pm_prog_t prog = { .mode.w = PM_USER | PM_COUNT };
	pm_data_t data;
	pm_info_t info;

	check(pm_init(PM_VERIFIED, &info));
	for (int i = 0; i < MAX_COUNTERS; i++)
		prog.events[i] = COUNT_NOTHING;
	for (int i = 0; i < info.maxevents[0]; i++)
		if (!strcmp(info.list_events[0][i].short_name, "PM_INST_CMPL"))
			prog.events[0] = info.list_events[0][i].event_id;

	check(pm_set_program_mythread(&prog));
	work();
	check(pm_get_data_mythread(&data));
	check(pm_delete_program_mythread());
	check_count("libpmapi", data.accu[0]);
}
