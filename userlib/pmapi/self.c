// SPDX-License-Identifier: MIT
/*
 * The mythread and mygroup scopes. A thread's first call finds its context, and
 * keeps a handle on it with a fast-read page. The handle is only a cache: once
 * a debugger or another member has deleted the program, the module refuses it,
 * and the thread looks again.
 */
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

#include <perfmon/perfmon_fast.h>

#include "internal.h"

/* One for all the handles on a context: threads can outnumber descriptors. */
struct shared {
	struct pmapi_program program;
	int fd;
	unsigned int handles;
};

struct handle {
	struct pmapi_target target;
	struct pfm_fast *fast;
	struct shared *shared;

	LIST_ENTRY(handle) link;
};

/* pmapi_lock() protects the list, and the count in each struct shared. */
static LIST_HEAD(, handle) handles;

static __thread struct handle *self;

static pthread_key_t exit_key;
static bool have_exit_key;

static void free_handle(struct handle *handle)
{
	LIST_REMOVE(handle, link);
	pfm_fast_close(handle->fast);
	if (!--handle->shared->handles) {
		close(handle->shared->fd);
		free(handle->shared);
	}
	free(handle);
}

static void release(void)
{
	struct handle *handle = self;

	if (!handle)
		return;
	self = NULL;
	pmapi_lock();
	free_handle(handle);
	pmapi_unlock();
}

static void at_thread_exit(void *handle UNUSED)
{
	release();
}

/* A child has no program, and must not keep its parent's hold on the PMU. */
static void in_child(void)
{
	struct handle *handle, *next;

	for (handle = LIST_FIRST(&handles); handle; handle = next) {
		next = LIST_NEXT(handle, link);
		free_handle(handle);
	}
	self = NULL;
}

static __attribute__((constructor)) void add_hooks(void)
{
	have_exit_key = !pthread_key_create(&exit_key, at_thread_exit);
	pthread_atfork(NULL, NULL, in_child);
}

static struct shared *find_shared(uint64_t serial)
{
	struct handle *handle;

	LIST_FOREACH(handle, &handles, link)
		if (handle->shared->program.label.serial == serial)
			return handle->shared;
	return NULL;
}

/* Gives the thread a handle on the context at @fd, and on success takes @fd. */
static int acquire(const struct pmapi_program *program, int fd)
{
	struct handle *handle = calloc(1, sizeof(*handle));
	struct shared *fresh = malloc(sizeof(*fresh)), *shared;

	if (!handle || !fresh || !have_exit_key ||
	    pthread_setspecific(exit_key, handle)) {
		free(handle);
		free(fresh);
		return pmapi_no_memory();
	}
	*fresh = (struct shared){ .program = *program, .fd = fd };

	pmapi_lock();
	shared = find_shared(program->label.serial) ?: fresh;
	shared->handles++;
	handle->shared = shared;
	handle->target = (struct pmapi_target){ shared->fd, PFM_MEMBER_SELF,
						&shared->program };
	/* If this fails, the thread's reads take the ioctl. */
	handle->fast = pfm_fast_open(shared->fd, program->pmds, program->count);
	LIST_INSERT_HEAD(&handles, handle, link);
	pmapi_unlock();

	self = handle;
	if (shared != fresh) {
		free(fresh);
		close(fd);
	}
	return 0;
}

static int set_program(const pm_prog_t *prog, enum pmapi_scope scope)
{
	struct pmapi_program program;
	int err = pmapi_program_check(prog, scope, &program), fd;

	err = err ?: pmapi_load(gettid(), &program, &fd);
	if (err)
		return err;

	release();
	err = acquire(&program, fd);
	if (err) {
		pfm_unload_context(fd);
		close(fd);
		return err;
	}
	err = pmapi_begin(&self->target);
	if (err) {
		pfm_unload_context(self->target.fd);
		release();
	}
	return err;
}

static __attribute__((cold)) int find_and_run(pmapi_op_t *op, void *result)
{
	struct pmapi_program program;
	int err = pmapi_ready(), fd;

	release();
	err = err ?: pmapi_context_find(gettid(), &program, &fd);
	if (err)
		return err;
	err = acquire(&program, fd);
	if (!err)
		return op(&self->target, result);
	close(fd);
	return err;
}

static int on_self(pmapi_op_t *op, void *result)
{
	int err = self ? op(&self->target, result) : PM_ERR_NOPROGRAM;

	return err == PM_ERR_NOPROGRAM ? find_and_run(op, result) : err;
}

static int delete_program(pmapi_op_t *op)
{
	int err = on_self(op, NULL);

	if (!err)
		release();
	return err;
}

int pm_get_data_mythread(pm_data_t *data)
{
	const struct handle *handle = self;
	const struct pmapi_program *program;
	uint64_t values[MAX_COUNTERS];

	if (!handle || !handle->fast || !data)
		return on_self(pmapi_thread_get_data, data);

	program = handle->target.program;
	if (pfm_fast_read(handle->fast, values, program->count))
		return on_self(pmapi_thread_get_data, data);
	*data = (pm_data_t){ 0 };
	for (unsigned int i = 0; i < program->count; i++)
		data->accu[program->counter_of[i]] = (long long)values[i];
	return 0;
}

int pm_set_program_mythread(pm_prog_t *prog)
{
	return set_program(prog, SCOPE_THREAD);
}

int pm_get_program_mythread(pm_prog_t *prog)
{
	return on_self(pmapi_thread_get_program, prog);
}

int pm_start_mythread(void)
{
	return on_self(pmapi_thread_start, NULL);
}

int pm_stop_mythread(void)
{
	return on_self(pmapi_thread_stop, NULL);
}

int pm_reset_data_mythread(void)
{
	return on_self(pmapi_thread_reset, NULL);
}

int pm_delete_program_mythread(void)
{
	return delete_program(pmapi_thread_delete);
}

int pm_set_program_mygroup(pm_prog_t *prog)
{
	return set_program(prog, SCOPE_GROUP);
}

int pm_get_program_mygroup(pm_prog_t *prog)
{
	return on_self(pmapi_group_get_program, prog);
}

int pm_start_mygroup(void)
{
	return on_self(pmapi_group_start, NULL);
}

int pm_stop_mygroup(void)
{
	return on_self(pmapi_group_stop, NULL);
}

int pm_reset_data_mygroup(void)
{
	return on_self(pmapi_group_reset, NULL);
}

int pm_get_data_mygroup(pm_data_t *data)
{
	return on_self(pmapi_group_get_data, data);
}

int pm_delete_program_mygroup(void)
{
	return delete_program(pmapi_group_delete);
}
