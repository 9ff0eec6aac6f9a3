// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "machine/watchdog.h"
#include "util/procfs.h"

bool watchdog_is_on(void)
{
	return take_number(read_line("/proc/sys/kernel/nmi_watchdog")) > 0;
}

bool watchdog_may_be_paused(void)
{
	char *value =
		read_line("/sys/module/perfmon/parameters/pause_watchdog");
	bool may = value && *value == 'Y';

	free(value);
	return may;
}
