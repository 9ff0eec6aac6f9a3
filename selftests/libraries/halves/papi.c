// SPDX-License-Identifier: MIT
#include <papi.h>

#include "halves.h"

static void check(int result)
{
	if (result < 0)
		errx(1, "PAPI: %s", PAPI_strerror(result));
}

void use_theirs(void)
{
	int set = PAPI_NULL;
	long long count;

	check(PAPI_library_init(PAPI_VER_CURRENT));
	check(PAPI_create_eventset(&set));
	check(PAPI_add_event(set, PAPI_TOT_INS));
	check(PAPI_start(set));
	work();
	check(PAPI_stop(set, &count));
	/* Until its event is closed, perf has the counters. */
	check(PAPI_cleanup_eventset(set));
	check_count("PAPI", count);
}
