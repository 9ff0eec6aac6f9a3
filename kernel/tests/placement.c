// SPDX-License-Identifier: GPL-2.0-only
/*
 * Placement and turns, on random processors with random contexts. The oracle
 * tries every assignment, and shares no code with cpu/placement.c.
 */
#include <kunit/test.h>
#include <linux/module.h>
#include <linux/prandom.h>

#include "cpu/placement.h"
#include "cpu/turns.h"

#define CASES	   2000
#define MAX_SETS   9
#define MAX_USERS  3
#define MAX_CODES  8
#define MAX_WIDTH  6
#define MAX_EVENTS (MAX_SETS * MAX_WIDTH)

static uint placement_seed = 1;
module_param(placement_seed, uint, 0444);
MODULE_PARM_DESC(placement_seed, "The seed of the tests of placement");

/**
 * struct world - one random case
 * @random: what it was made from
 * @usable: the counters that firmware has left
 * @nr_sets: the number of sets
 * @users: the user of each set, in ascending order
 * @demands: what each asks for
 * @events: the memory for their events
 * @placement: what the code under test has made of them
 * @placed: the sets that it has placed
 * @slot_of: where it has placed them
 */
struct world {
	struct rnd_state random;
	unsigned long usable;
	unsigned int nr_sets;
	kuid_t users[MAX_SETS];
	struct pfm_demand demands[MAX_SETS];
	struct pfm_event events[MAX_SETS][MAX_WIDTH];
	struct pfm_placement placement;
	unsigned long placed;
	u8 slot_of[MAX_SETS][PFM_MAX_CORE_COUNTERS];
};

static u32 below(struct world *w, u32 limit)
{
	return prandom_u32_state(&w->random) % limit;
}

/* Return a mask in which each of @bits is set with a chance of 1 in @n. */
static unsigned long some_of(struct world *w, unsigned long bits, u32 n)
{
	unsigned long mask = 0;
	unsigned int i;

	pfm_for_each_bit(i, bits)
		if (!below(w, n))
			mask |= BIT(i);
	return mask;
}

/*
 * As on a real processor, an event's constraint is the same for everybody, and
 * each set has its events on counters that they allow. With @capricious, every
 * set has its own idea of the constraints instead.
 */
static void invent(struct world *w, bool capricious)
{
	unsigned long all = BIT(2 + below(w, MAX_WIDTH - 1)) - 1;
	unsigned long constraints[MAX_CODES];
	unsigned int i, user = 0;

	for (i = 0; i < MAX_CODES; i++)
		constraints[i] = below(w, 2) && i ? some_of(w, all, 2) : all;
	w->usable = all & ~some_of(w, all, 10);
	w->nr_sets = 1 + below(w, MAX_SETS);

	for (unsigned int s = 0; s < w->nr_sets; s++) {
		struct pfm_demand *demand = &w->demands[s];

		user += user < MAX_USERS - 1 && !below(w, 3);
		w->users[s] = KUIDT_INIT(user);
		demand->counters = some_of(w, all, 3);
		demand->sampled = some_of(w, demand->counters, 4);
		demand->unshared = some_of(w, demand->counters, 12);
		demand->paired = 0;
		demand->units = some_of(w, 0x3, 10);
		demand->events = w->events[s];
		pfm_for_each_bit(i, demand->counters) {
			struct pfm_event *event = &w->events[s][i];

			do {
				event->code = below(w, MAX_CODES);
				event->allowed = constraints[event->code];
			} while (!(event->allowed & BIT(i)));
			if (capricious)
				event->allowed = some_of(w, all, 2) | BIT(i);
		}
	}
}

/* Events with a code below this need a pair, in a world that has pairs. */
#define PAIRED_CODES  3
#define EVEN_COUNTERS 0x15UL

/*
 * Make a world like Zen. An event may use any counter or any pair, except in set
 * @fixed, which may not share. With @capricious, every set has its own idea of
 * the constraints as well.
 */
