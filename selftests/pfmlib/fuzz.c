// SPDX-License-Identifier: MIT
/*
 * A libFuzzer target for the parsers and for dispatch. An input is a struct
 * header, then a list of events. In the list, a byte from 0x80 up stands for the
 * name of an event, or after a colon of a mask, so mutations find real names.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib_amd64.h>
#include <perfmon/pfmlib_gen_ia32.h>
#include <perfmon/pfmlib_intel_nhm.h>

#include "../../userlib/pfmlib/api/init.h"
#include "../../userlib/pfmlib/api/parse.h"
#include "../../userlib/pfmlib/api/program.h"
#include "../../userlib/pfmlib/base/report.h"
#include "../../userlib/pfmlib/pmu/pmu.h"
#include "../../userlib/pfmlib/pmu/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct header {
	uint8_t pmu, page, plm, flags, branch_filter;
	uint8_t spoil, spoil_at, spoil_with;
	uint32_t unavailable;
	struct {
		uint8_t at, value;
	} options[6];
} __attribute__((packed));

static pfmlib_output_param_t out;

static void expand(const struct header *header, const uint8_t *data,
		   size_t size, struct pfmlib_text *text)
{
	unsigned int event = 0;

	for (size_t i = 0; i < size; i++) {
		unsigned int index = (data[i] & 0x7f) + 128 * header->page;

		if (data[i] < 0x80) {
			pfmlib_add(text, "%c", data[i]);
		} else if (i && data[i - 1] == ':' && pfmlib_nr_masks(event)) {
			index %= pfmlib_nr_masks(event);
			pfmlib_add(text, "%s", pfmlib_mask_name(event, index));
		} else {
			event = index % pfmlib_support()->pme_count;
			pfmlib_add(text, "%s", pfmlib_event_name(event));
		}
	}
}

/* A failure has a reason. A success uses each register once, if available. */
static void check(pfm_err_t err, unsigned int count, uint64_t unavailable)
{
	uint64_t pmcs = unavailable | ~pfmlib_pmu.pmcs;
	pfmlib_regmask_t pmds;

	if (err) {
		assert(*pfm_event_reason() &&
		       !strchr(pfm_event_reason(), '\n'));
		return;
	}
	assert(out.pfp_pmd_count >= count);
	pfm_get_impl_pmds(&pmds);
	for (unsigned int i = 0; i < out.pfp_pmc_count; i++) {
		assert(!(pmcs & BIT(out.pfp_pmcs[i].reg_num)));
		pmcs |= BIT(out.pfp_pmcs[i].reg_num);
	}
	for (unsigned int i = 0; i < out.pfp_pmd_count; i++) {
		assert(pfm_regmask_isset(&pmds, out.pfp_pmds[i].reg_num));
		pfm_regmask_clr(&pmds, out.pfp_pmds[i].reg_num);
	}
}

/* Programs also fill these structures in themselves, and get them wrong. */
static void spoil(const struct header *header, void *object, size_t size)
{
	if (header->spoil & 1)
		((uint8_t *)object)[(header->spoil_at +
				     128 * (header->spoil & ~1)) %
				    size] = header->spoil_with;
}

static void try_encode(const struct header *header, const char *list)
{
	const pfarg_sinfo_t avail = {
		.sif_avail_pmcs = { ~(uint64_t)header->unavailable },
		.sif_avail_pmds = { UINT64_MAX },
	};
	const struct pfm_event_setup setup = {
		.avail = &avail,
		.plm = header->plm,
		.flags = header->flags,
		.branch_filter = header->branch_filter,
	};
	unsigned int count = 0, set_of[PFM_MAX_LIST], sets;
	struct pfm_event_spec *specs = NULL;
	pfm_err_t err = pfm_parse_events(list, &specs, &count);

	if (!err) {
		spoil(header, specs, sizeof(*specs));
		err = pfm_encode_events(specs, count, &setup, &out);
		if (pfm_split_events(specs, count, &setup, set_of, &sets))
			assert(err);
		else
			assert((sets == 1) == !err);
	}
	check(err, count, header->unavailable);
	free(specs);
}

/* Each kind of core gets each of its PMCs once at most. */
static void try_kinds(const struct header *header, const char *list)
{
	const struct pfmlib_setup setup = {
		.common.flags = header->flags,
		.placing = header->plm % (PLACE_BY_KIND + 1),
		.may_crowd = true,
	};
	static struct pfmlib_program program;
	static struct pfmlib_scratch scratch;
	uint64_t written[PFM_MAX_KINDS] = { 0 };
	struct pfmlib_event *events = NULL;
	unsigned int count = 0;
	pfm_err_t err = pfmlib_read_list(list, &events, &count) ?:
				pfmlib_make_program(&program, 0, events, count,
						    &setup, &scratch);

	for (unsigned int i = 0; !err && i < program.nr_pmcs; i++) {
		const pfarg_pmr_t *pmc = &program.pmcs[i];
		unsigned int kind =
			pfmlib_lowest(pmc->reg_flags / PFM_REGFL_KIND(0));

		assert(!(written[kind] & BIT(pmc->reg_num)));
		written[kind] |= BIT(pmc->reg_num);
	}
	free(events);
}

static void try_dispatch(const struct header *header, char *list)
{
	static pfmlib_gen_ia32_input_param_t largest_model;
	uint8_t *model = memset(&largest_model, 0, sizeof(largest_model));
	static pfmlib_input_param_t in;
	char *word, name[64];
	unsigned int event;

	in.pfp_event_count = 0;
	in.pfp_dfl_plm = header->plm ?: PFM_PLM3;
	in.pfp_unavail_pmcs.bits[0] = header->unavailable;
	pfm_find_event(list, &event);

	/* Suggesting names is slow, and the call above has tried that. */
	pfmlib_set_quiet(true);
	while ((word = strsep(&list, ",")) && in.pfp_event_count < 64) {
		if (!pfm_find_full_event(word,
					 &in.pfp_events[in.pfp_event_count]))
			in.pfp_event_count++;
	}
	pfmlib_set_quiet(false);
	if (in.pfp_event_count) {
		spoil(header, in.pfp_events, sizeof(*in.pfp_events));
		pfm_get_full_event_name(in.pfp_events, name, sizeof(name));
		pfm_nhm_is_pebs(in.pfp_events);
	}
	for (size_t i = 0; i < ARRAY_SIZE(header->options); i++)
		model[2 * header->options[i].at] = header->options[i].value;
	check(pfm_dispatch_events(&in, model, &out,
				  &(pfmlib_amd64_output_param_t){ 0 }),
	      in.pfp_event_count, header->unavailable);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct header *header = (const void *)data;
	struct pfmlib_text text = { 0 };
	const char *table = "wsm";
	char *list;

	if (size < sizeof(*header))
		return 0;

	/* Westmere has the most features, so it gets most of the inputs. */
	if (header->pmu < pfmlib_nr_tables)
		table = pfmlib_strings + pfmlib_tables[header->pmu].name;
	else if (header->pmu < 128)
		table = header->pmu % 2 ? "adl" : "arl_h";
	if (pfmlib_force(table))
		return 0;
	expand(header, data + sizeof(*header), size - sizeof(*header), &text);

	/* In a block of its own size, a read past its end is seen. */
	list = strdup(text.s);
	try_encode(header, list);
	if (pfmlib_pmu.nr_kinds)
		try_kinds(header, list);
	try_dispatch(header, list);
	free(list);
	return 0;
}
