/* SPDX-License-Identifier: MIT */
/*
 * A handle is what a thread keeps of its own program between calls. The callers
 * of these functions hold pmapi_fd_lock.
 */
#ifndef PMAPI_HANDLE_H
#define PMAPI_HANDLE_H

#include <stdatomic.h>
#include <sys/queue.h>

#include <perfmon/perfmon_fast.h>

#include "member.h"

/**
 * struct pmapi_handle - one thread's reference to its context
 * @target: the thread. All the handles on a context share one descriptor,
 *	because a process may have more threads than descriptors
 * @program: the program that the context counts
 * @fast: the thread's fast-read page, or NULL
 * @revoked: this process has deleted the program, so @target no longer works
 * @link: its place in the list of all handles
 */
struct pmapi_handle {
	struct pmapi_target target;
	struct pmapi_program program;
	struct pfm_fast *fast;
	atomic_bool revoked;

	LIST_ENTRY(pmapi_handle) link;
};

#pragma GCC visibility push(hidden)

/**
 * pmapi_handle_open() - give the calling thread a handle on its context
 * @program: the program that the context counts
 * @fd: the context. After a success, the handle owns this descriptor
 * @result: receives the handle
 */
int pmapi_handle_open(const struct pmapi_program *program, int fd,
		      struct pmapi_handle **result);

/**
 * pmapi_handle_close() - free a handle, and its descriptor if no other has it
 * @handle: the calling thread's handle
 */
void pmapi_handle_close(struct pmapi_handle *handle);

/**
 * pmapi_handles_close_all() - in a forked child, free every handle
 */
void pmapi_handles_close_all(void);

/**
 * pmapi_handles_revoke() - make the handles on a deleted program let go of it
 * @deleted: the target of the delete. Nothing is done if its context is still
 *	loaded on other threads
 *
 * An idle thread's handle would keep the unloaded context alive, and that would
 * keep the counters from perf. Only its own thread may free a handle. So its
 * page and its descriptor are replaced by ones on which every call fails.
 */
void pmapi_handles_revoke(const struct pmapi_target *deleted);

#pragma GCC visibility pop

#endif /* PMAPI_HANDLE_H */
