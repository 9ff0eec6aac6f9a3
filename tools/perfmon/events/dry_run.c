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

void events_show(const struct events *events, FILE *out)
{
	for (unsigned int set = 0; set < events->nr_sets; set++) {
		const struct pfmlib_program *program = &events->programs[set];

		fprintf(out, "Set %u\n", set);
		for (size_t i = 0; i < events->count; i++) {
			const struct event *event = &events->list[i];

			if (event->set != set)
				continue;
			show_register("pmd", event->pmd, out);
			fprintf(out, " counts %s", event->name);
			if (event->period)
				fprintf(out, ", from -%s",
					with_commas(event->period));
			fputc('\n', out);
		}
		for (unsigned int i = 0; i < program->nr_pmcs; i++) {
			show_register("pmc", program->pmcs[i].reg_num, out);
			fprintf(out, " = 0x%" PRIx64 "\n",
				program->pmcs[i].reg_value);
		}
	}
	if (events->user_only)
		fputs(USER_ONLY_NOTE "\n", out);
}
