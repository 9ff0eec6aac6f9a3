/* SPDX-License-Identifier: MIT */
/* Address spaces, from /proc to the records by which perf finds symbols. */
#ifndef RECORD_MAPS_H
#define RECORD_MAPS_H

#include <stdint.h>
#include <sys/types.h>

struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	uint64_t inode;
};

/* What the file has been told of one address space, in ascending order. */
struct maps {
	struct mapping *list;
	size_t count;
};

/* From now on, record the mappings of data too, and not just those of code. */
void maps_include_data(void);

/* All of /proc/@tid/maps, to be freed. NULL if the thread has gone. */
char *maps_read(pid_t tid);

/* Record what is new in @text as having been there since @time. */
void maps_update(struct maps *maps, char *text, pid_t pid, uint64_t time);

const struct mapping *maps_find(const struct maps *maps, uint64_t address);
void maps_clear(struct maps *maps);

/* Record the kernel and its modules. */
void maps_add_kernel(void);

#endif /* RECORD_MAPS_H */
