// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "events/events.h"
#include "record/datafile.h"
#include "record/perfdata.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/procfs.h"

/* The perf tool defines this record, so <linux/perf_event.h> lacks it. */
#define RECORD_EVENT_UPDATE 78
#define UPDATE_NAME	    2

/*
 * Feature sections describe the run. They follow the records, in the order of
 * these numbers, which are their bits in the header.
 */
enum feature {
	HOSTNAME = 3,
	OSRELEASE,
	TOOL_VERSION,
	ARCH,
	CPU_COUNTS,
	CPU_DESCRIPTION,
	COMMAND_LINE = 11,
	EVENT_DESCRIPTIONS,
	BRANCH_STACK = 15,
	NR_FEATURES
};

/*
 * This size covers every field that we set, and older versions of perf accept
 * it.
 */
#define ATTR_SIZE PERF_ATTR_SIZE_VER5

struct section {
	uint64_t offset;
	uint64_t size;
};

struct header {
	char magic[8];
	uint64_t size;
	uint64_t attr_size;
	struct section attrs;
	struct section data;
	struct section unused;
	uint64_t features[4];
};

/**
 * struct perfdata - the state of the recording
 * @fd: its descriptor
 * @events: its events
 * @attrs: the same events, in perf's form
 * @header: its header, which covers only the records that have been written
 * @size: the number of bytes that have been written
 * @pending: a stream in memory, for the bytes that have not been written yet
 * @buffer: the contents of @pending, as of its last fflush()
 * @nr_pending: the length of @buffer
 * @failed: a write has failed
 * @closed: the recording is finished, and further records are dropped
 */
static struct perfdata {
	int fd;
	const struct events *events;
	struct perf_event_attr *attrs;
	struct header header;
	uint64_t size;
	FILE *pending;
	char *buffer;
	size_t nr_pending;
	bool failed;
	bool closed;
} file;

static void put(const void *bytes, size_t size)
{
	if (size && fwrite(bytes, size, 1, file.pending) != 1)
		die("out of memory");
}

static void put32(uint32_t value)
{
	put(&value, sizeof(value));
}

static void put64(uint64_t value)
{
	put(&value, sizeof(value));
}

static size_t padded_size(const char *text)
{
	return roundup(strlen(text) + 1, sizeof(uint64_t));
}

static void put_padded(const char *text)
{
	put(text, strlen(text));
	put(&(uint64_t){ 0 }, padded_size(text) - strlen(text));
}

static void put_string(const char *text)
{
	put32(padded_size(text));
	put_padded(text);
}

/* Return: the offset in the file that the next byte from put() will have. */
static uint64_t position(void)
{
	return file.size + ftello(file.pending);
}

static bool write_at(const void *bytes, size_t size, uint64_t offset)
{
	for (size_t done = 0; !file.failed && done < size;) {
		ssize_t n = pwrite(file.fd, (const char *)bytes + done,
				   size - done, offset + done);

		file.failed = n <= 0;
		if (file.failed)
			warn("cannot write %s", datafile_name());
		done += n;
	}
	return !file.failed;
}

static bool write_pending(void)
{
	if (fflush(file.pending))
		die("out of memory");
	if (write_at(file.buffer, file.nr_pending, file.size))
		file.size += file.nr_pending;
	rewind(file.pending);
	return !file.failed;
}

bool perfdata_flush(void)
{
	if (position() == file.size || !write_pending())
		return !file.failed;
	file.header.data.size = file.size - file.header.data.offset;
	return write_at(&file.header, sizeof(file.header), 0);
}

void perfdata_add(uint32_t type, uint16_t misc, const void *body, size_t size,
		  const char *name, const struct perfdata_origin *origin)
{
	struct perf_event_header header = {
		.type = type,
		.misc = misc,
		.size = sizeof(header) + size + (name ? padded_size(name) : 0) +
			(origin ? sizeof(*origin) : 0),
	};

	/*
	 * A command that outlives the recording is still traced, and still
	 * causes records.
	 */
	if (file.closed)
		return;
	put(&header, sizeof(header));
	put(body, size);
	if (name)
		put_padded(name);
	if (origin) {
		put(origin, offsetof(struct perfdata_origin, id));
		put64(origin->id ?: perfdata_id(0));
	}
}

static struct perf_event_attr describe(const struct event *event,
				       uint64_t fields, unsigned int frequency)
{
	bool kernel = event->spec.event.plm & PFM_PLM0;
	bool user = event->spec.event.plm & PFM_PLM3;

	return (struct perf_event_attr){
		.type = PERF_TYPE_RAW,
		.size = ATTR_SIZE,
		.config = event->traits.selector,
		.config1 = event->spec.ldlat,
		.sample_period = frequency ?: event->period,
		.sample_type = fields,
		.exclude_user = !user,
		.exclude_kernel = !kernel,
		.mmap = 1,
		.mmap2 = 1,
		.mmap_data = !!(fields & PERF_SAMPLE_ADDR),
		.comm = 1,
		.freq = !!frequency,
		.precise_ip = !!(event->spec.flags & PFM_EVENT_PRECISE),
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.branch_sample_type = fields & PERF_SAMPLE_BRANCH_STACK ?
					      PERF_SAMPLE_BRANCH_ANY :
					      0,
	};
}

