/* SPDX-License-Identifier: MIT */
/*
 * How a program becomes contexts:
 *
 *   system		a system-wide context on each CPU
 *   PM_PROCTREE	a group that takes in the process and follows forks
 *   thread, group	a persistent group that follows new threads
 *
 * The last two scopes keep all of their state in the module, with the program
 * as the context's label, so a thread and its debugger see the same. A thread's
 * program is a group too, as new threads inherit it, but one that is never
 * stopped and whose totals nobody reads.
 *
 * The locks, in the order in which they are taken:
 *
 *   pmapi_init_lock	Held while pm_init() makes the lists.
 *   pmapi_fd_lock	Held from the opening of a descriptor until it is closed,
 *			or recorded where a forked child will find and close it.
 *   system.c's		Held while the system scope's descriptors are used.
 *
 * fork() takes the first two. A signal handler that has interrupted malloc() may
 * wait for the last two, so their holders get memory from pmapi_map() instead.
 *
 * Functions return 0 or a PM_ERR_*, having recorded its cause.
 */
#ifndef PMAPI_INTERNAL_H
#define PMAPI_INTERNAL_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>

#include <perfmon/perfmon_group.h>
#include <perfmon/pfmlib_events.h>
#include <pmapi.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define UNUSED		  __attribute__((unused))

/* Cycles. The 63 steps then tell each level of cache from the next. */
#define THRESHOLD_UNIT 8

enum pmapi_scope {
	SCOPE_SYSTEM,
	SCOPE_THREAD,
	SCOPE_GROUP,
};

/**
 * struct pmapi_event - an event in the catalogue
 * @listing: as pm_init() shows it
 * @name: as pfm_parse_event() takes it
 * @pmds: bit n is set if PMDn can count it
 * @filter: the one PM_* filter that it passes
 */
struct pmapi_event {
	pm_events_t listing;
	char *name;
	uint64_t pmds;
	int filter;
};

/**
 * struct pmapi_catalogue - what the processor has; constant after pm_init()
 * @processor: its name
 * @nr_counters: maxpmcs
 * @pmd_of: each counter's register
 * @nr_events: the length of @events
 * @events: by event_id
 */
struct pmapi_catalogue {
	char processor[64];
	int nr_counters;
	uint16_t pmd_of[MAX_COUNTERS];
	int nr_events;
	struct pmapi_event *events;
};

/**
 * struct pmapi_label - a program, as the module keeps it for any word size
 * @magic: tells it from the labels of other software
 * @serial: tells its context from all others
 * @scope: an enum pmapi_scope
 * @prog: as it was set, with COUNT_NOTHING from maxpmcs up
 */
struct pmapi_label {
	char magic[8];
	uint64_t serial;
	uint32_t scope;
	pm_prog_t prog;
};

/**
 * struct pmapi_program - a label, and the registers that hold its counts
 * @label: the program
 * @count: the counters in use; at least one, which may count nothing
 * @pmds: their registers
 * @counter_of: their places in pm_data_t.accu
 */
struct pmapi_program {
	struct pmapi_label label;
	unsigned int count;
	pfarg_pmr_t pmds[MAX_COUNTERS];
	uint8_t counter_of[MAX_COUNTERS];
};

/**
 * struct pmapi_target - the thread that a call is about
 * @fd: its context
 * @member: its id there, or PFM_MEMBER_SELF
 * @program: the context's
 */
struct pmapi_target {
	int fd;
	uint32_t member;
	const struct pmapi_program *program;
};

/**
 * struct pmapi_lock - a mutex, and what its holder goes back to afterwards
 * @mutex: the mutex
 * @signals: the holder's signal mask
 * @cancel_state: whether the holder could be cancelled
 */
struct pmapi_lock {
	pthread_mutex_t mutex;
	sigset_t signals;
	int cancel_state;
};

#define PMAPI_LOCK_INITIALIZER                     \
	{                                          \
		.mutex = PTHREAD_MUTEX_INITIALIZER \
	}

/* It gives PM_ERR_NOPROGRAM, and does nothing, if the thread has left @fd. */
typedef int pmapi_op_t(const struct pmapi_target *target, void *result);

#pragma GCC visibility push(hidden)

/* error.c */
void pmapi_explain(int error, const char *fmt, ...)
	__attribute__((format(printf, 2, 3), cold));
int pmapi_refused(void);

#define pmapi_fail(error, ...) (pmapi_explain(error, __VA_ARGS__), (error))
#define pmapi_null(what)       pmapi_fail(PM_ERR_ARGUMENT, what " is NULL")
#define pmapi_no_memory()      pmapi_fail(PM_ERR_RESOURCE, "no memory")

/* lock.c */
void pmapi_lock(struct pmapi_lock *lock);
void pmapi_unlock(struct pmapi_lock *lock);

/* process.c */
extern struct pmapi_lock pmapi_init_lock, pmapi_fd_lock;

/* catalogue.c */
extern struct pmapi_catalogue pmapi_catalogue;
int pmapi_catalogue_build(void);

/* init.c */
int pmapi_ready(void);
int pmapi_find_event(int counter, int id, const struct pmapi_event **event);

/* program.c. Creating and finding a context need pmapi_fd_lock. */
int pmapi_program_check(const pm_prog_t *prog, enum pmapi_scope scope,
			struct pmapi_program *program);
int pmapi_context_create(const struct pmapi_program *program, int flags,
			 int *fd);
int pmapi_context_find(pid_t tid, struct pmapi_program *program, int *fd);
int pmapi_context_zero(int fd, const struct pmapi_program *program);
int pmapi_context_add_counts(int fd, uint32_t member,
			     const struct pmapi_program *program,
			     pm_data_t *data);
int pmapi_context_check_whole(const struct pfarg_info *info);

/* member.c */
int pmapi_just_deleted(void);
int pmapi_load(pid_t tid, const struct pmapi_program *program, int *fd);
int pmapi_begin(const struct pmapi_target *founder);
pmapi_op_t pmapi_thread_get_program, pmapi_thread_start, pmapi_thread_stop;
pmapi_op_t pmapi_thread_reset, pmapi_thread_get_data, pmapi_thread_delete;
pmapi_op_t pmapi_group_get_program, pmapi_group_start, pmapi_group_stop;
pmapi_op_t pmapi_group_reset, pmapi_group_get_data, pmapi_group_delete;

/* debugger.c */
int pmapi_on_thread(pid_t pid, tid_t tid, pmapi_op_t *op, void *result);

/* self.c and system.c. A forked child forgets its parent's programs. */
void pmapi_self_init(void);
void pmapi_self_forget(void);
void pmapi_system_forget(void);

#pragma GCC visibility pop

/* Return: the code for what a pfm_* call returned. */
static inline int pmapi_call(os_err_t result)
{
	return result < 0 ? pmapi_refused() : 0;
}

/* Return: zeroed memory for munmap(), or NULL. */
static inline void *pmapi_map(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return memory == MAP_FAILED ? NULL : memory;
}

#endif /* PMAPI_INTERNAL_H */
