// SPDX-License-Identifier: MIT
/*
 * The perfmon command. This file chooses the subcommand.
 *
 * The subcommands are info.c, check/, diff/, list/, merge/, record/, stat/ and who/.
 * None of them uses another. They share libpfmeter, with its event syntax and its
 * encoder, and the following folders. Each of those uses only the ones that are
 * listed below it:
 *
 *	reports/  the JSON reports that merge and diff read
 *	target/   what is measured, and for how long: processes, CPUs, signals
 *	metrics/  formulas, and the events that they need
 *	events/   from the names of events to the registers of a context
 *	machine/  the CPUs, the PMU, the module's registers and our privileges
 *	util/     errors, memory, options, formatting, and reading /proc
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "subcommands.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/cli.h"
#include "util/fd_limit.h"
#include "util/inherited.h"

static const struct subcommand {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} subcommands[] = {
	{ "stat", stat_main, "count events in a command, a process or CPUs" },
	{ "record", record_main,
	  "sample them into a file for \"perf report\"" },
	{ "list", list_main, "list this processor's events" },
	{ "merge", merge_main, "add up the reports of many processes" },
	{ "diff", diff_main, "compare two reports, and fail on a regression" },
	{ "info", info_main, "describe the PMU and its registers" },
	{ "who", who_main, "list who holds the counters" },
	{ "check", check_main, "test this machine's counters, and report" },
};

#define PERF_READS(subcommand)                                                                 \
	{                                                                                      \
		subcommand,                                                                    \
			"perf reads what \"perfmon record\" writes, so run \"perf " subcommand \
			"\", or \"command perf " subcommand                                    \
			"\" if perf is an alias"                                               \
	}

static const struct absent absent[] = {
	PERF_READS("report"),
	PERF_READS("annotate"),
	PERF_READS("script"),
	PERF_READS("evlist"),
	PERF_READS("inject"),
	PERF_READS("archive"),
	PERF_READS("data"),
	PERF_READS("buildid-list"),
	{ "top",
	  "run \"perfmon record -a sleep 5\", and then \"command perf report\"" },
	{ "mem c2c",
	  "run \"perfmon record --mem\", and then \"command perf mem report\" or \"command perf c2c report\"" },
	{ "test", "\"perfmon check\" tests the counters" },
	{ "bench buildid-cache config daemon ftrace iostat kallsyms kmem kvm kwork lock probe "
	  "sched timechart trace",
	  "put \"command perf\" in place of \"perfmon\" to run perf itself" },
	{},
};

static void overview(FILE *out)
{
	fputs("usage: perfmon SUBCOMMAND [OPTION]... [ARGUMENT]...\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++)
		fprintf(out, "  %-8s %s\n", subcommands[i].name,
			subcommands[i].summary);
	fputs("\nEach takes --help. On a new machine, start with \"perfmon check\".\n",
	      out);
}

/* Return: whether @word is @letter, or is @name with any number of dashes. */
static bool is_any(const char *word, const char *name, const char *letter)
{
	return !strcmp(word, letter) ||
	       !strcasecmp(word + strspn(word, "-"), name);
}

static int dispatch(int argc, char **argv)
{
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++) {
		if (strcasecmp(argv[0], subcommands[i].name) != 0)
			continue;
		/* getopt_long() starts its error messages with argv[0]. */
		argv[0] = xasprintf("perfmon %s", subcommands[i].name);
		return subcommands[i].run(argc, argv);
	}
	cli_refuse_absent(absent, argv[0]);
	warnx("there is no subcommand \"%s\"", argv[0]);
	overview(stderr);
	return STATUS_FAILED;
}

int main(int argc, char **argv)
{
	int status = EXIT_SUCCESS;

	inherited_reserve_stdio();
	fd_limit_raise();
	if (argc < 2) {
		overview(stderr);
		return STATUS_FAILED;
	}
	if (is_any(argv[1], "version", "-V"))
		puts("perfmon " VERSION);
	else if (!is_any(argv[1], "help", "-h"))
		status = dispatch(argc - 1, argv + 1);
	else if (argc > 2)
		status = dispatch(2, (char *[]){ argv[2], "--help", NULL });
	else
		overview(stdout);

	cli_flush();
	return status;
}
