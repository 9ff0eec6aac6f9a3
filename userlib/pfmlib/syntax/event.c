// SPDX-License-Identifier: MIT
/* Read one event: find its name, and pass on what stands around that. */
#include <stdio.h>
#include <string.h>

#include "../base/report.h"
#include "../encoder/alias.h"
#include "../encoder/raw.h"
#include "../encoder/refuse.h"
#include "../pmu/lookup.h"
#include "../pmu/pmu.h"
#include "event.h"
#include "modifiers.h"
#include "terms.h"

/* Returns PFMLIB_ERR_NOTFOUND, with no reason, if the library lacks the name. */
static pfm_err_t read_built_in(struct pfmlib_parser *p, struct pfmlib_word text)
{
	struct pfm_event_spec *spec = &p->event->spec;
	enum pfmlib_alias_id alias;
	struct pfmlib_word name;

	pfmlib_cut(&text, SEPARATORS, &name);
	p->takes_masks = pfmlib_find_event(name, &spec->event.event);
	if (p->takes_masks || pfmlib_read_raw(spec, name))
		return pfmlib_read_attributes(p, text);
	alias = pfmlib_find_alias(name);
	if (!alias)
		return PFMLIB_ERR_NOTFOUND;
	return pfmlib_alias_event(alias, spec) ?:
						 pfmlib_read_attributes(p, text);
}

static pfm_err_t read_further(struct pfmlib_parser *p,
			      struct pfmlib_names *names,
			      struct pfmlib_word text)
{
	struct pfmlib_word name;

	if (!names)
		return PFMLIB_ERR_NOTFOUND;
	pfmlib_cut(&text, ":", &name);
	return names->find(names, name, &p->event->spec) ?:
		       pfmlib_read_attributes(p, text);
}

static bool has_dot(struct pfmlib_word name)
{
	return name.len && memchr(name.start, '.', name.len);
}

/*
 * Gives the reason for a name that nobody has. If @err is not PFMLIB_ERR_NOTFOUND,
 * libpfm4 has what stands before the dot, and the reason for that is recorded.
 */
static pfm_err_t no_such_name(struct pfmlib_word name,
			      struct pfmlib_names *names, pfm_err_t err)
{
	struct pfmlib_nearest nearest = { .wanted = name };
	struct pfmlib_text hint = { 0 }, reason = { 0 };

	if (names) {
		pfm_err_t better = names->explain(names, &nearest, &hint);

		if (better)
			return better;
	}
	if (err == PFMLIB_ERR_NOTFOUND && !nearest.count)
		pfmlib_cut(&name, ".", &nearest.wanted);
	if (err == PFMLIB_ERR_NOTFOUND || nearest.count) {
		for (int id = ALIAS_END + 1; id < NR_ALIASES; id++)
			if (pfmlib_alias_works(id))
				pfmlib_consider(&nearest,
						pfmlib_alias_name(id));
		pfmlib_suggest_event(&nearest);
	}
	if (!hint.len)
		return err;
	pfmlib_add(&reason, "%.400s", pfm_event_reason());
	return pfmlib_fail(err, "%s (%s)", reason.s, hint.s);
}

/* Reads @text again, from @unread, in case it is libpfm4's "EVENT.MASK:MASK". */
static bool is_sum_of_masks(struct pfmlib_parser *p,
			    const struct pfmlib_parsed *unread,
			    struct pfmlib_word text)
{
	bool was_quiet = pfmlib_set_quiet(true);
	pfm_err_t err;

	*p->event = *unread;
	*p = (struct pfmlib_parser){ .event = p->event,
				     .has_terms = p->has_terms };
	err = read_built_in(p, text);
	pfmlib_set_quiet(was_quiet);
	return !err;
}

/*
 * A name with a dot is spelt as perf spells it, so perf's meaning comes first. In a
 * few such names, libpfm4 has another unit mask or counter mask.
 */
static pfm_err_t read_name(struct pfmlib_parser *p, struct pfmlib_names *names,
			   struct pfmlib_word text)
{
	const struct pfmlib_parsed unread = *p->event;
	struct pfmlib_word rest = text, name;
	pfm_err_t err;

