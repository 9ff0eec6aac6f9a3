/* SPDX-License-Identifier: MIT */
/* Short names for the parts of perf's union perf_mem_data_src. */
#ifndef RECORD_PERF_SOURCE_H
#define RECORD_PERF_SOURCE_H

#include <linux/perf_event.h>

/* Linux 6.11 added these levels. */
#ifndef PERF_MEM_LVLNUM_MSC
#define PERF_MEM_LVLNUM_L2_MHB 0x05
#define PERF_MEM_LVLNUM_MSC    0x06
#endif

/* Linux 6.6 added this one. */
#ifndef PERF_MEM_LVLNUM_UNC
#define PERF_MEM_LVLNUM_UNC 0x08
#endif

/* perf has an older field with a bit for each level, and a newer one with a number. */
#define HIT(number)	     (PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVLNUM, number))
#define OLD_HIT(bit, number) (PERF_MEM_S(LVL, bit) | HIT(number))
#define CACHE_HIT(level)     OLD_HIT(level, level)
#define CACHE_MISS(level)                                 \
	(PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, level) | \
	 PERF_MEM_S(LVLNUM, level))
#define NO_LEVEL (PERF_MEM_S(LVL, NA) | PERF_MEM_S(LVLNUM, NA))

#define SNOOP(result) PERF_MEM_S(SNOOP, result)
#define FORWARDED     PERF_MEM_S(SNOOPX, FWD)
#define REMOTE	      PERF_MEM_S(REMOTE, REMOTE)

#define NO_TLB_OR_LOCK (PERF_MEM_S(TLB, NA) | PERF_MEM_S(LOCK, NA))
#define NOT_BLOCKED    PERF_MEM_S(BLK, NA)

/* This is every part but the operation, for a sample that tells nothing of them. */
#define NO_DETAILS (NO_LEVEL | SNOOP(NA) | NO_TLB_OR_LOCK | NOT_BLOCKED)

#endif /* RECORD_PERF_SOURCE_H */
