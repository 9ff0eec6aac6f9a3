// SPDX-License-Identifier: MIT
/*
 * "perfmon who" gives every event of every processor a name that encodes to the
 * same registers. This program stands in for the module: it describes libpfm3's
 * output as a set, and gives the registers their roles by libpfm3's numbers.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <perfmon/pfmlib_events.h>

#include "../../userlib/pfmlib/pmu/generated.h"
#include "../../userlib/pfmlib/pmu/numbering.h"
#include "machine/registers.h"
#include "util/alloc.h"
#include "who/decode.h"

/* This defines ARRAY_SIZE only if the tool has not, so it must come second. */
#include <kselftest_harness.h>

#define SEED	     16
#define COMBINATIONS 4 /* of the unit masks of each event */
#define RAW_CODES    100
#define NAME_SIZE    256

unsigned int registers_find(const char *role, uint16_t numbers[MAX_REGISTERS])
{
	static const struct {
		const char *role;
		uint16_t first, last;
	} ranges[] = {
		{ PFM_ROLE_GENERAL_SELECT, 0, MAX_COUNTERS - 1 },
		{ PFM_ROLE_GENERAL_COUNTER, 0, MAX_COUNTERS - 1 },
		{ PFM_ROLE_FIXED_CONTROL, PMC_FIXED, PMC_FIXED },
		{ PFM_ROLE_FIXED_COUNTER, PMD_FIXED(0), PMD_FIXED(3) },
		{ PFM_ROLE_PEBS_ENABLE, PMC_PEBS, PMC_PEBS },
		{ PFM_ROLE_LOAD_LATENCY, PMC_LATENCY, PMC_LATENCY },
		{ PFM_ROLE_OFFCORE_RESPONSE, PMC_OFFCORE_0, PMC_OFFCORE_0 },
		{ PFM_ROLE_OFFCORE_RESPONSE, PMC_OFFCORE_1, PMC_OFFCORE_1 },
		{ PFM_ROLE_UNCORE_SELECT, PMD_UNCORE_FIRST, PMD_UNCORE_LAST },
		{ PFM_ROLE_UNCORE_COUNTER, PMD_UNCORE_FIRST, PMD_UNCORE_LAST },
		{ PFM_ROLE_UNCORE_FIXED_COUNTER, PMD_UNCORE_FIXED,
		  PMD_UNCORE_FIXED },
	};
	unsigned int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++)
		for (uint16_t n = ranges[i].first;
		     n <= ranges[i].last && !strcmp(role, ranges[i].role); n++)
			numbers[count++] = n;
	return count;
}

/* Encode @name as root would, on one of the counters @pmds, or on any if 0. */
static bool encode(const char *name, uint64_t pmds, struct pfarg_holder *set)
{
	struct pfm_event_setup setup = { .plm = PFM_PLM0 | PFM_PLM3 };
	static pfmlib_output_param_t regs;
	struct pfm_event_spec spec;

	if (pfm_parse_event(name, &spec))
		return false;
	spec.pmds = pmds;
	if (pfm_encode_events(&spec, 1, &setup, &regs))
		return false;
	*set = (struct pfarg_holder){
		.nr_pmcs = regs.pfp_pmc_count,
		.counters = { BIT(regs.pfp_pmds[0].reg_num) },
	};
	for (unsigned int i = 0; i < set->nr_pmcs; i++) {
		set->pmcs[i].reg_num = regs.pfp_pmcs[i].reg_num;
		set->pmcs[i].reg_value = regs.pfp_pmcs[i].reg_value;
	}
	return true;
}

static const char *decode(const struct pfarg_holder *set)
{
	struct held_events events = { 0 };
	const char *name;

	decode_set(&events, set);
	name = events.count == 1 ? events.list->name : "(not one event)";
	free(events.list);
	return name;
}

static const char *name_for(const char *typed)
{
	struct pfarg_holder set;

	return encode(typed, 0, &set) ? decode(&set) : pfm_event_reason();
}

static bool is_raw(const char *name)
{
	struct pfm_event_spec spec;

	return name[0] == 'r' && name[1] != 'e' &&
	       !pfm_parse_event(name, &spec) && spec.flags & PFM_EVENT_RAW;
}

static unsigned int nr_trips, nr_wrong;

/* An event that the processor cannot count is passed over. */
static void round_trip(const char *typed, bool may_be_raw)
{
	struct pfarg_holder before, after;
	const char *name;

	if (!encode(typed, 0, &before))
		return;
	nr_trips++;
	name = decode(&before);
	if (encode(name, before.counters[0], &after) &&
	    !memcmp(&before, &after, sizeof(before)) &&
	    (may_be_raw || !is_raw(name)))
		return;
	nr_wrong++;
	printf("# %s: %s became %s\n", getenv("LIBPFM_FORCE_PMU"), typed, name);
}

