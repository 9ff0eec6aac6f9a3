// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/dry_run.h"
#include "events/events.h"
#include "machine/registers.h"
#include "util/format.h"
#include "util/procfs.h"

static void show_register(const char *kind, unsigned int number, FILE *out)
{
	char *name =
		read_line(MODULE_SYSFS "/pmu_desc/%s%u/name", kind, number);

	fprintf(out, "  %s%-3u %-20s", strcmp(kind, "pmc") ? "PMD" : "PMC",
		number, name ?: "");
	free(name);
}

/* A processor with one kind of core has no need to name it. */
static void show_kinds(unsigned int kinds, FILE *out)
{
	const char *before = " on ";

	for_each_kind(kind, pfmlib_nr_kinds() > 1 ? kinds : 0) {
		fprintf(out, "%s%s", before, pfmlib_kind_name(kind));
		before = " and ";
	}
}

static void show_counter(const struct event *event, unsigned int pmd, FILE *out)
{
	unsigned int kinds = 0;

	for_each_kind(kind, event_kinds(event))
		if (event->pmds[kind] == pmd)
			kinds |= 1U << kind;
	show_register("pmd", pmd, out);
	fprintf(out, " counts %s", event->name);
	if (kinds != pfmlib_all_kinds())
		show_kinds(kinds, out);
	if (event->period)
		fprintf(out, ", from -%s", with_commas(event->period));
	fputc('\n', out);
}

void events_show(const struct events *events, FILE *out)
{
	for (unsigned int set = 0; set < events->nr_sets; set++) {
		const struct pfmlib_program *program = &events->programs[set];

		fprintf(out, "Set %u\n", set);
		for (size_t i = 0; i < events->count; i++) {
			const struct event *event = &events->list[i];

			for (uint64_t pmds = event_counters(event);
			     pmds && event->set == set; pmds &= pmds - 1)
				show_counter(event, pfmlib_lowest(pmds), out);
		}
		for (unsigned int i = 0; i < program->nr_pmcs; i++) {
			const pfarg_pmr_t *pmc = &program->pmcs[i];

			show_register("pmc", pmc->reg_num, out);
			fprintf(out, " = 0x%" PRIx64, pmc->reg_value);
			show_kinds(pmc->reg_flags / PFM_REGFL_KIND(0), out);
			fputc('\n', out);
		}
	}
	if (events->user_only)
		fputs(USER_ONLY_NOTE "\n", out);
}
