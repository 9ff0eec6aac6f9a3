// SPDX-License-Identifier: MIT
/* The common names of events, spelt as perf spells them. */
#include "encode.h"

static const struct {
	char name[24];
	char synonym[24];
} names[NR_ALIASES] = {
	[ALIAS_CYCLES] = { "cycles", "cpu-cycles" },
	[ALIAS_INSTRUCTIONS] = { "instructions", "" },
	[ALIAS_REF_CYCLES] = { "ref-cycles", "" },
	[ALIAS_BRANCHES] = { "branches", "branch-instructions" },
	[ALIAS_BRANCH_MISSES] = { "branch-misses", "" },
	[ALIAS_CACHE_REFERENCES] = { "cache-references", "" },
	[ALIAS_CACHE_MISSES] = { "cache-misses", "" },
	[ALIAS_L1D_LOADS] = { "L1-dcache-loads", "" },
	[ALIAS_L1D_LOAD_MISSES] = { "L1-dcache-load-misses",
				    "L1-dcache-misses" },
	[ALIAS_L1D_STORES] = { "L1-dcache-stores", "" },
	[ALIAS_L1I_MISSES] = { "L1-icache-load-misses", "L1-icache-misses" },
	[ALIAS_DTLB_MISSES] = { "dTLB-load-misses", "dTLB-misses" },
	[ALIAS_ITLB_MISSES] = { "iTLB-load-misses", "iTLB-misses" },
	[ALIAS_MEM_LOADS] = { "mem-loads", "" },
};

/* Return: ALIAS_END if @name is none. */
enum pfmlib_alias_id pfmlib_find_alias(struct pfmlib_word name)
{
	for (int id = ALIAS_END + 1; name.len && id < NR_ALIASES; id++)
		if (pfmlib_is(name, names[id].name) ||
		    pfmlib_is(name, names[id].synonym))
			return id;
	return ALIAS_END;
}

static bool works(const char *text, pfmlib_event_t *e)
{
	struct pfm_event_spec spec = { 0 };
	struct pfmlib_job job;

	if (pfmlib_find_full_event(pfmlib_word(text), &spec.event) ||
	    pfmlib_add_defaults(&spec.event) ||
	    pfmlib_prepare(&spec, PFM_PLM3, &job))
		return false;
	*e = spec.event;
	return true;
}

/* Return: the text of the event that is now in @e, or NULL. */
static const char *resolve(enum pfmlib_alias_id id, pfmlib_event_t *e)
{
	const struct pfmlib_alias *alias = pfmlib_pmu.backend->aliases;
	bool was_quiet = pfmlib_set_quiet(true);

	while (alias->id && !(alias->id == id && works(alias->event, e)))
		alias++;
	pfmlib_set_quiet(was_quiet);
	return alias->id ? alias->event : NULL;
}

pfm_err_t pfmlib_alias_event(enum pfmlib_alias_id id, pfmlib_event_t *e)
{
	if (resolve(id, e))
		return PFMLIB_SUCCESS;
	return pfmlib_fail(PFMLIB_ERR_NOTSUPP, "%s: %s has no event for this",
			   names[id].name, pfmlib_pmu.name);
}

void pfmlib_consider_aliases(struct pfmlib_nearest *nearest)
{
	pfmlib_event_t e;

	for (int id = ALIAS_END + 1; id < NR_ALIASES; id++)
		if (resolve(id, &e))
			pfmlib_consider(nearest, names[id].name);
}

pfm_err_t pfm_get_event_alias(unsigned int index, const char **alias,
			      const char **event)
{
	pfm_err_t err = pfm_initialize();
	pfmlib_event_t e;

	if (err)
		return err;
	if (!alias || !event)
		return pfmlib_null("a result pointer");
	for (int id = ALIAS_END + 1; id < NR_ALIASES; id++) {
		const char *text = resolve(id, &e);

		if (text && !index--) {
			*alias = names[id].name;
			*event = text;
			return PFMLIB_SUCCESS;
		}
	}
	return pfmlib_fail(PFMLIB_ERR_NOTFOUND, "there are no more aliases");
}
