/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sampling buffer, as the format that fills it sees it. The portable formats
 * are in output/, and a unit may bring one for its hardware's own records.
 */
#ifndef _PFM_BASE_FORMAT_H
#define _PFM_BASE_FORMAT_H

#include <linux/types.h>

/* No format's argument has more bytes than this. */
#define PFM_FORMAT_ARG_MAX 256

struct pfm_format;
struct pfm_limits;
struct pfm_reason;
struct pfm_ring_writer;
struct pfm_sample;

/**
 * struct pfm_buffer - a context's sampling buffer
 * @format: how samples are laid out in it
 * @memory: the part that users map
 * @size: the bytes in @memory, which is a whole number of pages
 * @private: the format's own state, which users cannot reach
 * @task_ring: the format sets this if tasks are to be reported there
 * @limits: the context's
 * @flags: the context's PFM_FL_*
 * @full: the format sets this to mask the context until its restart
 */
struct pfm_buffer {
	const struct pfm_format *format;
	void *memory;
	size_t size;
	void *private;
	struct pfm_ring_writer *task_ring;
	struct pfm_limits *limits;
	u32 flags;
	bool full;
};

/**
 * struct pfm_buffer_size - the memory that a format asks for
 * @memory: the bytes that users can map
 * @private: the bytes of the format's own state
 */
struct pfm_buffer_size {
	u64 memory;
	size_t private;
};

/**
 * struct pfm_format - a way to lay out samples
 * @name: the name by which users ask for it
 * @version: its major and minor version, 16 bits each
 * @arg_size: the bytes in the argument that users pass with the name
 * @check: refuse a bad argument, or else say how much memory it calls for
 * @init: write the header into the zeroed memory
 * @record: store a sample in a buffer that is not full. It returns true to have
 *	PFM_MSG_RING sent to the reader. Interrupts are off, and it may be in an
 *	NMI
 * @rewind: empty the buffer, for a restart. A format without this operation
 *	never becomes full, because its reader frees the room through the
 *	mapping
 */
struct pfm_format {
	const char *name;
	u32 version;
	u32 arg_size;
	int (*check)(const struct pfm_buffer *buffer, const void *arg,
		     struct pfm_buffer_size *size, struct pfm_reason *why);
	int (*init)(struct pfm_buffer *buffer, const void *arg,
		    struct pfm_reason *why);
	bool (*record)(struct pfm_buffer *buffer,
		       const struct pfm_sample *sample);
	void (*rewind)(struct pfm_buffer *buffer);
};

#endif /* _PFM_BASE_FORMAT_H */
