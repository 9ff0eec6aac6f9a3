// SPDX-License-Identifier: MIT
/* perfmon check: test the machine's counters, and print a report. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <perfmon/perfmon.h>

#include "check/check.h"
#include "machine/describe.h"
#include "machine/pmu.h"
#include "subcommands.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/cli.h"

#define TIMEOUT_S    60
#define FINDING_SIZE 512

static const char help[] =
	"usage: perfmon check\n"
	"\n"
	"Test every counter against a loop of known length, then overflows, context\n"
	"switches, sampling, event sets, and each further unit that the processor has.\n"
	"The output is fit for a bug report. As root, it tests a few things more.\n"
	"The status is 0 if nothing failed, and 1 if something did.\n"
	"\n"
	"  -h, --help\n";

static const struct option options[] = {
	{ "help", no_argument, NULL, 'h' },
	{},
};

enum verdict {
	PASSED,
	FAILED,
	SKIPPED,
	NR_VERDICTS
};

static const char *const verdicts[] = { "ok", "FAILED", "skipped" };

/* Run @check, or test the counter @pmd if @check is NULL. Output goes to @out. */
static void run_child(const struct check *check, unsigned int pmd, int out)
{
	/*
	 * If perfmon is killed, a test that hangs must not keep holding the
	 * counters.
	 */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	dup2(out, STDOUT_FILENO);
	dup2(out, STDERR_FILENO);
	alarm(TIMEOUT_S);
	if (check && check->unit)
		skip_without_unit(check->unit);
	if (check)
		check->run();
	else
		check_counter(pmd);
	exit(EXIT_SUCCESS);
}

/* Print the child's output as one line, without the prefix that errx() adds. */
static void print_finding(char *text)
{
	char *prefix = xasprintf("%s: ", program_invocation_short_name), *line;
	const char *separator = "";

	while ((line = strsep(&text, "\n"))) {
		if (!strncmp(line, prefix, strlen(prefix)))
			line += strlen(prefix);
		if (*line)
			printf("%s%s", separator, line);
		separator = " ";
	}
	free(prefix);
}

static enum verdict run(const char *name, const struct check *check,
			unsigned int pmd)
{
	char finding[FINDING_SIZE] = "";
	enum verdict verdict = FAILED;
	int ends[2], status;
	pid_t child;

	/* If the machine hangs, the last line says in which test. */
	printf("%-20s", name);
	fflush(stdout);
	if (pipe2(ends, O_NONBLOCK))
		die_errno("cannot start a test");
	child = fork();
	if (!child)
		run_child(check, pmd, ends[1]);
	if (child < 0 || waitpid(child, &status, 0) < 0)
		die_errno("cannot start a test");
	if (read(ends[0], finding, sizeof(finding) - 1) < 0)
		finding[0] = '\0';
	close(ends[0]);
	close(ends[1]);

	if (!status)
		verdict = PASSED;
	else if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_SKIPPED)
		verdict = SKIPPED;
	printf("%-9s", verdicts[verdict]);
	if (WIFSIGNALED(status))
		fputs(WTERMSIG(status) == SIGALRM ? "timed out" :
						    strsignal(WTERMSIG(status)),
		      stdout);
	else
		print_finding(finding);
	putchar('\n');
	return verdict;
}

static void run_list(const struct check *check, unsigned int *totals)
{
	for (; check->name; check++)
		if (!check->unit || unit_is_expected(check->unit))
			totals[run(check->name, check, 0)]++;
}

static void run_counters(unsigned int *totals)
{
	for (unsigned int pmd = 0; pmd < PFM_MAX_PMDS; pmd++) {
		char name[sizeof("counter PMD65535")];

		snprintf(name, sizeof(name), "counter PMD%u", pmd);
		if (is_core_counter(pmd))
			totals[run(name, NULL, pmd)]++;
	}
}

static void check_access(void)
{
	pmu_name();
	if (pfm_create(PFM_FL_SHARE, NULL) < 0)
		die("%s", pfm_reason());
	printf("the module has the counters");
}

int check_main(int argc, char **argv)
{
	static const struct check access = { "access", check_access, NULL };
	unsigned int totals[NR_VERDICTS] = { 0 };

	cli_option(argc, argv, "h", options, help);
	if (optind < argc)
		die("check takes no arguments");

	signal(SIGCHLD, SIG_DFL);
	machine_describe();
	putchar('\n');
	totals[run(access.name, &access, 0)]++;
	if (!totals[FAILED]) {
		run_counters(totals);
		run_list(core_checks, totals);
		run_list(unit_checks, totals);
	}
	printf("\n%u passed, %u failed, %u skipped\n", totals[PASSED],
	       totals[FAILED], totals[SKIPPED]);
	return totals[FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}
