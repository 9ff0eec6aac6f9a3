// SPDX-License-Identifier: GPL-2.0-only
/*
 * SDM, "LBR Stack", and "IA32_LBR_x_INFO" for the architectural format. APM,
 * "Last Branch Record Stack" for AMD's.
 */
#include <linux/bitfield.h>
#include <linux/bitops.h>
#include <linux/kernel.h>

#include <perfmon_v2.h>

#include "lbr_entry.h"

#define TO_CYCLES GENMASK_ULL(63, 48)

/*
 * On AMD, a branch that is not valid was on a path that the processor then gave
 * up. One that is erroneous never happened: erratum 1452.
 */
#define AMD_TO_ADDRESS	 GENMASK_ULL(60, 0)
#define AMD_TO_ERRONEOUS BIT_ULL(61)
#define AMD_TO_VALID	 BIT_ULL(63)

/* Return the bits of INFO that a format keeps at the top of FROM instead. */
static u64 flags_in_from(const struct pfm_lbr_layout *layout)
{
	if (layout->format != LBR_FLAGS && layout->format != LBR_TSX_FLAGS &&
	    layout->format != LBR_CYCLES_IN_TO && layout->format != LBR_AMD)
		return 0;
	return layout->info_bits & (LBR_INFO_MISPREDICTED | LBR_INFO_TSX);
}

/* Turn what the MSRs hold into what users see. An MSR that is absent gives 0. */
struct pfm_lbr_entry pfm_lbr_decode(const struct pfm_lbr_layout *layout,
				    struct pfm_lbr_entry raw)
{
	u64 info = raw.info | (raw.from & flags_in_from(layout));
	u64 from = sign_extend64(raw.from, layout->sign);

	if (layout->format == LBR_32_BITS)
		return (struct pfm_lbr_entry){ lower_32_bits(raw.from),
					       upper_32_bits(raw.from) };
	if (layout->format == LBR_AMD &&
	    (raw.to & (AMD_TO_VALID | AMD_TO_ERRONEOUS)) != AMD_TO_VALID)
		return (struct pfm_lbr_entry){};
	if (layout->format == LBR_CYCLES_IN_TO)
		info |= FIELD_GET(TO_CYCLES, raw.to);
	if (layout->format == LBR_ARCHITECTURAL &&
	    !(info & LBR_INFO_HAS_CYCLES))
		info &= ~LBR_INFO_CYCLES_BITS;
	info &= layout->info_bits;
	if (layout->info_bits & LBR_INFO_TYPE_BITS && from)
		info |= PFM_LBR_INFO_HAS_TYPE;

	return (struct pfm_lbr_entry){
		.from = (from & ~PFM_LBR_FROM_MISPREDICTED) |
			(info & LBR_INFO_MISPREDICTED),
		.to = sign_extend64(raw.to, layout->sign),
		.info = info & ~(LBR_INFO_MISPREDICTED | LBR_INFO_HAS_CYCLES),
	};
}

/*
 * Do the reverse. Users can write any value to an entry, but the MSRs fault on
 * most of them. Above an address they must have its sign, or their flags.
 */
struct pfm_lbr_entry pfm_lbr_encode(const struct pfm_lbr_layout *layout,
				    struct pfm_lbr_entry entry)
{
	u64 info = entry.info & ~(LBR_INFO_MISPREDICTED | LBR_INFO_HAS_CYCLES);
	u64 flags = flags_in_from(layout);
	struct pfm_lbr_entry raw;

	if (layout->format == LBR_32_BITS)
		return (struct pfm_lbr_entry){ lower_32_bits(entry.from) |
					       entry.to << 32 };
	info |= entry.from & PFM_LBR_FROM_MISPREDICTED;
	if (info & LBR_INFO_CYCLES_BITS)
		info |= LBR_INFO_HAS_CYCLES;

	raw.from = (sign_extend64(entry.from, layout->sign) & ~flags) |
		   (info & flags);
	raw.to = sign_extend64(entry.to, layout->sign);
	raw.info = info & layout->info_bits;
	if (layout->format == LBR_CYCLES_IN_TO)
		raw.to = (raw.to & ~TO_CYCLES) |
			 FIELD_PREP(TO_CYCLES, info & LBR_INFO_CYCLES_BITS);
	if (layout->format == LBR_AMD && (raw.from || raw.to))
		raw.to = (raw.to & AMD_TO_ADDRESS) | AMD_TO_VALID;
	return raw;
}
