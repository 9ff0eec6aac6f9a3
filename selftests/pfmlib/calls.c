// SPDX-License-Identifier: MIT
/* The libpfm-3 calls: their answers, their error codes and their output. */
#include <ctype.h>
#include <sys/mman.h>

#include <perfmon/pfmlib_amd64.h>
#include <perfmon/pfmlib_core.h>
#include <perfmon/pfmlib_gen_ia32.h>
#include <perfmon/pfmlib_intel_atom.h>
#include <perfmon/pfmlib_intel_nhm.h>

#include "harness.h"

static pfmlib_input_param_t in;
static pfmlib_output_param_t out;

/* @list has names with spaces between them. */
static pfm_err_t dispatch(const char *list, void *model)
{
	char copy[256], *rest = strcpy(copy, list), *name;
	pfm_err_t err = PFMLIB_SUCCESS;

	in.pfp_dfl_plm = PFM_PLM3;
	in.pfp_event_count = 0;
	while (!err && (name = strsep(&rest, " ")))
		err = pfm_find_full_event(name,
					  &in.pfp_events[in.pfp_event_count++]);
	return err ?: pfm_dispatch_events(&in, model, &out, NULL);
}

TEST(before_initialisation)
{
	unsigned int number;
	pfmlib_event_t e;
	char name[8];

	EXPECT_EQ(PFMLIB_ERR_NOINIT, pfm_find_event("ARITH", &number));
	EXPECT_EQ(PFMLIB_ERR_NOINIT, pfm_get_num_events(&number));
	EXPECT_EQ(PFMLIB_ERR_NOINIT, pfm_get_cycle_event(&e));
	EXPECT_EQ(PFMLIB_ERR_NOINIT,
		  pfm_dispatch_events(&in, NULL, &out, NULL));
	EXPECT_REASON("pfm_initialize()");

	EXPECT_EQ(0, pfm_get_version(&number));
	EXPECT_EQ(3, PFMLIB_MAJ_VERSION(number));
	EXPECT_EQ(10, PFMLIB_MIN_VERSION(number));
	EXPECT_EQ(0, pfm_get_pmu_name_bytype(PFMLIB_INTEL_NHM_PMU, name,
					     sizeof(name)));
	EXPECT_STREQ("Intel N", name);
	for (int code = PFMLIB_ERR_NOMEM; code <= 0; code++)
		EXPECT_GT(strlen(pfm_strerror(code)), 0);
	EXPECT_STREQ("unknown error", pfm_strerror(INT32_MIN));
}

TEST(forcing_a_pmu)
{
	int type;

	setenv("LIBPFM_FORCE_PMU", "skll", 1);
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, pfm_initialize());
	EXPECT_REASON("did you mean skl");
	setenv("LIBPFM_FORCE_PMU", " 41 ", 1);
	EXPECT_EQ(0, pfm_initialize() ?: pfm_get_pmu_type(&type));
	EXPECT_EQ(PFMLIB_INTEL_WSM_PMU, type);

	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, pfm_force_pmu(PFMLIB_ITANIUM_PMU));
	EXPECT_EQ(0, dispatch("OFFCORE_RESPONSE_1:DMND_RFO:LOCAL_DRAM", NULL));
	EXPECT_EQ(0, pfm_force_pmu(PFMLIB_AMD64_PMU));
	EXPECT_EQ(0, dispatch("RETIRED_INSTRUCTIONS", NULL));
	EXPECT_EQ(sizeof(long) == 4 ? 0 : PFMLIB_ERR_NOTSUPP,
		  pfm_is_pmu_supported(PFMLIB_I386_P6_PMU));
}

static void check_name(struct __test_metadata *_metadata, pfmlib_event_t *e)
{
	char name[256];
	pfmlib_event_t found;
	size_t longest;

	ASSERT_EQ(0, pfm_get_full_event_name(e, name, sizeof(name)));
	ASSERT_EQ(0, pfm_get_max_event_name_len(&longest));
	ASSERT_LE(strlen(name), longest);
	for (size_t i = 0; name[i]; i++)
		name[i] = i % 3 ? tolower(name[i]) : name[i];
	ASSERT_EQ(0, pfm_find_full_event(name, &found));

	/* libpfm4 lists a few names twice, and the first wins. */
	ASSERT_STREQ(pfmlib_event_name(e->event),
		     pfmlib_event_name(found.event));
	ASSERT_EQ(e->num_masks, found.num_masks);
	if (e->num_masks)
		ASSERT_STREQ(pfmlib_mask_name(e->event, e->unit_masks[0]),
			     pfmlib_mask_name(found.event,
					      found.unit_masks[0]));
}

