// SPDX-License-Identifier: MIT
/*
 * hog CPU|self EVENTS COMMAND...
 *
 * Run COMMAND while a context that does not share counts EVENTS: on a CPU, or in
 * COMMAND and its descendants. Nothing can take those counters from it.
 */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <perfmon/pfmlib_events.h>
#include <selftest.h>

int main(int argc, char **argv)
{
	bool self;
	int fd;

	if (argc < 4)
		errx(EXIT_FAILURE, "usage: hog CPU|self EVENTS COMMAND...");
	self = !strcmp(argv[1], "self");
	fd = pfm_open_events(argv[2],
			     self ? PFM_FL_INHERIT_PROCESSES :
				    PFM_FL_SYSTEM_WIDE,
			     NULL);
	if (fd < 0)
		errx(EXIT_FAILURE, "%s", pfm_event_reason());
	load_on(fd, self ? gettid() : (int)strtol(argv[1], NULL, 10));
	must(pfm_start(fd, NULL));
	/* The descriptor keeps the context alive until COMMAND exits. */
	must(fcntl(fd, F_SETFD, 0));
	return must(execvp(argv[3], argv + 3));
}
