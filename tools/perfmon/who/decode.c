// SPDX-License-Identifier: MIT
#include <perfmon/pfmlib.h>

#include "machine/registers.h"
#include "util/alloc.h"
#include "who/decode.h"
#include "who/names.h"

/* One register controls all of Intel's fixed counters, with these for each. */
#define FIXED_KERNEL	 BIT(0)
#define FIXED_USER	 BIT(1)
#define FIXED_ANY_THREAD BIT(2)
#define FIXED_BITS	 4

#define PEBS_PRECISE(n) BIT(n)
#define PEBS_LATENCY(n) BIT(32 + (n))

/* These are libpfm3's selectors for what the fixed counters count. */
#define CODE_INSTRUCTIONS  0x00c0
#define CODE_CYCLES	   0x003c
#define CODE_ONLY_FIXED(n) (((n) + 1ULL) << SELECT_UMASK_SHIFT)
#define CODE_UNCORE_CYCLES 0x00ff

/* The nth of these events is qualified by the nth offcore response register. */
static const uint64_t offcore_events[] = { 0xb7, 0xbb };

/**
 * struct role - the registers that have a role
 * @name: the role
 * @count: the length of @numbers
 * @numbers: the registers
 */
struct role {
	const char *name;
	unsigned int count;
	uint16_t numbers[MAX_REGISTERS];
};

enum role_id {
	GENERAL_SELECT,
	GENERAL_COUNTER,
	FIXED_CONTROL,
	FIXED_COUNTER,
	PEBS_ENABLE,
	LOAD_LATENCY,
	OFFCORE_RESPONSE,
	LBR_SELECT,
	UNCORE_SELECT,
	UNCORE_COUNTER,
	UNCORE_FIXED_COUNTER,
	UNCORE_MATCH,
};

static struct role roles[] = {
	[GENERAL_SELECT] = { .name = PFM_ROLE_GENERAL_SELECT },
	[GENERAL_COUNTER] = { .name = PFM_ROLE_GENERAL_COUNTER },
	[FIXED_CONTROL] = { .name = PFM_ROLE_FIXED_CONTROL },
	[FIXED_COUNTER] = { .name = PFM_ROLE_FIXED_COUNTER },
	[PEBS_ENABLE] = { .name = PFM_ROLE_PEBS_ENABLE },
	[LOAD_LATENCY] = { .name = PFM_ROLE_LOAD_LATENCY },
	[OFFCORE_RESPONSE] = { .name = PFM_ROLE_OFFCORE_RESPONSE },
	[LBR_SELECT] = { .name = PFM_ROLE_LBR_SELECT },
	[UNCORE_SELECT] = { .name = PFM_ROLE_UNCORE_SELECT },
	[UNCORE_COUNTER] = { .name = PFM_ROLE_UNCORE_COUNTER },
	[UNCORE_FIXED_COUNTER] = { .name = PFM_ROLE_UNCORE_FIXED_COUNTER },
	[UNCORE_MATCH] = { .name = PFM_ROLE_UNCORE_MATCH },
};

/* The module is asked only once, however many sets there are. */
static void find_roles(void)
{
	if (roles[GENERAL_SELECT].count)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		roles[i].count =
			registers_find(roles[i].name, roles[i].numbers);
}

/* Return: the @n-th PMC that has @role, or NULL if @set has not written it. */
static const pfarg_pmr_t *find_pmc(const struct pfarg_holder *set,
				   enum role_id role, unsigned int n)
{
	for (unsigned int i = 0; n < roles[role].count && i < set->nr_pmcs; i++)
		if (set->pmcs[i].reg_num == roles[role].numbers[n])
			return &set->pmcs[i];
	return NULL;
}

static uint64_t value_of(const struct pfarg_holder *set, enum role_id role,
			 unsigned int n)
{
	const pfarg_pmr_t *pmc = find_pmc(set, role, n);

	return pmc ? pmc->reg_value : 0;
}

static unsigned int levels(bool user, bool kernel)
{
	return (user ? PFM_PLM3 : 0) | (kernel ? PFM_PLM0 : 0);
}

static struct hw_event decode_general(const struct pfarg_holder *set,
				      unsigned int n)
{
	uint64_t select = value_of(set, GENERAL_SELECT, n);
	uint64_t pebs = value_of(set, PEBS_ENABLE, 0);
	struct hw_event event = {
		.selector = select & ~(SELECT_USER | SELECT_KERNEL |
				       SELECT_INTERRUPT | SELECT_ENABLE),
		.plm = levels(select & SELECT_USER, select & SELECT_KERNEL),
		.precise = pebs & PEBS_PRECISE(n),
	};

	if (pebs & PEBS_LATENCY(n))
		event.ldlat = value_of(set, LOAD_LATENCY, 0);
	for (unsigned int i = 0; i < ARRAY_SIZE(offcore_events); i++)
		if ((select & SELECT_EVENT) == offcore_events[i])
			event.offcore = value_of(set, OFFCORE_RESPONSE, i);
	return event;
}

static struct hw_event decode_fixed(const struct pfarg_holder *set,
				    unsigned int n)
{
	static const uint64_t codes[] = { CODE_INSTRUCTIONS, CODE_CYCLES };
	uint64_t field = value_of(set, FIXED_CONTROL, 0) >> n * FIXED_BITS;
	struct hw_event event = {
		.selector = n < ARRAY_SIZE(codes) ? codes[n] :
						    CODE_ONLY_FIXED(n),
		.plm = levels(field & FIXED_USER, field & FIXED_KERNEL),
	};

	if (field & FIXED_ANY_THREAD)
		event.selector |= SELECT_ANY_THREAD;
	return event;
}

static struct hw_event uncore_event(uint64_t select)
{
	return (struct hw_event){
		.selector = select & ~(SELECT_INTERRUPT | SELECT_ENABLE),
		.plm = levels(true, true),
		.uncore = true,
	};
}

/* Return: what the @n-th of the counters that have @role counts in @set. */
static struct hw_event decode(const struct pfarg_holder *set, enum role_id role,
			      unsigned int n)
{
	switch (role) {
	case GENERAL_COUNTER:
		return decode_general(set, n);
	case FIXED_COUNTER:
		return decode_fixed(set, n);
	case UNCORE_COUNTER:
		return uncore_event(value_of(set, UNCORE_SELECT, n));
	default:
		return uncore_event(CODE_UNCORE_CYCLES);
	}
}

static void decode_counters(struct held_events *events,
			    const struct pfarg_holder *set, enum role_id role)
{
	for (unsigned int n = 0; n < roles[role].count; n++) {
		unsigned int pmd = roles[role].numbers[n];
		struct hw_event event;

		if (!register_bit(set->counters, pmd))
			continue;
		event = decode(set, role, n);
		*append(events->list, events->count) = (struct held_event){
			.name = name_event(&event),
			.set = set->set_id,
			.sampled = register_bit(set->sampled, pmd),
		};
	}
}

void decode_set(struct held_events *events, const struct pfarg_holder *set)
{
	find_roles();
	decode_counters(events, set, FIXED_COUNTER);
	decode_counters(events, set, GENERAL_COUNTER);
	decode_counters(events, set, UNCORE_FIXED_COUNTER);
	decode_counters(events, set, UNCORE_COUNTER);
	if (find_pmc(set, LBR_SELECT, 0))
		events->branch_stack = true;
	if (value_of(set, UNCORE_MATCH, 0))
		events->uncore_match = true;
}
