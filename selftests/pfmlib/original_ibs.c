// SPDX-License-Identifier: MIT
/*
 * usage: pfmlib-original-ibs ORIGINAL.so PMU FAMILY,MODEL,STEPPING COMBINATIONS
 *
 * Dispatch IBS, with and without events, through libpfm3 for PMU and through the
 * original for that processor. Fails on any difference that stricter() lacks.
 */
#include <err.h>
#include <string.h>

#include <kselftest.h>
#include <perfmon/pfmlib_amd64.h>

#include "differential/differential.h"
#include "random.h"

#define MAX_SHOWN 10

#define BOTH_UNITS (PFMLIB_AMD64_USE_IBSFETCH | PFMLIB_AMD64_USE_IBSOP)

/* Both libraries put these on any counter, on every family. */
static const char *const names[] = { "RETIRED_INSTRUCTIONS",
				     "RETIRED_BRANCH_INSTRUCTIONS",
				     "RETIRED_UOPS" };

struct call {
	bool has_input, has_bases;
	unsigned int count, plm, unavailable;
	const char *events[PMU_AMD64_MAX_COUNTERS + 1];
	pfmlib_amd64_input_param_t options;
};

struct answer {
	struct outcome outcome;
	pfmlib_amd64_output_param_t bases;
};

static ibs_param_t pick_param(void)
{
	static const unsigned int edges[] = { 0, 15, 16, 17, 0xfffff, 1U << 27 };

	return (ibs_param_t){
		.maxcnt = one_in(8) ? edges[below(ARRAY_SIZE(edges))] :
				      below(0x100000),
		.options = below(one_in(20) ? 4 : 2),
	};
}

static void pick(struct call *call, unsigned int nr_counters)
{
	*call = (struct call){
		.has_input = !one_in(3),
		.has_bases = !one_in(20),
		.plm = one_in(30) ? 0 :
		       one_in(2)  ? PFM_PLM3 :
				    PFM_PLM0 | PFM_PLM3,
		.options.flags = one_in(20) ? below(8) : 1 + below(3),
		.options.ibsfetch = pick_param(),
		.options.ibsop = pick_param(),
	};
	call->count = call->options.flags ? below(nr_counters + 2) : 1;
	for (unsigned int i = 0; i < call->count; i++)
		call->events[i] = names[below(ARRAY_SIZE(names))];
	if (call->has_input && one_in(4))
		call->unavailable = 1U << below(8);
}

static void dispatch(const struct library *library, const struct call *call,
		     struct answer *answer)
{
	pfmlib_amd64_input_param_t options = call->options;
	pfmlib_output_param_t *out = &answer->outcome.out;
	static pfmlib_input_param_t in;

	in.pfp_event_count = call->count;
	in.pfp_dfl_plm = call->plm;
	in.pfp_unavail_pmcs.bits[0] = call->unavailable;
	for (unsigned int i = 0; i < call->count; i++)
		if (library->find_full_event(call->events[i],
					     &in.pfp_events[i]))
			errx(1, "no event %s", call->events[i]);
	memset(&answer->bases, 0xff, sizeof(answer->bases));
	answer->outcome.err = library->dispatch_events(
		call->has_input ? &in : NULL, &options, out,
		call->has_bases ? &answer->bases : NULL);

	/* The original gives the address 0 for the registers of IBS. */
	for (unsigned int i = call->has_input ? call->count : 0;
	     i < out->pfp_pmc_count; i++) {
		out->pfp_pmcs[i].reg_addr = out->pfp_pmcs[i].reg_alt_addr = 0;
		out->pfp_pmds[i].reg_addr = out->pfp_pmds[i].reg_alt_addr = 0;
	}
}

static bool is_bad(const ibs_param_t *param)
{
	return param->options > 1 || param->maxcnt < 16 ||
	       param->maxcnt > 0xfffff;
}

/*
 * Return: whether @err is ours for a mistake in @call that the original lets pass.
 * It ignores unknown bits, cuts a period down to the bits that fit, and takes a
 * control that is unavailable.
 */
