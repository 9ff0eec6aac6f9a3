/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The fields of the last branch record. lbr.c records branches in them, and
 * lbr_registers.c lets software read and write them.
 */
#ifndef PMU_LBR_H
#define PMU_LBR_H

#include "pmu.h"

/* LBR_SELECT. A set bit suppresses, except for the last. */
#define NO_KERNEL	 BIT(0)
#define NO_USER		 BIT(1)
#define NO_COND		 BIT(2)
#define NO_CALL		 BIT(3)
#define NO_CALL_INDIRECT BIT(4)
#define NO_RETURN	 BIT(5)
#define NO_JUMP_INDIRECT BIT(6)
#define NO_JUMP		 BIT(7)
#define NO_FAR		 BIT(8)
#define LBR_SELECT_STACK BIT(9)

/* The architectural control. A set bit records. */
#define CONTROL_ENABLE	      BIT(0)
#define CONTROL_KERNEL	      BIT(1)
#define CONTROL_USER	      BIT(2)
#define CONTROL_STACK	      BIT(3)
#define CONTROL_COND	      BIT(16)
#define CONTROL_JUMP	      BIT(17)
#define CONTROL_JUMP_INDIRECT BIT(18)
#define CONTROL_CALL	      BIT(19)
#define CONTROL_CALL_INDIRECT BIT(20)
#define CONTROL_RETURN	      BIT(21)
#define CONTROL_OTHER	      BIT(22)

/* An entry's flags, which are in FROM or in INFO */
#define LBR_MISPREDICTED BIT_ULL(63)
#define LBR_TRANSACTION	 MAKE_64BIT_MASK(61, 2) /* QEMU has none. */

/* AMD's control, and the flags that it has in TO */
#define AMD_CONTROL_ENABLE BIT(6)
#define TO_ERRONEOUS	   BIT_ULL(61)
#define TO_SPECULATIVE	   BIT_ULL(62)
#define TO_VALID	   BIT_ULL(63)
#define TO_FLAGS	   (TO_ERRONEOUS | TO_SPECULATIVE | TO_VALID)

#define INFO_CYCLES	  MAKE_64BIT_MASK(0, 16)
#define INFO_TYPE_SHIFT	  56
#define INFO_TYPE	  MAKE_64BIT_MASK(INFO_TYPE_SHIFT, 4)
#define INFO_CYCLES_VALID BIT_ULL(60)
#define TO_CYCLES_SHIFT	  48

static inline bool lbr_has_flags_in_from(enum lbr_format format)
{
	return format == LBR_FLAGS || format == LBR_TRANSACTION_FLAGS ||
	       format == LBR_TIMED || format == LBR_AMD;
}

/* The fields of INFO, or none if there is no such register. */
static inline uint64_t lbr_info_bits(enum lbr_format format)
{
	switch (format) {
	case LBR_INFO_NO_TRANSACTIONS:
		return LBR_MISPREDICTED | INFO_CYCLES;
	case LBR_INFO:
		return LBR_MISPREDICTED | LBR_TRANSACTION | INFO_CYCLES;
	case LBR_ARCHITECTURAL:
		return lbr_info_bits(LBR_INFO) | INFO_CYCLES_VALID | INFO_TYPE;
	default:
		return 0;
	}
}

unsigned int lbr_index_by_age(const struct lbr *lbr, unsigned int age);
void lbr_empty(struct lbr *lbr);

#endif