/* Try @name as it is, and with modifiers at random. */
static void try_event(const char *name, bool may_be_raw)
{
	static const char *const levels[] = { "", ":u", ":k" };
	static const char *const modifiers[] = {
		":c=1",	  ":c=200:inv", ":c=1:edge", ":t",	  ":occ",
		":guest", ":host",	":p",	     ":ldlat=30", "",
	};
	char *typed = xasprintf("%s%s%s", name,
				modifiers[random() % ARRAY_SIZE(modifiers)],
				levels[random() % ARRAY_SIZE(levels)]);

	round_trip(name, may_be_raw);
	round_trip(typed, may_be_raw);
	free(typed);
}

static void try_masks(unsigned int event)
{
	char name[NAME_SIZE], masks[3][NAME_SIZE], typed[4 * NAME_SIZE];
	unsigned int count;

	pfm_get_event_name(event, name, sizeof(name));
	pfm_get_num_event_masks(event, &count);
	try_event(name, false);
	for (unsigned int i = 0; i < count; i++) {
		pfm_get_event_mask_name(event, i, masks[0], NAME_SIZE);
		snprintf(typed, sizeof(typed), "%s:%s", name, masks[0]);
		try_event(typed, false);
	}
	for (unsigned int n = 0; count > 1 && n < COMBINATIONS; n++) {
		for (size_t i = 0; i < ARRAY_SIZE(masks); i++)
			pfm_get_event_mask_name(event, random() % count,
						masks[i], NAME_SIZE);
		snprintf(typed, sizeof(typed), "%s:%s:%s:%s", name, masks[0],
			 masks[1], masks[n % 2 ? 1 : 2]);
		try_event(typed, false);
	}
}

/* Return: whether all names were right. A table of the uncore is not a PMU. */
static bool try_table(const char *table)
{
	const char *alias, *meaning;
	unsigned int count;

	setenv("LIBPFM_FORCE_PMU", table, 1);
	if (pfm_initialize())
		return strstr(table, "_unc");
	srandom(SEED);
	for (unsigned int i = 0; !pfm_get_event_alias(i, &alias, &meaning); i++)
		try_event(alias, false);
	pfm_get_num_events(&count);
	for (unsigned int event = 0; event < count; event++)
		try_masks(event);
	for (unsigned int i = 0; i < RAW_CODES; i++) {
		char raw[sizeof("rffff")];

		snprintf(raw, sizeof(raw), "r%x", (uint16_t)random());
		try_event(raw, true);
	}
	printf("# %s: %u round trips\n", table, nr_trips);
	return nr_trips >= count && !nr_wrong;
}

/* The names that have been found are kept, so each PMU has its own process. */
TEST(every_event_of_every_processor)
{
	for (unsigned int i = 0; i < pfmlib_nr_tables; i++) {
		int status;

		fflush(stdout);
		if (!fork())
			exit(!try_table(pfmlib_strings +
					pfmlib_tables[i].name));
		ASSERT_GT(wait(&status), 0);
		EXPECT_EQ(status, 0);
	}
}

TEST(the_simplest_name_is_chosen)
{
	static const char *const names[][2] = {
		{ "UNHALTED_CORE_CYCLES", "cycles" },
		{ "r00c0:u", "instructions:u" },
		{ "UNHALTED_REFERENCE_CYCLES:t:k", "ref-cycles:t:k" },
		{ "L1D:REPL:uk", "L1-dcache-load-misses" },
		{ "r0451", "L1D:M_EVICT" },
		{ "r18400c4", "branches:c=1:inv:edge" },
		{ "cycles:pp:u", "cycles:p:u" },
		{ "MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD:ldlat=30",
		  "mem-loads:ldlat=30" },
		{ "OFFCORE_RESPONSE_0:LOCAL_DRAM:DMND_RFO:DMND_DATA_RD",
		  "OFFCORE_RESPONSE_0:DMND_DATA_RD:DMND_RFO:LOCAL_DRAM" },
		{ "UNC_CLK_UNHALTED", "UNC_CLK_UNHALTED" },
		{ "r77fe:u", "r77fe:u" },
	};

	setenv("LIBPFM_FORCE_PMU", "nhm", 1);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		EXPECT_STREQ(name_for(names[i][0]), names[i][1]);
}

/* A raw code would count something else, so the name must not be one. */
TEST(what_has_no_spelling_is_not_taken_for_another_event)
{
	struct pfarg_holder set;

	setenv("LIBPFM_FORCE_PMU", "nhm", 1);
	ASSERT_TRUE(encode("UNC_LLC_HITS:READ", 0, &set));
	set.pmcs[0].reg_value = 0x77fe;
	EXPECT_STREQ(decode(&set), "uncore/r77fe/");

	ASSERT_TRUE(encode("OFFCORE_RESPONSE_0:DMND_RFO:LOCAL_DRAM", 0, &set));
	set.pmcs[1].reg_value = 0x2;
	EXPECT_STREQ(decode(&set), "r01b7:offcore=0x2");
	EXPECT_FALSE(encode(decode(&set), 0, &set));
}

TEST_HARNESS_MAIN
