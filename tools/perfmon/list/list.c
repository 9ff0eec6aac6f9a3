// SPDX-License-Identifier: MIT
/* perfmon list: this processor's events. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <meter/names/tables.h>

#include "events/events.h"
#include "list/sections.h"
#include "machine/pmu.h"
#include "subcommands.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/cli.h"

static const char help[] =
	"usage: perfmon list [OPTION]... [KIND]... [PATTERN]...\n"
	"\n"
	"List the events that can be counted on this machine. PATTERN is text to find in\n"
	"a name or a description, in any case; one with * ? or [ must match a name.\n"
	"KIND is one of these, and all but the last three are the default:\n"
	"\n"
	"  hw, cache            perf's generic events, and those of the caches\n"
	"  pmu, pfm             the events of perf's tables and of other PMUs; libpfm4's\n"
	"  sw                   software events, such as page-faults\n"
	"  tracepoint           the kernel's tracepoints\n"
	"  metric, metricgroup  the metrics for \"perfmon stat -M\", and their groups\n"
	"\n"
	"  -a, --all     also what cannot be counted here, or is deprecated\n"
	"  -n, --names   only the names, one on each line\n"
	"  -h, --help\n";

static const struct option options[] = {
	{ "all", no_argument, NULL, 'a' },
	{ "names", no_argument, NULL, 'n' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const struct absent absent[] = {
	{ "-d --desc -v --long-desc --details",
	  "leave it out, as each event comes with its code and its description" },
	{ "--no-desc --raw-dump", "use --names" },
	{ "--deprecated", "use --all" },
	{ "-j --json -o --output --debug --cputype --unit", USE_PERF("list") },
	{},
};

static void list_pmus(struct listing *listing)
{
	list_ibs(listing);
	list_other_pmus(listing);
	list_perf_events(listing);
}

/* The names are perf's. */
static const struct kind {
	const char *name;
	const char *synonym;
	section_t *print;
	bool is_default;
	bool needs_tables;
} kinds[] = {
	{ "hw", "hardware", list_hardware, true, false },
	{ "cache", "hwcache", list_caches, true, false },
	{ "sw", "software", list_software, true, false },
	{ "pmu", "pmu", list_pmus, true, true },
	{ "pfm", "pfm", list_libpfm4, true, false },
	{ "metric", "metrics", list_metrics, false, true },
	{ "metricgroup", "metricgroups", list_metric_groups, false, true },
	{ "tracepoint", "tracepoints", list_tracepoints, false, false },
};

static const struct kind *find_kind(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcasecmp(word, kinds[i].name) ||
		    !strcasecmp(word, kinds[i].synonym))
			return &kinds[i];
	return NULL;
}

/* Take the kinds out of @words. Return: bit n is set if kinds[n] is wanted. */
static unsigned int take_kinds(char **words)
{
	unsigned int wanted = 0;
	char **patterns = words;

	for (; *words; words++) {
		const struct kind *kind = find_kind(*words);

		if (kind)
			wanted |= BIT(kind - kinds);
		else
			*patterns++ = *words;
	}
	*patterns = NULL;
	return wanted;
}

/* Return: why there are no tables, if a section has needed them, or else "". */
static const char *print_sections(struct listing *listing, unsigned int wanted)
{
	const char *no_tables = "";

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (wanted ? !(wanted & BIT(i)) : !kinds[i].is_default)
			continue;
		kinds[i].print(listing);
		if (kinds[i].needs_tables)
			no_tables = events_tables()->why_not.s;
	}
	return no_tables;
}

static int found_nothing(const struct listing *listing, const char *no_tables)
{
	if (listing->hidden)
		warnx("nothing that matches can be counted on this %s; --all shows it",
		      pmu_name());
	else if (*listing->patterns)
		warnx("no event of %s matches \"%s\"", pmu_name(),
		      *listing->patterns);
	else if (!*no_tables)
		warnx("%s has none of those", pmu_name());
	if (*no_tables)
		warnx("%s", no_tables);
	return EXIT_FAILURE;
}

/* The trial context keeps perf from the counters, so it does not wait for a pager. */
int list_main(int argc, char **argv)
{
	struct listing listing = { 0 };
	const char *no_tables;
	unsigned int wanted;
	size_t size;
	char *text;
	int option;

	cli_set_absent(absent);
	while ((option = cli_option(argc, argv, "anh", options, help)) >= 0) {
		listing.all |= option == 'a';
		listing.names_only |= option == 'n';
	}
	listing.patterns = argv + optind;
	wanted = take_kinds(listing.patterns);

	listing_begin(&listing);
	listing.out = memstream_open(&text, &size);
	no_tables = print_sections(&listing, wanted);
	memstream_close(listing.out);
	if (listing.trial >= 0)
		close(listing.trial);

	fputs(text, stdout);
	free(text);
	if (!listing.shown)
		return found_nothing(&listing, no_tables);
	if (*no_tables && !listing.names_only)
		printf("\n%s.\n", no_tables);
	return EXIT_SUCCESS;
}
