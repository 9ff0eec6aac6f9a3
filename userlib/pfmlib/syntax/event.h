/* SPDX-License-Identifier: MIT */
/*
 * Reading one event as people type it. The libraries and the command all do that
 * here:
 *
 *	NAME[:MASK]...[:MODIFIER]...
 *	cpu/TERM,.../[MODIFIER]...
 *	KIND/TERM,.../[MODIFIER]...
 *	NAME/TERM,.../[MODIFIER]...
 *
 * An IBS unit, such as "ibs_op", is read as the name of an event.
 */
#ifndef PFMLIB_EVENT_H
#define PFMLIB_EVENT_H

#include "../base/nearest.h"
#include "../encoder/layout.h"
#include "list.h"
#include "parsed.h"

/**
 * struct pfmlib_names - further names, which go before those of libpfm4
 * @find: puts the event @name in @spec, for the PMU that @spec is for. It returns
 *	PFMLIB_ERR_NOTFOUND, and need give no reason, if it lacks the name
 * @explain: is called when nobody has the name that @nearest wants. It may refuse
 *	the name with a better reason. Or it offers its own names to @nearest, may
 *	add a sentence to @hint, and returns PFMLIB_SUCCESS
 *
 * libpfmeter supplies perf's tables in this way. It is not asked about an alias, a
 * raw code, or a name without a dot that libpfm4 has.
 */
struct pfmlib_names {
	pfm_err_t (*find)(struct pfmlib_names *names, struct pfmlib_word name,
			  struct pfm_event_spec *spec);
	pfm_err_t (*explain)(struct pfmlib_names *names,
			     struct pfmlib_nearest *nearest,
			     struct pfmlib_text *hint);
};

#pragma GCC visibility push(hidden)

/**
 * pfmlib_parse() - read one event, and check that the PMU can count it
 * @item: the event, whose text must outlive @event
 * @names: further names, or NULL
 * @event: receives the event
 *
 * On a hybrid processor, it takes only what is the same on all kinds of core.
 *
 * Return: as pfm_parse_event().
 */
pfm_err_t pfmlib_parse(const struct pfmlib_item *item,
		       struct pfmlib_names *names, struct pfmlib_parsed *event);

/**
 * pfmlib_parse_kinds() - read one event, for each kind of core that has it
 * @item: the event, whose text must outlive @parsed
 * @names: further names, or NULL
 * @parsed: receives what the text says besides which event it is
 * @event: receives the event
 *
 * A kind that lacks the name is left out. Any other refusal, by any kind, fails.
 *
 * Return: as pfm_parse_event().
 */
pfm_err_t pfmlib_parse_kinds(const struct pfmlib_item *item,
			     struct pfmlib_names *names,
			     struct pfmlib_parsed *parsed,
			     struct pfmlib_event *event);

/**
 * pfmlib_parsed_name() - get the name by which a report calls an event
 * @item: the event as it was typed
 * @event: the same, after pfmlib_parse()
 *
 * Return: the value of name=, or else what was typed; or NULL for lack of memory.
 * The caller frees it.
 */
char *pfmlib_parsed_name(const struct pfmlib_item *item,
			 const struct pfmlib_parsed *event);

#pragma GCC visibility pop

#endif /* PFMLIB_EVENT_H */
