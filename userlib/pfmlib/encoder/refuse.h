/* SPDX-License-Identifier: MIT */
/* Naming an event in a message, such as the reason for refusing it. */
#ifndef PFMLIB_REFUSE_H
#define PFMLIB_REFUSE_H

#include "../base/report.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_add_name() - append an event's name to a message
 * @text: the message
 * @spec: the event. It is named as it was typed, or else as the table spells it
 */
void pfmlib_add_name(struct pfmlib_text *text,
		     const struct pfm_event_spec *spec);

/**
 * pfmlib_explain_event() - record a reason that starts with an event's name
 * @spec: the event
 * @fmt: a printf() format for the rest
 * @...: its arguments
 */
void pfmlib_explain_event(const struct pfm_event_spec *spec, const char *fmt,
			  ...) PFMLIB_PRINTF(2);

#pragma GCC visibility pop

/* Records why the event @spec is refused, and evaluates to @err. */
#define pfmlib_refuse(spec, err, ...) \
	(pfmlib_explain_event(spec, __VA_ARGS__), (err))

#endif /* PFMLIB_REFUSE_H */
