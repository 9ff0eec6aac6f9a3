// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The registers of the last branch record.
 */
#include "qemu/osdep.h"
#include "lbr.h"

#define MSR_CORE2_FROM 0x040
#define MSR_CORE2_TO   0x060
#define MSR_SELECT     0x1c8
#define MSR_TOP	       0x1c9
#define MSR_FROM       0x680
#define MSR_TO	       0x6c0
#define MSR_INFO       0xdc0

#define MSR_ARCH_INFO	 0x1200
#define MSR_ARCH_CONTROL 0x14ce
#define MSR_ARCH_DEPTH	 0x14cf
#define MSR_ARCH_FROM	 0x1500
#define MSR_ARCH_TO	 0x1600

#define MSR_AMD_SELECT	0xc000010e
#define MSR_AMD_CONTROL 0xc000010f
#define MSR_AMD_ENTRIES 0xc0010300 /* a FROM, then its TO */

#define FILTER_BITS  MAKE_64BIT_MASK(0, 9)
#define CONTROL_BITS (MAKE_64BIT_MASK(0, 4) | MAKE_64BIT_MASK(16, 7))

/* Where the entries' registers start */
struct addresses {
	uint32_t from, to, info;
};

/* The entry that @access means among the registers from @first on, or NULL. */
static struct lbr_entry *find_entry(struct pmu *pmu,
				    const struct access *access, uint32_t first)
{
	struct lbr *lbr = &pmu->regs.lbr;
	int i = access_index(access, first, lbr->depth);

	if (i < 0)
		return NULL;
	if (pmu->chip.lbr_format == LBR_ARCHITECTURAL)
		i = lbr_index_by_age(lbr, i);
	return &lbr->entries[i];
}

/*
 * Without TSX, FROM's transaction flags are recorded as 0, and yet a write must
 * extend the address's sign through them. So what was read cannot always be
 * written back.
 */
static void access_entries(struct pmu *pmu, struct access *access,
			   struct addresses first)
{
	enum lbr_format format = pmu->chip.lbr_format;
	struct lbr_entry *entry;

	entry = find_entry(pmu, access, first.from);
	if (entry)
		access_address(access, &entry->from,
			       lbr_has_flags_in_from(format) ?
				       LBR_MISPREDICTED :
				       0);

	entry = find_entry(pmu, access, first.to);
	if (entry)
		access_address(access, &entry->to,
			       format == LBR_TIMED ?
				       INFO_CYCLES << TO_CYCLES_SHIFT :
				       0);

	entry = find_entry(pmu, access, first.info);
	if (entry && lbr_info_bits(format))
		access_register(access, &entry->info, lbr_info_bits(format));
}

static void access_depth(struct lbr *lbr, struct access *access)
{
	uint64_t depth = access->value;

	if (access->write && (!depth || depth % 8 || depth > MAX_LBR ||
			      !(LBR_DEPTHS & BIT(depth / 8 - 1))))
		access->result = ACCESS_FAULT;
	else if (access_register(access, &lbr->depth, UINT64_MAX))
		lbr_empty(lbr);
}

static void access_architectural(struct pmu *pmu, struct access *access)
{
	struct lbr *lbr = &pmu->regs.lbr;

	if (access->msr == MSR_ARCH_CONTROL)
		access_register(access, &lbr->control, CONTROL_BITS);
	if (access->msr == MSR_ARCH_DEPTH)
		access_depth(lbr, access);
	access_entries(pmu, access,
		       (struct addresses){ MSR_ARCH_FROM, MSR_ARCH_TO,
					   MSR_ARCH_INFO });
}

static void access_amd(struct lbr *lbr, struct access *access)
{
	int i = access_index(access, MSR_AMD_ENTRIES, 2 * lbr->depth);
	struct lbr_entry *entry;

	if (access->msr == MSR_AMD_SELECT)
		access_register(access, &lbr->select, FILTER_BITS);
	if (access->msr == MSR_AMD_CONTROL)
		access_register(access, &lbr->control, AMD_CONTROL_ENABLE);
	if (i < 0)
		return;
	entry = &lbr->entries[lbr_index_by_age(lbr, i / 2)];
	if (i % 2)
		access_address(access, &entry->to, TO_FLAGS);
	else
		access_address(access, &entry->from, LBR_MISPREDICTED);
}

static void access_select(struct pmu *pmu, struct access *access)
{
	const struct chip *chip = &pmu->chip;
	/* Call stacks came with Haswell, and its format. */
	bool stack = chip->lbr_format >= LBR_TRANSACTION_FLAGS;

	if (chip->lbr_filter == LBR_FILTER_NEHALEM)
		access_register(access, &pmu->core->lbr_select, FILTER_BITS);
	if (chip->lbr_filter == LBR_FILTER_THREAD)
		access_register(access, &pmu->regs.lbr.select,
				FILTER_BITS | (stack ? LBR_SELECT_STACK : 0));
}

void lbr_access(struct pmu *pmu, struct access *access)
{
	static const struct addresses core2 = { MSR_CORE2_FROM, MSR_CORE2_TO };
	static const struct addresses later = { MSR_FROM, MSR_TO, MSR_INFO };
	struct lbr *lbr = &pmu->regs.lbr;

	if (pmu->chip.lbr_format == LBR_ARCHITECTURAL) {
		access_architectural(pmu, access);
		return;
	}
	if (pmu->chip.lbr_format == LBR_AMD) {
		access_amd(lbr, access);
		return;
	}
	if (access->msr == MSR_SELECT)
		access_select(pmu, access);
	if (access->msr == MSR_TOP)
		access_register(access, &lbr->top, lbr->depth - 1);
	access_entries(pmu, access,
		       pmu->chip.lbr_filter == LBR_FILTER_NONE ? core2 : later);
}