static bool stricter(const struct call *call, int err)
{
	const pfmlib_amd64_input_param_t *options = &call->options;
	bool fetches = options->flags & PFMLIB_AMD64_USE_IBSFETCH;
	bool ops = options->flags & PFMLIB_AMD64_USE_IBSOP;

	if (err == PFMLIB_ERR_NOASSIGN)
		return (fetches && call->unavailable == 1 << 6) ||
		       (ops && call->unavailable == 1 << 7);
	return err == PFMLIB_ERR_INVAL &&
	       (options->flags & ~BOTH_UNITS ||
		(fetches && is_bad(&options->ibsfetch)) ||
		(ops && is_bad(&options->ibsop)));
}

static bool agree(const struct answer *a, const struct answer *b)
{
	return same_outcome(&a->outcome, &b->outcome) &&
	       (a->outcome.err ||
		!memcmp(&a->bases, &b->bases, sizeof(a->bases)));
}

static void print_call(const struct call *call, const struct answer *old,
		       const struct answer *new)
{
	const pfmlib_amd64_input_param_t *options = &call->options;

	ksft_print_msg(
		"input %d, bases %d, %u events, plm %#x, unavailable %#x, flags %#x, fetch %#x/%u, op %#x/%u\n",
		call->has_input, call->has_bases, call->count, call->plm,
		call->unavailable, options->flags, options->ibsfetch.maxcnt,
		options->ibsfetch.options, options->ibsop.maxcnt,
		options->ibsop.options);
	print_outcome("original", &old->outcome);
	print_outcome("ours", &new->outcome);
}

static void compare_combinations(unsigned int count)
{
	unsigned int nr_counters, accepted = 0, refused = 0, surprises = 0;
	static struct answer old, new;
	struct call call;

	original.get_num_counters(&nr_counters);
	for (unsigned int i = 0; i < count; i++) {
		pick(&call, nr_counters);
		dispatch(&original, &call, &old);
		dispatch(&ours, &call, &new);
		if (agree(&old, &new))
			++*(old.outcome.err ? &refused : &accepted);
		else if (!stricter(&call, new.outcome.err) &&
			 surprises++ < MAX_SHOWN)
			print_call(&call, &old, &new);
	}
	/* Only K8, which has no IBS, may refuse most of them. */
	ksft_test_result(
		!surprises &&
			(strstr(pmu, "k8") ? refused : accepted) > count / 4,
		"%s: of %u combinations, both accept %u and refuse %u alike\n",
		pmu, count, accepted, refused);
}

struct registers {
	pfmlib_regmask_t pmcs, pmds, counters;
	unsigned int nr_pmcs, nr_pmds, nr_counters, width;
};

static void describe(const struct library *library, struct registers *r)
{
	memset(r, 0, sizeof(*r));
	if (library->get_impl_pmcs(&r->pmcs) ||
	    library->get_impl_pmds(&r->pmds) ||
	    library->get_impl_counters(&r->counters) ||
	    library->get_num_pmcs(&r->nr_pmcs) ||
	    library->get_num_pmds(&r->nr_pmds) ||
	    library->get_num_counters(&r->nr_counters) ||
	    library->get_hw_counter_width(&r->width))
		errx(1, "cannot list the registers");
}

int main(int argc, char **argv)
{
	struct registers old, new;

	if (argc != 5)
		errx(2,
		     "usage: %s ORIGINAL.so PMU FAMILY,MODEL,STEPPING COMBINATIONS",
		     argv[0]);
	pmu = argv[2];
	load_libraries(argv[1], argv[3]);

	ksft_print_header();
	ksft_set_plan(2);
	describe(&original, &old);
	describe(&ours, &new);
	ksft_test_result(!memcmp(&old, &new, sizeof(old)),
			 "%s: the registers, and their numbers\n", pmu);
	compare_combinations((unsigned int)strtoul(argv[4], NULL, 10));
	ksft_finished();
}
