// SPDX-License-Identifier: MIT
/*
 * usage: pfmlib-differential ORIGINAL.so PMU COMBINATIONS
 *
 * Fails on any difference that known.c does not list.
 */
#include <err.h>
#include <string.h>

#include <kselftest.h>

#include "../random.h"
#include "differential.h"

#define MAX_NAMES 1024
#define MAX_SHOWN 10

/* Every EVENT and EVENT:MASK of the original, and some kinds among them. */
static struct pool {
	unsigned int count;
	const char *names[MAX_NAMES];
} all, agreed, constrained, fixed, uncore, offcore, precise, latency;

static unsigned int surprises;

static void add(struct pool *pool, const char *name)
{
	if (pool->count == MAX_NAMES || !name)
		errx(1, "too many names");
	pool->names[pool->count++] = name;
}

static bool surprise(void)
{
	return surprises++ < MAX_SHOWN;
}

static void report(const char *what)
{
	ksft_test_result(!surprises, "%s: %s\n", pmu, what);
	surprises = 0;
}

static void expect_answer(const char *call, const char *name, long long old,
			  long long new)
{
	if (old != new && !is_known_answer(call, name) && surprise())
		ksft_print_msg("%s(%s): original %#llx, ours %#llx\n", call,
			       name, old, new);
}

static uint64_t low_bits(const pfmlib_regmask_t *set)
{
	uint64_t bits = 0;

	for (unsigned int i = 0; i < 64; i++)
		bits |= (uint64_t)pfm_regmask_isset(set, i) << i;
	return bits;
}

