/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The formats of the branch stack's entries. Users see the same one on every
 * processor, which Documentation/intel.md describes. This is pure logic.
 */
#ifndef _PFM_X86_LBR_ENTRY_H
#define _PFM_X86_LBR_ENTRY_H

#include <linux/types.h>

/* These are the numbers that IA32_PERF_CAPABILITIES has for Intel's. */
enum pfm_lbr_format {
	LBR_32_BITS,
	LBR_LINEAR,
	LBR_EFFECTIVE,
	LBR_FLAGS,
	LBR_TSX_FLAGS,
	LBR_WITH_INFO,
	LBR_CYCLES_IN_TO,
	LBR_WITH_INFO_NO_TSX,
	LBR_ARCHITECTURAL = 0x3f,
	LBR_AMD,
};

/* These are the bits of the hardware's INFO that users do not see. */
#define LBR_INFO_MISPREDICTED BIT_ULL(63)
#define LBR_INFO_HAS_CYCLES   BIT_ULL(60)

#define LBR_INFO_TSX	     (PFM_LBR_INFO_IN_TRANSACTION | PFM_LBR_INFO_ABORT)
#define LBR_INFO_TYPE_BITS   GENMASK_ULL(59, 56)
#define LBR_INFO_CYCLES_BITS GENMASK_ULL(15, 0)

/* This is one entry, either as the hardware has it or as users see it. */
struct pfm_lbr_entry {
	u64 from, to, info;
};

/**
 * struct pfm_lbr_layout - how one processor lays an entry out
 * @format: its format
 * @sign: the top bit of an address
 * @info_bits: what it records beside the addresses, as the bits of an
 *	architectural INFO
 */
struct pfm_lbr_layout {
	enum pfm_lbr_format format;
	unsigned int sign;
	u64 info_bits;
};

struct pfm_lbr_entry pfm_lbr_decode(const struct pfm_lbr_layout *layout,
				    struct pfm_lbr_entry raw);
struct pfm_lbr_entry pfm_lbr_encode(const struct pfm_lbr_layout *layout,
				    struct pfm_lbr_entry entry);

#endif /* _PFM_X86_LBR_ENTRY_H */
