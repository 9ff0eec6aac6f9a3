// SPDX-License-Identifier: MIT
/* Read events as people type them: NAME[:MASK]...[:MODIFIER]... */
#include <stdlib.h>
#include <string.h>

#include "encode.h"

/* A dot is how Intel's lists and perf join an event to its mask. */
#define SEPARATORS ":."

enum setting {
	SET_LEVEL,
	SET_FLAG,
	SET_CNT_MASK,
	SET_LATENCY
};

static const struct modifier {
	char name[8];
	char long_name[12];
	enum setting setting;
	unsigned int bit;
} modifiers[] = {
	{ "u", "user", SET_LEVEL, PFM_PLM3 },
	{ "k", "kernel", SET_LEVEL, PFM_PLM0 },
	{ "p", "precise", SET_FLAG, PFM_EVENT_PRECISE },
	{ "i", "inv", SET_FLAG, PFM_EVENT_INVERT },
	{ "e", "edge", SET_FLAG, PFM_EVENT_EDGE },
	{ "t", "anythread", SET_FLAG, PFM_EVENT_ANY_THREAD },
	{ "o", "occ", SET_FLAG, PFM_EVENT_OCC_RESET },
	{ "g", "guest", SET_FLAG, PFM_EVENT_GUEST },
	{ "h", "host", SET_FLAG, PFM_EVENT_HOST },
	{ "c", "cmask", SET_CNT_MASK, 0 },
	{ "ldlat", "ldlat", SET_LATENCY, 0 },
};

/**
 * struct parser - an event being read
 * @spec: the result so far
 * @takes_masks: it was named from the table, and not by alias or raw code
 * @levels_off: levels that it turned off, as in "k=0"
 */
struct parser {
	struct pfm_event_spec *spec;
	bool takes_masks;
	unsigned int levels_off;
};

static const struct modifier *find_modifier(struct pfmlib_word name)
{
	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++)
		if (pfmlib_is(name, modifiers[i].name) ||
		    pfmlib_is(name, modifiers[i].long_name))
			return &modifiers[i];
	return NULL;
}

/* @text is what follows the equals sign; its start is NULL if there is none. */
static pfm_err_t set(struct parser *p, const struct modifier *m,
		     struct pfmlib_word text)
{
	struct pfm_event_spec *spec = p->spec;
	uint64_t value = 1, least = 0, most = 1;

	if (m->setting == SET_CNT_MASK)
		most = UINT8_MAX;
	if (m->setting == SET_LATENCY) {
		least = MIN_LATENCY;
		most = UINT16_MAX;
	}
	if ((text.start || most > 1) &&
	    (!pfmlib_number(pfmlib_trim(text), 10, &value) || value < least ||
	     value > most))
		return pfmlib_refuse(spec, PFMLIB_ERR_INVAL,
				     "%s= takes a number from %" PRIu64
				     " to %" PRIu64,
				     m->name, least, most);

	switch (m->setting) {
	case SET_LEVEL:
		if (value)
			spec->event.plm |= m->bit;
		else
			p->levels_off |= m->bit;
		break;
	case SET_FLAG:
		spec->flags = value ? spec->flags | m->bit :
				      spec->flags & ~m->bit;
		break;
	case SET_CNT_MASK:
		spec->cnt_mask = (unsigned int)value;
		break;
	case SET_LATENCY:
		spec->ldlat = (unsigned int)value;
		break;
	}
	return PFMLIB_SUCCESS;
}

/* perf runs some modifiers together, as in ":uk" and ":upp". */
static bool set_letters(struct parser *p, struct pfmlib_word word)
{
	static const struct pfmlib_word no_value;

	for (size_t i = 0; i < word.len; i++)
		if (!strchr("UKP", pfmlib_upper(word.start[i])))
			return false;
	for (size_t i = 0; i < word.len; i++)
		set(p, find_modifier((struct pfmlib_word){ word.start + i, 1 }),
		    no_value);
	return word.len;
}

