// SPDX-License-Identifier: MIT
/* Read an event that is written as the value of a selector. */
#include "../base/text.h"
#include "../pmu/x86.h"
#include "raw.h"

bool pfmlib_read_raw(struct pfm_event_spec *spec, struct pfmlib_word word)
{
	uint64_t raw;

	if (word.len > 1 && pfmlib_upper(word.start[0]) == 'R') {
		word.start++;
		word.len--;
	} else if (word.len < 2 || pfmlib_upper(word.start[1]) != 'X') {
		return false;
	}
	if (!pfmlib_number(word, 16, &raw))
		return false;

	if (raw & SEL_USER)
		spec->event.plm |= PFM_PLM3;
	if (raw & SEL_KERNEL)
		spec->event.plm |= PFM_PLM0;
	spec->raw = raw & ~(SEL_USER | SEL_KERNEL | SEL_INTERRUPT | SEL_ENABLE);
	spec->flags |= PFM_EVENT_RAW;
	return true;
}
