// SPDX-License-Identifier: MIT
#include <search.h>

#include "util/alloc.h"
#include "util/base.h"
#include "util/ids.h"

static int compare_ids(const void *a, const void *b)
{
	return *(const pid_t *)a - *(const pid_t *)b;
}

void *id_find(void *const *tree, pid_t id)
{
	void **node = tfind(&id, tree, compare_ids);

	return node ? *node : NULL;
}

void *id_get(void **tree, pid_t id, size_t size)
{
	pid_t *found = id_find(tree, id);
	void **node;

	if (found)
		return found;
	found = xcalloc(1, size);
	*found = id;
	node = allocated(tsearch(found, tree, compare_ids));
	return *node;
}