#define COMPARE_NUMBER(call)                        \
	do {                                        \
		unsigned int old = 0, new = 1;      \
                                                    \
		original.call(&old);                \
		ours.call(&new);                    \
		expect_answer(#call, "", old, new); \
	} while (0)

#define COMPARE_SET(call)                                                 \
	do {                                                              \
		pfmlib_regmask_t old = { { 0 } }, new = { { 1 } };        \
                                                                          \
		original.call(&old);                                      \
		ours.call(&new);                                          \
		expect_answer(#call, "", low_bits(&old), low_bits(&new)); \
	} while (0)

static void describe(const struct library *library, char text[3][NAME_LEN])
{
	pfmlib_event_t e;

	if (library->get_pmu_name(text[0], NAME_LEN) ||
	    library->get_cycle_event(&e) ||
	    library->get_full_event_name(&e, text[1], NAME_LEN) ||
	    library->get_inst_retired_event(&e) ||
	    library->get_full_event_name(&e, text[2], NAME_LEN))
		errx(1, "cannot name the PMU or its basic events");
}

static void compare_pmu(void)
{
	char old_text[3][NAME_LEN], new_text[3][NAME_LEN];

	COMPARE_NUMBER(get_num_pmcs);
	COMPARE_NUMBER(get_num_pmds);
	COMPARE_NUMBER(get_num_counters);
	COMPARE_NUMBER(get_hw_counter_width);
	COMPARE_SET(get_impl_pmcs);
	COMPARE_SET(get_impl_pmds);
	COMPARE_SET(get_impl_counters);
	describe(&original, old_text);
	describe(&ours, new_text);
	for (int i = 0; i < 3; i++)
		expect_answer("name", old_text[i], 0,
			      strcmp(old_text[i], new_text[i]));
	report("the description of the PMU");
}

static void list_names(void)
{
	char event[NAME_LEN], mask[NAME_LEN], *name;
	unsigned int nr_events, nr_masks;

	original.get_num_events(&nr_events);
	for (unsigned int i = 0; i < nr_events; i++) {
		original.get_event_name(i, event, sizeof(event));
		original.get_num_event_masks(i, &nr_masks);
		add(&all, strdup(event));
		for (unsigned int j = 0; j < nr_masks; j++) {
			original.get_event_mask_name(i, j, mask, sizeof(mask));
			add(&all, asprintf(&name, "%s:%s", event, mask) < 0 ?
					  NULL :
					  name);
		}
	}
}

/* What one library says of one name. */
struct facts {
	int err, code, is_pebs, is_uncore;
	unsigned int mask_code;
	uint64_t counters;
};

static struct facts look_up(const struct library *library, const char *name)
{
	struct facts facts = { 0 };
	pfmlib_regmask_t counters;
	pfmlib_event_t e;

	facts.err = library->find_full_event(name, &e);
	if (facts.err)
		return facts;
	library->get_event_code(e.event, &facts.code);
	library->get_event_counters(e.event, &counters);
	facts.counters = low_bits(&counters);
	if (e.num_masks)
		library->get_event_mask_code(e.event, e.unit_masks[0],
					     &facts.mask_code);
	facts.is_pebs = library->nhm_is_pebs(&e);
	facts.is_uncore = library->nhm_is_uncore(&e);
	return facts;
}

/* Return: whether the original accepted it. */
static bool try(const struct trial *trial)
{
	static struct outcome old, new;

	run(&original, trial, &old);
	run(&ours, trial, &new);
	if (!same_outcome(&old, &new) && !is_known_outcome(trial, &old, &new) &&
	    surprise())
		print_trial(trial, &old, &new);
	return !old.err;
}

static bool differs(const struct trial *trial, const struct facts *a,
		    const struct facts *b)
{
	static struct outcome old, new;

	run(&original, trial, &old);
	run(&ours, trial, &new);
	return !same_outcome(&old, &new) || a->err != b->err ||
	       a->mask_code != b->mask_code || a->counters != b->counters ||
	       a->is_pebs != b->is_pebs;
}

static void sort_into_pools(const char *name, const struct facts *facts)
{
	add(&agreed, name);
	if (facts->is_uncore == 1)
		add(&uncore, name);
	else if (facts->counters >> 16)
		add(&fixed, name);
	else if (facts->counters != (is_p6 ? 0x3 : 0xf))
		add(&constrained, name);
	if (facts->is_pebs == 1)
		add(&precise, name);
	if (strstr(name, "OFFCORE_RESPONSE"))
		add(&offcore, name);
	if (strstr(name, "LATENCY_ABOVE"))
		add(&latency, name);
}

static void compare_name(const char *name)
{
	struct facts old = look_up(&original, name), new = look_up(&ours, name);
	struct trial trial = {
		.count = 1,
		.plm = PFM_PLM0 | PFM_PLM3,
		.has_options = true,
		.pebs.pebs_used = 1,
	};

	snprintf(trial.events[0].name, NAME_LEN, "%s", name);
	if (is_known_name(name, differs(&trial, &old, &new)))
		return;

	try(&trial);
	trial.has_options = false;
	trial.pebs.pebs_used = 0;
	try(&trial);
	expect_answer("find_full_event", name, old.err, new.err);
	if (old.err || new.err)
		return;
	expect_answer("get_event_code", name, old.code, new.code);
	expect_answer("get_event_mask_code", name, old.mask_code,
		      new.mask_code);
	expect_answer("get_event_counters", name, old.counters, new.counters);
	expect_answer("nhm_is_pebs", name, old.is_pebs, new.is_pebs);
	expect_answer("nhm_is_uncore", name, old.is_uncore, new.is_uncore);
	sort_into_pools(name, &new);
}

static bool same_event(const char *a, const char *b)
{
	size_t len = strcspn(a, ":");

	return a[len] && !strncmp(a, b, len + 1);
}

static void compare_pairs(void)
{
	struct trial trial = { .count = 1,
			       .plm = PFM_PLM0 | PFM_PLM3,
			       .has_options = true };

	for (unsigned int i = 0; i < agreed.count; i++) {
		for (unsigned int j = i + 1;
		     j < agreed.count &&
		     same_event(agreed.names[i], agreed.names[j]);
		     j++) {
			snprintf(trial.events[0].name, NAME_LEN, "%s%s",
				 agreed.names[i], strchr(agreed.names[j], ':'));
			for (unsigned int cnt_mask = 0; cnt_mask < 2;
			     cnt_mask++) {
				trial.events[0].cnt_mask = cnt_mask;
				try(&trial);
			}
		}
	}
	report("every pair of unit masks");
}

static const char *pick(const struct pool *pool)
{
	pool = pool->count ? pool : &agreed;
	return pool->names[below(pool->count)];
}

/* Mostly valid, so that most trials get as far as the assignment. */
static unsigned int pick_plm(void)
{
	static const unsigned int valid[] = { PFM_PLM0, PFM_PLM3,
					      PFM_PLM0 | PFM_PLM3 };

	return one_in(200) ? below(32) : valid[below(3)];
}

static void pick_event(struct trial_event *event, bool has_options)
{
	static const struct pool *const pools[] = {
		&agreed,  &agreed,  &constrained, &constrained, &fixed,
		&fixed,	  &fixed,   &uncore,	  &uncore,	&uncore,
		&precise, &offcore, &latency,
	};
	const struct pool *pool = pools[below(ARRAY_SIZE(pools))];
	const char *name = pick(pool), *other;
	bool is_uncore = !strncmp(name, "UNC_", 4);
	size_t len = (size_t)snprintf(event->name, NAME_LEN, "%s", name);

	for (unsigned int n = pool == &offcore ? 4 :
			      one_in(8)	       ? 400 :
						 0;
	     n && len < NAME_LEN / 2; n--) {
		other = pick(pool);
		if (same_event(name, other))
			len += (size_t)snprintf(event->name + len,
						NAME_LEN - len, "%s",
						strchr(other, ':'));
	}

	if (is_uncore && !one_in(20))
		event->plm = PFM_PLM0 | PFM_PLM3;
	else if (one_in(2))
		event->plm = pick_plm();
	if (has_options && one_in(5))
		event->cnt_mask = one_in(50) ? 256 : below(256);
	if (has_options && one_in(4))
		event->flags =
			one_in(30) ?
				below(32) :
				below(4) | (is_p6 || one_in(2) ? 0 :
					    is_uncore ? PFM_NHM_SEL_OCC_RST :
							PFM_NHM_SEL_ANYTHR);
}

static void pick_trial(struct trial *t)
{
	static const unsigned int thresholds[] = { 0,  2,  3,	  3,
						   50, 50, 65535, 65536 };
	unsigned int most = is_p6 ? 2 : one_in(20) ? MAX_EVENTS : 8;

	memset(t, 0, sizeof(*t));
	t->plm = pick_plm();
	t->has_options = !one_in(4);
	t->count = one_in(50) ? below(most + (is_p6 ? 2 : 0)) : 1 + below(most);
	for (unsigned int i = 0; i < t->count; i++)
		pick_event(&t->events[i], t->has_options);
	while (one_in(2))
		t->unavailable |= 1U << (one_in(2) ? below(is_p6 ? 8 : 4) :
						     16 + below(16));

	if (is_p6 || !t->has_options)
		return;
	t->pebs.pebs_used = one_in(3);
	t->pebs.ld_lat_thres = thresholds[below(ARRAY_SIZE(thresholds))];
	t->lbr.lbr_used = one_in(4);
	t->lbr.lbr_plm = one_in(2) ? pick_plm() : 0;
	t->lbr.lbr_filter = below(0x400) & (one_in(20) ? ~0U : PFM_NHM_LBR_ALL);
}

static void compare_combinations(unsigned int count)
{
	unsigned int accepted = 0;
	struct trial trial;

	for (unsigned int i = 0; i < count; i++) {
		pick_trial(&trial);
		accepted += try(&trial);
	}
	ksft_print_msg("%u combinations, of which the original accepts %u\n",
		       count, accepted);

	/* Agreement in refusing everything would show little. */
	surprises += accepted < count / 4;
	report("random combinations");
}

int main(int argc, char **argv)
{
	if (argc != 4)
		errx(2, "usage: %s ORIGINAL.so PMU COMBINATIONS", argv[0]);
	pmu = argv[2];
	load_libraries(argv[1], "");
	list_names();

	ksft_print_header();
	ksft_set_plan(5);
	compare_pmu();
	for (unsigned int i = 0; i < all.count; i++)
		compare_name(all.names[i]);
	ksft_print_msg("%u names\n", all.count);
	report("every event and unit mask");
	ksft_test_result(all_known_names_differ(),
			 "%s: every listed name does differ\n", pmu);
	compare_pairs();
	compare_combinations((unsigned int)strtoul(argv[3], NULL, 10));
	print_known();
	ksft_finished();
}
