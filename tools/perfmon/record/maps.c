// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "record/maps.h"
#include "record/perfdata.h"
#include "util/alloc.h"
#include "util/procfs.h"

#define KERNEL_PID UINT32_MAX

/*
 * These are the bodies of PERF_RECORD_MMAP and PERF_RECORD_MMAP2, up to the
 * name.
 */
struct mmap_record {
	uint32_t pid, tid;
	uint64_t start, size, offset;
};

struct mmap2_record {
	struct mmap_record where;
	uint32_t major, minor;
	uint64_t inode, generation;
	uint32_t prot, flags;
};

static bool with_data;

void maps_include_data(void)
{
	with_data = true;
}

char *maps_read(pid_t tid)
{
	char *path = xasprintf("/proc/%d/maps", tid), *text = NULL;
	FILE *file = open_if_present(path);
	size_t size = 0;

	free(path);
	if (!file)
		return NULL;
	if (getdelim(&text, &size, '\0', file) <= 0) {
		free(text);
		text = NULL;
	}
	fclose(file);
	return text;
}

/*
 * Parse a line of /proc/PID/maps into @mapping and @record. Return: the
 * mapping's name, or NULL if the mapping is not to be recorded.
 */
static const char *parse(const char *line, struct mapping *mapping,
			 struct mmap2_record *record)
{
	char mode[5];
	int name = 0;

	if (sscanf(line,
		   "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %x:%x %" SCNu64
		   " %n",
		   &mapping->start, &mapping->end, mode, &mapping->offset,
		   &record->major, &record->minor, &mapping->inode, &name) != 7)
		return NULL;
	if (mode[2] != 'x' && !(with_data && mode[0] == 'r'))
		return NULL;

	record->where.start = mapping->start;
	record->where.size = mapping->end - mapping->start;
	record->where.offset = mapping->offset;
	record->inode = mapping->inode;
	record->prot = (mode[0] == 'r' ? PROT_READ : 0) |
		       (mode[1] == 'w' ? PROT_WRITE : 0) |
		       (mode[2] == 'x' ? PROT_EXEC : 0);
	record->flags = mode[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
	/*
	 * For a mapping called "//anon", perf looks for a JIT compiler's
	 * symbols.
	 */
	return line[name] ? line + name : "//anon";
}

void maps_update(struct maps *maps, char *text, pid_t pid, uint64_t time)
{
	struct perfdata_origin origin = { .pid = pid,
					  .tid = pid,
					  .time = time };
	struct maps fresh = { 0 };
	const char *line;

	while ((line = strsep(&text, "\n"))) {
		struct mmap2_record record = { .where = { pid, pid } };
		const struct mapping *known;
		struct mapping mapping;
		const char *name = parse(line, &mapping, &record);

		if (!name)
			continue;
		*append(fresh.list, fresh.count) = mapping;
		known = maps_find(maps, mapping.start);
		if (known && !memcmp(known, &mapping, sizeof(mapping)))
			continue;
		perfdata_add(PERF_RECORD_MMAP2,
			     PERF_RECORD_MISC_USER |
				     (record.prot & PROT_EXEC ?
					      0 :
					      PERF_RECORD_MISC_MMAP_DATA),
			     &record, sizeof(record), name, &origin);
	}
	maps_clear(maps);
	*maps = fresh;
}

static int compare_address(const void *key, const void *element)
{
	const struct mapping *mapping = element;
	uint64_t address = *(const uint64_t *)key;

	return address < mapping->start ? -1 : address >= mapping->end;
}

const struct mapping *maps_find(const struct maps *maps, uint64_t address)
{
	if (!maps->count)
		return NULL;
	return bsearch(&address, maps->list, maps->count, sizeof(*maps->list),
		       compare_address);
}

void maps_clear(struct maps *maps)
{
	free(maps->list);
	*maps = (struct maps){ 0 };
}

static void add_kernel_part(const char *name, uint64_t start, uint64_t size,
			    uint64_t offset)
{
	struct mmap_record record = { KERNEL_PID, 0, start, size, offset };

	perfdata_add(PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL, &record,
		     sizeof(record), name,
		     &(struct perfdata_origin){ .pid = KERNEL_PID });
}

/* Return: the address of _text, or 0 if kernel.kptr_restrict hides it. */
static uint64_t kernel_start(void)
{
	FILE *file = open_if_present("/proc/kallsyms");
	uint64_t address, start = 0;
	char name[8];

	if (!file)
		return 0;
	while (fscanf(file, "%" SCNx64 " %*c %7s%*[^\n]", &address, name) ==
	       2) {
		if (!strcmp(name, "_text")) {
			start = address;
			break;
		}
	}
	fclose(file);
	return start;
}

/*
 * Record each module. Return: the lowest address above @kernel at which one
 * lies.
 */
static uint64_t add_modules(uint64_t kernel)
{
	FILE *file = open_if_present("/proc/modules");
	uint64_t size, start, lowest = UINT64_MAX;
	char module[64];

	if (!file)
		return lowest;
	while (fscanf(file, "%63s %" SCNu64 " %*s %*s %*s %" SCNx64 "%*[^\n]",
		      module, &size, &start) == 3) {
		char *name = xasprintf("[%s]", module);

		if (start)
			add_kernel_part(name, start, size, 0);
		if (start > kernel && start < lowest)
			lowest = start;
		free(name);
	}
	fclose(file);
	return lowest;
}

void maps_add_kernel(void)
{
	uint64_t start = kernel_start();

	if (!start)
		warnx("kernel.kptr_restrict hides the kernel's addresses, so its symbols may not resolve");
	/*
	 * perf takes the end of this name as a symbol, and the offset as that
	 * symbol's address. From these it works out how far the kernel has been
	 * relocated.
	 */
	add_kernel_part("[kernel.kallsyms]_text", start,
			start ? add_modules(start) - start : 0, start);
}
