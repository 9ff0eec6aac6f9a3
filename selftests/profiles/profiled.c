// SPDX-License-Identifier: MIT
/*
 * profiled WORK [ARGUMENT]...
 *
 * Programs whose true profiles are known. Each work's comment has its arguments.
 */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "profiled.h"

#define UNUSED __attribute__((unused))

#define SHORT_TASKS 300
#define SHORT_TURNS 3000

static void call_plugin(const char *path, const char *name, unsigned long turns)
{
	void *plugin = dlopen(path, RTLD_NOW);

	if (!plugin)
		errx(EXIT_FAILURE, "%s", dlerror());
	((workload_t *)dlsym(plugin, name))(turns);
	dlclose(plugin);
}

/* A B: these plug-ins are loaded in turn, and have 75% and 25% of their work. */
static void plugins(char **args)
{
	for (int round = 0; round < 10; round++) {
		call_plugin(args[0], "plugin_a", 450000);
		call_plugin(args[1], "plugin_b", 150000);
	}
}

/* PATH NAME MILLIONS: so many instructions in that function of that plug-in. */
static void plugin(char **args)
{
	call_plugin(args[0], args[1], 500000 * strtoul(args[2], NULL, 10));
}

/* NAME PATH ARGUMENT...: run a copy of that program from a memfd of that name. */
static void memfd(char **args)
{
	int copy = memfd_create(args[0], 0), program = open(args[1], O_RDONLY);

	if (sendfile(copy, program, NULL, INT_MAX) > 0)
		fexecve(copy, args + 1, environ);
	err(EXIT_FAILURE, "cannot run %s", args[1]);
}

static void *short_task(void *unused)
{
	spin_twin(SHORT_TURNS);
	return unused;
}

static pthread_t start(void *(*run)(void *), void *arg)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run, arg))
		errx(EXIT_FAILURE, "cannot create a thread");
	return thread;
}

/* Short threads run spin_twin() for as long as the first one runs spin(). */
static void threads(char **args UNUSED)
{
	for (int i = 0; i < SHORT_TASKS; i++)
		pthread_join(start(short_task, NULL), NULL);
	spin(SHORT_TASKS * SHORT_TURNS);
}

/* Short processes do the same. */
static void processes(char **args UNUSED)
{
	for (int i = 0; i < SHORT_TASKS; i++) {
		if (!must(fork()))
			_exit(!!short_task(NULL));
		must(wait(NULL));
	}
	spin(SHORT_TASKS * SHORT_TURNS);
}

/*
 * spin_twin() has three times the branches of spin(). Between them, sprint()
 * takes as long as spin_twin(), with a fiftieth of its branches.
 */
static void bursts(char **args UNUSED)
{
	for (int round = 0; round < 3; round++) {
		spin(1000000);
		sprint(60000);
		spin_twin(3000000);
	}
}

static void *serve(void *work)
{
	prctl(PR_SET_NAME, work == spin ? "left" : "right");
	printf("%d ", gettid());
	fflush(stdout);
	for (int round = 0; round < 200; round++) {
		((workload_t *)work)(20000);
		usleep(5000);
	}
	return NULL;
}

/*
 * The first thread only waits. "left" calls spin() now and then, and "right"
 * spin_twin(), for a second or so. Their ids are printed on one line.
 */
static void service(char **args UNUSED)
{
	start(serve, spin);
	usleep(1000);
	start(serve, spin_twin);
	usleep(1000);
	printf("\n");
	fflush(stdout);
	pause();
}

/* A signal that is ignored must not end a wait, as it does under ptrace. */
static void waiting(char **args UNUSED)
{
	struct epoll_event event;

	if (!must(fork()))
		_exit(usleep(20000));
	must(epoll_wait(must(epoll_create1(0)), &event, 1, 100));
}

/* spin() has no table to unwind it by, so this has a loop of its own. */
static int compare_slowly(const void *a, const void *b)
{
	unsigned long turns = 25000;

	asm volatile("1: dec %0; jnz 1b" : "+r"(turns));
	return *(const int *)a - *(const int *)b;
}

/* The work is called from inside the C library, which has no frame pointers. */
static void sorting(char **args UNUSED)
{
	int numbers[64];

	for (int i = 0; i < 64; i++)
		numbers[i] = i * 37 % 64;
	qsort(numbers, 64, sizeof(*numbers), compare_slowly);
	printf("%d\n", numbers[1]);
}

/* Read the clock, which is done in the vDSO, and print it. */
static void clocks(char **args UNUSED)
{
	struct timespec time;

	for (int i = 0; i < 50000; i++)
		clock_gettime(CLOCK_MONOTONIC, &time);
	printf("%lld.%09ld\n", (long long)time.tv_sec, time.tv_nsec);
}

static const struct {
	const char *name;
	work_t *run;
} works[] = {
	{ "plugins", plugins },
	{ "plugin", plugin },
	{ "threads", threads },
	{ "processes", processes },
	{ "bursts", bursts },
	{ "service", service },
	{ "waiting", waiting },
	{ "sorting", sorting },
	{ "clocks", clocks },
	{ "jit-map", jit_with_map },
	{ "jit-dump", jit_with_dump },
	{ "filters", two_filters },
	{ "memfd", memfd },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < sizeof(works) / sizeof(*works);
	     i++) {
		if (strcmp(argv[1], works[i].name))
			continue;
		works[i].run(argv + 2);
		return EXIT_SUCCESS;
	}
	errx(EXIT_FAILURE, "usage: profiled WORK [ARGUMENT]...");
}
