// SPDX-License-Identifier: MIT
/*
 * hold [OPTION]... COMMAND...
 *
 * Hold contexts while COMMAND runs as a child, and exit with its status. Without
 * -C or -p, the target is this thread.
 *
 *	-e EVENTS  what to count; instructions by default
 *	-C CPU     load a context on this CPU; it may be repeated
 *	-p TID     load on this thread
 *	-s, -S     share; share with priority
 *	-k         keep the context after this process has ended
 *	-i         leave it stopped
 *	-u COUNT   only create that many contexts, and load none
 *	-m COUNT   load a stopped context on each of that many new threads
 *	-N NAME    take this name first
 *	-P         open a hardware event of perf's instead
 *	-U TYPE    open the clock of the uncore, which is perf's PMU of that type
 */
#include <err.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include <perfmon/pfmlib_events.h>
#include <selftest.h>

#define UNCORE_CLOCK 0xff
#define MAX_TARGETS  16
#define STACK_SIZE   4096

static void open_perf(uint32_t type)
{
	bool uncore = type != PERF_TYPE_HARDWARE;
	struct perf_event_attr attr = {
		.type = type,
		.size = sizeof(attr),
		.config = uncore ? UNCORE_CLOCK : PERF_COUNT_HW_INSTRUCTIONS,
		.exclude_kernel = !uncore,
	};

	must(syscall(SYS_perf_event_open, &attr, uncore ? -1 : 0,
		     uncore ? 0 : -1, -1, PERF_FLAG_FD_CLOEXEC));
}

static int open_context(const char *events, int flags)
{
	int fd = pfm_open_events(events, flags, NULL);

	if (fd < 0)
		errx(EXIT_FAILURE, "%s", pfm_event_reason());
	return fd;
}

static void load(int fd, int target, bool start)
{
	if (pfm_attach(fd, 0, target) || (start && pfm_start(fd, NULL)))
		errx(EXIT_FAILURE, "%s", pfm_reason());
}

static int sleep_for_ever(void *unused __attribute__((unused)))
{
	return syscall(SYS_pause);
}

/* The C library's threads are too large to have thousands of them. */
static pid_t new_thread(void)
{
	char *stack = malloc(STACK_SIZE);

	if (!stack)
		errx(EXIT_FAILURE, "out of memory");
	return must(clone(sleep_for_ever, stack + STACK_SIZE,
			  CLONE_VM | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD,
			  NULL));
}

static int run(char **argv)
{
	int status;

	if (!*argv)
		return EXIT_SUCCESS;
	if (!must(fork()))
		must(execvp(argv[0], argv));
	must(wait(&status));
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	int targets[MAX_TARGETS], nr_targets = 0;
	const char *events = "instructions";
	long perf_type = -1;
	bool start = true;
	int option, flags = 0;
	long unloaded = 0, threads = 0;

	while ((option = getopt(argc, argv, "+e:C:p:sSkiu:m:N:PU:")) >= 0) {
		switch (option) {
		case 'e':
			events = optarg;
			break;
		case 'C':
			flags |= PFM_FL_SYSTEM_WIDE;
			__attribute__((fallthrough));
		case 'p':
			if (nr_targets == MAX_TARGETS)
				errx(EXIT_FAILURE, "too many targets");
			targets[nr_targets++] = strtol(optarg, NULL, 10);
			break;
		case 's':
			flags |= PFM_FL_SHARE;
			break;
		case 'S':
			flags |= PFM_FL_SHARE | PFM_FL_PRIORITY;
			break;
		case 'k':
			flags |= PFM_FL_PERSIST;
			break;
		case 'i':
			start = false;
			break;
		case 'u':
			unloaded = strtol(optarg, NULL, 10);
			break;
		case 'm':
			threads = strtol(optarg, NULL, 10);
			break;
		case 'N':
			must(prctl(PR_SET_NAME, optarg));
			break;
		case 'P':
			perf_type = PERF_TYPE_HARDWARE;
			break;
		case 'U':
			perf_type = strtol(optarg, NULL, 10);
			break;
		default:
			return EXIT_FAILURE;
		}
	}

	if (perf_type >= 0)
		open_perf(perf_type);
	else if (!nr_targets && !unloaded && !threads)
		targets[nr_targets++] = gettid();
	for (long i = 0; i < unloaded; i++)
		open_context(events, flags);
	for (long i = 0; i < threads; i++)
		load(open_context(events, flags), new_thread(), false);
	for (int i = 0; i < nr_targets; i++)
		load(open_context(events, flags), targets[i], start);
	return run(argv + optind);
}
