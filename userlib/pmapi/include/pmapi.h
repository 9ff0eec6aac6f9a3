/* SPDX-License-Identifier: MIT */
/*
 * AIX's performance monitor API. Call pm_init(), choose an event for each
 * counter from its lists, and set that program in one of five scopes.
 *
 * The calls return 0, or a positive PM_ERR_* that pm_error() puts into words.
 * Any thread may make them. libpmapi(3) has the rules.
 */
#ifndef PMAPI_H
#define PMAPI_H

#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MAX_COUNTERS  16
#define COUNT_NOTHING (-1)

/* These make pm_init() list the events whose status is 'v', 'u' and 'c'. */
#define PM_VERIFIED   0x1
#define PM_UNVERIFIED 0x2
#define PM_CAVEAT     0x4

/* These are the bits of pm_mode_t.w. */
#define PM_PROCTREE 0x01
#define PM_COUNT    0x02
#define PM_USER	    0x04
#define PM_KERNEL   0x08
#define PM_PROCESS  0x10

#define MIN_THRESH_VALUE  0
#define MAX_THRESH_VALUE  63
#define THRESH_SHIFT_MODE 8

/*
 * AIX has no names for its error codes. Its programs test for one of them,
 * PM_ERR_PROGRAMMED, by its number.
 */
#define PM_ERR_NOINIT	  1  /* pm_init() has not succeeded */
#define PM_ERR_ARGUMENT	  2  /* a null pointer, or an unknown filter */
#define PM_ERR_MODE	  3  /* a mode bit is unknown, or not for this scope */
#define PM_ERR_EVENT	  4  /* not in the counter's list, or in conflict */
#define PM_ERR_NOPROGRAM  5  /* no program is set */
#define PM_ERR_NOGROUP	  6  /* the thread has a program, but no group */
#define PM_ERR_NOTHREAD	  7  /* the process has no such thread */
#define PM_ERR_PERMISSION 8  /* the caller lacks the right */
#define PM_ERR_BUSY	  9  /* the counters are in other use */
#define PM_ERR_NOSUPPORT  10 /* no module, or an unknown processor */
#define PM_ERR_RESOURCE	  11 /* out of memory or descriptors */
#define PM_ERR_SHORT	  12 /* the data are there, but lack some events */
#define PM_ERR_PROGRAMMED 13 /* a program is set already */
#define PM_ERR_REFUSED	  14 /* any other refusal by the module */

/* A thread is named by the id that gettid() returns. */
typedef pid_t tid_t;

/**
 * typedef pm_events_t - an event
 * @event_id: its number in pm_prog_t, whatever the filter and the counter
 * @status: 'v' if verified, 'u' if not, or 'c' if @description has a caveat
 * @threshold: 'y' if the program's threshold applies to it, else 'n'
 * @short_name: PM_CYC, PM_INST_CMPL, or the name that libpfm3 knows it by
 * @long_name: what it counts
 * @description: the same, in full
 */
typedef struct {
	int event_id;
	char status;
	char threshold;
	char *short_name;
	char *long_name;
	char *description;
} pm_events_t;

/**
 * typedef pm_info_t - the processor's counters, and what each can count
 * @maxpmcs: the number of counters
 * @maxevents: for each counter, the length of its list
 * @list_events: for each counter, its list
 * @thresholdmult: cycles in each unit of the threshold
 * @proc_name: the processor
 *
 * What it points to is the library's, and lasts as long as the process.
 */
typedef struct {
	int maxpmcs;
	int *maxevents;
	pm_events_t **list_events;
	int thresholdmult;
	char *proc_name;
} pm_info_t;

/**
 * typedef pm_mode_t - how to count
 * @w: all of the bits, as PM_* and a threshold << THRESH_SHIFT_MODE
 * @b: the same, by name
 * @b.proctree: system scope only: count this process and its descendants
 * @b.count: start at once; when read back, whether it is counting
 * @b.user: count in user mode
 * @b.kernel: count in kernel mode
 * @b.process: group scopes only: take in every thread of the process
 * @b.spare: zero
 * @b.threshold: for events that take one, in units of thresholdmult
 */