static void invent_pairs(struct world *w, unsigned int fixed, bool capricious)
{
	const unsigned long all = BIT(MAX_WIDTH) - 1;
	bool shares = below(w, 2);
	unsigned int i;

	invent(w, false);
	w->usable = all & ~some_of(w, all, 10);
	for (unsigned int s = 0; s < w->nr_sets; s++) {
		struct pfm_demand *demand = &w->demands[s];
		unsigned long paired = some_of(w, EVEN_COUNTERS, 5);

		*demand = (struct pfm_demand){
			.counters = paired | (some_of(w, all, 4) &
					      ~pfm_partners(paired)),
			.sampled = some_of(w, all, 6),
			.paired = paired,
			.events = w->events[s],
		};
		pfm_for_each_bit(i, demand->counters) {
			struct pfm_event *event = &w->events[s][i];

			if (paired & BIT(i))
				*event = (struct pfm_event){
					below(w, PAIRED_CODES), EVEN_COUNTERS
				};
			else
				*event = (struct pfm_event){
					PAIRED_CODES +
						below(w,
						      MAX_CODES - PAIRED_CODES),
					all
				};
			if (capricious)
				event->allowed &= some_of(w, all, 2) | BIT(i);
			if (s == fixed && !shares)
				event->allowed = BIT(i);
		}
	}
}

/* This is one event of one set. */
struct want {
	u64 code;
	unsigned long allowed;
	bool sampled;
	bool unshared;
	bool paired;
	unsigned int counter;
};

/* List the events of @sets, with the counters that they have been given. */
static unsigned int list_wants(const struct world *w, unsigned long sets,
			       struct want *wants)
{
	unsigned int s, i, count = 0;

	pfm_for_each_bit(s, sets) {
		const struct pfm_demand *demand = &w->demands[s];

		pfm_for_each_bit(i, demand->counters) {
			struct want *want = &wants[count++];

			want->code = demand->events[i].code;
			want->sampled = demand->sampled & BIT(i);
			want->unshared = demand->unshared & BIT(i);
			want->allowed = want->unshared ?
						BIT(i) :
						demand->events[i].allowed;
			want->allowed &= w->usable;
			want->paired = demand->paired & BIT(i);
			if (want->paired)
				want->allowed &= w->usable >> 1;
			want->counter =
				w->placement.slots[w->slot_of[s][i]].counter;
		}
	}
	return count;
}

/* Return true if wants[n] keeps to its constraint, and suits earlier ones. */
static bool is_lawful(const struct want *wants, unsigned int n)
{
	const struct want *a = &wants[n];

	for (const struct want *b = wants; b < a; b++) {
		if (a->counter == b->counter &&
		    (a->code != b->code || a->unshared || b->unshared ||
		     (a->sampled && b->sampled)))
			return false;
		if ((a->paired && b->counter == a->counter + 1) ||
		    (b->paired && a->counter == b->counter + 1))
			return false;
	}
	return a->allowed & BIT(a->counter);
}

static bool units_clash(const struct world *w, unsigned long sets)
{
	unsigned long units = 0;
	unsigned int s;

	pfm_for_each_bit(s, sets) {
		if (units & w->demands[s].units)
			return true;
		units |= w->demands[s].units;
	}
	return false;
}

/* Try every counter for every event, by backtracking. */
static bool fit_by_force(const struct world *w, unsigned long sets,
			 struct want *wants)
{
	int count = list_wants(w, sets, wants), n = 0;

	wants[0].counter = -1;
	while (n >= 0 && n < count) {
		if (++wants[n].counter == MAX_WIDTH)
			n--;
		else if (is_lawful(wants, n) && ++n < count)
			wants[n].counter = -1;
	}
	return n == count && !units_clash(w, sets);
}

static bool place(struct world *w, unsigned int s)
{
	bool placed = pfm_place(&w->placement, &w->demands[s], w->slot_of[s]);

	__assign_bit(s, &w->placed, placed);
	return placed;
}

static void begin(struct world *w)
{
	pfm_placement_init(&w->placement, w->usable);
	memset(w->slot_of, 0, sizeof(w->slot_of));
	w->placed = 0;
}

struct scratch {
	struct world world;
	struct want wants[MAX_EVENTS];
};

#define CHECK(test, condition, n)                                              \
	KUNIT_ASSERT_TRUE_MSG(test, condition, "case %u of placement_seed=%u", \
			      n, placement_seed)

static void check_lawful(struct kunit *test, unsigned int n)
{
	struct scratch *scratch = test->priv;
	struct world *w = &scratch->world;
	unsigned int count = list_wants(w, w->placed, scratch->wants);

	CHECK(test, !units_clash(w, w->placed), n);
	for (unsigned int i = 0; i < count; i++)
		CHECK(test, is_lawful(scratch->wants, i), n);
}

static void no_counter_is_given_twice_and_constraints_hold(struct kunit *test)
{
	struct world *w = &((struct scratch *)test->priv)->world;

	for (unsigned int n = 0; n < CASES; n++) {
		invent(w, n % 2);
		begin(w);
		for (unsigned int s = 0; s < w->nr_sets; s++) {
			place(w, s);
			check_lawful(test, n);
		}
	}
}

