/* SPDX-License-Identifier: GPL-2.0-only */
/* What this processor's two IBS units are like, for the files that drive them. */
#ifndef _PFM_X86_IBS_H
#define _PFM_X86_IBS_H

#include "ibs_control.h"
#include "ibs_sample.h"
#include "x86.h"

/**
 * struct pfm_ibs_cpu - one unit on one CPU
 * @control: what we have started it with, or 0 if it is not running for us
 * @distance: the events from that start to the sample
 * @started_at: the time-stamp counter at that start, if the unit hides its count
 * @starts: how often we have started it
 * @strikes: how many samples in a row it has taken of our own NMI handler
 * @is_blank: true if @sample has been dropped
 * @sample: the last one that it has taken
 */
struct pfm_ibs_cpu {
	u64 control;
	u64 distance;
	u64 started_at;
	u32 starts;
	u8 strikes;
	bool is_blank;
	struct pfm_ibs_sample sample;
};

/**
 * struct pfm_ibs - the fetch unit or the op unit
 * @layout: the layout of its control
 * @sift: checks its samples
 * @pmc: its PMC
 * @counter: its counter
 * @first_record: the index of its first data register in pfm_run.records
 * @nr_data: the number of its data registers
 * @control_msr: the address of its control
 * @data_msrs: those of its data registers
 * @least_spread: the events by which the hardware itself would vary a period
 * @has_erratum_1293: as in struct pfm_ibs_sample
 * @cpus: its state on each CPU
 */
struct pfm_ibs {
	struct pfm_ibs_layout layout;
	pfm_ibs_sift_fn *sift;
	unsigned int pmc;
	unsigned int counter;
	unsigned int first_record;
	unsigned int nr_data;
	u32 control_msr;
	u32 data_msrs[IBS_MAX_DATA];
	u64 least_spread;
	bool has_erratum_1293;
	struct pfm_ibs_cpu __percpu *cpus;
};

/* These describe a unit and add its registers, or return false if it is absent. */
bool pfm_ibs_add_fetch(struct pfm_ibs *ibs);
bool pfm_ibs_add_op(struct pfm_ibs *ibs);

#endif /* _PFM_X86_IBS_H */
