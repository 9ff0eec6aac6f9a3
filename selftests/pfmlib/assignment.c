// SPDX-License-Identifier: MIT
/* Random events, limits and available registers, against brute force. */
#include "harness.h"
#include "random.h"

#define TRIALS	   4000
#define MAX_EVENTS 9
#define MAX_POOL   4096

/* clang-format off */
FIXTURE(assignment) {
	struct pfm_event_spec *pool;
	unsigned int pool_size;
};

FIXTURE_VARIANT(assignment) {
	const char *pmu;
};

#ifdef __i386__
FIXTURE_VARIANT_ADD(assignment, p6) { "p6" };
#endif
FIXTURE_VARIANT_ADD(assignment, core) { "core" };
FIXTURE_VARIANT_ADD(assignment, nhm) { "nhm" };
FIXTURE_VARIANT_ADD(assignment, wsm) { "wsm" };
FIXTURE_VARIANT_ADD(assignment, ivb) { "ivb" };
FIXTURE_VARIANT_ADD(assignment, icl) { "icl" };
FIXTURE_VARIANT_ADD(assignment, spr) { "spr" };
FIXTURE_VARIANT_ADD(assignment, k8) { "amd64_k8_revf" };
FIXTURE_VARIANT_ADD(assignment, bulldozer) { "amd64_fam15h_interlagos" };
FIXTURE_VARIANT_ADD(assignment, zen) { "amd64_fam19h_zen4" };
/* clang-format on */

/* One event for each different set of counters, so that rare ones are common. */
FIXTURE_SETUP(assignment)
{
	uint64_t seen[MAX_POOL];

	FORCE(variant->pmu);
	self->pool = calloc(MAX_POOL, sizeof(*self->pool));
	ASSERT_NE(NULL, self->pool);
	for (unsigned int i = 0; i < pfmlib_support()->pme_count; i++) {
		for (unsigned int j = 0; j < (pfmlib_nr_masks(i) ?: 1); j++) {
			struct pfm_event_spec spec = {
				.event.event = i,
				.event.unit_masks = { j },
				.event.num_masks = !!pfmlib_nr_masks(i),
			};
			struct pfm_event_traits traits;
			unsigned int n = 0;

			if (pfm_get_event_traits(&spec, &traits))
				continue;
			while (n < self->pool_size && seen[n] != traits.pmds)
				n++;
			if (n < self->pool_size)
				continue;
			seen[n] = traits.pmds;
			self->pool[self->pool_size++] = spec;
		}
	}
}

FIXTURE_TEARDOWN(assignment)
{
	free(self->pool);
}

struct trial {
	unsigned int count;
	struct pfm_event_spec specs[MAX_EVENTS];
	pfarg_sinfo_t avail;
	uint64_t choices[MAX_EVENTS];
	bool paired[MAX_EVENTS];
};

/* Return the counters that event @i takes if it is put on @pmd. */
static uint64_t taken_by(const struct trial *t, unsigned int i,
			 unsigned int pmd)
{
	return t->paired[i] ? BIT(pmd) | BIT(pmd + 1) : BIT(pmd);
}

/* Drop each member of @set with a chance of one in @n. */
static uint64_t thin_out(uint64_t set, unsigned int n)
{
	for (uint64_t rest = set; rest; rest &= rest - 1)
		if (one_in(n))
			set &= ~BIT(pfmlib_lowest(rest));
	return set;
}

