/* SPDX-License-Identifier: MIT */
/* What a thread keeps of its own program between calls. */
#ifndef PMAPI_HANDLE_H
#define PMAPI_HANDLE_H

#include <stdatomic.h>
#include <sys/queue.h>

#include <perfmon/perfmon_fast.h>

#include "internal.h"

/**
 * struct pmapi_handle - one thread's hold on its context
 * @target: the thread. The handles on a context share one descriptor, since
 *	threads can outnumber descriptors
 * @program: the context's
 * @fast: the thread's fast-read page, or NULL
 * @revoked: this process has deleted the program, and @target is of no more use
 * @link: in the list of all handles
 */
struct pmapi_handle {
	struct pmapi_target target;
	struct pmapi_program program;
	struct pfm_fast *fast;
	atomic_bool revoked;

	LIST_ENTRY(pmapi_handle) link;
};

#pragma GCC visibility push(hidden)

int pmapi_handle_open(const struct pmapi_program *program, int fd,
		      struct pmapi_handle **result);
void pmapi_handle_close(struct pmapi_handle *handle);
void pmapi_handles_close_all(void);
void pmapi_handles_revoke(const struct pmapi_target *deleted);

#pragma GCC visibility pop

#endif /* PMAPI_HANDLE_H */
