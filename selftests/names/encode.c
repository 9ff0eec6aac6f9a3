// SPDX-License-Identifier: MIT
/*
 * Read an event from each line of stdin, and print one of
 *
 *	EVENT SELECTOR EXTRA LDLAT COUNTERS
 *	EVENT refused REASON
 *
 * The numbers are in hexadecimal. COUNTERS has a bit for each general counter that
 * the event may use.
 */
#include <err.h>
#include <inttypes.h>
#include <string.h>

#include <meter/names/names.h>
#include <pfmlib/encoder/raw.h>
#include <pfmlib/pmu/pmu.h>

int main(void)
{
	static struct meter_names names;
	char line[512];

	if (pfm_initialize())
		errx(1, "%s", pfm_event_reason());
	meter_names_init(&names);
	while (fgets(line, sizeof(line), stdin)) {
		struct pfm_event_traits traits;
		struct pfmlib_item item = { 0 };
		struct pfmlib_parsed event;

		line[strcspn(line, "\n")] = '\0';
		item.text = pfmlib_word(line);
		if (pfmlib_parse(&item, &names.names, &event) ||
		    pfm_get_event_traits(&event.spec, &traits))
			printf("%s refused %s\n", line, pfm_event_reason());
		else
			printf("%s %" PRIx64 " %" PRIx64 " %x %" PRIx64 "\n",
			       line, traits.selector, pfmlib_extra(&event.spec),
			       event.spec.ldlat,
			       traits.pmds & pfmlib_pmu.general);
	}
	meter_tables_free(&names.tables);
	return 0;
}