static void a_set_is_refused_only_if_no_assignment_has_room(struct kunit *test)
{
	struct scratch *scratch = test->priv;
	struct world *w = &scratch->world;
	unsigned int outcomes[2] = {};

	for (unsigned int n = 0; n < CASES; n++) {
		invent(w, false);
		begin(w);
		for (unsigned int s = 0; s < w->nr_sets; s++) {
			bool fits = fit_by_force(w, w->placed | BIT(s),
						 scratch->wants);

			CHECK(test, place(w, s) == fits, n);
			outcomes[fits]++;
		}
	}
	kunit_info(test, "%u sets fitted, and %u did not\n", outcomes[true],
		   outcomes[false]);
	KUNIT_EXPECT_GT(test, min(outcomes[0], outcomes[1]), CASES);
}

static void nobody_is_given_the_partner_of_a_pair(struct kunit *test)
{
	struct world *w = &((struct scratch *)test->priv)->world;

	for (unsigned int n = 0; n < CASES; n++) {
		invent_pairs(w, below(w, MAX_SETS), true);
		begin(w);
		for (unsigned int s = 0; s < w->nr_sets; s++) {
			place(w, s);
			check_lawful(test, n);
		}
	}
}

static void pairs_are_refused_only_if_no_assignment_has_room(struct kunit *test)
{
	struct scratch *scratch = test->priv;
	struct world *w = &scratch->world;
	unsigned int outcomes[2] = {};

	for (unsigned int n = 0; n < CASES / 2; n++) {
		invent_pairs(w, 0, false);
		begin(w);
		for (unsigned int s = 0; s < w->nr_sets; s++) {
			bool fits = fit_by_force(w, w->placed | BIT(s),
						 scratch->wants);

			CHECK(test, place(w, s) == fits, n);
			check_lawful(test, n);
			outcomes[fits] += !!w->demands[s].paired;
		}
	}
	KUNIT_EXPECT_GT(test, min(outcomes[0], outcomes[1]), CASES / 10);
}

/* Return true if one of @count placed @wants is on a counter for @event. */
static bool is_offered(const struct want *wants, unsigned int count,
		       const struct pfm_event *event, unsigned long counters)
{
	for (unsigned int i = 0; i < count; i++)
		if (wants[i].code == event->code && !wants[i].unshared &&
		    BIT(wants[i].counter) & event->allowed & counters)
			return true;
	return false;
}

static void a_latecomer_finds_exactly_the_events_that_run(struct kunit *test)
{
	struct scratch *scratch = test->priv;
	struct world *w = &scratch->world;
	struct pfm_demand *late = &w->demands[0];
	u8 counter_of[PFM_MAX_CORE_COUNTERS];

	for (unsigned int n = 0; n < CASES; n++) {
		unsigned int i, count;
		bool found, all = true;

		invent(w, n % 2);
		begin(w);
		for (unsigned int s = 1; s < w->nr_sets; s++)
			place(w, s);
		count = list_wants(w, w->placed, scratch->wants);
		found = pfm_find_placed(&w->placement, late, counter_of);
		pfm_for_each_bit(i, late->counters)
			all &= is_offered(scratch->wants, count,
					  &late->events[i],
					  found ? BIT(counter_of[i]) : ~0UL);
		CHECK(test, found == all, n);
	}
}

/* Place every set but the first, and then what fits of that one. */
static unsigned long place_first_apart(struct world *w, u32 turn)
{
	begin(w);
	for (unsigned int s = 1; s < w->nr_sets; s++)
		place(w, s);
	return pfm_place_apart(&w->placement, &w->demands[0], turn,
			       w->slot_of[0]);
}

/*
 * No further event of a separable set would have fitted, and in time every one
 * is served that fits at all.
 */