static void pick_trial(const FIXTURE_DATA(assignment) * self, struct trial *t)
{
	unsigned int counters = pfmlib_support()->num_cnt;
	uint64_t pmcs = thin_out(pfmlib_pmu.pmcs, 16);
	uint64_t pmds = thin_out(pfmlib_pmu.pmds, 16);
	uint64_t usable = pmcs & ~pfmlib_pmu.fixed;

	if (pmcs & BIT(PMC_FIXED))
		usable |= pfmlib_pmu.fixed;
	t->avail.sif_avail_pmcs[0] = pmcs;
	t->avail.sif_avail_pmds[0] = pmds;
	t->count = 1 + below(counters < MAX_EVENTS ? counters : MAX_EVENTS);
	for (unsigned int i = 0; i < t->count; i++) {
		struct pfm_event_spec *spec = &t->specs[i];
		struct pfm_event_traits traits;

		*spec = self->pool[below(self->pool_size)];
		pfm_get_event_traits(spec, &traits);

		/* Real constraints nest, which is easy. These need not. */
		if (one_in(2))
			spec->pmds = thin_out(traits.pmds, 2);
		t->choices[i] = (spec->pmds ?: traits.pmds) & usable & pmds;
		t->paired[i] = traits.flags & PFM_TRAIT_PAIR;
		if (t->paired[i])
			t->choices[i] &= (usable & pmds) >> 1;
	}
}

/* Try every counter for the first of @events, and then the others likewise. */
static bool can_fit(const struct trial *t, uint64_t events, uint64_t taken)
{
	if (!events)
		return true;
	for (uint64_t left = t->choices[pfmlib_lowest(events)] & ~taken; left;
	     left &= left - 1) {
		uint64_t wanted =
			taken_by(t, pfmlib_lowest(events), pfmlib_lowest(left));

		if (!(wanted & taken) &&
		    can_fit(t, events & (events - 1), taken | wanted))
			return true;
	}
	return false;
}

TEST_F(assignment, is_found_if_there_is_one)
{
	static pfmlib_output_param_t regs;
	unsigned int fitted = 0;
	struct trial t = { 0 };
	const struct pfm_event_setup setup = { .avail = &t.avail };

	for (unsigned int n = 0; n < TRIALS; n++) {
		uint64_t taken = 0;
		pfm_err_t err;

		pick_trial(self, &t);
		err = pfm_encode_events(t.specs, t.count, &setup, &regs);
		ASSERT_EQ(can_fit(&t, BIT(t.count) - 1, 0) ?
				  PFMLIB_SUCCESS :
				  PFMLIB_ERR_NOASSIGN,
			  err);
		if (err)
			continue;

		fitted++;
		ASSERT_EQ(t.count, regs.pfp_pmd_count);
		for (unsigned int i = 0; i < t.count; i++) {
			unsigned int pmd = regs.pfp_pmds[i].reg_num;

			ASSERT_NE(0, BIT(pmd) & t.choices[i]);
			ASSERT_EQ(0, taken_by(&t, i, pmd) & taken);
			taken |= taken_by(&t, i, pmd);
		}
		for (unsigned int i = 0; i < regs.pfp_pmc_count; i++)
			ASSERT_NE(0, t.avail.sif_avail_pmcs[0] &
					     BIT(regs.pfp_pmcs[i].reg_num));
	}
	TH_LOG("%u of %u trials fit", fitted, TRIALS);
	EXPECT_GT(fitted, TRIALS / 10);
	EXPECT_LT(fitted, TRIALS - TRIALS / 10);
}

TEST_F(assignment, split_puts_each_event_in_the_first_set_with_room)
{
	struct trial t = { 0 };
	const struct pfm_event_setup setup = { .avail = &t.avail };

	for (unsigned int n = 0; n < TRIALS; n++) {
		unsigned int set_of[MAX_EVENTS], nr_sets, used = 0;
		uint64_t sets[MAX_EVENTS] = { 0 };
		bool each_fits = true;

		pick_trial(self, &t);
		for (unsigned int i = 0; i < t.count; i++)
			each_fits &= t.choices[i] != 0;
		ASSERT_EQ(each_fits ? PFMLIB_SUCCESS : PFMLIB_ERR_NOASSIGN,
			  pfm_split_events(t.specs, t.count, &setup, set_of,
					   &nr_sets));
		if (!each_fits)
			continue;

		for (unsigned int i = 0; i < t.count; i++) {
			unsigned int set = 0;

			while (!can_fit(&t, sets[set] | BIT(i), 0))
				set++;
			ASSERT_EQ(set, set_of[i]);
			used += !sets[set];
			sets[set] |= BIT(i);
		}
		ASSERT_EQ(used, nr_sets);
	}
}

TEST_HARNESS_MAIN
