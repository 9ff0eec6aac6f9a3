// SPDX-License-Identifier: MIT
/*
 * A file has a header that says where its events' attributes, its records and
 * its features are. A stream cannot go back to fill that in. It has only
 * records, the first of which carry the attributes and the features.
 */
#include <stdlib.h>
#include <unistd.h>

#include "record/datafile.h"
#include "record/features.h"
#include "record/perfdata.h"
#include "target/stream.h"
#include "util/base.h"

/* The perf tool defines these records, so <linux/perf_event.h> lacks them. */
#define RECORD_HEADER_ATTR    64
#define RECORD_FINISHED_ROUND 68
#define RECORD_EVENT_UPDATE   78
#define RECORD_HEADER_FEATURE 80

#define UPDATE_NAME 2

struct section {
	uint64_t offset;
	uint64_t size;
};

/* A stream has only the first two fields. */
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
 * @recording: what it holds
 * @header: its header, which covers only the records that have been written
 * @size: the number of bytes that have been written
 * @pending: the bytes that have not been written yet
 * @record: where in @pending the latest record starts
 * @failed: a write has failed
 */
static struct perfdata {
	int fd;
	const struct recording *recording;
	struct header header;
	uint64_t size;
	struct bytes pending;
	size_t record;
	bool failed;
} file;

/* Return: the offset in the file that the next pending byte will have. */
static uint64_t position(void)
{
	return file.size + file.pending.size;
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
	struct bytes *pending = &file.pending;

	if (!datafile_is_stream())
		write_at(pending->data, pending->size, file.size);
	else if (!file.failed)
		file.failed = !stream_write(file.fd, datafile_name(),
					    pending->data, pending->size);
	file.size += pending->size;
	pending->size = 0;
	return !file.failed;
}

bool perfdata_flush(void)
{
	if (!file.pending.size || !write_pending() || datafile_is_stream())
		return !file.failed;
	file.header.data.size = file.size - file.header.data.offset;
	return write_at(&file.header, sizeof(file.header), 0);
}

struct bytes *perfdata_begin(uint32_t type, uint16_t misc)
{
	struct perf_event_header header = { .type = type, .misc = misc };

	file.record = file.pending.size;
	put(&file.pending, &header, sizeof(header));
	return &file.pending;
}

size_t perfdata_room(void)
{
	return MAX_RECORD_SIZE - (file.pending.size - file.record);
}

void perfdata_end(const char *name, const struct perfdata_origin *origin)
{
	struct bytes *out = &file.pending;
	struct perf_event_header *header;

	if (name)
		put_padded(out, name, sizeof(uint64_t));
	if (origin) {
		put(out, origin, offsetof(struct perfdata_origin, id));
		put64(out, origin->id ?: FIRST_ID);
	}
	if (out->size - file.record > MAX_RECORD_SIZE)
		die("a record of %zu bytes is too large for perf's format",
		    out->size - file.record);
	header = (void *)(out->data + file.record);
	header->size = out->size - file.record;
}

void perfdata_end_round(void)
{
	perfdata_begin(RECORD_FINISHED_ROUND, 0);
	perfdata_end(NULL, NULL);
}

static void put_attr(size_t event)
{
	struct perf_event_attr attr = recording_attr(file.recording, event);

	put(&file.pending, &attr, ATTR_SIZE);
}

static void put_ids(size_t event)
{
	for (unsigned int cpu = 0; cpu < file.recording->nr_ids; cpu++)
		put64(&file.pending, recording_id(file.recording, event, cpu));
}

/* A file starts with the header, the events' ids, and the events' attributes. */
static void start_file(size_t count)
{
	uint64_t ids_size = file.recording->nr_ids * sizeof(uint64_t);
	struct header *header = &file.header;

	header->size = sizeof(*header);
	header->attr_size = ATTR_SIZE + sizeof(struct section);
	put(&file.pending, header, sizeof(*header));
	for (size_t i = 0; i < count; i++)
		put_ids(i);

	header->attrs =
		(struct section){ position(), count * header->attr_size };
	for (size_t i = 0; i < count; i++) {
		put_attr(i);
		put64(&file.pending, sizeof(*header) + i * ids_size);
		put64(&file.pending, ids_size);
	}
	header->data.offset = position();
}

/* A feature that a record cannot hold, such as a huge command line, is left out. */
static void stream_feature(unsigned int feature)
{
	struct bytes contents = { 0 };

	if (feature_put(&contents, feature, file.recording) &&
	    contents.size <= MAX_RECORD_SIZE - 3 * sizeof(uint64_t)) {
		put64(perfdata_begin(RECORD_HEADER_FEATURE, 0), feature);
		if (contents.size)
			put(&file.pending, contents.data, contents.size);
		put(&file.pending, &(uint64_t){ 0 },
		    -contents.size % sizeof(uint64_t));
		perfdata_end(NULL, NULL);
	}
	free(contents.data);
}

static void start_stream(size_t count)
{
	file.header.size = offsetof(struct header, attr_size);
	put(&file.pending, &file.header, file.header.size);
	for (size_t i = 0; i < count; i++) {
		perfdata_begin(RECORD_HEADER_ATTR, 0);
		put_attr(i);
		put_ids(i);
		perfdata_end(NULL, NULL);
	}
	for (unsigned int feature = 0; feature < NR_FEATURES; feature++)
		if (feature_is_known_early(feature))
			stream_feature(feature);
}

void perfdata_create(const char *path, const struct recording *recording)
{
	const struct events *events = &recording->events;

	file.recording = recording;
	file.fd = datafile_open(path);
	file.header = (struct header){ .magic = "PERFILE2" };
	if (datafile_is_stream())
		start_stream(events->count);
	else
		start_file(events->count);

	/*
	 * The events' names are in a feature, which a run that is killed never
	 * writes to its file. So give them in records too.
	 */
	for (size_t i = 0; i < events->count; i++) {
		put64(perfdata_begin(RECORD_EVENT_UPDATE, 0), UPDATE_NAME);
		put64(&file.pending, recording_id(recording, i, 0));
		perfdata_end(events->list[i].name, NULL);
	}
	if (!perfdata_flush())
		exit(STATUS_FAILED);
}

/* After a file's records comes a table of its features, and then those. */
static void end_file(void)
{
	struct section table[NR_FEATURES];
	struct bytes contents = { 0 };
	size_t count = 0;

	for (unsigned int feature = 0; feature < NR_FEATURES; feature++) {
		size_t start = contents.size;

		if (!feature_put(&contents, feature, file.recording))
			continue;
		table[count++] =
			(struct section){ start, contents.size - start };
		file.header.features[0] |= BIT(feature);
	}
	for (size_t i = 0; i < count; i++)
		table[i].offset += file.size + count * sizeof(*table);
	put(&file.pending, table, count * sizeof(*table));
	put(&file.pending, contents.data, contents.size);
	free(contents.data);
	if (write_pending())
		write_at(&file.header, sizeof(file.header), 0);
}

uint64_t perfdata_finish(void)
{
	if (perfdata_flush() && !datafile_is_stream())
		end_file();
	if (close(file.fd) && !file.failed) {
		warn("cannot write %s", datafile_name());
		return 0;
	}
	return file.failed ? 0 : file.size;
}
