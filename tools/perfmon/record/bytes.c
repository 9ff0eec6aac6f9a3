// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "record/bytes.h"
#include "util/alloc.h"

/* Make room for @more bytes. This is the slow path of put(). */
void bytes_grow(struct bytes *bytes, size_t more)
{
	bytes->room = MAX(2 * (bytes->size + more), BUFSIZ);
	bytes->data = allocated(realloc(bytes->data, bytes->room));
}

void put_padded(struct bytes *bytes, const char *text, size_t multiple)
{
	size_t size = roundup(strlen(text) + 1, multiple);

	if (bytes->room - bytes->size < size)
		bytes_grow(bytes, size);
	stpncpy(bytes->data + bytes->size, text, size);
	bytes->size += size;
}
