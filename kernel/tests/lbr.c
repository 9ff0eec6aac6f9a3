// SPDX-License-Identifier: GPL-2.0-only
/* The branch stack's formats, with the bits that the manual gives them. */
#include "arch/x86/lbr_entry.h"
#include "fixture.h"

#define USER   0x00007f1234567890ULL
#define KERNEL 0xffffffff81234567ULL

#define MISPREDICTED LBR_INFO_MISPREDICTED
#define TYPE(n)	     ((u64)(n) << 56)

#define AMD_VALID	BIT_ULL(63)
#define AMD_SPECULATIVE BIT_ULL(62)
#define AMD_ERRONEOUS	BIT_ULL(61)

#define ARCHITECTURAL_BITS                                         \
	(MISPREDICTED | LBR_INFO_HAS_CYCLES | LBR_INFO_TYPE_BITS | \
	 LBR_INFO_CYCLES_BITS)

struct example {
	struct pfm_lbr_layout layout;
	struct pfm_lbr_entry raw, seen;
};

static const struct example examples[] = {
	{ { LBR_32_BITS, 47 },
	  { 0xc000100008048000 },
	  { 0x08048000, 0xc0001000 } },
	{ { LBR_EFFECTIVE, 47 },
	  { KERNEL, USER },
	  { KERNEL & ~MISPREDICTED, USER } },
	{ { LBR_FLAGS, 47, MISPREDICTED },
	  { USER | MISPREDICTED, KERNEL },
	  { USER | MISPREDICTED, KERNEL } },
	{ { LBR_TSX_FLAGS, 47, MISPREDICTED | LBR_INFO_TSX },
	  { (KERNEL & ~GENMASK_ULL(63, 61)) | PFM_LBR_INFO_ABORT, USER },
	  { KERNEL & ~MISPREDICTED, USER, PFM_LBR_INFO_ABORT } },
	{ { LBR_WITH_INFO, 47, MISPREDICTED | LBR_INFO_CYCLES_BITS },
	  { USER, USER, MISPREDICTED | 77 },
	  { USER | MISPREDICTED, USER, 77 } },
	{ { LBR_CYCLES_IN_TO, 47, MISPREDICTED | LBR_INFO_CYCLES_BITS },
	  { USER, (KERNEL & GENMASK_ULL(47, 0)) | 77ULL << 48 },
	  { USER, KERNEL, 77 } },
	{ { LBR_ARCHITECTURAL, 56, ARCHITECTURAL_BITS },
	  { USER << 8, USER, LBR_INFO_HAS_CYCLES | TYPE(5) | 77 },
	  { USER << 8, USER, PFM_LBR_INFO_HAS_TYPE | TYPE(5) | 77 } },
	{ { LBR_AMD, 47, MISPREDICTED },
	  { USER | MISPREDICTED, KERNEL & ~(AMD_SPECULATIVE | AMD_ERRONEOUS) },
	  { USER | MISPREDICTED, KERNEL } },
	{ { LBR_AMD, 47, MISPREDICTED } },
};

static void each_format_both_ways(struct kunit *test)
{
	for (const struct example *e = examples;
	     e < examples + ARRAY_SIZE(examples); e++) {
		struct pfm_lbr_entry seen = pfm_lbr_decode(&e->layout, e->raw);
		struct pfm_lbr_entry raw = pfm_lbr_encode(&e->layout, e->seen);

		KUNIT_EXPECT_MEMEQ(test, &seen, &e->seen, sizeof(seen));
		KUNIT_EXPECT_EQ(test, raw.from, e->raw.from);
		KUNIT_EXPECT_EQ(test, raw.to, e->raw.to);
		if (e->raw.info)
			KUNIT_EXPECT_EQ(test, raw.info, e->raw.info);
	}
}

/* Without TSX, Haswell records bits 62:61 as 0, but faults unless they are the sign. */
static void haswell_without_tsx(struct kunit *test)
{
	const struct pfm_lbr_layout layout = { LBR_TSX_FLAGS, 47,
					       MISPREDICTED };
	const struct pfm_lbr_entry raw = { KERNEL & ~GENMASK_ULL(63, 61) };
	struct pfm_lbr_entry seen = pfm_lbr_decode(&layout, raw);

	KUNIT_EXPECT_EQ(test, seen.info, 0);
	KUNIT_EXPECT_EQ(test, pfm_lbr_encode(&layout, seen).from,
			KERNEL & ~MISPREDICTED);
}

static void cycles_that_are_not_valid_read_as_zero(struct kunit *test)
{
	const struct pfm_lbr_layout layout = { LBR_ARCHITECTURAL, 47,
					       ARCHITECTURAL_BITS };
	const struct pfm_lbr_entry raw = { USER, USER, 77 };

	KUNIT_EXPECT_EQ(test, pfm_lbr_decode(&layout, raw).info,
			PFM_LBR_INFO_HAS_TYPE);
}

static void amd_keeps_only_branches_that_retired(struct kunit *test)
{
	const struct pfm_lbr_layout layout = { LBR_AMD, 47, MISPREDICTED };

	for (u64 bits = 0; bits < 8; bits++) {
		const struct pfm_lbr_entry raw = { USER, USER | bits << 61 };
		struct pfm_lbr_entry seen = pfm_lbr_decode(&layout, raw);
		bool retired = raw.to & AMD_VALID && !(raw.to & AMD_ERRONEOUS);

		KUNIT_EXPECT_EQ(test, seen.from, retired ? USER : 0);
		KUNIT_EXPECT_EQ(test, seen.to, retired ? USER : 0);
	}
}

PFM_SUITE(lbr, KUNIT_CASE(amd_keeps_only_branches_that_retired),
	  KUNIT_CASE(each_format_both_ways), KUNIT_CASE(haswell_without_tsx),
	  KUNIT_CASE(cycles_that_are_not_valid_read_as_zero));
