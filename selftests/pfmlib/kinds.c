// SPDX-License-Identifier: MIT
/* Events on hybrid processors, whose kinds of core have different codes and counters. */
#include "../../userlib/pfmlib/api/parse.h"
#include "../../userlib/pfmlib/api/program.h"
#include "../../userlib/pfmlib/api/split.h"
#include "../../userlib/pfmlib/encoder/prepare.h"
#include "harness.h"
#include "random.h"

#define EIGHT "r01c4,r02c4,r03c4,r04c4,r05c4,r06c4,r07c4,r08c4"

/* These stand for the kinds in what the tests expect. */
static const char letters[] = "bsl";

static struct pfmlib_program program;
static struct pfmlib_scratch scratch;

static struct pfmlib_setup setup_of(enum pfmlib_placing placing, bool shares)
{
	return (struct pfmlib_setup){
		.common.flags = shares ? PFM_SETUP_SHARE : 0,
		.placing = placing,
		.may_crowd = true,
	};
}

static pfm_err_t encode(const char *list, enum pfmlib_placing placing,
			bool shares)
{
	const struct pfmlib_setup setup = setup_of(placing, shares);
	struct pfmlib_event *events = NULL;
	unsigned int count = 0;
	pfm_err_t err;

	err = pfmlib_read_list(list, &events, &count) ?:
		      pfmlib_make_program(&program, 0, events, count, &setup,
					  &scratch);
	free(events);
	return err;
}

/* Return: the writes as "b0=5100c4 s0=5100c4". */
static const char *show(const pfarg_pmr_t *regs, unsigned int count)
{
	static struct pfmlib_text text;

	text = (struct pfmlib_text){ 0 };
	for (unsigned int i = 0; i < count; i++)
		for_each_kind(kind, regs[i].reg_flags / PFM_REGFL_KIND(0))
			pfmlib_add(&text, "%s%c%u=%" PRIx64,
				   text.len ? " " : "", letters[kind],
				   regs[i].reg_num, regs[i].reg_value);
	return text.s;
}

