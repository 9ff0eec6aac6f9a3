// SPDX-License-Identifier: MIT
/* Describe, encode and split parsed events. */
#include <stdlib.h>
#include <string.h>

#include "../base/report.h"
#include "../encoder/alias.h"
#include "../encoder/encode.h"
#include "../encoder/plan.h"
#include "../encoder/prepare.h"
#include "../encoder/request.h"
#include "../pmu/module.h"
#include "init.h"

#define SETUP_FLAGS (PFM_SETUP_BRANCHES | PFM_SETUP_SHARE)

static pfm_err_t begin(struct pfmlib_request *request,
		       const struct pfm_event_setup *setup)
{
	static const struct pfm_event_setup plain;
	pfm_err_t err = pfmlib_initialize();

	if (err)
		return err;
	setup = setup ?: &plain;
	if (setup->flags & ~SETUP_FLAGS)
		return pfmlib_fail(PFMLIB_ERR_INVAL,
				   "unknown set-up flags 0x%x",
				   setup->flags & ~SETUP_FLAGS);
	*request = (struct pfmlib_request){
		.pmcs = setup->avail ? setup->avail->sif_avail_pmcs[0] :
				       UINT64_MAX,
		.pmds = setup->avail ? setup->avail->sif_avail_pmds[0] :
				       ~pfmlib_taken_counters(),
		.plm = setup->plm ?: PFM_PLM3,
		.shares = setup->flags & PFM_SETUP_SHARE,
		.branches = setup->flags & PFM_SETUP_BRANCHES,
		.branch_filter = setup->branch_filter,
	};
	request->branch_plm = setup->branch_plm ?: request->plm;
	return pfmlib_check_plm(request->plm, "the default");
}

pfm_err_t pfm_get_event_traits(const struct pfm_event_spec *spec,
			       struct pfm_event_traits *traits)
{
	struct pfmlib_hw_event hw;
	pfm_err_t err;

	if (!spec || !traits)
		return pfmlib_null("an argument");
	err = pfmlib_initialize() ?: pfmlib_prepare(spec, PFM_PLM3, &hw);
	if (err)
		return err;
	*traits = (struct pfm_event_traits){
		.selector = hw.selector,
		.pmds = hw.counters,
		.flags = hw.traits,
	};
	return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_event_alias(unsigned int index, const char **alias,
			      const char **event)
{
	static char texts[NR_ALIASES][PFM_EVENT_NAME_LEN];
	pfm_err_t err = pfmlib_initialize();

	if (err)
		return err;
	if (!alias || !event)
		return pfmlib_null("a result pointer");
	for (int id = ALIAS_END + 1; id < NR_ALIASES; id++) {
		struct pfmlib_text text = { 0 };

		if (!pfmlib_alias_works(id) || index--)
			continue;
		pfmlib_add_alias_event(&text, id);
		text.s[sizeof(texts[id]) - 1] = '\0';
		*alias = pfmlib_alias_name(id);
		*event = pfmlib_keep_text(texts[id], text.s);
		return PFMLIB_SUCCESS;
	}
	return pfmlib_fail(PFMLIB_ERR_NOTFOUND, "there are no more aliases");
}

pfm_err_t pfm_encode_events(const struct pfm_event_spec *specs,
			    unsigned int count,
			    const struct pfm_event_setup *setup,
			    pfmlib_output_param_t *regs)
{
	struct pfmlib_request request;

	if ((!specs && count) || !regs)
		return pfmlib_null("an argument");
	memset(regs, 0, sizeof(*regs));
	return begin(&request, setup) ?:
		       pfmlib_encode(&request, specs, count, regs);
}

/**
 * struct split_entry - element n of a list that is being split
 * @hw: event n
 * @next: the next event in the same set
 * @set: the first event of set n
 *
 * There are never more sets than events, so one array holds both.
 */
struct split_entry {
	struct pfmlib_hw_event hw;
	const struct split_entry *next;
	const struct split_entry *set;
};

static bool fits(struct pfmlib_request *request, const struct split_entry *set,
		 const struct split_entry *newcomer)
{
	bool was_quiet, ok;

	request->count = 0;
	for (; set; set = set->next)
		request->hw_events[request->count++] = set->hw;
	if (request->count == PFM_MAX_EVENTS)
		return false;
	request->hw_events[request->count++] = newcomer->hw;

	was_quiet = pfmlib_set_quiet(true);
	ok = pfmlib_plan(request) == PFMLIB_SUCCESS;
	pfmlib_set_quiet(was_quiet);
	return ok;
}

pfm_err_t pfm_split_events(const struct pfm_event_spec *specs,
			   unsigned int count,
			   const struct pfm_event_setup *setup,
			   unsigned int *set_of, unsigned int *nr_sets)
{
	struct pfmlib_request request;
	unsigned int used = 0;
	struct split_entry *entries;
	pfm_err_t err;

	if ((count && (!specs || !set_of)) || !nr_sets)
		return pfmlib_null("an argument");
	if (count > PFM_MAX_LIST)
		return pfmlib_fail(PFMLIB_ERR_TOOMANY,
				   "a list may have %d events at most",
				   PFM_MAX_LIST);
	err = begin(&request, setup);
	if (err)
		return err;

	entries = calloc(count + 1, sizeof(*entries));
	if (!entries)
		return pfmlib_fail(PFMLIB_ERR_NOMEM, "no memory for the sets");

	for (unsigned int i = 0; i < count; i++) {
		struct split_entry *entry = &entries[i];
		unsigned int set = 0;

		err = pfmlib_prepare(&specs[i], request.plm, &entry->hw);
		if (err)
			break;
		request.hw_events[0] = entry->hw;
		request.count = 1;
		err = pfmlib_plan(&request);
		if (err)
			break;

		while (set < used && !fits(&request, entries[set].set, entry))
			set++;
		used += set == used;
		entry->next = entries[set].set;
		entries[set].set = entry;
		set_of[i] = set;
	}
	free(entries);
	if (!err)
		*nr_sets = used;
	return err;
}
