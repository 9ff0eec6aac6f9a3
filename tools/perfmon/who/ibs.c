// SPDX-License-Identifier: MIT
#include <string.h>

#include <perfmon/perfmon.h>
#include <pfmlib/api/parse.h>
#include <pfmlib/encoder/ibs_terms.h>

#include "util/alloc.h"
#include "util/base.h"
#include "who/ibs.h"

#define THRESHOLD PFM_IBS_OP_SLOWER_THAN(UINT16_MAX)

/* Return: the bits of @control that an event can ask for by a term. */
static uint64_t term_bits(unsigned int unit, uint64_t control)
{
	uint64_t bits = 0;

	for (const struct pfmlib_ibs_term *t = pfmlib_ibs_terms; t->bit; t++)
		if (t->unit == unit)
			bits |= control & t->bit;
	return bits;
}

/* Return: the alias for an op unit with just the terms @bits, or NULL. */
static const char *find_alias(uint64_t bits)
{
	static const char *const aliases[] = { "mem-loads", "mem-stores",
					       "mem-ldst" };
	struct pfmlib_event event;

	if (!bits)
		return "cycles:p";
	for (size_t i = 0; !pfm_initialize() && i < ARRAY_SIZE(aliases); i++)
		if (!pfmlib_read_event(aliases[i], &event) &&
		    event.specs->raw == bits)
			return aliases[i];
	return NULL;
}

const char *name_ibs_event(unsigned int unit, uint64_t control)
{
	struct pfm_event_spec spec = { .flags = unit,
				       .raw = term_bits(unit, control) };
	bool is_op = unit == PFM_EVENT_IBS_OP;
	const char *alias = is_op ? find_alias(spec.raw) : NULL;
	struct pfmlib_text name = { 0 }, rest = { 0 };

	if (is_op && control & THRESHOLD)
		pfmlib_add(&rest, ":ldlat=%u",
			   (unsigned int)FIELD_GET(THRESHOLD, control));
	if (!(control & PFM_IBS_KERNEL))
		pfmlib_add(&rest, ":u");
	else if (control & PFM_IBS_NO_USER)
		pfmlib_add(&rest, ":k");

	if (alias)
		return xasprintf("%s%s", alias, rest.s);
	pfmlib_add_ibs_event(&name, &spec);
	return xasprintf("%s%s", name.s, rest.s + !!rest.len);
}
