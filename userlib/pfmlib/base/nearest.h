/* SPDX-License-Identifier: MIT */
/* Suggesting what a misspelt name may have meant. */
#ifndef PFMLIB_NEAREST_H
#define PFMLIB_NEAREST_H

#include "text.h"

/**
 * struct pfmlib_nearest - the names that come closest to a misspelt one
 * @wanted: the misspelt name. The caller sets this, and zeroes the rest
 * @count: how many elements of @best are in use
 * @best: the closest names so far, the closest first
 */
struct pfmlib_nearest {
	struct pfmlib_word wanted;
	unsigned int count;
	struct {
		const char *name;
		unsigned int distance;
	} best[3];
};

#pragma GCC visibility push(hidden)

/**
 * pfmlib_consider() - keep a name if it is among the closest so far
 * @nearest: the search
 * @name: the name, which must outlive the search
 */
void pfmlib_consider(struct pfmlib_nearest *nearest, const char *name);

/**
 * pfmlib_add_nearest() - append "; did you mean ...?", if any name came close
 * @text: the message
 * @nearest: the search
 */
void pfmlib_add_nearest(struct pfmlib_text *text,
			const struct pfmlib_nearest *nearest);

#pragma GCC visibility pop

#endif /* PFMLIB_NEAREST_H */
