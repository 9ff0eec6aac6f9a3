// SPDX-License-Identifier: MIT
/* perfmon who: who holds the counters, and what they count. */
#include <stdlib.h>

#include "subcommands.h"
#include "util/base.h"
#include "util/cli.h"
#include "who/survey.h"

static const char help[] =
	"usage: perfmon who [OPTION]...\n"
	"\n"
	"List who holds the counters: each context's user, process, target and events,\n"
	"and perf, the NMI watchdog or firmware. The details of other users' contexts\n"
	"need root or CAP_PERFMON.\n"
	"\n"
	"  -j, --json    one line of JSON\n"
	"  -h, --help\n";

static const struct option options[] = {
	{ "json", no_argument, NULL, 'j' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

int who_main(int argc, char **argv)
{
	struct survey survey;
	bool json = false;

	while (cli_option(argc, argv, "jh", options, help) >= 0)
		json = true;
	if (optind < argc)
		die("who takes no arguments, and was given \"%s\"",
		    argv[optind]);

	survey_take(&survey);
	if (json)
		survey_print_json(&survey);
	else
		survey_print(&survey);
	return EXIT_SUCCESS;
}
