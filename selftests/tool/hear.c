// SPDX-License-Identifier: MIT
/*
 * hear SIGNAL
 *
 * Print "ready PID", and wait for the signal with that number. Once it has come
 * and none has followed for a while, print how many there were.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <selftest.h>

int main(int argc, char **argv)
{
	const struct timespec first = { .tv_sec = 5 };
	const struct timespec next = { .tv_nsec = 300000000 };
	unsigned int count = 0;
	sigset_t set;

	if (argc != 2)
		return EXIT_FAILURE;
	sigemptyset(&set);
	must(sigaddset(&set, strtol(argv[1], NULL, 10)));
	must(sigprocmask(SIG_BLOCK, &set, NULL));
	printf("ready %d\n", getpid());
	fflush(stdout);
	while (sigtimedwait(&set, NULL, count ? &next : &first) > 0)
		count++;
	printf("heard %u\n", count);
	return EXIT_SUCCESS;
}
