/* SPDX-License-Identifier: GPL-2.0-only */
/* The general counters, and operations that several processors share. */
#ifndef _PFM_X86_GENERAL_H
#define _PFM_X86_GENERAL_H

#include "x86.h"

/**
 * struct pfm_x86_general - where a processor has its general counters
 * @first: the number of the first, if others have been added already
 * @nr: how many there are
 * @kinds: a bit for each kind of core that has them, or 0 for all
 * @width: the bits in each
 * @select_name: the manual's name for a select, without its number
 * @counter_name: the manual's name for a counter, without its number
 * @select_msr: the first select
 * @counter_msr: the first counter
 * @write_msr: the MSR through which all bits of the first counter can be
 *	written. It is 0 if a write always takes 32 bits and extends their sign
 * @stride: the distance from each of those MSRs to the next counter's
 * @select_bits: the bits of a select that users may choose
 * @absent_bits: those of them that each kind of core lacks
 */
struct pfm_x86_general {
	unsigned int first;
	unsigned int nr;
	u8 kinds;
	unsigned int width;
	const char *select_name;
	const char *counter_name;
	u32 select_msr;
	u32 counter_msr;
	u32 write_msr;
	u32 stride;
	u64 select_bits;
	u64 absent_bits[PFM_MAX_KINDS];
};

void pfm_x86_add_counter(unsigned int pmd, const struct pfm_reg *reg,
			 u32 read_addr, u32 write_addr);
void pfm_x86_add_general(const struct pfm_x86_general *general);

void pfm_x86_prepare(struct pfm_program *program);
const char *pfm_x86_privileged(unsigned int pmc, u64 value);
u64 pfm_x86_event_of(const struct pfm_program *program, unsigned int counter);
void pfm_x86_add_event(struct pfm_program *program, unsigned int counter,
		       u64 event);

/* These operations drive each counter by the enable bit of its own select. */
unsigned long pfm_x86_load_each(const struct pfm_program *program);
void pfm_x86_start_each(const struct pfm_program *program);
void pfm_x86_stop_each(const struct pfm_program *program);

/* These drive all counters at once, through pfm_x86.global. */
unsigned long pfm_x86_load_global(const struct pfm_program *program);
void pfm_x86_start_global(const struct pfm_program *program);
void pfm_x86_stop_global(const struct pfm_program *program);
void pfm_x86_acknowledge_global(void);

#endif /* _PFM_X86_GENERAL_H */