TEST(every_name_works_in_any_letter_case)
{
	for (unsigned int t = 0; t < pfmlib_nr_tables; t++) {
		const char *table = pfmlib_strings + pfmlib_tables[t].name;

		/* An uncore's events come with its core's. */
		if (!stands_alone(table))
			continue;
		FORCE(table);
		for (unsigned int i = 0; i < pfmlib_support()->pme_count; i++) {
			pfmlib_event_t e = { .event = i };

			e.num_masks = !!pfmlib_nr_masks(i);
			do
				check_name(_metadata, &e);
			while (++e.unit_masks[0] < pfmlib_nr_masks(i));
		}
	}
}

TEST(misspelt_names)
{
	static const struct {
		const char *text;
		pfm_err_t err;
		const char *reason;
	} cases[] = {
		{ "INST_RETIRD:ANY_P", PFMLIB_ERR_NOTFOUND,
		  "did you mean INST_RETIRED" },
		{ "INST_RETIRE", PFMLIB_ERR_NOTFOUND, "no event" },
		{ "", PFMLIB_ERR_NOTFOUND, "no name" },
		{ "INST_RETIRED:ANYP", PFMLIB_ERR_UMASK, "did you mean ANY_P" },
		{ "INST_RETIRED", PFMLIB_ERR_UMASK, "needs a unit mask" },
		{ "INST_RETIRED:", PFMLIB_ERR_UMASK, "its unit masks are" },
		{ "UNHALTED_CORE_CYCLES:ANY", PFMLIB_ERR_UMASK,
		  "no unit mask" },
		{ "L1D:0x80", PFMLIB_ERR_UMASK, "add up to 0x80" },
		{ "A\nB", PFMLIB_ERR_NOTFOUND, "\"A?B\"" },
	};
	pfmlib_event_t e;

	FORCE("nhm");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].err, pfm_find_full_event(cases[i].text, &e));
		EXPECT_REASON(cases[i].reason);
	}
}

TEST(codes_and_repeats)
{
	unsigned int event, next, mask, code;
	pfmlib_event_t e;
	char name[64];

	FORCE("nhm");
	ASSERT_EQ(0, pfm_find_event("0xc0", &event));
	ASSERT_EQ(0, pfm_find_event_bycode_next(0xc0, event, &next));
	EXPECT_GT(next, event);
	EXPECT_EQ(PFMLIB_ERR_NOTFOUND, pfm_find_event("0x7777", &event));
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_find_event("0xc0z", &event));

	ASSERT_EQ(0, pfm_find_event_byname("l1d:anything", &event));
	ASSERT_EQ(0, pfm_find_event_mask(event, "0x4", &mask));
	ASSERT_EQ(0, pfm_get_event_mask_code(event, mask, &code));
	EXPECT_EQ(4, code);

	ASSERT_EQ(0, pfm_find_full_event("L1D:REPL:repl:3", &e));
	ASSERT_EQ(0, pfm_get_full_event_name(&e, name, sizeof(name)));
	EXPECT_STREQ("L1D:REPL:M_REPL", name);
}

TEST(bad_arguments)
{
	pfmlib_event_t e, plain;
	unsigned int events;
	char name[4], *text;
	int code;

	FORCE("nhm");
	ASSERT_EQ(0, pfm_get_num_events(&events));
	ASSERT_EQ(0, pfm_find_full_event("L1D:REPL", &e));
	ASSERT_EQ(0, pfm_get_cycle_event(&plain));

	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_find_full_event(NULL, &e));
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_get_num_counters(NULL));
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_get_event_code(events, &code));
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_get_event_code_counter(0, 9, &code));
	EXPECT_EQ(PFMLIB_ERR_INVAL,
		  pfm_get_event_mask_description(e.event, 99, &text));
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_get_event_name(e.event, name, 3));
	EXPECT_EQ(0, pfm_get_event_name(e.event, name, 4));
	EXPECT_EQ(PFMLIB_ERR_FULL, pfm_get_full_event_name(&e, name, 4));
	EXPECT_EQ(PFMLIB_ERR_FULL,
		  pfm_get_event_mask_name(e.event, e.unit_masks[0], name, 4));
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP,
		  pfm_get_event_mask_name(plain.event, 0, name, 4));

	ASSERT_EQ(0, dispatch("L1D:REPL", NULL));
	in.pfp_events[0].unit_masks[0] = 99;
	EXPECT_EQ(PFMLIB_ERR_UMASK, pfm_dispatch_events(&in, NULL, &out, NULL));
	EXPECT_EQ(0, out.pfp_pmc_count);
	in.pfp_event_count = PFMLIB_MAX_PMCS;
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_dispatch_events(&in, NULL, &out, NULL));
}

TEST(sets_that_cannot_fit)
{
	FORCE("nhm");
	EXPECT_EQ(PFMLIB_ERR_NOASSIGN,
		  dispatch("L1D:REPL ARITH:MUL L1D:M_REPL L1D:M_EVICT", NULL));
	EXPECT_STREQ(
		"L1D:REPL, L1D:M_REPL and L1D:M_EVICT need 3 counters, but can use only PMD0 and PMD1",
		pfm_event_reason());
	EXPECT_EQ(
		PFMLIB_ERR_NOASSIGN,
		dispatch(
			"OFFCORE_RESPONSE_0:DMND_RFO:LOCAL_DRAM OFFCORE_RESPONSE_0:WB:LOCAL_DRAM",
			NULL));
	EXPECT_REASON("the same register, PMC19");

	pfm_regmask_set(&in.pfp_unavail_pmcs, 16);
	EXPECT_EQ(PFMLIB_ERR_NOASSIGN,
		  dispatch("UNHALTED_REFERENCE_CYCLES", NULL));
	EXPECT_REASON("PMD18 is not available");
}

