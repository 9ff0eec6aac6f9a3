// SPDX-License-Identifier: MIT
/*
 * perfmon-bench-crowd threads|processes|mappings COUNT
 *
 * Make that many, and print the ids of the processes that have them, on one
 * line. Then keep them all until stdin ends.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <selftest.h>

#define STACK_SIZE 16384

static void *sleep_for_ever(void *unused)
{
	pause();
	return unused;
}

static void add_thread(void)
{
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_SIZE);
	if (pthread_create(&thread, &attr, sleep_for_ever, NULL))
		errx(EXIT_FAILURE, "cannot start a thread");
}

static void await_end_of_input(void)
{
	char byte;

	must(read(STDIN_FILENO, &byte, 1));
}

static void add_process(void)
{
	pid_t child = must(fork());

	if (!child) {
		await_end_of_input();
		_exit(EXIT_SUCCESS);
	}
	printf("%d,", child);
}

/* Mappings of the same page of a file do not merge. */
static void add_mapping(void)
{
	static int file;

	file = file ?: must(open("/proc/self/exe", O_RDONLY));
	if (mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0) ==
	    MAP_FAILED)
		err(EXIT_FAILURE, "mmap");
}

int main(int argc, char **argv)
{
	void (*add)(void) = add_mapping;

	if (argc != 3)
		errx(EXIT_FAILURE, "name a kind and a count");
	if (!strcmp(argv[1], "threads"))
		add = add_thread;
	if (!strcmp(argv[1], "processes"))
		add = add_process;

	for (long left = strtol(argv[2], NULL, 10); left > 0; left--)
		add();
	printf("%d\n", getpid());
	fflush(stdout);
	await_end_of_input();
	while (wait(NULL) > 0)
		continue;
	return EXIT_SUCCESS;
}
