// SPDX-License-Identifier: MIT
/*
 * The catalogue lists libpfm3's aliases, and then each of its events with each
 * unit mask. It depends only on the processor and on the counters that the
 * module reports, so an id means the same to a thread and to its debugger.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib_events.h>

#include "../pfmlib/base/bits.h"
#include "../pfmlib/pmu/x86.h"
#include "catalogue.h"
#include "error.h"

struct pmapi_catalogue pmapi_catalogue;

/*
 * selftests/pmapi/events.c counts these events against a known loop. @tested
 * has the selectors that they have on the processors where that test runs, and
 * only those selectors are called verified.
 */
static const struct portable {
	const char *alias;
	char *short_name;
	uint8_t tested[3];
} portable[] = {
	{ "cycles", "PM_CYC", { 0x3c, 0x76, 0x79 } },
	{ "instructions", "PM_INST_CMPL", { 0xc0 } },
	{ "branches", "branches", { 0xc2, 0xc4 } },
};

static const struct portable *find_portable(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(portable); i++)
		if (!strcmp(name, portable[i].alias))
			return &portable[i];
	return NULL;
}

static bool is_tested(const struct portable *known, uint64_t selector)
{
	for (size_t i = 0; known && i < ARRAY_SIZE(known->tested); i++)
		if (selector && selector == known->tested[i])
			return true;
	return false;
}

/*
 * Tells whether an event counts for a whole socket. Such events belong to no
 * thread, and a sum over CPUs would count them many times.
 */
static bool counts_socket(const struct pfm_event_traits *traits)
{
	int type = PFMLIB_NO_PMU;

	pfm_get_pmu_type(&type);
	if (type == PFMLIB_AMD64_PMU)
		return pfmlib_is_northbridge(traits->selector);
	return traits->flags & PFM_TRAIT_UNCORE;
}

static const char *find_caveat(const struct pfm_event_traits *traits)
{
	if (traits->flags & PFM_TRAIT_LATENCY)
		return "the processor looks at a random share of the loads";
	if (traits->selector & SEL_ANY_THREAD)
		return "it counts for the whole core, and needs CAP_PERFMON";
	if (traits->flags & PFM_TRAIT_PAIR)
		return "it takes the next counter too, which must count nothing";
	return NULL;
}

/* Appends the description of @e, or with @mask 0 or more, of that unit mask. */
static bool print_meaning(FILE *out, const pfmlib_event_t *e, int mask)
{
	char *text;

	if (mask < 0 ? pfm_get_event_description(e->event, &text) :
		       pfm_get_event_mask_description(e->event, mask, &text))
		return false;
	fputs(text, out);
	free(text);
	return true;
}

/* Appends the long name and the description of an event from the table. */
static bool print_native(FILE *out, const char *name, const pfmlib_event_t *e)
{
	bool by_mask = e->num_masks == 1 || strchr(name, ':');
	char native[512] = "";
	bool ok;

	pfm_get_full_event_name((pfmlib_event_t *)e, native, sizeof(native));
	ok = print_meaning(out, e, by_mask ? (int)e->unit_masks[0] : -1);
	fprintf(out, "%c%s: ", '\0', native);
	ok &= print_meaning(out, e, -1);
	for (unsigned int i = 0; i < e->num_masks; i++) {
		fputs(" / ", out);
		ok &= print_meaning(out, e, (int)e->unit_masks[i]);
	}
	return ok;
}

/*
 * Returns one allocation that holds the name, the long name and the description
 * in a row, or NULL.
 */
static char *describe(const char *name, const struct pfm_event_spec *spec,
		      const char *caveat)
{
	char *texts = NULL;
	size_t size;
	FILE *out = open_memstream(&texts, &size);
	bool ok = true;

	if (!out)
		return NULL;
	fprintf(out, "%s%c", name, '\0');
	/* An alias may stand for a selector that the table has no name for. */
	if (spec->flags & PFM_EVENT_RAW)
		fprintf(out, "%s%cr%04" PRIx64 ": %s", name, '\0', spec->raw,
			name);
	else
		ok = print_native(out, name, &spec->event);
	if (caveat)
		fprintf(out, " (Caveat: %s.)", caveat);

	ok &= !ferror(out);
	if (!fclose(out) && ok)
		return texts;
	free(texts);
	return NULL;
}

