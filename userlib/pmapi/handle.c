// SPDX-License-Identifier: MIT
/* The process's list of handles. Callers hold pmapi_fd_lock. */
#include <fcntl.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "error.h"
#include "handle.h"
#include "map.h"
#include "member.h"
#include "program.h"

static LIST_HEAD(, pmapi_handle) handles;

static bool is_for(const struct pmapi_handle *handle,
		   const struct pmapi_program *program)
{
	return handle->program.label.serial == program->label.serial;
}

static struct pmapi_handle *find_handle(const struct pmapi_program *program)
{
	struct pmapi_handle *handle;

	LIST_FOREACH(handle, &handles, link)
		if (is_for(handle, program))
			return handle;
	return NULL;
}

int pmapi_handle_open(const struct pmapi_program *program, int fd,
		      struct pmapi_handle **result)
{
	struct pmapi_handle *handle = pmapi_map(sizeof(*handle));
	const struct pmapi_handle *sibling = find_handle(program);

	if (!handle)
		return pmapi_no_memory();
	if (sibling) {
		close(fd);
		fd = sibling->target.fd;
	}
	handle->program = *program;
	handle->target =
		(struct pmapi_target){ fd, PFM_MEMBER_SELF, &handle->program };
	/* If this fails, the thread's reads take the ioctl. */
	handle->fast = pfm_fast_open(fd, program->pmds, program->count);
	LIST_INSERT_HEAD(&handles, handle, link);
	*result = handle;
	return 0;
}

void pmapi_handle_close(struct pmapi_handle *handle)
{
	LIST_REMOVE(handle, link);
	pfm_fast_close(handle->fast);
	if (!find_handle(&handle->program))
		close(handle->target.fd);
	munmap(handle, sizeof(*handle));
}

void pmapi_handles_close_all(void)
{
	while (!LIST_EMPTY(&handles))
		pmapi_handle_close(LIST_FIRST(&handles));
}

void pmapi_handles_revoke(const struct pmapi_target *deleted)
{
	struct pmapi_handle *handle;
	struct pfarg_info info;
	int shared = -1, blank;

	if (pfm_get_info(deleted->fd, &info) || info.state & PFM_STATE_LOADED)
		return;
	LIST_FOREACH(handle, &handles, link) {
		if (!is_for(handle, deleted->program))
			continue;
		handle->revoked = true;
		shared = handle->target.fd;
		if (handle->fast)
			(void)mmap(&handle->fast->page,
				   sizeof(handle->fast->page), PROT_READ,
				   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
				   0);
	}

	blank = shared < 0 ? -1 : eventfd(0, EFD_CLOEXEC);
	if (blank < 0)
		return;
	dup3(blank, shared, O_CLOEXEC);
	close(blank);
}
