// SPDX-License-Identifier: MIT
/*
 * The system scope. Only the process that set the program has its descriptors,
 * so only that process can use it, and the program ends with it.
 */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "internal.h"

typedef int system_op_t(int fd, void *result);

/* Under pmapi_lock(). With no contexts, there is no program. */
static struct pmapi_program program;
static int *contexts;
static int nr_contexts;

static void close_contexts(void)
{
	while (nr_contexts)
		close(contexts[--nr_contexts]);
	free(contexts);
	contexts = NULL;
}

static __attribute__((constructor)) void add_hooks(void)
{
	pthread_atfork(NULL, NULL, close_contexts);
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

	pmapi_lock();
	err = on_each(op, result);
	pmapi_unlock();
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
	int err = pmapi_context_add_counts(fd, 0, &program, data);
	struct pfarg_info info;

	if (err || !program.label.prog.mode.b.proctree)
		return err;
	return pmapi_call(pfm_get_info(fd, &info)) ?:
		       pmapi_context_check_lost(&info);
}

/* Closing is not enough while a child of vfork() has the descriptor too. */
static int unload(int fd, void *none UNUSED)
{
	return pmapi_call(pfm_unload_context(fd));
}

/* A CPU that is offline is left out. */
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
	else if (errno != EINVAL || !(flags & PFM_FL_SYSTEM_WIDE))
		err = pmapi_refused();
	close(fd);
	return err;
}

static int set_program(const struct pmapi_program *wanted)
{
	pm_mode_t mode = wanted->label.prog.mode;
	int nr_cpus = get_nprocs_conf(), err = 0;

	if (nr_contexts)
		return pmapi_fail(PM_ERR_PROGRAMMED,
				  "call pm_delete_program() first");
	contexts = calloc(nr_cpus, sizeof(*contexts));
	if (!contexts)
		return pmapi_no_memory();
	program = *wanted;

	if (mode.b.proctree)
		err = add_context(PFM_FL_WHOLE_PROCESS |
					  PFM_FL_INHERIT_PROCESSES,
				  gettid());
	else
		for (int cpu = 0; !err && cpu < nr_cpus; cpu++)
			err = add_context(PFM_FL_SYSTEM_WIDE, cpu);
	if (!err && mode.b.count)
		err = on_each(start, NULL);
	if (err)
		close_contexts();
	return err;
}

int pm_set_program(pm_prog_t *prog)
{
	struct pmapi_program wanted;
	int err = pmapi_program_check(prog, SCOPE_SYSTEM, &wanted);

	if (err)
		return err;
	pmapi_lock();
	err = set_program(&wanted);
	pmapi_unlock();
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
	if (!data)
		return pmapi_null("the pm_data_t");
	*data = (pm_data_t){ 0 };
	return on_system(add_counts, data);
}

int pm_delete_program(void)
{
	int err;

	pmapi_lock();
	err = on_each(unload, NULL);
	close_contexts();
	pmapi_unlock();
	return err;
}