static void a_separable_set_gets_what_is_left(struct kunit *test)
{
	struct scratch *scratch = test->priv;
	struct world *w = &scratch->world;
	struct pfm_demand *demand = &w->demands[0];

	for (unsigned int n = 0; n < CASES / 5; n++) {
		unsigned long all, served = 0;
		u32 first = below(w, S32_MAX);
		unsigned int i;

		if (n % 2)
			invent_pairs(w, 1, false);
		else
			invent(w, false);
		all = demand->counters;
		for (u32 t = 0; t < 3 * MAX_WIDTH; t++) {
			unsigned long part;

			*demand = (struct pfm_demand){ .counters = all,
						       .paired = demand->paired,
						       .events = w->events[0] };
			part = place_first_apart(w, first + t);
			served |= part;
			w->placed |= BIT(0);
			demand->counters = part;
			check_lawful(test, n);
			pfm_for_each_bit(i, all & ~part) {
				demand->counters = part | BIT(i);
				CHECK(test,
				      !fit_by_force(w, w->placed,
						    scratch->wants),
				      n);
			}
		}
		pfm_for_each_bit(i, all & ~served) {
			demand->counters = BIT(i);
			CHECK(test, !fit_by_force(w, w->placed, scratch->wants),
			      n);
		}
	}
}

/* Play one turn, and return the set that came first. */
static unsigned int play(struct world *w, u32 turn)
{
	u8 order[MAX_SETS];

	pfm_order_turn(turn, w->users, w->nr_sets, order);
	begin(w);
	for (unsigned int i = 0; i < w->nr_sets; i++)
		place(w, order[i]);
	return order[0];
}

static unsigned int nr_users(const struct world *w)
{
	return __kuid_val(w->users[w->nr_sets - 1]) - __kuid_val(w->users[0]) +
	       1;
}

/*
 * Each set comes first once in so many rounds as its user has sets. Any stretch
 * that is twice as long holds such a series whole, wherever it begins.
 */
static void nobody_starves(struct kunit *test)
{
	struct scratch *scratch = test->priv;
	struct world *w = &scratch->world;

	for (unsigned int n = 0; n < CASES / 4; n++) {
		u32 first = below(w, S32_MAX);
		unsigned long served = 0;

		invent(w, false);
		for (u32 t = 0; t < 2 * nr_users(w) * w->nr_sets; t++) {
			play(w, first + t);
			check_lawful(test, n);
			served |= w->placed;
		}
		for (unsigned int s = 0; s < w->nr_sets; s++)
			CHECK(test,
			      test_bit(s, &served) ==
				      fit_by_force(w, BIT(s), scratch->wants),
			      n);
	}
}

static void every_user_comes_first_once_in_a_round(struct kunit *test)
{
	struct world *w = &((struct scratch *)test->priv)->world;

	for (unsigned int n = 0; n < CASES; n++) {
		u32 round = below(w, S32_MAX / MAX_USERS);
		unsigned long leaders = 0;

		invent(w, false);
		for (u32 t = 0; t < nr_users(w); t++) {
			unsigned int s = play(w, round * nr_users(w) + t);

			leaders |= BIT(__kuid_val(w->users[s]));
		}
		CHECK(test, hweight_long(leaders) == nr_users(w), n);
	}
}

/* A thread that runs only in every second turn must still meet both users. */
static void a_rhythm_favours_nobody(struct kunit *test)
{
	const kuid_t users[] = { KUIDT_INIT(1), KUIDT_INIT(2) };
	unsigned int second_led = 0;
	u8 order[ARRAY_SIZE(users)];

	for (u32 n = 0; n < CASES; n++) {
		pfm_order_turn(2 * n, users, ARRAY_SIZE(users), order);
		second_led += order[0];
	}
	KUNIT_EXPECT_GT(test, second_led, CASES * 45 / 100);
	KUNIT_EXPECT_LT(test, second_led, CASES * 55 / 100);
}

static int seed(struct kunit *test)
{
	struct scratch *scratch =
		kunit_kzalloc(test, sizeof(*scratch), GFP_KERNEL);

	if (!scratch)
		return -ENOMEM;
	prandom_seed_state(&scratch->world.random, placement_seed);
	test->priv = scratch;
	return 0;
}

static struct kunit_case cases[] = {
	KUNIT_CASE(no_counter_is_given_twice_and_constraints_hold),
	KUNIT_CASE(a_set_is_refused_only_if_no_assignment_has_room),
	KUNIT_CASE(nobody_is_given_the_partner_of_a_pair),
	KUNIT_CASE(pairs_are_refused_only_if_no_assignment_has_room),
	KUNIT_CASE(a_latecomer_finds_exactly_the_events_that_run),
	KUNIT_CASE(a_separable_set_gets_what_is_left),
	KUNIT_CASE(nobody_starves),
	KUNIT_CASE(every_user_comes_first_once_in_a_round),
	KUNIT_CASE(a_rhythm_favours_nobody),
	{}
};

static struct kunit_suite placement_suite = {
	.name = "perfmon_placement",
	.init = seed,
	.test_cases = cases,
};

kunit_test_suite(placement_suite);