/* A unit mask wins over a modifier of the same name, which "i=1" still sets. */
static pfm_err_t read_attribute(struct parser *p, struct pfmlib_word word)
{
	pfmlib_event_t *e = &p->spec->event;
	struct pfmlib_word value = word, name;
	const struct modifier *modifier;
	unsigned int mask;
	uint64_t code;

	if (p->takes_masks && pfmlib_find_mask(e->event, word, &mask))
		return pfmlib_add_mask(e, mask);
	if (p->takes_masks && pfmlib_number(word, 10, &code))
		return pfmlib_add_masks_by_code(e, code);

	pfmlib_cut(&value, "=", &name);
	modifier = find_modifier(name);
	if (modifier)
		return set(p, modifier, value);
	if (set_letters(p, word))
		return PFMLIB_SUCCESS;

	if (p->takes_masks && pfmlib_nr_masks(e->event) && !value.start)
		return pfmlib_no_such_mask(e->event, word,
					   "unit mask or modifier");
	return pfmlib_refuse(
		p->spec, PFMLIB_ERR_UMASK,
		"\"%.*s\" is no modifier; they are u, k, c=N, i, e, t, o, g, h, p and ldlat=N",
		pfmlib_shown(word), word.start);
}

/* "r1c0", "r0x1c0" or "0x1c0". The value of a whole register will do. */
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

static pfm_err_t read_name(struct parser *p, struct pfmlib_word name)
{
	enum pfmlib_alias_id alias;

	p->takes_masks = pfmlib_find_event(name, &p->spec->event.event);
	if (p->takes_masks || pfmlib_read_raw(p->spec, name))
		return PFMLIB_SUCCESS;
	alias = pfmlib_find_alias(name);
	if (alias)
		return pfmlib_alias_event(alias, p->spec);
	return pfmlib_no_such_event(name, true);
}

static pfm_err_t settle_levels(struct parser *p)
{
	pfmlib_event_t *e = &p->spec->event;

	if (!p->levels_off)
		return PFMLIB_SUCCESS;
	e->plm = (e->plm ?: PLM_BOTH) & ~p->levels_off;
	if (!e->plm)
		return pfmlib_refuse(
			p->spec, PFMLIB_ERR_INVAL,
			"it would count neither user nor kernel mode");
	return PFMLIB_SUCCESS;
}

static pfm_err_t parse(struct pfmlib_word text, struct pfm_event_spec *spec)
{
	struct parser p = { .spec = spec };
	struct pfmlib_word word;
	struct pfmlib_job job;
	pfm_err_t err;

	text = pfmlib_trim(text);
	memset(spec, 0, sizeof(*spec));
	snprintf(spec->name, sizeof(spec->name), "%.*s", pfmlib_shown(text),
		 text.start);

	pfmlib_cut(&text, SEPARATORS, &word);
	err = read_name(&p, word);
	while (!err && pfmlib_cut(&text, SEPARATORS, &word))
		err = read_attribute(&p, word);
	if (!err && p.takes_masks)
		err = pfmlib_add_defaults(&spec->event);
	err = err ?: settle_levels(&p);
	err = err ?: pfmlib_prepare(spec, PFM_PLM3, &job);
	if (err)
		return err;

	/* Without a threshold, the load-latency event would count nothing. */
	if (job.traits & PFM_TRAIT_LATENCY) {
		spec->ldlat = spec->ldlat ?: MIN_LATENCY;
		spec->flags |= PFM_EVENT_PRECISE;
		return pfmlib_prepare(spec, PFM_PLM3, &job);
	}
	return PFMLIB_SUCCESS;
}

pfm_err_t pfm_parse_event(const char *text, struct pfm_event_spec *spec)
{
	pfm_err_t err = pfm_initialize();

	if (err)
		return err;
	if (!text || !spec)
		return pfmlib_null("an argument");
	return parse(pfmlib_word(text), spec);
}

pfm_err_t pfm_parse_events(const char *list, struct pfm_event_spec **specs,
			   unsigned int *count)
{
	pfm_err_t err = pfm_initialize();
	struct pfmlib_word rest, text;
	struct pfm_event_spec *grown;
	uint64_t total;

	if (err)
		return err;
	if (!list || !specs || !count)
		return pfmlib_null("an argument");

	total = (uint64_t)*count + 1;
	for (const char *c = list; *c; c++)
		total += *c == ',';
	if (total > PFM_MAX_LIST)
		return pfmlib_fail(PFMLIB_ERR_TOOMANY,
				   "a list may have %d events at most",
				   PFM_MAX_LIST);
	grown = reallocarray(*specs, (size_t)total, sizeof(*grown));
	if (!grown)
		return pfmlib_fail(PFMLIB_ERR_NOMEM,
				   "no memory for the events");
	*specs = grown;

	rest = pfmlib_word(list);
	for (grown += *count; !err && pfmlib_cut(&rest, ",", &text); grown++)
		err = parse(text, grown);
	if (!err)
		*count = (unsigned int)total;
	return err;
}
