// SPDX-License-Identifier: GPL-2.0-only
/* Whose a PEBS record is, what it says, and how much of that a program may see. */
#include "intel_events.h"
#include "pebs_record.h"

/* These are the two latencies of a record that has both. */
#define LATENCY_INSTRUCTION GENMASK_ULL(15, 0)
#define LATENCY_ACCESS	    GENMASK_ULL(47, 32)

/* Return the counters whose bits are set in a value of PEBS_ENABLE. */
static unsigned long enabled_by(const struct pfm_program *program, u64 bits)
{
	unsigned long fixed = upper_32_bits(bits) &
			      ~upper_32_bits(ENABLE_STORES);

	return ((bits & pfm_x86.general) | fixed * (pfm_x86.general + 1)) &
	       pfm_pebs_kind(program)->counters;
}

/* Return a program's precise counters. The top-down unit has the first claim. */
unsigned long pfm_pebs_counters(const struct pfm_program *program)
{
	u64 bits = program->pmcs[PMC_PEBS_ENABLE];

	if (program->enable & GLOBAL_METRICS)
		bits &= ~GLOBAL_FIXED(FIXED_SLOTS);
	return enabled_by(program, bits) & pfm_running(program);
}

bool pfm_pebs_counts_kernel(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_bit(n, pfm_pebs_counters(program))
		if (pfm_intel_event_of(program, n) & SELECT_KERNEL)
			return true;
	return false;
}

/* Return those of the precise counters that count loads or stores. */
unsigned long pfm_pebs_memory_counters(const struct pfm_program *program)
{
	unsigned long counters = 0;
	unsigned int n;

	pfm_for_each_bit(n, pfm_pebs_counters(program) & pfm_x86.general)
		if (pfm_intel_has_data_address(program->pmcs[n]))
			counters |= BIT(n);
	return counters;
}

/* Return those of the @precise counters that a record may be of. */
unsigned long pfm_pebs_named_by(const struct pfm_program *program,
				unsigned long precise,
				const struct pfm_pebs_exact_smpl_entry *record)
{
	/* If there is only one precise counter, its records may name none. */
	if (is_power_of_2(precise))
		return precise;
	return enabled_by(program, record->nhm.ia32_perf_global_status) &
	       precise;
}

/*
 * Remove what @program may not see of a record of these @counters, or return
 * false if it may not see the record at all.
 *
 * A record holds the state after its instruction. After a system call, that is
 * the kernel's state. The fields about data are undefined for an event that
 * accesses none, and so may be left over from anybody.
 */
bool pfm_pebs_censor(const struct pfm_program *program, unsigned long counters,
		     struct pfm_pebs_exact_smpl_entry *record)
{
	struct pfm_pebs_nhm_smpl_entry *nhm = &record->nhm;

	if (!(counters & pfm_pebs_memory_counters(program))) {
		nhm->daddr = 0;
		nhm->dsrc_enc = 0;
		nhm->latency = 0;
	}
	if (pfm_pebs_counts_kernel(program))
		return true;
	if (pfm_x86_is_kernel(nhm->daddr))
		nhm->daddr = 0;
	return !pfm_x86_is_kernel(nhm->ip) &&
	       !pfm_x86_is_kernel(record->event_ip);
}

struct pfm_precise
pfm_pebs_summarize(const struct pfm_program *program,
		   const struct pfm_pebs_exact_smpl_entry *record)
{
	struct pfm_precise precise = {
		.exact = pfm_pebs.format >= PEBS_HASWELL,
		.data_addr = record->nhm.daddr,
		.data_source = record->nhm.dsrc_enc,
		.data_latency = record->nhm.latency,
	};

	precise.ip = precise.exact ? record->event_ip : record->nhm.ip;
	precise.kernel = pfm_x86_is_kernel(precise.ip);
	if (pfm_pebs_kind(program)->two_latencies) {
		precise.data_latency =
			FIELD_GET(LATENCY_ACCESS, record->nhm.latency);
		precise.instr_latency =
			FIELD_GET(LATENCY_INSTRUCTION, record->nhm.latency);
	}
	return precise;
}
