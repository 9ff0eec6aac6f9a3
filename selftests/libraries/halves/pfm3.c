// SPDX-License-Identifier: MIT
#include <unistd.h>

#include <perfmon/pfmlib_events.h>

#include "halves.h"

void use_ours(void)
{
	struct pfm_counters counters;
	int fd = pfm_open_events("instructions", 0, &counters);

	if (fd < 0)
		errx(1, "libpfm3: %s", pfm_event_reason());
	if (pfm_attach(fd, 0, gettid()) || pfm_start(fd, NULL))
		errx(1, "libpfm3: %s", pfm_reason());
	work();
	if (pfm_read(fd, 0, PFM_RW_PMD, counters.pmds, sizeof(*counters.pmds)))
		errx(1, "libpfm3: %s", pfm_reason());
	close(fd);
	check_count("libpfm3", (long long)counters.pmds[0].reg_value);
}