typedef union {
	int w;
	struct {
		unsigned int proctree : 1;
		unsigned int count : 1;
		unsigned int user : 1;
		unsigned int kernel : 1;
		unsigned int process : 1;
		unsigned int spare : 3;
		unsigned int threshold : 6;
	} b;
} pm_mode_t;

/**
 * typedef pm_prog_t - a program
 * @mode: how to count
 * @events: for each counter, an event_id from its list or COUNT_NOTHING.
 *	Elements from maxpmcs up are ignored
 */
typedef struct {
	pm_mode_t mode;
	int events[MAX_COUNTERS];
} pm_prog_t;

/**
 * typedef pm_ginfo_t - about a group; all zero in the other scopes
 * @members: its threads, with those that have exited
 * @flags: what kind it is
 * @flags.w: all of the bits
 * @flags.b: the same, by name
 * @flags.b.consistent: the totals are the sum of the members' counts
 * @flags.b.process: it was set with PM_PROCESS
 */
typedef struct {
	int members;
	union {
		int w;
		struct {
			unsigned int consistent : 1;
			unsigned int process : 1;
		} b;
	} flags;
} pm_ginfo_t;

/**
 * typedef pm_data_t - counts
 * @ginfo: about the group
 * @accu: for each counter, its events since the program was set or reset
 */
typedef struct {
	pm_ginfo_t ginfo;
	long long accu[MAX_COUNTERS];
} pm_data_t;

/**
 * pm_init() - list the events, and let programs use those listed
 * @filter: any of PM_VERIFIED, PM_UNVERIFIED and PM_CAVEAT; 0 means the first
 * @pminfo: filled in
 */
int pm_init(int filter, pm_info_t *pminfo);

/**
 * pm_error() - print "where: message" and a newline on stderr
 * @where: what failed
 * @error: what it returned. For this thread's last failure, the message also
 *	gives the cause
 */
void pm_error(char *where, int error);

/**
 * pm_cycles() - the processor's nominal clock rate
 *
 * Return: the rate in Hz. The first call spins for 5 ms to measure it.
 */
double pm_cycles(void);

/**
 * pm_set_program() - set a program for the system scope
 * @prog: the events and the mode
 *
 * The system scope counts on every CPU. With PM_PROCTREE, it counts the calling
 * process and its descendants instead.
 */
int pm_set_program(pm_prog_t *prog);

/**
 * pm_get_program() - get the program of the system scope
 * @prog: receives the program. Its mode.b.count tells whether it is counting
 */
int pm_get_program(pm_prog_t *prog);

/**
 * pm_start() - start counting for the system scope
 */
int pm_start(void);

/**
 * pm_stop() - stop counting for the system scope
 */
int pm_stop(void);

/**
 * pm_reset_data() - zero the counts of the system scope
 */
int pm_reset_data(void);

/**
 * pm_get_data() - read the counts of the system scope
 * @data: receives the counts
 */
int pm_get_data(pm_data_t *data);

/**
 * pm_delete_program() - delete the program of the system scope
 */
int pm_delete_program(void);

/**
 * pm_set_program_mythread() - set a program for the calling thread
 * @prog: the events and the mode
 *
 * The thread's new threads get a copy of the program, with counts of their own.
 */
int pm_set_program_mythread(pm_prog_t *prog);

/**
 * pm_get_program_mythread() - get the program of the calling thread
 * @prog: receives the program. Its mode.b.count tells whether it is counting
 */
int pm_get_program_mythread(pm_prog_t *prog);

/**
 * pm_start_mythread() - start counting for the calling thread
 */
int pm_start_mythread(void);

/**
 * pm_stop_mythread() - stop counting for the calling thread
 */
int pm_stop_mythread(void);

/**
 * pm_reset_data_mythread() - zero the counts of the calling thread
 */