	pfmlib_cut(&rest, ":", &name);
	if (!has_dot(name)) {
		err = read_built_in(p, text);
		if (err == PFMLIB_ERR_NOTFOUND)
			err = read_further(p, names, text);
		return err == PFMLIB_ERR_NOTFOUND ?
			       no_such_name(name, names, err) :
			       err;
	}

	err = read_further(p, names, text);
	if (err == PFMLIB_ERR_UMASK && is_sum_of_masks(p, &unread, text))
		return PFMLIB_SUCCESS;
	if (err != PFMLIB_ERR_NOTFOUND)
		return err;
	err = read_built_in(p, name);
	/* The "l1d" of "l1d.replacement" is also an alias, which this PMU may lack. */
	if (err == PFMLIB_ERR_NOTSUPP)
		err = PFMLIB_ERR_NOTFOUND;
	if (err == PFMLIB_ERR_NOTFOUND || err == PFMLIB_ERR_UMASK)
		return no_such_name(name, names, err);
	return err ?: pfmlib_read_attributes(p, rest);
}

/* Reads the modifiers after slashes or braces, which may start with a colon. */
static pfm_err_t read_suffix(struct pfmlib_parser *p, struct pfmlib_word text)
{
	text = pfmlib_trim(text);
	if (text.len && *text.start == ':')
		text = (struct pfmlib_word){ text.start + 1, text.len - 1 };
	return text.len ? pfmlib_read_attributes(p, text) : PFMLIB_SUCCESS;
}

/* Reads the event that stands before a slash, in place of "cpu". */
static pfm_err_t read_head(struct pfmlib_parser *p, struct pfmlib_names *names,
			   struct pfmlib_word head)
{
	pfm_err_t err;

	if (pfmlib_is(head, "cpu_core") || pfmlib_is(head, "cpu_atom"))
		return pfmlib_refuse(
			&p->event->spec, PFMLIB_ERR_NOTSUPP,
			"perfmon does not count on one kind of core alone; write \"cpu\" before the slash");
	err = read_name(p, names, head);
	if (err != PFMLIB_ERR_NOTFOUND)
		return err;
	return pfmlib_refuse(
		&p->event->spec, err,
		"only \"cpu\" or an event can stand before a slash");
}

static pfm_err_t read_with_terms(struct pfmlib_parser *p,
				 struct pfmlib_names *names,
				 struct pfmlib_word head,
				 struct pfmlib_word rest)
{
	bool on_cpu = pfmlib_is(head, "cpu");
	struct pfmlib_word terms, name = { 0 };
	pfm_err_t err = PFMLIB_SUCCESS;

	p->has_terms = true;
	pfmlib_cut(&rest, "/", &terms);
	if (!rest.start)
		return pfmlib_refuse(&p->event->spec, PFMLIB_ERR_INVAL,
				     "its slashes do not pair up");
	if (!on_cpu) {
		name = head;
		err = read_head(p, names, head);
	}
	err = err ?: pfmlib_read_terms(p->event, terms, &name);
	if (!err && on_cpu && name.start)
		err = read_name(p, names, name);
	err = err ?: pfmlib_read_term_modifiers(p, terms);
	return err ?: read_suffix(p, rest);
}

pfm_err_t pfmlib_parse(const struct pfmlib_item *item,
		       struct pfmlib_names *names, struct pfmlib_parsed *event)
{
	struct pfmlib_word text = pfmlib_trim(item->text), head;
	struct pfmlib_parser p = { .event = event };
	pfm_err_t err;

	memset(event, 0, sizeof(*event));
	snprintf(event->spec.name, sizeof(event->spec.name), "%.*s%.*s",
		 pfmlib_shown(text), text.start, pfmlib_shown(item->modifiers),
		 item->modifiers.start ?: "");

	pfmlib_cut(&text, "/", &head);
	err = text.start ? read_with_terms(&p, names, head, text) :
			   read_name(&p, names, head);
	err = err ?: read_suffix(&p, item->modifiers);
	return err ?: pfmlib_settle(&p);
}

char *pfmlib_parsed_name(const struct pfmlib_item *item,
			 const struct pfmlib_parsed *event)
{
	char *name;

	if (event->label.start)
		return strndup(event->label.start, event->label.len);
	if (asprintf(&name, "%.*s%.*s", (int)item->text.len, item->text.start,
		     (int)item->modifiers.len, item->modifiers.start ?: "") < 0)
		return NULL;
	return name;
}
