// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib_events.h>

#include "events/syntax.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/cli.h"

/* On AMD, bits 8 to 11 of an event's code go in bits 32 to 35 of the selector. */
#define EVENT_BITS(event) (((event)&0xff) | (event) >> 8 << 32)
#define UMASK_SHIFT	  8

/* Each of these terms of perf's corresponds to a modifier of libpfm3's. */
static const struct {
	const char *term;
	const char *modifier;
} modifiers[] = {
	{ "cmask", "c" }, { "inv", "i" },	{ "edge", "e" },
	{ "any", "t" },	  { "ldlat", "ldlat" },
};

#define SOFTWARE "The kernel counts this, not the processor: use perf for it."
#define TIME	 "\"perfmon stat\" always shows the times."

/* perf has events with these names. perfmon has not, and gives advice instead. */
static const struct {
	const char *name;
	const char *advice;
} perf_only_events[] = {
	{ "task-clock", TIME },
	{ "cpu-clock", TIME },
	{ "duration_time", TIME },
	{ "page-faults", SOFTWARE },
	{ "faults", SOFTWARE },
	{ "minor-faults", SOFTWARE },
	{ "major-faults", SOFTWARE },
	{ "context-switches", SOFTWARE },
	{ "cs", SOFTWARE },
	{ "cpu-migrations", SOFTWARE },
	{ "migrations", SOFTWARE },
	{ "sched", SOFTWARE },
	{ "syscalls", SOFTWARE },
	{ "raw_syscalls", SOFTWARE },
	{ "LLC-loads", "The nearest in meaning is cache-references." },
	{ "LLC-load-misses", "The nearest in meaning is cache-misses." },
};

static char *trim(char *text)
{
	size_t length;

	text += strspn(text, BLANKS);
	length = strlen(text);
	while (length && strchr(BLANKS, text[length - 1]))
		text[--length] = '\0';
	return text;
}

char *syntax_next(char **list)
{
	bool in_braces = false, in_slashes = false;
	char *start, *end;

	start = *list + strspn(*list, "," BLANKS);
	if (!*start)
		return NULL;
	for (end = start; *end && (*end != ',' || in_braces || in_slashes);
	     end++) {
		if (*end == (in_braces ? '{' : '}'))
			break;
		in_braces ^= *end == '{' || *end == '}';
		in_slashes ^= *end == '/';
	}
	if (in_braces || *end == '}')
		die("the braces in the list of events do not pair up");
	if (in_slashes)
		die("the slashes in the list of events do not pair up");
	*list = *end ? end + 1 : end;
	*end = '\0';
	return trim(start);
}

/**
 * struct terms - the terms between one pair of slashes
 * @text: the whole event, for error messages
 * @event: the name of an event, or NULL
 * @code: the value of event=, or NULL
 * @umask: the value of umask=, or NULL
 * @suffix: the other terms as libpfm3's modifiers, each with a leading colon
 * @name: the value of name=, or NULL
 * @period: the value of period=, or NULL
 * @frequency: the value of freq=, or NULL
 */
struct terms {
	const char *text;
	const char *event;
	const char *code;
	const char *umask;
	char *suffix;
	const char *name;
	const char *period;
	const char *frequency;
};

static void set_once(const struct terms *terms, const char **term,
		     const char *value)
{
	if (*term && strcasecmp(*term, value) != 0)
		die("%s has both \"%s\" and \"%s\": one pair of slashes holds one event",
		    terms->text, *term, value);
	*term = value;
}

static void add_modifier(struct terms *terms, const char *modifier,
			 uint64_t value)
{
	char *suffix = terms->suffix;

	terms->suffix = xasprintf("%s:%s=%" PRIu64, suffix, modifier, value);
	free(suffix);
}

static void take_term(struct terms *terms, char *value)
{
	const char *key = trim(strsep(&value, "="));

	if (!*key && !value)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++) {
		if (strcasecmp(key, modifiers[i].term) != 0)
			continue;
		add_modifier(terms, modifiers[i].modifier,
			     cli_number(key, value ?: "1", 0, UINT16_MAX));
		return;
	}
	if (!value)
		set_once(terms, &terms->event, key);
	else if (!strcasecmp(key, "name"))
		set_once(terms, &terms->name, trim(value));
	else if (!strcasecmp(key, "event"))
		set_once(terms, &terms->code, trim(value));
	else if (!strcasecmp(key, "umask"))
		set_once(terms, &terms->umask, trim(value));
	else if (!strcasecmp(key, "period"))
		set_once(terms, &terms->period, trim(value));
	else if (!strcasecmp(key, "freq"))
		set_once(terms, &terms->frequency, trim(value));
	else
		die("there is no term \"%s\": choose from event, umask, cmask, inv, edge, any, ldlat, name, period and freq",
		    key);
}