int pm_reset_data_mythread(void);

/**
 * pm_get_data_mythread() - read the counts of the calling thread
 * @data: receives the counts
 */
int pm_get_data_mythread(pm_data_t *data);

/**
 * pm_delete_program_mythread() - delete the program of the calling thread
 */
int pm_delete_program_mythread(void);

/**
 * pm_set_program_mygroup() - set a program for the caller's group
 * @prog: the events and the mode
 *
 * The group is the calling thread and the threads that descend from it. With
 * PM_PROCESS, it also has every other thread of the process.
 */
int pm_set_program_mygroup(pm_prog_t *prog);

/**
 * pm_get_program_mygroup() - get the program of the caller's group
 * @prog: receives the program. Its mode.b.count tells whether it is counting
 */
int pm_get_program_mygroup(pm_prog_t *prog);

/**
 * pm_start_mygroup() - start counting for the caller's group
 */
int pm_start_mygroup(void);

/**
 * pm_stop_mygroup() - stop counting for the caller's group
 */
int pm_stop_mygroup(void);

/**
 * pm_reset_data_mygroup() - zero the counts of the caller's group
 */
int pm_reset_data_mygroup(void);

/**
 * pm_get_data_mygroup() - read the counts of the caller's group
 * @data: receives the counts
 */
int pm_get_data_mygroup(pm_data_t *data);

/**
 * pm_delete_program_mygroup() - delete the program of the caller's group
 */
int pm_delete_program_mygroup(void);

/**
 * pm_set_program_thread() - set a program for another thread
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 * @prog: the events and the mode
 */
int pm_set_program_thread(pid_t pid, tid_t tid, pm_prog_t *prog);

/**
 * pm_get_program_thread() - get the program of another thread
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 * @prog: receives the program. Its mode.b.count tells whether it is counting
 */
int pm_get_program_thread(pid_t pid, tid_t tid, pm_prog_t *prog);

/**
 * pm_start_thread() - start counting for another thread
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 */
int pm_start_thread(pid_t pid, tid_t tid);

/**
 * pm_stop_thread() - stop counting for another thread
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 */
int pm_stop_thread(pid_t pid, tid_t tid);

/**
 * pm_reset_data_thread() - zero the counts of another thread
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 */
int pm_reset_data_thread(pid_t pid, tid_t tid);

/**
 * pm_get_data_thread() - read the counts of another thread
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 * @data: receives the counts
 */
int pm_get_data_thread(pid_t pid, tid_t tid, pm_data_t *data);

/**
 * pm_delete_program_thread() - delete the program of another thread
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 */
int pm_delete_program_thread(pid_t pid, tid_t tid);

/**
 * pm_set_program_group() - set a program for another thread's group
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 * @prog: the events and the mode
 */
int pm_set_program_group(pid_t pid, tid_t tid, pm_prog_t *prog);

/**
 * pm_get_program_group() - get the program of another thread's group
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 * @prog: receives the program. Its mode.b.count tells whether it is counting
 */
int pm_get_program_group(pid_t pid, tid_t tid, pm_prog_t *prog);

/**
 * pm_start_group() - start counting for another thread's group
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 */
int pm_start_group(pid_t pid, tid_t tid);

/**
 * pm_stop_group() - stop counting for another thread's group
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 */
int pm_stop_group(pid_t pid, tid_t tid);

/**
 * pm_reset_data_group() - zero the counts of another thread's group
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 */
int pm_reset_data_group(pid_t pid, tid_t tid);

/**
 * pm_get_data_group() - read the counts of another thread's group
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 * @data: receives the counts
 */
int pm_get_data_group(pid_t pid, tid_t tid, pm_data_t *data);

/**
 * pm_delete_program_group() - delete the program of another thread's group
 * @pid: a process that the caller is debugging
 * @tid: a thread of that process
 */
int pm_delete_program_group(pid_t pid, tid_t tid);

#ifdef __cplusplus
}
#endif

#endif /* PMAPI_H */
