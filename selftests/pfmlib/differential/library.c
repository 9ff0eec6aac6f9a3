// SPDX-License-Identifier: MIT
/* Load both libraries, and put a trial to either. */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib_i386_p6.h>

#include "differential.h"

struct library ours, original;
const char *pmu;
bool is_p6;

static void *symbol(void *handle, const char *name)
{
	void *address = dlsym(handle, name);

	if (!address)
		errx(1, "%s", dlerror());
	return address;
}

static void initialise(const struct library *library, const char *forced)
{
	if (setenv("LIBPFM_FORCE_PMU", forced, 1) || library->initialize())
		errx(1, "cannot force PMU %s", forced);
}

/*
 * This program exports nothing, so the original's calls stay inside it. @processor
 * is what the original needs to know besides the type of the PMU, if anything.
 */
void load_libraries(const char *path, const char *processor)
{
	void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	char number[64];
	int type;

	if (!handle)
		errx(1, "%s", dlerror());
#define CALL(name) \
	(ours.name = pfm_##name, original.name = symbol(handle, "pfm_" #name))
#include "calls.h"

	initialise(&ours, pmu);
	ours.get_pmu_type(&type);
	is_p6 = type != PFMLIB_INTEL_NHM_PMU && type != PFMLIB_INTEL_WSM_PMU;
	snprintf(number, sizeof(number), "%d%s%s", type, *processor ? "," : "",
		 processor);
	initialise(&original, number);
}

void run(const struct library *library, const struct trial *trial,
	 struct outcome *outcome)
{
	pfmlib_nhm_input_param_t nhm = { .pfp_nhm_pebs = trial->pebs,
					 .pfp_nhm_lbr = trial->lbr };
	pfmlib_i386_p6_input_param_t p6 = { 0 };
	void *model = is_p6 ? (void *)&p6 : &nhm;
	static pfmlib_input_param_t in;

	in.pfp_event_count = trial->count;
	in.pfp_dfl_plm = trial->plm;
	in.pfp_unavail_pmcs.bits[0] = trial->unavailable;
	for (unsigned int i = 0; i < trial->count; i++) {
		const struct trial_event *event = &trial->events[i];

		outcome->err = library->find_full_event(event->name,
							&in.pfp_events[i]);
		if (outcome->err)
			return;
		in.pfp_events[i].plm = event->plm;
		if (i < PMU_NHM_NUM_COUNTERS)
			nhm.pfp_nhm_counters[i] =
				(pfmlib_nhm_counter_t){ event->cnt_mask,
							event->flags };
		if (i < PMU_I386_P6_NUM_COUNTERS)
			p6.pfp_i386_p6_counters[i] =
				(pfmlib_i386_p6_counter_t){ event->cnt_mask,
							    event->flags };
	}
	outcome->err =
		library->dispatch_events(&in, trial->has_options ? model : NULL,
					 &outcome->out, NULL);
}

/* Every field of every register, and their order. */
bool same_outcome(const struct outcome *a, const struct outcome *b)
{
	const pfmlib_output_param_t *x = &a->out, *y = &b->out;

	if (a->err || b->err)
		return a->err == b->err;
	return x->pfp_pmc_count == y->pfp_pmc_count &&
	       x->pfp_pmd_count == y->pfp_pmd_count &&
	       !memcmp(x->pfp_pmcs, y->pfp_pmcs,
		       x->pfp_pmc_count * sizeof(pfmlib_reg_t)) &&
	       !memcmp(x->pfp_pmds, y->pfp_pmds,
		       x->pfp_pmd_count * sizeof(pfmlib_reg_t));
}

void print_outcome(const char *whose, const struct outcome *outcome)
{
	const pfmlib_output_param_t *out = &outcome->out;

	printf("#   %s: %d", whose, outcome->err);
	for (unsigned int i = 0; !outcome->err && i < out->pfp_pmc_count; i++)
		printf(" PMC%u=%#llx", out->pfp_pmcs[i].reg_num,
		       out->pfp_pmcs[i].reg_value);
	for (unsigned int i = 0; !outcome->err && i < out->pfp_pmd_count; i++)
		if (out->pfp_pmds[i].reg_num < 32)
			printf(" PMD%u", out->pfp_pmds[i].reg_num);
	putchar('\n');
}

void print_trial(const struct trial *t, const struct outcome *old,
		 const struct outcome *new)
{
	printf("# plm %#x, unavailable %#x, PEBS %u/%u, LBR %u/%#x/%#x\n",
	       t->plm, t->unavailable, t->pebs.pebs_used, t->pebs.ld_lat_thres,
	       t->lbr.lbr_used, t->lbr.lbr_plm, t->lbr.lbr_filter);
	for (unsigned int i = 0; i < t->count; i++)
		printf("#   %s plm %#x cnt_mask %u flags %#x\n",
		       t->events[i].name, t->events[i].plm,
		       t->events[i].cnt_mask, t->events[i].flags);
	print_outcome("original", old);
	print_outcome("ours", new);
}
