// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "machine/cpus.h"
#include "record/perfdata.h"
#include "record/sideband.h"
#include "target/target.h"
#include "util/alloc.h"
#include "util/base.h"

#define BUFFER_SIZE (256 * 1024)

union record {
	struct perf_event_header header;
	struct {
		struct perf_event_header header;
		uint64_t id;
		uint64_t count;
	} lost;
	char bytes[UINT16_MAX];
};

static struct perf_event_mmap_page **buffers;
static size_t nr_buffers;
static uint64_t lost;

static bool open_on(struct target *target, int cpu, bool with_data)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERFDATA_FIELDS,
		.mmap = 1,
		.mmap2 = 1,
		.mmap_data = with_data,
		.comm = 1,
		.task = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
	void *buffer;
	int fd;

	fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1,
		     PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return false;
	buffer = mmap(NULL, getpagesize() + BUFFER_SIZE, PROT_READ | PROT_WRITE,
		      MAP_SHARED, fd, 0);
	if (buffer == MAP_FAILED)
		die_errno("cannot map the buffer for CPU %d's processes", cpu);
	*append(buffers, nr_buffers) = buffer;
	*append(target->wake_fds, target->nr_wake_fds) = fd;
	return true;
}

/*
 * Every CPU is watched, because a process that runs on the chosen CPUs may have
 * called exec on any other.
 */
bool sideband_open(struct target *target, bool with_data)
{
	bool opened = true;
	size_t count;
	int *cpus;

	count = cpus_online(&cpus);
	for (size_t i = 0; opened && i < count; i++)
		opened = open_on(target, cpus[i], with_data);
	free(cpus);
	return opened;
}

static void copy_record(union record *record)
{
	size_t size = record->header.size - sizeof(struct perfdata_origin);
	struct perfdata_origin origin;

	if (record->header.type == PERF_RECORD_LOST)
		lost += record->lost.count;
	/*
	 * Exit records are dropped. perf would forget the thread, and then
	 * could not attribute the samples from its last moments.
	 */
	if (record->header.type == PERF_RECORD_LOST ||
	    record->header.type == PERF_RECORD_EXIT)
		return;

	memcpy(&origin, record->bytes + size, sizeof(origin));
	origin.id = 0;
	perfdata_add(record->header.type, record->header.misc,
		     &record->header + 1, size - sizeof(record->header), NULL,
		     &origin);
}

static void copy_buffer(struct perf_event_mmap_page *page)
{
	/*
	 * The acquire keeps the reads of the records after the read of the
	 * head. The release below keeps them before the kernel may reuse their
	 * space.
	 */
	uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
	const char *data = (const char *)page + page->data_offset;
	uint64_t tail = page->data_tail;
	static union record record;

	/* On i386, the kernel's head has only 32 bits. */
	while ((unsigned long)tail != (unsigned long)head) {
		size_t start = tail % BUFFER_SIZE, size, first;

		size = ((const struct perf_event_header *)(data + start))->size;
		first = MIN(size, BUFFER_SIZE - start);
		memcpy(mempcpy(&record, data + start, first), data,
		       size - first);
		copy_record(&record);
		tail += size;
	}
	__atomic_store_n(&page->data_tail, head, __ATOMIC_RELEASE);
}

uint64_t sideband_copy(void)
{
	for (size_t i = 0; i < nr_buffers; i++)
		copy_buffer(buffers[i]);
	return lost;
}