/* The file starts with the header, the events' ids, and the events' attributes. */
static void put_preamble(void)
{
	size_t count = file.events->count;
	struct header *header = &file.header;

	*header = (struct header){
		.magic = "PERFILE2",
		.size = sizeof(*header),
		.attr_size = ATTR_SIZE + sizeof(struct section),
	};
	put(header, sizeof(*header));
	for (size_t i = 0; i < count; i++)
		put64(perfdata_id(i));

	header->attrs =
		(struct section){ position(), count * header->attr_size };
	for (size_t i = 0; i < count; i++) {
		put(&file.attrs[i], ATTR_SIZE);
		put64(sizeof(*header) + i * sizeof(uint64_t));
		put64(sizeof(uint64_t));
	}

	/*
	 * The events' names are in a feature section, which a run that is
	 * killed never writes. So give them in records too.
	 */
	header->data.offset = position();
	for (size_t i = 0; i < count; i++) {
		uint64_t update[] = { UPDATE_NAME, perfdata_id(i) };

		perfdata_add(RECORD_EVENT_UPDATE, 0, update, sizeof(update),
			     file.events->list[i].name, NULL);
	}
}

void perfdata_create(const char *path, const struct events *events,
		     uint64_t fields, unsigned int frequency)
{
	file.events = events;
	file.fd = datafile_open(path);
	file.pending = memstream_open(&file.buffer, &file.nr_pending);

	file.attrs = xcalloc(events->count, sizeof(*file.attrs));
	for (size_t i = 0; i < events->count; i++)
		file.attrs[i] = describe(&events->list[i], fields, frequency);
	put_preamble();
	if (!perfdata_flush())
		exit(STATUS_FAILED);
}

static void put_command_line(char **argv)
{
	uint32_t count = 0;

	while (argv[count])
		count++;
	put32(count);
	while (*argv)
		put_string(*argv++);
}

static void put_event_descriptions(void)
{
	put32(file.events->count);
	put32(ATTR_SIZE);
	for (size_t i = 0; i < file.events->count; i++) {
		put(&file.attrs[i], ATTR_SIZE);
		put32(1);
		put_string(file.events->list[i].name);
		put64(perfdata_id(i));
	}
}

static void put_feature(enum feature feature, char **argv)
{
	struct utsname kernel;
	char *text;

	uname(&kernel);
	switch (feature) {
	case HOSTNAME:
		put_string(kernel.nodename);
		break;
	case OSRELEASE:
		put_string(kernel.release);
		break;
	case TOOL_VERSION:
		put_string("perfmon " VERSION);
		break;
	case ARCH:
		put_string(kernel.machine);
		break;
	case CPU_COUNTS:
		put32(sysconf(_SC_NPROCESSORS_CONF));
		put32(sysconf(_SC_NPROCESSORS_ONLN));
		break;
	case CPU_DESCRIPTION:
		text = read_field("model name", "/proc/cpuinfo");
		put_string(text ?: "");
		free(text);
		break;
	case COMMAND_LINE:
		put_command_line(argv);
		break;
	case EVENT_DESCRIPTIONS:
		put_event_descriptions();
		break;
	default:
		break;
	}
}

uint64_t perfdata_finish(char **argv)
{
	uint64_t features = BIT(HOSTNAME) | BIT(OSRELEASE) | BIT(TOOL_VERSION) |
			    BIT(ARCH) | BIT(CPU_COUNTS) | BIT(CPU_DESCRIPTION) |
			    BIT(COMMAND_LINE) | BIT(EVENT_DESCRIPTIONS);
	struct section table[NR_FEATURES] = { 0 }, *section = table;
	uint64_t table_offset;
	size_t table_size;

	if (file.attrs->sample_type & PERF_SAMPLE_BRANCH_STACK)
		features |= BIT(BRANCH_STACK);
	perfdata_flush();
	file.closed = true;
	table_offset = position();
	table_size = __builtin_popcountll(features) * sizeof(*table);
	put(table, table_size);

	for (int feature = 0; feature < NR_FEATURES; feature++) {
		if (!(features & BIT(feature)))
			continue;
		section->offset = position();
		put_feature(feature, argv);
		section->size = position() - section->offset;
		section++;
	}

	file.header.features[0] = features;
	if (!write_pending() || !write_at(table, table_size, table_offset) ||
	    !write_at(&file.header, sizeof(file.header), 0))
		return 0;
	if (!close(file.fd))
		return file.size;
	warn("cannot write %s", datafile_name());
	return 0;
}
