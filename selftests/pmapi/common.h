/* SPDX-License-Identifier: MIT */
/* What the tests of pmapi share. */
#ifndef PMAPI_TEST_H
#define PMAPI_TEST_H

#include <semaphore.h>
#include <stdatomic.h>

#include <pmapi.h>
#include <selftest.h>

#define ALL_EVENTS (PM_VERIFIED | PM_UNVERIFIED | PM_CAVEAT)

/* Programs (common.c) */

extern pm_info_t info;
void init(int filter);

/*
 * The same, for a main(). It also keeps an idle context, as taking the PMU for
 * the first one costs more than most tests do.
 */
void init_and_hold(int filter);

/* Return: the event in the list of @counter, or NULL. */
const pm_events_t *listed(int counter, const char *short_name);

/*
 * Programs for one event, or none if @short_name is NULL, and for instructions
 * on counter 1. Each lasts until the next call in the thread.
 */
pm_prog_t *program_of(int counter, const char *short_name, int mode);
pm_prog_t *program(int mode);
#define INSNS 1

#define COUNTING (PM_USER | PM_COUNT)
int set_my_thread(void); /* with program(COUNTING) */
int set_my_group(void);
int set_my_process(void); /* a group, with PM_PROCESS */
int set_system(void);
int set_tree(void);

/* Return: what pm_error() prints. */
const char *message(char *where, int error);

/* Whether that has @words in it. If not, it is printed. */
bool says(int error, const char *words);

/* No test has a descriptor with a higher number. */
#define LOW_DESCRIPTORS 256
int open_descriptors(void);

/*
 * Loaded contexts of the @kind "task" or "sys", on the whole machine. Whoever
 * measures the test gives the number of their own in OTHER_<kind>_SESSIONS.
 */
int sessions(const char *kind);

void set_online(int cpu, bool online);

/*
 * Work comes in units, which dwarf the GLUE of library calls and new threads
 * around them. So a count tells just which stretches of work it covers.
 */
#define UNIT 1000000
#define GLUE 50000
void work(int units);

/* Return: @count in units, or NOT_WHOLE. */
int units(long long count);
#define NOT_WHOLE (-1000)

/* What the calling thread's program counts from a start to a stop. */
pm_data_t measure(workload_t *workload, unsigned long turns);

/* Each gives the count of INSNS, or minus the error. */
int thread_count(void);
int thread_units(void);
int group_units(void);
int system_units(void);

/* The system's count of INSNS, which it must have. */
long long system_count(void);

/* Whether that is so many units; outside the idle guest, at least so many. */
bool system_did(int expected);

/* Each gives mode.b.count, or minus the error. */
int thread_counting(void);
int group_counting(void);

/* The calling thread's group, which it must have. */
pm_data_t group_data(void);

/* Workers (worker.c): threads that wait to be told what to do. */

struct worker {
	pid_t pid, tid;

	/* The rest is private. */
	sem_t go, done;
	int (*call)(void); /* NULL to exit */
	int result;
	int units;
	struct worker *child;
	atomic_bool busy;
	atomic_uint progress;
};

/* A @creator of NULL is the caller. */
struct worker *new_thread(struct worker *creator);
struct worker *new_process(struct worker *creator);

/* Return: what @call returned in @worker. */
int on(struct worker *worker, int (*call)(void));
void work_on(struct worker *worker, int units);

/* Has @worker run until rest(), and waits until it has done one more unit. */
void keep_busy(struct worker *worker);
void await_progress(struct worker *worker);
void rest(struct worker *worker);

/* Has a thread or a process exit, and waits until it has gone. */
void finish(struct worker *worker);

#endif /* PMAPI_TEST_H */
