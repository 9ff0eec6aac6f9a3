// SPDX-License-Identifier: MIT
/* perfmon list: this processor's events. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "events/events.h"
#include "machine/pmu.h"
#include "subcommands.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/cli.h"
#include "util/format.h"

#define NAME_SIZE 256

static const char help[] =
	"usage: perfmon list [OPTION]... [PATTERN]...\n"
	"\n"
	"List this processor's events and their unit masks. PATTERN is text to find in\n"
	"a name or a description, in any case; one with * ? or [ must match a name.\n"
	"\n"
	"  -n, --names   only the names, one on each line\n"
	"  -h, --help\n";

static const struct option options[] = {
	{ "names", no_argument, NULL, 'n' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

struct listing {
	char **patterns;
	bool names_only;
	unsigned int shown;
};

static bool wanted(const struct listing *listing, const char *name,
		   const char *description)
{
	for (char **pattern = listing->patterns; *pattern; pattern++)
		if (strpbrk(*pattern, "*?[") ?
			    !fnmatch(*pattern, name, FNM_CASEFOLD) :
			    strcasestr(name, *pattern) ||
				    strcasestr(description, *pattern))
			return true;
	return !*listing->patterns;
}

static void print_traits(const struct pfm_event_traits *traits)
{
	uint64_t general = BIT(PMD_FIXED) - 1;
	pfmlib_regmask_t all;

	printf("  [r%04" PRIx64, traits->selector);
	pfm_get_impl_counters(&all);
	if (traits->flags & PFM_TRAIT_UNCORE) {
		fputs(", uncore", stdout);
	} else if (all.bits[0] & general & ~traits->pmds) {
		fputs(", only", stdout);
		for (unsigned int pmd = 0; pmd < 64; pmd++)
			if (traits->pmds & BIT(pmd))
				printf(" PMD%u", pmd);
	}
	if (traits->flags & PFM_TRAIT_PRECISE)
		fputs(", precise", stdout);
	putchar(']');
}

/* An event that needs a unit mask, or that cannot be had, has no traits. */
static void print_entry(struct listing *listing, const char *name,
			const char *description, int indent)
{
	struct pfm_event_traits traits;
	struct pfm_event_spec spec;
	pfm_err_t error;

	listing->shown++;
	if (listing->names_only) {
		puts(name);
		return;
	}
	printf("%*s%s", indent, "", name);
	error = pfm_parse_event(name, &spec) ?:
			pfm_get_event_traits(&spec, &traits);
	if (!error)
		print_traits(&traits);
	else if (error == PFMLIB_ERR_NOTSUPP)
		fputs("  [not supported]", stdout);
	putchar('\n');
	print_wrapped(description, indent + 6, stdout);
}

static void list_event(struct listing *listing, unsigned int event)
{
	char name[NAME_SIZE], mask[NAME_SIZE], *about;
	unsigned int nr_masks;
	bool whole, headed;

	if (pfm_get_event_name(event, name, sizeof(name)) ||
	    pfm_get_event_description(event, &about) ||
	    pfm_get_num_event_masks(event, &nr_masks))
		die("%s", pfm_event_reason());
	whole = wanted(listing, name, about);
	if (whole)
		print_entry(listing, name, about, 0);
	headed = whole || listing->names_only;

	for (unsigned int i = 0; i < nr_masks; i++) {
		char *full, *detail;

		if (pfm_get_event_mask_name(event, i, mask, sizeof(mask)) ||
		    pfm_get_event_mask_description(event, i, &detail))
			die("%s", pfm_event_reason());
		full = xasprintf("%s:%s", name, mask);
		if (whole || wanted(listing, full, detail)) {
			if (!headed)
				print_entry(listing, name, about, 0);
			headed = true;
			print_entry(listing, full, detail, 2);
		}
		free(detail);
		free(full);
	}
	free(about);
}

static void list_aliases(struct listing *listing)
{
	const char *alias, *event;

	for (unsigned int i = 0; !pfm_get_event_alias(i, &alias, &event); i++) {
		if (!wanted(listing, alias, event))
			continue;
		listing->shown++;
		if (listing->names_only)
			puts(alias);
		else
			printf("%-24s = %s\n", alias, event);
	}
	if (listing->shown && !listing->names_only)
		putchar('\n');
}

int list_main(int argc, char **argv)
{
	struct listing listing = { 0 };
	unsigned int count;
	const char *pmu;

	while (cli_option(argc, argv, "nh", options, help) >= 0)
		listing.names_only = true;
	listing.patterns = argv + optind;

	pmu = pmu_name();
	list_aliases(&listing);
	pfm_get_num_events(&count);
	for (unsigned int event = 0; event < count; event++)
		list_event(&listing, event);
	if (listing.shown)
		return EXIT_SUCCESS;
	warnx("no event of %s matches \"%s\"", pmu, *listing.patterns ?: "");
	return EXIT_FAILURE;
}
