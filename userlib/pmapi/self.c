// SPDX-License-Identifier: MIT
/*
 * The mythread and mygroup scopes. A thread's first call finds its context, and
 * keeps a handle on it with a fast-read page. The handle is only a cache: once
 * a debugger or another member has deleted the program, the module refuses it,
 * and the thread looks again.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

#include "../pfmlib/base/bits.h"
#include "debugger.h"
#include "error.h"
#include "handle.h"
#include "init.h"
#include "lock.h"
#include "member.h"
#include "program.h"
#include "self.h"

static __thread struct pmapi_handle *self;

/*
 * The thread is in a call that uses its handle. If a signal handler makes a call
 * meanwhile, it may use the handle too, but must not free or replace it.
 */
static __thread bool in_call;

static pthread_key_t exit_key;
static bool have_exit_key;

/*
 * Marks the thread as being in a call. Returns whether it was in one already.
 */
static bool enter(void)
{
	bool nested = in_call;

	in_call = true;
	atomic_signal_fence(memory_order_seq_cst);
	return nested;
}

static void leave(bool nested)
{
	atomic_signal_fence(memory_order_seq_cst);
	in_call = nested;
}

static void release_locked(void)
{
	if (self)
		pmapi_handle_close(self);
	self = NULL;
}

static void release(void)
{
	pmapi_lock(&pmapi_fd_lock);
	release_locked();
	pmapi_unlock(&pmapi_fd_lock);
}

/*
 * The thread stays marked as being in a call, so that it cannot open another
 * handle, which nothing would free.
 */
static void at_thread_exit(void *none UNUSED)
{
	enter();
	release();
}

void pmapi_self_init(void)
{
	have_exit_key = !pthread_key_create(&exit_key, at_thread_exit);
}

void pmapi_self_forget(void)
{
	pmapi_handles_close_all();
	self = NULL;
}

static int load_own(const struct pmapi_program *program)
{
	int fd, err = pmapi_load(gettid(), program, &fd);

	if (err)
		return err;
	release_locked();
	err = pmapi_handle_open(program, fd, &self);
	if (err) {
		pfm_unload_context(fd);
		close(fd);
	}
	return err;
}

static int find_own(void)
{
	struct pmapi_program program;
	int fd, err;

	release_locked();
	err = pmapi_context_find(gettid(), &program, &fd);
	if (err)
		return err;
	err = pmapi_handle_open(&program, fd, &self);
	if (err)
		close(fd);
	return err;
}

/* Gives the thread a handle on a @fresh program, or else on the one it has. */
static __attribute__((cold)) int open_handle(const struct pmapi_program *fresh)
{
	int err = pmapi_ready();

	if (err)
		return err;
	if (!have_exit_key || pthread_setspecific(exit_key, &exit_key))
		return pmapi_no_memory();
	pmapi_lock(&pmapi_fd_lock);
	err = fresh ? load_own(fresh) : find_own();
	pmapi_unlock(&pmapi_fd_lock);
	return err;
}

static int on_handle(pmapi_op_t *op, void *result)
{
	const struct pmapi_handle *handle = self;
	int err = op(&handle->target, result);

	return err && handle->revoked ? pmapi_just_deleted() : err;
}

static int begin(const struct pmapi_target *leader, void *none UNUSED)
{
	return pmapi_begin(leader);
}

static int load_and_begin(const struct pmapi_program *program)
{
	int err = open_handle(program);

	if (err)
		return err;
	err = on_handle(begin, NULL);
	if (err) {
		pfm_unload_context(self->target.fd);
		release();
	}
	return err;
}

static int set_program(pm_prog_t *prog, enum pmapi_scope scope)
{
	struct pmapi_program program;
	bool nested = enter();
	int err;

	if (!nested)
		err = pmapi_program_check(prog, scope, &program) ?:
			      load_and_begin(&program);
	else if (scope == SCOPE_GROUP)
		err = pm_set_program_group(getpid(), gettid(), prog);
	else
		err = pm_set_program_thread(getpid(), gettid(), prog);
	leave(nested);
	return err;
}

static int find_and_run(pmapi_op_t *op, void *result, bool nested)
{
	int err = self ? on_handle(op, result) : PM_ERR_NOPROGRAM;

	if (err != PM_ERR_NOPROGRAM)
		return err;
	if (nested)
		return pmapi_on_thread(getpid(), gettid(), op, result);
	return open_handle(NULL) ?: on_handle(op, result);
}

static int on_self(pmapi_op_t *op, void *result)
{
	bool nested = enter();
	int err = find_and_run(op, result, nested);

	leave(nested);
	return err;
}

static int delete_program(pmapi_op_t *op)
{
	bool nested = enter();
	int err = find_and_run(op, NULL, nested);

	if (!err && self) {
		pmapi_lock(&pmapi_fd_lock);
		pmapi_handles_revoke(&self->target);
		if (!nested)
			release_locked();
		pmapi_unlock(&pmapi_fd_lock);
	}
	leave(nested);
	return err;
}

/* Returns whether the fast page gave counts that have missed no events. */
static bool read_fast(const struct pmapi_handle *handle, pm_data_t *data)
{
	const struct pmapi_program *program = &handle->program;
	const struct pfm_fast *fast = handle->fast;
	uint64_t values[MAX_COUNTERS];

	if (!fast || !__pfm_fast_seq(fast) ||
	    pfm_fast_read(fast, values, program->count))
		return false;

	/* The page's limits are up to date only while the page is valid. */
	if (!__pfm_fast_seq(fast))
		return false;
	__pfm_fast_barrier();
	if (fast->page.limits & (PFM_LIMIT_TAKEN | PFM_LIMIT_KIND))
		return false;

	*data = (pm_data_t){ 0 };
	for (unsigned int i = 0; i < program->count; i++)
		data->accu[program->counter_of[i]] = (long long)values[i];
	return true;
}

int pm_get_data_mythread(pm_data_t *data)
{
	bool nested = enter();
	bool done = self && data && read_fast(self, data);

	leave(nested);
	return done ? 0 : on_self(pmapi_thread_get_data, data);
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
