/* SPDX-License-Identifier: GPL-2.0-only */
/* What this processor's PEBS is like, for the files that make up the unit. */
#ifndef _PFM_X86_PEBS_H
#define _PFM_X86_PEBS_H

#include "x86.h"

#define PMC_PEBS_ENABLE 17
#define PMC_LATENCY	18

/*
 * PEBS_ENABLE has the bits of the global control. But before fixed counters
 * could be precise, their bits turned load latency on for the general ones.
 */
#define ENABLE_LATENCY_SHIFT 32
#define ENABLE_STORES	     BIT_ULL(63)

/* These are the numbers that IA32_PERF_CAPABILITIES has for the formats. */
enum pfm_record_format {
	PEBS_CORE2,
	PEBS_NEHALEM,
	PEBS_HASWELL,
	PEBS_SKYLAKE,
	PEBS_ADAPTIVE,
	PEBS_MORE_RESETS,
	PEBS_SNAPSHOTS,
};

/**
 * struct pfm_pebs_kind - PEBS on one kind of core
 * @counters: the counters that can be precise
 * @prompt: those that record the very event that overflows them, if that is a
 *	precise one. Intel calls that PDist. Others record the next
 * @has_threshold: true if it has the register for load latency
 * @two_latencies: true if a record has the instruction's latency too
 */
struct pfm_pebs_kind {
	unsigned long counters;
	unsigned long prompt;
	bool has_threshold;
	bool two_latencies;
};

struct pfm_pebs {
	enum pfm_record_format format;
	struct pfm_pebs_kind kinds[PFM_MAX_KINDS];
};

extern struct pfm_pebs pfm_pebs;

bool pfm_pebs_add_registers(void);

static inline const struct pfm_pebs_kind *
pfm_pebs_kind(const struct pfm_program *program)
{
	return &pfm_pebs.kinds[program->kind];
}

static inline bool pfm_pebs_is_adaptive(void)
{
	return pfm_pebs.format >= PEBS_ADAPTIVE;
}

#endif /* _PFM_X86_PEBS_H */
