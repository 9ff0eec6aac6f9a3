// SPDX-License-Identifier: MIT
/*
 * subject WORK MILLIONS [COMMAND...]
 *
 * Something to measure: do so many million instructions of WORK, and then exec
 * COMMAND.
 */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <selftest.h>

#define MILLION	    1000000UL
#define SPLIT_PARTS 10

static unsigned long millions;

static void *work_plain(void *name)
{
	if (name)
		prctl(PR_SET_NAME, name);
	sprint(millions * (MILLION / SPRINT_INSNS));
	return NULL;
}

static void plain(void)
{
	work_plain(NULL);
}

/* Four times the work: here, in two threads, and in a child. */
static void family(void)
{
	pid_t child = must(fork());
	pthread_t threads[2];

	if (!child) {
		work_plain("child");
		_exit(EXIT_SUCCESS);
	}
	/* The kernel cuts the second name in the middle of a letter. */
	if (pthread_create(&threads[0], NULL, work_plain, "=1,\"one\"") ||
	    pthread_create(&threads[1], NULL, work_plain,
			   "\u00e9\u00e9\u00e9\u00e9\u00e9\u00e9\u00e9\u00e9"))
		errx(EXIT_FAILURE, "cannot start the threads");
	plain();
	pthread_join(threads[0], NULL);
	pthread_join(threads[1], NULL);
	must(wait(NULL));
}

/* The three have the same loop. */
static void split(void)
{
	unsigned long percent = millions * (MILLION / SPIN_INSNS / 100);

	for (int i = 0; i < SPLIT_PARTS; i++) {
		spin(70 * percent / SPLIT_PARTS);
		spin_twin(20 * percent / SPLIT_PARTS);
		nest_outer(10 * percent / SPLIT_PARTS);
	}
}

static void calls(void)
{
	syscalls(millions * 2000);
}

/* It makes no system call, and its instructions are only roughly known. */
static void in_libc(void)
{
	int (*volatile compare)(const char *, const char *) = strverscmp;
	static char text[50000];

	memset(text, 'x', sizeof(text) - 1);
	for (unsigned long i = 0; i < millions; i++)
		compare(text, text + 1);
}

static void in_plugin(void)
{
	void *libm = dlopen("libm.so.6", RTLD_NOW);
	double (*bessel)(int order, double x);

	if (!libm)
		errx(EXIT_FAILURE, "%s", dlerror());
	bessel = dlsym(libm, "jn");
	for (unsigned long i = 0; i < millions; i++)
		bessel(100000, 1e6);
}

/* Twice the first-level cache, so that the second serves each load. */
static volatile char table[64 << 10] = { 1 };

static void loads(void)
{
	for (size_t i = 0; i < millions * MILLION / 8; i++)
		(void)table[i * 64 % sizeof(table)];
}

static const struct {
	const char *name;
	void (*run)(void);
} works[] = {
	{ "plain", plain }, { "family", family },    { "split", split },
	{ "calls", calls }, { "plugin", in_plugin }, { "libc", in_libc },
	{ "loads", loads },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 2 && i < sizeof(works) / sizeof(*works);
	     i++) {
		if (strcmp(argv[1], works[i].name))
			continue;
		millions = strtoul(argv[2], NULL, 10);
		works[i].run();
		if (argc > 3)
			must(execvp(argv[3], argv + 3));
		return EXIT_SUCCESS;
	}
	errx(EXIT_FAILURE, "usage: subject WORK MILLIONS [COMMAND...]");
}