/*
 * Slashes are perf's syntax, so the modifiers after them must have perf's
 * meanings. Refuse the letters to which libpfm3 would give a different meaning.
 */
static void refuse_collisions(const char *text, const char *letters)
{
	char *copy = xasprintf("%s", letters), *rest = copy, *word;

	while ((word = strsep(&rest, ":." BLANKS)))
		if (strlen(word) == 1 && strchr("eIh", *word))
			die("%s: perfmon lacks perf's :e (exclusive), :I (not while idle) and :h (in the hypervisor); for libpfm's, write :edge, :inv or :host",
			    text);
	free(copy);
}

static uint64_t selector_of(const struct terms *terms)
{
	uint64_t code = cli_number("event", terms->code ?: "0", 0, 0xfff);
	uint64_t umask = cli_number("umask", terms->umask ?: "0", 0, 0xff);

	return EVENT_BITS(code) | umask << UMASK_SHIFT;
}

static void take_rate(const struct terms *terms, struct sampling_wishes *wishes)
{
	if (terms->period && terms->frequency)
		die("%s: choose one of period= and freq=", terms->text);
	if (terms->period)
		wishes->period = cli_amount("period", terms->period, INT64_MAX);
	if (terms->frequency)
		wishes->frequency =
			cli_amount("freq", terms->frequency, MAX_FREQUENCY);
}

static bool is_event(const char *text)
{
	struct pfm_event_spec spec;

	return pfm_parse_event(text, &spec) != PFMLIB_ERR_NOTFOUND;
}

static char *translate_terms(const char *text, char **name,
			     struct sampling_wishes *wishes)
{
	char *copy = xasprintf("%s", text), *rest = copy, *list, *event;
	const char *pmu = trim(strsep(&rest, "/"));
	struct terms terms = { .text = text };
	char raw[sizeof("r") + 16];

	if (!rest) {
		*name = xasprintf("%s", text);
		free(copy);
		return xasprintf("%s", text);
	}
	if (strcasecmp(pmu, "cpu") != 0)
		terms.event = pmu;
	if (terms.event && !is_event(terms.event))
		die("%s: only \"cpu\" or an event can stand before a slash; see \"perfmon list\"",
		    text);
	terms.suffix = xasprintf("%s", "");
	for (list = strsep(&rest, "/"); list;)
		take_term(&terms, strsep(&list, ","));
	if (!terms.event == !(terms.code || terms.umask))
		die("%s needs either an event's name, or event= and umask=",
		    text);
	take_rate(&terms, wishes);

	snprintf(raw, sizeof(raw), "r%" PRIx64, selector_of(&terms));
	rest += strspn(rest, ":" BLANKS);
	refuse_collisions(text, rest);
	event = xasprintf("%s%s%s%s", terms.event ?: raw, terms.suffix,
			  *rest ? ":" : "", rest);
	*name = xasprintf("%s", terms.name ?: text);
	free(terms.suffix);
	free(copy);
	return event;
}

/*
 * Return: @text without the letters P and S in its runs of modifiers, such as
 * ":uS". The caller frees it.
 */
static char *take_letters(const char *text, struct sampling_wishes *wishes)
{
	char *result = xcalloc(strlen(text) + 1, 1), *end = result;
	size_t length = strcspn(text, ":");

	for (end = mempcpy(end, text, length); *(text += length);) {
		char *word = end;

		length = 1 + strcspn(text + 1, ":");
		if (strspn(text, ":ukpUKPS" BLANKS) < length) {
			end = mempcpy(end, text, length);
			continue;
		}
		for (size_t i = 0; i < length; i++) {
			wishes->most_precise |= text[i] == 'P';
			wishes->with_counts |= text[i] == 'S';
			if (!strchr("PS" BLANKS, text[i]))
				*end++ = text[i];
		}
		if (end == word + 1 && strcspn(text, "PS") < length)
			*--end = '\0';
	}
	return result;
}

char *syntax_translate(const char *text, char **name,
		       struct sampling_wishes *wishes)
{
	char *event = translate_terms(text, name, wishes), *plain;
	struct pfm_event_spec spec;

	/* A unit mask called S or P wins. libpfm3 takes any other P for a p. */
	if (!strpbrk(event + strcspn(event, ":"), "PS") ||
	    (!pfm_parse_event(event, &spec) &&
	     !(spec.flags & PFM_EVENT_PRECISE)))
		return event;
	plain = take_letters(event, wishes);
	free(event);
	return plain;
}

const char *syntax_advice(const char *text)
{
	size_t length = strcspn(text, ":");

	for (size_t i = 0; i < ARRAY_SIZE(perf_only_events); i++)
		if (!strncasecmp(text, perf_only_events[i].name, length) &&
		    !perf_only_events[i].name[length])
			return perf_only_events[i].advice;
	if (strcspn(text, ";" BLANKS) < length)
		return "Put commas between the events.";
	return "See \"perfmon list\" for this processor's events.";
}