TEST(nehalem_queries)
{
	pfmlib_event_t e;
	char *text;

	FORCE("nhm");
	ASSERT_EQ(0, pfm_find_full_event("UNC_CLK_UNHALTED", &e));
	EXPECT_EQ(1, pfm_nhm_is_uncore(&e));
	EXPECT_EQ(0, pfm_nhm_is_pebs(&e));
	ASSERT_EQ(0, pfm_find_full_event("MEM_LOAD_RETIRED:L2_HIT", &e));
	EXPECT_EQ(0, pfm_nhm_is_uncore(&e));
	EXPECT_EQ(1, pfm_nhm_is_pebs(&e));
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_nhm_is_pebs(NULL));
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_core_is_pebs(&e));

	ASSERT_EQ(0, pfm_nhm_data_src_desc(3, &text));
	EXPECT_STREQ("the L2 cache", text);
	free(text);
	EXPECT_EQ(PFMLIB_ERR_INVAL, pfm_nhm_data_src_desc(16, &text));
}

/* The differential test covers the options of P6 and Nehalem. */
TEST(options_of_the_other_types)
{
	static pfmlib_gen_ia32_input_param_t intel = {
		.pfp_gen_ia32_counters = { { 2, PFM_GEN_IA32_SEL_ANYTHR } },
	};
	pfmlib_intel_atom_input_param_t atom = {
		.pfp_intel_atom_counters = { { 2, PFM_INTEL_ATOM_SEL_EDGE } },
	};
	pfmlib_core_input_param_t core = {
		.pfp_core_counters = { { 2, PFM_CORE_SEL_INV } },
	};
	pfmlib_amd64_input_param_t amd = {
		.pfp_amd64_counters = { { 2, PFM_AMD64_SEL_HOST } },
	};

	FORCE("skl");
	ASSERT_EQ(0, dispatch("INSTRUCTION_RETIRED", &intel));
	EXPECT_EQ(0x27100c0, out.pfp_pmcs[0].reg_value);
	FORCE("atom");
	ASSERT_EQ(0, dispatch("INSTRUCTION_RETIRED", &atom));
	EXPECT_EQ(0x25500c0, out.pfp_pmcs[0].reg_value);
	FORCE("core");
	ASSERT_EQ(0, dispatch("INSTRUCTION_RETIRED", &core));
	EXPECT_EQ(0x2d100c0, out.pfp_pmcs[0].reg_value);
	core.pfp_core_pebs.pebs_used = 1;
	EXPECT_EQ(0, dispatch("INST_RETIRED:ANY_P", &core));

	FORCE("amd64_fam19h_zen4");
	ASSERT_EQ(0, dispatch("RETIRED_INSTRUCTIONS CYCLES_NOT_IN_HALT", &amd));
	EXPECT_EQ(0x200025100c0, out.pfp_pmcs[0].reg_value);
	EXPECT_EQ(0xc0010202, out.pfp_pmcs[1].reg_addr);
	EXPECT_EQ(0xc0010203, out.pfp_pmds[1].reg_addr);
}

/* What a success and a failure write, to stdout and stderr together. */
static const char *output(void)
{
	int file = memfd_create("output", 0), saved[] = { dup(1), dup(2) };
	static char text[1024];
	ssize_t len;

	dup2(file, 1);
	dup2(file, 2);
	pfm_force_pmu(PFMLIB_INTEL_NHM_PMU);
	dispatch("L1D:REPL", NULL);
	dispatch("NO_SUCH_EVENT", NULL);
	fflush(stdout);
	dup2(saved[0], 1);
	dup2(saved[1], 2);
	len = pread(file, text, sizeof(text) - 1, 0);
	text[len < 0 ? 0 : len] = '\0';
	return text;
}

TEST(nothing_is_printed_unless_asked_for)
{
	pfmlib_options_t options = { .pfm_verbose = 1 };

	clearenv();
	EXPECT_STREQ("", output());
	pfm_set_options(&options);
	EXPECT_STREQ(
		"libpfm3: PMC0 (MSR 0x186) = 0x510151\nlibpfm3: PMD0 (MSR 0xc1) counts L1D:REPL\n",
		output());
	setenv("LIBPFM_VERBOSE", "0", 1);
	EXPECT_STREQ("", output());
	setenv("LIBPFM_DEBUG", "1", 1);
	EXPECT_NE(NULL, strstr(output(), "NO_SUCH_EVENT"));
}

TEST_HARNESS_MAIN
