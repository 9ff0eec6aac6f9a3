// SPDX-License-Identifier: MIT
/*
 * The thread and group scopes. Each call finds the context afresh, so the
 * module checks the caller's rights over the thread every time.
 */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include <perfmon/perfmon_group.h>

#include "debugger.h"
#include "error.h"
#include "handle.h"
#include "init.h"
#include "lock.h"
#include "member.h"
#include "program.h"

/* Signal 0 sends nothing, and fails with EPERM only if the pair is right. */
static int check_thread(pid_t pid, tid_t tid)
{
	if (!tgkill(pid, tid, 0) || errno == EPERM)
		return 0;
	return pmapi_fail(PM_ERR_NOTHREAD, "process %d has no thread %d", pid,
			  tid);
}

static int identify(struct pmapi_target *target, tid_t tid)
{
	struct pfarg_member member = { .tid = tid };
	int err = pmapi_call(pfm_get_member(target->fd, &member));

	target->member = member.id;
	return err;
}

static int load_and_begin(tid_t tid, const struct pmapi_program *program)
{
	struct pmapi_target target = { .program = program };
	int err = pmapi_load(tid, program, &target.fd);

	if (err)
		return err;
	err = identify(&target, tid) ?: pmapi_begin(&target);
	if (err)
		pfm_unload_context(target.fd);
	close(target.fd);
	return err;
}

static int set_program(pid_t pid, tid_t tid, const pm_prog_t *prog,
		       enum pmapi_scope scope)
{
	struct pmapi_program program;
	int err = pmapi_program_check(prog, scope, &program);

	err = err ?: check_thread(pid, tid);
	if (err)
		return err;
	pmapi_lock(&pmapi_fd_lock);
	err = load_and_begin(tid, &program);
	pmapi_unlock(&pmapi_fd_lock);
	return err;
}

int pmapi_on_thread(pid_t pid, tid_t tid, pmapi_op_t *op, void *result)
{
	struct pmapi_program program;
	struct pmapi_target target = { .program = &program };
	int err = pmapi_ready() ?: check_thread(pid, tid);

	if (err)
		return err;
	pmapi_lock(&pmapi_fd_lock);
	err = pmapi_context_find(tid, &program, &target.fd);
	if (!err) {
		err = identify(&target, tid) ?: op(&target, result);
		if (op == pmapi_thread_delete || op == pmapi_group_delete)
			pmapi_handles_revoke(&target);
		close(target.fd);
	}
	pmapi_unlock(&pmapi_fd_lock);
	return err;
}

int pm_set_program_thread(pid_t pid, tid_t tid, pm_prog_t *prog)
{
	return set_program(pid, tid, prog, SCOPE_THREAD);
}

int pm_get_program_thread(pid_t pid, tid_t tid, pm_prog_t *prog)
{
	return pmapi_on_thread(pid, tid, pmapi_thread_get_program, prog);
}

int pm_start_thread(pid_t pid, tid_t tid)
{
	return pmapi_on_thread(pid, tid, pmapi_thread_start, NULL);
}

int pm_stop_thread(pid_t pid, tid_t tid)
{
	return pmapi_on_thread(pid, tid, pmapi_thread_stop, NULL);
}

int pm_reset_data_thread(pid_t pid, tid_t tid)
{
	return pmapi_on_thread(pid, tid, pmapi_thread_reset, NULL);
}

int pm_get_data_thread(pid_t pid, tid_t tid, pm_data_t *data)
{
	return pmapi_on_thread(pid, tid, pmapi_thread_get_data, data);
}

int pm_delete_program_thread(pid_t pid, tid_t tid)
{
	return pmapi_on_thread(pid, tid, pmapi_thread_delete, NULL);
}

int pm_set_program_group(pid_t pid, tid_t tid, pm_prog_t *prog)
{
	return set_program(pid, tid, prog, SCOPE_GROUP);
}

int pm_get_program_group(pid_t pid, tid_t tid, pm_prog_t *prog)
{
	return pmapi_on_thread(pid, tid, pmapi_group_get_program, prog);
}

int pm_start_group(pid_t pid, tid_t tid)
{
	return pmapi_on_thread(pid, tid, pmapi_group_start, NULL);
}

int pm_stop_group(pid_t pid, tid_t tid)
{
	return pmapi_on_thread(pid, tid, pmapi_group_stop, NULL);
}

int pm_reset_data_group(pid_t pid, tid_t tid)
{
	return pmapi_on_thread(pid, tid, pmapi_group_reset, NULL);
}

int pm_get_data_group(pid_t pid, tid_t tid, pm_data_t *data)
{
	return pmapi_on_thread(pid, tid, pmapi_group_get_data, data);
}

int pm_delete_program_group(pid_t pid, tid_t tid)
{
	return pmapi_on_thread(pid, tid, pmapi_group_delete, NULL);
}
