// SPDX-License-Identifier: MIT
/*
 * The system scope. Only the process that set the program has its descriptors,
 * so only that process can use it, and the program ends with it.
 */
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include <perfmon/perfmon_group.h>

#include "../pfmlib/base/bits.h"
#include "error.h"
#include "init.h"
#include "lock.h"
#include "program.h"
#include "system.h"

/* Linux for x86 cannot be built for more CPUs than this. */
#define MAX_CPUS 8192

typedef int system_op_t(int fd, void *result);

/*
 * Reading the state below takes this lock, and changing it pmapi_fd_lock too. So
 * a signal handler that reads the counts never waits for a fork(), which may in
 * turn be waiting for the malloc() that the handler interrupted.
 */
static struct pmapi_lock lock = PMAPI_LOCK_INITIALIZER;

/* With no contexts, there is no program. */
static struct pmapi_program program;
static int contexts[MAX_CPUS];
static int nr_contexts;

static void close_contexts(void)
{
	while (nr_contexts)
		close(contexts[--nr_contexts]);
}

void pmapi_system_forget(void)
{
	close_contexts();
	/* Another of the parent's threads may have been reading. */
	pthread_mutex_init(&lock.mutex, NULL);
}

static int on_each(system_op_t *op, void *result)
{
	int err = pmapi_ready();

	if (!err && !nr_contexts)
		err = pmapi_fail(PM_ERR_NOPROGRAM,
				 "this process has not called pm_set_program()");
	for (int i = 0; !err && i < nr_contexts; i++)
		err = op(contexts[i], result);
	return err;
}

static int on_system(system_op_t *op, void *result)
{
	int err;

	pmapi_lock(&lock);
	err = on_each(op, result);
	pmapi_unlock(&lock);
	return err;
}

static int start(int fd, void *none UNUSED)
{
	return pmapi_call(pfm_start(fd, NULL));
}

static int stop(int fd, void *none UNUSED)
{
	return pmapi_call(pfm_stop(fd));
}

static int reset(int fd, void *none UNUSED)
{
	if (program.label.prog.mode.b.proctree)
		return pmapi_call(pfm_control(fd, 0, PFM_OP_RESET_ALL));
	return pmapi_context_zero(fd, &program);
}

static int get_program(int fd, void *result)
{
	pm_prog_t *prog = result;
	struct pfarg_info info;

	if (pfm_get_info(fd, &info))
		return pmapi_refused();
	*prog = program.label.prog;
	prog->mode.b.count = !!(info.state & PFM_STATE_STARTED);
	return 0;
}

static int add_counts(int fd, void *data)
{
	return pmapi_context_add_counts(fd, 0, &program, data);
}

static int check_complete(int fd, void *none UNUSED)
{
	struct pfarg_info info;

	return pmapi_call(pfm_get_info(fd, &info)) ?:
		       pmapi_context_check_complete(fd, 0, &program, &info);
}

/* Closing is not enough while a child of vfork() has the descriptor too. */
static int unload(int fd, void *none UNUSED)
{
	return pmapi_call(pfm_unload_context(fd));
}

/*
 * Gives PM_ERR_NOTHREAD if @target is a CPU that this machine can never have.
 */
static int add_context(int flags, int target)
{
	int fd, err = pmapi_context_create(&program, flags, &fd);

	if (err)
		return err;
	if (!pfm_attach(fd, 0, target)) {
		contexts[nr_contexts++] = fd;
		return 0;
	}

	if (errno == EEXIST)
		err = pmapi_fail(PM_ERR_BUSY, "%s", pfm_reason());
	else if (errno == EINVAL && nr_contexts)
		err = PM_ERR_NOTHREAD;
	else
		err = pmapi_refused();
	close(fd);
	return err;
}

/*
 * Each CPU that can ever come online gets a context. They are numbered without
 * gaps, and the module knows the last, which a container's files may not.
 */
static int add_cpus(void)
{
	int err = 0;

	for (int cpu = 0; !err && cpu < MAX_CPUS; cpu++)
		err = add_context(PFM_FL_SYSTEM_WIDE | PFM_FL_AWAIT_CPU, cpu);
	return err == PM_ERR_NOTHREAD ? 0 : err;
}

static int set_program(const struct pmapi_program *wanted)
{
	pm_mode_t mode = wanted->label.prog.mode;
	int err;

	if (nr_contexts)
		return pmapi_fail(PM_ERR_PROGRAMMED,
				  "call pm_delete_program() first");
	program = *wanted;

	if (mode.b.proctree)
		err = add_context(PFM_FL_WHOLE_PROCESS |
					  PFM_FL_INHERIT_PROCESSES,
				  gettid());
	else
		err = add_cpus();
	if (!err && mode.b.count)
		err = on_each(start, NULL);
	if (err && nr_contexts) {
		on_each(unload, NULL);
		close_contexts();
	}
	return err;
}

int pm_set_program(pm_prog_t *prog)
{
	struct pmapi_program wanted;
	int err = pmapi_program_check(prog, SCOPE_SYSTEM, &wanted);

	if (err)
		return err;
	pmapi_lock(&pmapi_fd_lock);
	pmapi_lock(&lock);
	err = set_program(&wanted);
	pmapi_unlock(&lock);
	pmapi_unlock(&pmapi_fd_lock);
	return err;
}

int pm_get_program(pm_prog_t *prog)
{
	if (!prog)
		return pmapi_null("the pm_prog_t");
	return on_system(get_program, prog);
}

int pm_start(void)
{
	return on_system(start, NULL);
}

int pm_stop(void)
{
	return on_system(stop, NULL);
}

int pm_reset_data(void)
{
	return on_system(reset, NULL);
}

int pm_get_data(pm_data_t *data)
{
	int err;

	if (!data)
		return pmapi_null("the pm_data_t");
	*data = (pm_data_t){ 0 };
	pmapi_lock(&lock);
	err = on_each(add_counts, data) ?: on_each(check_complete, NULL);
	pmapi_unlock(&lock);
	return err;
}

int pm_delete_program(void)
{
	int err;

	pmapi_lock(&pmapi_fd_lock);
	pmapi_lock(&lock);
	err = on_each(unload, NULL);
	close_contexts();
	pmapi_unlock(&lock);
	pmapi_unlock(&pmapi_fd_lock);
	return err;
}
