// SPDX-License-Identifier: MIT
/*
 * usage: names-encode [--write]
 *
 * Read an event from each line of stdin, and print one of
 *
 *	EVENT SELECTOR EXTRA LDLAT COUNTERS
 *	EVENT refused REASON
 *
 * The numbers are in hexadecimal, and for the first kind of core that has the event.
 * COUNTERS has a bit for each general counter that the event may use. With --write,
 * the module must take the event too, in a context that shares and in one that
 * does not.
 */
#include <err.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include <meter/names/names.h>
#include <pfmlib/api/parse.h>
#include <pfmlib/api/program.h>
#include <pfmlib/encoder/prepare.h>

static int open_context(int flags, pfarg_sinfo_t *avail)
{
	int fd = pfm_create(flags, avail);

	if (fd < 0)
		errx(1, "%s", pfm_reason());
	return fd;
}

static bool write_events(const struct pfmlib_event *events, unsigned int count,
			 bool shares)
{
	static struct pfmlib_program program;
	static struct pfmlib_scratch scratch;
	pfarg_sinfo_t avail = { 0 };
	const struct pfmlib_setup setup = {
		.common = { .avail = &avail,
			    .flags = shares ? PFM_SETUP_SHARE : 0 },
		.placing = PLACE_APART,
	};
	int fd = open_context(shares ? PFM_FL_SHARE : 0, &avail);
	bool is_taken = !pfmlib_make_program(&program, 0, events, count, &setup,
					     &scratch) &&
			!pfmlib_write_program(&program, fd,
					      shares ? PROGRAM_SHARES : 0,
					      NULL);

	close(fd);
	return is_taken;
}

static bool encode(const char *text, struct meter_names *names, bool writes)
{
	const struct pfmlib_item item = { .text = pfmlib_word(text) };
	const struct pfm_event_spec *spec;
	struct pfmlib_parsed parsed;
	struct pfmlib_hw_event hw;
	/* The second is for the IBS unit whose work the first counts, if any. */
	struct pfmlib_event events[2];
	unsigned int count = 1;

	if (pfmlib_parse_kinds(&item, &names->names, &parsed, events))
		return false;
	spec = &events->specs[pfmlib_lowest(events->kinds)];
	if (pfmlib_prepare(spec, PFM_PLM3, &hw))
		return false;
	if (hw.watched_pmc &&
	    pfmlib_read_event(hw.watched_pmc == PMC_IBS_OP ? "ibs_op//" :
							     "ibs_fetch//",
			      &events[count++]))
		return false;
	if (writes && (!write_events(events, count, false) ||
		       !write_events(events, count, true)))
		return false;
	printf("%s %" PRIx64 " %" PRIx64 " %x %" PRIx64 "\n", text, hw.selector,
	       hw.has_extra ? hw.shared_value : 0, spec->ldlat,
	       hw.counters & hw.pmu->general);
	return true;
}

int main(int argc, char **argv)
{
	bool writes = argc > 1 && !strcmp(argv[1], "--write");
	static struct meter_names names;
	char line[512];

	if (pfm_initialize())
		errx(1, "%s", pfm_event_reason());
	/* With one context open, the others need not claim the PMU afresh. */
	if (writes)
		open_context(0, NULL);
	meter_names_init(&names);
	while (fgets(line, sizeof(line), stdin)) {
		line[strcspn(line, "\n")] = '\0';
		if (!encode(line, &names, writes))
			printf("%s refused %s\n", line, pfm_event_reason());
	}
	meter_tables_free(&names.tables);
	return 0;
}
