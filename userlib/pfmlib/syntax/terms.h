/* SPDX-License-Identifier: MIT */
/* Reading perf's terms, which stand between slashes: cpu/event=0xc4,cmask=2/. */
#ifndef PFMLIB_TERMS_H
#define PFMLIB_TERMS_H

#include "modifiers.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_read_terms() - read the terms that say which event it is
 * @event: receives the name=, period= and freq=, and a raw code if there is one
 * @terms: what is between the slashes
 * @name: holds the event's name if that stood before the slash, and otherwise
 *	receives it. Its start stays NULL if the terms give a raw code
 *
 * Return: as pfm_parse_event().
 */
pfm_err_t pfmlib_read_terms(struct pfmlib_parsed *event,
			    struct pfmlib_word terms, struct pfmlib_word *name);

/**
 * pfmlib_read_term_modifiers() - read the other terms, which change the event
 * @p: the event, whose name has been read
 * @terms: what is between the slashes
 *
 * Return: as pfm_parse_event().
 */
pfm_err_t pfmlib_read_term_modifiers(struct pfmlib_parser *p,
				     struct pfmlib_word terms);

#pragma GCC visibility pop

#endif /* PFMLIB_TERMS_H */
