/* SPDX-License-Identifier: MIT */
/*
 * Recording which file is mapped at which address. perf needs that to turn the
 * address of a sample into a symbol.
 */
#ifndef RECORD_MAPS_H
#define RECORD_MAPS_H

#include <stdint.h>
#include <sys/types.h>

/**
 * struct mapping - one line of /proc/PID/maps
 * @start: its first address
 * @end: the address after its last
 * @offset: the offset in the file at which it starts
 * @inode: the file's inode, or 0 for anonymous memory
 */
struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	uint64_t inode;
};

/**
 * struct maps - the mappings of one process that are already in the recording
 * @list: the mappings, in ascending order of address
 * @count: the length of @list
 */
struct maps {
	struct mapping *list;
	size_t count;
};

/**
 * maps_include_data() - record mappings of data from now on, as well as of code
 */
void maps_include_data(void);

/**
 * maps_read() - read the mappings of a thread's process
 * @tid: the thread
 *
 * Return: all of /proc/@tid/maps, which the caller frees, or NULL if the thread
 * has exited.
 */
char *maps_read(pid_t tid);

/**
 * maps_update() - record the mappings that are new or have changed
 * @maps: the known mappings, which are replaced by those in @text
 * @text: the result of maps_read(), which is overwritten
 * @pid: the process
 * @time: the timestamp to give the new records
 */
void maps_update(struct maps *maps, char *text, pid_t pid, uint64_t time);

/**
 * maps_find() - find the known mapping that contains an address
 * @maps: the known mappings
 * @address: the address
 *
 * Return: the mapping, or NULL.
 */
const struct mapping *maps_find(const struct maps *maps, uint64_t address);

/**
 * maps_clear() - forget all mappings, so that the next update records them again
 * @maps: the known mappings
 */
void maps_clear(struct maps *maps);

/**
 * maps_add_kernel() - record the addresses of the kernel and of its modules
 */
void maps_add_kernel(void);

#endif /* RECORD_MAPS_H */
