// SPDX-License-Identifier: MIT
/*
 * perf_count COMMAND...
 *
 * Print the user instructions of COMMAND and its descendants, as Linux's own
 * perf_event counts them for "perf stat -e instructions:u".
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include <selftest.h>

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.disabled = 1,
		.inherit = 1,
		.enable_on_exec = 1,
		.exclude_kernel = 1,
	};
	uint64_t count;
	int fd, status;

	if (argc < 2)
		return EXIT_FAILURE;
	fd = must(syscall(SYS_perf_event_open, &attr, 0, -1, -1,
			  PERF_FLAG_FD_CLOEXEC));
	if (!must(fork()))
		must(execvp(argv[1], argv + 1));
	must(wait(&status));
	must(read(fd, &count, sizeof(count)));
	printf("%" PRIu64 "\n", count);
	return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
