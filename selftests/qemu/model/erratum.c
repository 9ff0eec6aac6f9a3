// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Errata AAK100, AAP53 and BD53: a newly programmed general counter of Nehalem
 * or Westmere may count cycles, or nothing. Here it always does.
 *
 * The cure is to run four particular events on the four counters for a moment.
 * That lets each counter be given one event, which then counts properly until
 * the select's code or unit mask changes again.
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define ALL_GENERAL MAKE_64BIT_MASK(0, NHM_GENERAL)

static const uint64_t curing_selects[NHM_GENERAL] = { 0x4300b5, 0x4300d2,
						      0x4300b1, 0x4300b1 };

void erratum_select_written(struct counter *counter, uint64_t old)
{
	uint64_t event = counter->select & SELECT_EVENT;

	if (event == (old & SELECT_EVENT))
		return;
	if (!event) {
		counter->miscounts = false;
		return;
	}
	counter->miscounts = !counter->cured;
	counter->cured = false;
}

static bool ready_for_cure(const struct registers *regs)
{
	for (int i = 0; i < NHM_GENERAL; i++)
		if (regs->general[i].select != curing_selects[i])
			return false;
	return !regs->pebs_enable;
}

void erratum_global_control_written(struct registers *regs)
{
	uint64_t general = regs->global_control & ALL_GENERAL;
	bool ready = ready_for_cure(regs);

	if (ready && regs->in_erratum_sequence && !general) {
		for (int i = 0; i < NHM_GENERAL; i++) {
			regs->general[i].cured = true;
			regs->general[i].miscounts = false;
		}
	}
	regs->in_erratum_sequence = ready && general == ALL_GENERAL;
}

void erratum_distort(struct meter *meter, int index)
{
	meter->sources = index % 2 ? 0 : ON_CYCLES;
}
