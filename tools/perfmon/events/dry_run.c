// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/dry_run.h"
#include "events/events.h"
#include "machine/registers.h"
#include "util/format.h"
#include "util/procfs.h"

static void show_register(const char *kind, unsigned int number)
{
	char *name =
		read_line(MODULE_SYSFS "/pmu_desc/%s%u/name", kind, number);

	printf("  %s%-3u %-20s", strcmp(kind, "pmc") ? "PMD" : "PMC", number,
	       name ?: "");
	free(name);
}

void events_show(const struct events *events)
{
	for (unsigned int set = 0; set < events->nr_sets; set++) {
		const struct pfmlib_program *program = &events->programs[set];

		printf("Set %u\n", set);
		for (size_t i = 0; i < events->count; i++) {
			const struct event *event = &events->list[i];

			if (event->set != set)
				continue;
			show_register("pmd", event->pmd);
			printf(" counts %s", event->name);
			if (event->period)
				printf(", from -%s",
				       with_commas(event->period));
			putchar('\n');
		}
		for (unsigned int i = 0; i < program->nr_pmcs; i++) {
			show_register("pmc", program->pmcs[i].reg_num);
			printf(" = 0x%" PRIx64 "\n",
			       program->pmcs[i].reg_value);
		}
	}
	if (events->user_only)
		puts(USER_ONLY_NOTE);
}
