// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Mispredictions, and the misses of caches and TLBs. Each is a fixed share of a
 * real event, of about the size that ordinary programs show. The model predicts
 * and caches nothing for them, so they cost no time and repeat exactly.
 */
#include "qemu/osdep.h"
#include "pmu.h"

/* clang-format off */
static const struct share mispredictions = { ON_BRANCHES, 128 };
static const struct share l1_data_misses = { ON(LOAD), 32 };
static const struct share last_level_references = { ON(LOAD), 128 };
static const struct share last_level_misses = { ON(LOAD), 1024 };
static const struct share data_tlb_misses = { ON(LOAD), 2048 };
static const struct share l1_code_misses = { ON(INSN), 512 };
static const struct share code_tlb_misses = { ON(INSN), 16384 };

const struct miss_event p6_misses[] = {
	{ 0x00c5, &mispredictions },
	{ 0x0f2e, &last_level_references }, { 0x012e, &last_level_misses },
	{ 0x0045, &l1_data_misses },
	{ 0x0f28, &l1_code_misses }, { 0x0085, &code_tlb_misses },
	{}
};

const struct miss_event architectural_misses[] = {
	{ 0x00c5, &mispredictions },
	{ 0x4f2e, &last_level_references }, { 0x412e, &last_level_misses },
	{}
};

const struct miss_event core2_misses[] = {
	{ 0x0140, &l1_data_misses }, { 0x0208, &data_tlb_misses },
	{ 0x0081, &l1_code_misses }, { 0x1282, &code_tlb_misses },
	{}
};

const struct miss_event nehalem_misses[] = {
	{ 0x7f89, &mispredictions }, /* in place of 0x00c5, by erratum AAJ80 */
	{ 0x0151, &l1_data_misses }, { 0x0108, &data_tlb_misses },
	{ 0x0280, &l1_code_misses },
	{ 0x20c8, &code_tlb_misses }, { 0x0185, &code_tlb_misses },
	{}
};

const struct miss_event haswell_misses[] = {
	{ 0x0151, &l1_data_misses }, { 0x0108, &data_tlb_misses },
	{ 0x0280, &l1_code_misses }, { 0x0185, &code_tlb_misses },
	{}
};

const struct miss_event skylake_misses[] = {
	{ 0x0151, &l1_data_misses }, { 0x0e08, &data_tlb_misses },
	{ 0x0283, &l1_code_misses }, { 0x0e85, &code_tlb_misses },
	{}
};

const struct miss_event cove_misses[] = {
	{ 0xe124, &l1_data_misses }, { 0x0151, &l1_data_misses },
	{ 0x0e12, &data_tlb_misses },
	{ 0xe424, &l1_code_misses }, { 0x0e11, &code_tlb_misses },
	{}
};

const struct miss_event mont_misses[] = {
	{ 0x0e08, &data_tlb_misses }, { 0x0280, &l1_code_misses },
	{ 0x0481, &code_tlb_misses }, { 0x0e85, &code_tlb_misses },
	{}
};

const struct miss_event k8_misses[] = {
	{ 0x00c3, &mispredictions },
	{ 0x077d, &last_level_references }, { 0x077e, &last_level_misses },
	{ 0x0141, &l1_data_misses }, { 0x0746, &data_tlb_misses },
	{ 0x0081, &l1_code_misses }, { 0x0385, &code_tlb_misses },
	{}
};

const struct miss_event zen_misses[] = {
	{ 0x00c3, &mispredictions },
	{ 0xff60, &last_level_references }, { 0x0964, &last_level_misses },
	{ 0xc860, &l1_data_misses }, { 0xf045, &data_tlb_misses },
	{ 0x0081, &l1_code_misses }, { 0xff85, &code_tlb_misses },
	{}
};
/* clang-format on */

/* The share that @select counts, or NULL if it is another kind of event. */
const struct share *miss_share(const struct chip *chip, uint64_t select)
{
	for (int i = 0; i < ARRAY_SIZE(chip->misses) && chip->misses[i]; i++)
		for (const struct miss_event *e = chip->misses[i]; e->share;
		     e++)
			if (select_code(select) == select_code(e->event) &&
			    select_umask(select) == select_umask(e->event))
				return e->share;
	return NULL;
}
