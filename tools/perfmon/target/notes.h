/* SPDX-License-Identifier: MIT */
/* Sentences that go with the results. */
#ifndef TARGET_NOTES_H
#define TARGET_NOTES_H

#include <stdlib.h>

#include "util/alloc.h"

/* It starts zeroed. */
struct notes {
	char **list;
	size_t count;
};

#define notes_add(notes, ...)                            \
	((void)(*append((notes)->list, (notes)->count) = \
			xasprintf(__VA_ARGS__)))

static inline void notes_clear(struct notes *notes)
{
	while (notes->count)
		free(notes->list[--notes->count]);
	free(notes->list);
	notes->list = NULL;
}

#endif /* TARGET_NOTES_H */