TEST(each_kind_gets_its_own_registers)
{
	static const struct {
		const char *pmu, *list;
		enum pfmlib_placing placing;
		const char *pmcs;
	} cases[] = {
		{ "adl", "BR_INST_RETIRED:COND", PLACE_WHOLE,
		  "b0=5111c4 s0=517ec4" },
		{ "arl_h", "br_inst_retired.cond:k", PLACE_WHOLE,
		  "b0=100005211c4 s0=527ec4 l0=527ec4" },
		{ "adl", "instructions,r01c4,cpu/event=0xc5/", PLACE_WHOLE,
		  "b16=a b0=5101c4 b1=5100c5 s16=a s0=5101c4 s1=5100c5" },
		{ "adl", "L1-dcache-load-misses,dTLB-load-misses", PLACE_WHOLE,
		  "b0=51e124 b1=510e12 s1=510e08" },
		{ "lnl", "LLC-load-misses", PLACE_WHOLE,
		  "b0=51012a b19=9e7fa000001 s0=5101b7 s19=13fbfc00001" },
		{ "arl_h", "cpu_lowpower/event=0xc4,umask=0x7e/u", PLACE_WHOLE,
		  "l0=517ec4" },
		{ "lnl", "cpu_atom/r0600/", PLACE_WHOLE, "s16=a00000" },

		/* The big core keeps the second event to PMD2, so the small one does. */
		{ "lnl", "branches,r0148", PLACE_WHOLE,
		  "b0=5100c4 b2=510148 s0=5100c4 s2=510148" },
		{ "adl", "mem-loads", PLACE_WHOLE,
		  "b1=5101cd b0=518203 b17=2 b18=3 s1=5105d0 s17=2 s18=3" },
		{ "lnl", "mem-loads,mem-stores", PLACE_APART,
		  "b2=5101cd b0=5102cd b17=5 b18=3 s1=5105d0 s0=5106d0 s17=3 s18=3" },
		{ "adl", "topdown-retiring", PLACE_APART,
		  "b16=a000 b33=1 s0=5100c2" },

		{ "adl", "cpu_core/cycles/,cpu_atom/cycles/", PLACE_WHOLE,
		  "b16=a0 s0=51003c" },
		{ "adl", "cpu_core/cycles/,cpu_atom/cycles/", PLACE_BY_KIND,
		  "b16=a0 s16=a0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		FORCE(cases[i].pmu);
		ASSERT_EQ(0, encode(cases[i].list, cases[i].placing, false))
		TH_LOG("%s", pfm_event_reason());
		EXPECT_STREQ(cases[i].pmcs,
			     show(program.pmcs, program.nr_pmcs));
	}
}

TEST(refusals_name_the_cure)
{
	static const struct {
		const char *pmu, *list;
		pfm_err_t err;
		const char *reason;
	} cases[] = {
		{ "lnl", "mem-loads", PFMLIB_ERR_NOASSIGN,
		  "cpu_core/EVENT/,cpu_atom/EVENT/" },
		{ "adl", "cpu_atom/slots/", PFMLIB_ERR_NOTSUPP,
		  "cpu_atom has no event for this" },
		{ "adl", "cpu_lowpower/cycles/", PFMLIB_ERR_NOTSUPP,
		  "has no cpu_lowpower" },
		{ "adl", "r012a:offcore=0x10001", PFMLIB_ERR_NOTSUPP,
		  "cpu_core/.../ takes it" },
		{ "arl_h", "cpu/event=0xc4,umask=0x111/", PFMLIB_ERR_INVAL,
		  "from 0 to 255" },
		{ "adl", "BR_INST_RETIRED:CONDD", PFMLIB_ERR_UMASK,
		  "did you mean COND" },
		{ "adl", EIGHT, PFMLIB_ERR_NOASSIGN, "need 7 counters" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		FORCE(cases[i].pmu);
		EXPECT_EQ(cases[i].err,
			  encode(cases[i].list, PLACE_WHOLE, false));
		EXPECT_REASON(cases[i].reason);
	}
}

TEST(a_big_core_uses_all_of_its_counters)
{
	FORCE("adl");
	ASSERT_EQ(
		0,
		encode("cpu_core/r01c5/,cpu_core/r02c5/,r01c4,r02c4,r03c4,r04c4,r05c4,r06c4",
		       PLACE_WHOLE, false));
	EXPECT_EQ(0xff, program.counters);
	EXPECT_EQ(0xc0, BIT(program.pmds[0][0]) | BIT(program.pmds[1][0]));

	/* A sharing context lets the module move those that a small core lacks. */
	ASSERT_EQ(0, encode(EIGHT, PLACE_WHOLE, true));
	EXPECT_EQ(0xff, program.counters);
	ASSERT_EQ(16, program.nr_moves);
	EXPECT_STREQ("b7=ff s0=3f", show(program.moves + 7, 2));
	EXPECT_STREQ("s7=3f", show(program.moves + 15, 1));
	EXPECT_EQ(PFMLIB_ERR_NOASSIGN,
		  encode(EIGHT ",r09c4", PLACE_WHOLE, true));

	/* A precise event cannot be moved. */
	ASSERT_EQ(0, encode("branches:p", PLACE_WHOLE, true));
	EXPECT_EQ(BIT(5), program.counters);
}

static unsigned int sets_for(const char *list, enum pfmlib_placing placing)
{
	const struct pfmlib_setup setup = setup_of(placing, false);
	unsigned int count = 0, nr_sets = 0, set_of[PFM_MAX_EVENTS];
	struct pfmlib_event *events = NULL;

	if (!pfmlib_read_list(list, &events, &count))
		pfmlib_split(events, count, &setup, set_of, &nr_sets);
	free(events);
	return nr_sets;
}

TEST(filling_each_kind_by_itself_needs_fewer_sets)
{
	struct pfmlib_text list = { 0 };

	FORCE("adl");
	for (unsigned int i = 0; i < 14; i++)
		pfmlib_add(&list, "cpu_%s/event=0xc4,umask=%u/,",
			   i < 8 ? "core" : "atom", i + 1);
	EXPECT_EQ(1, sets_for(list.s, PLACE_BY_KIND));
	EXPECT_EQ(2, sets_for(list.s, PLACE_WHOLE));
}

/* Returns the counters that can count an event on @kind, or on all of its kinds. */
static uint64_t counters_of(const struct pfmlib_event *event,
			    unsigned int kinds)
{
	uint64_t counters = UINT64_MAX;
	struct pfmlib_hw_event hw;

	for_each_kind(kind, event->kinds & kinds)
		counters &= pfmlib_prepare(&event->specs[kind], PFM_PLM3, &hw) ?
				    0 :
				    hw.counters;
	return counters;
}

/* Tries every way of giving each event one PMD of its own, on all of its kinds. */
static bool fits_whole(const struct pfmlib_event *events, unsigned int count,
		       uint64_t taken)
{
	if (!count)
		return true;
	for (uint64_t left = counters_of(events, ~0U) & ~taken; left;
	     left &= left - 1)
		if (fits_whole(events + 1, count - 1, taken | (left & -left)))
			return true;
	return false;
}

static void check_program(struct __test_metadata *_metadata,
			  const struct pfmlib_event *events,
			  enum pfmlib_placing placing)
{
	uint64_t on_kind[PFM_MAX_KINDS] = { 0 }, of_others = 0;

	for (unsigned int i = 0; i < program.nr_events; i++) {
		uint64_t own = 0;

		ASSERT_EQ(events[i].kinds, program.kinds[i]);
		for_each_kind(kind, events[i].kinds) {
			uint64_t pmd = BIT(program.pmds[i][kind]);

			ASSERT_NE(0, pmd & counters_of(&events[i], 1U << kind) &
					     ~on_kind[kind]);
			on_kind[kind] |= pmd;
			own |= pmd;
		}
		ASSERT_TRUE(placing == PLACE_BY_KIND || !(own & of_others));
		ASSERT_TRUE(placing != PLACE_WHOLE || pfmlib_weight(own) == 1);
		of_others |= own;
	}
}

/* Reports tell processors apart by this name. */
TEST(each_hybrid_has_a_name_of_its_own)
{
	static const char *const pmus[] = { "adl", "mtl", "lnl", "arl",
					    "arl_h" };
	char names[ARRAY_SIZE(pmus)][64];

	for (unsigned int i = 0; i < ARRAY_SIZE(pmus); i++) {
		FORCE(pmus[i]);
		ASSERT_EQ(0, pfm_get_pmu_name(names[i], sizeof(names[i])));
		for (unsigned int before = 0; before < i; before++)
			EXPECT_STRNE(names[before], names[i]);
	}
}

TEST(random_lists_fit_whenever_they_can)
{
	static const char *const pmus[] = { "mtl", "lnl", "arl_h" };
	static const char *const heads[] = { "cpu", "cpu", "cpu_core",
					     "cpu_atom" };
	static const char *const names[] = {
		"cycles",    "instructions", "ref-cycles",	"branches",
		"r0148",     "r04a4",	     "r81d0",		"r01b1",
		"mem-loads", "mem-stores",   "dTLB-load-misses"
	};
	static struct pfmlib_event events[8];
	unsigned int fitted = 0;

	for (unsigned int round = 0; round < 2000; round++) {
		unsigned int count = 1 + below(ARRAY_SIZE(events));
		bool fits = false;

		FORCE(pmus[round % ARRAY_SIZE(pmus)]);
		for (unsigned int i = 0; i < count; i++) {
			char text[64];

			snprintf(text, sizeof(text), "%s/%s/",
				 heads[below(ARRAY_SIZE(heads))],
				 names[below(ARRAY_SIZE(names))]);
			ASSERT_EQ(0, pfmlib_read_event(text, &events[i]));
		}
		/* Each way of placing takes whatever the one before it does. */
		for (int placing = PLACE_WHOLE; placing <= PLACE_BY_KIND;
		     placing++) {
			const struct pfmlib_setup setup =
				setup_of(placing, false);
			bool did_fit = fits;

			fits = !pfmlib_make_program(&program, 0, events, count,
						    &setup, &scratch);
			ASSERT_GE(fits, did_fit);
			if (placing == PLACE_WHOLE)
				ASSERT_EQ(fits_whole(events, count, 0), fits);
			if (fits)
				check_program(_metadata, events, placing);
		}
		fitted += fits;
	}
	EXPECT_GT(fitted, 500);
	EXPECT_LT(fitted, 1900);
}

TEST_HARNESS_MAIN