/* An event that cannot be counted as it stands is just left out. */
static int add_event(struct pmapi_catalogue *all, const char *name)
{
	struct pmapi_event *event = &all->events[all->nr_events];
	const struct portable *known = find_portable(name);
	pm_events_t *listing = &event->listing;
	struct pfm_event_traits traits;
	struct pfm_event_spec spec;
	const char *caveat;
	bool verified;

	if (pfm_parse_event(name, &spec) ||
	    pfm_get_event_traits(&spec, &traits) || counts_socket(&traits))
		return 0;

	caveat = find_caveat(&traits);
	verified = is_tested(known, traits.selector);
	event->name = describe(name, &spec, caveat);
	if (!event->name)
		return pmapi_no_memory();
	event->pmds = traits.pmds;
	event->filter = verified ? PM_VERIFIED :
			caveat	 ? PM_CAVEAT :
				   PM_UNVERIFIED;

	listing->event_id = all->nr_events++;
	listing->status = verified ? 'v' : caveat ? 'c' : 'u';
	listing->threshold = traits.flags & PFM_TRAIT_LATENCY ? 'y' : 'n';
	listing->short_name = known ? known->short_name : event->name;
	listing->long_name = strchr(event->name, '\0') + 1;
	listing->description = strchr(listing->long_name, '\0') + 1;
	return 0;
}

static int add_native(struct pmapi_catalogue *all, unsigned int index)
{
	pfmlib_event_t e = { .event = index };
	char name[PFM_EVENT_NAME_LEN];
	unsigned int nr_masks = 0;
	int err = 0;

	if (!pfm_get_event_name(index, name, sizeof(name)))
		err = add_event(all, name);

	pfm_get_num_event_masks(index, &nr_masks);
	e.num_masks = 1;
	for (; !err && e.unit_masks[0] < nr_masks; e.unit_masks[0]++)
		if (!pfm_get_full_event_name(&e, name, sizeof(name)))
			err = add_event(all, name);
	return err;
}

static int add_events(struct pmapi_catalogue *all)
{
	unsigned int nr_aliases = 0, nr_native = 0, nr_masks, most;
	const char *alias, *native;
	int err = 0;

	while (!pfm_get_event_alias(nr_aliases, &alias, &native))
		nr_aliases++;
	pfm_get_num_events(&nr_native);
	most = nr_aliases + nr_native;
	for (unsigned int i = 0; i < nr_native; i++)
		if (!pfm_get_num_event_masks(i, &nr_masks))
			most += nr_masks;

	all->events = calloc(most + 1, sizeof(*all->events));
	if (!all->events)
		return pmapi_no_memory();
	for (unsigned int i = 0; !err && i < nr_aliases; i++)
		if (!pfm_get_event_alias(i, &alias, &native))
			err = add_event(all, alias);
	for (unsigned int i = 0; !err && i < nr_native; i++)
		err = add_native(all, i);
	return err;
}

/*
 * The counters are those that some event can use: general first, then fixed. One
 * that is unavailable gets no index, so a program's first counters always work.
 */
static void add_counters(struct pmapi_catalogue *all)
{
	pfmlib_regmask_t available;
	uint64_t pmds = 0;

	for (int id = 0; id < all->nr_events; id++)
		pmds |= all->events[id].pmds;
	pfm_get_impl_counters(&available);
	for (; pmds && all->nr_counters < MAX_COUNTERS; pmds &= pmds - 1) {
		unsigned int pmd = pfmlib_lowest(pmds);

		if (pfm_regmask_isset(&available, pmd))
			all->pmd_of[all->nr_counters++] = pmd;
		else
			all->taken |= BIT(pmd);
	}
}

int pmapi_catalogue_build(void)
{
	struct pmapi_catalogue all = { 0 };
	int err;

	if (pfm_initialize())
		return pmapi_fail(PM_ERR_NOSUPPORT, "%s", pfm_event_reason());
	pfm_get_pmu_name(all.processor, sizeof(all.processor));

	err = add_events(&all);
	if (err) {
		while (all.nr_events--)
			free(all.events[all.nr_events].name);
		free(all.events);
		return err;
	}
	add_counters(&all);
	pmapi_catalogue = all;
	return 0;
}
