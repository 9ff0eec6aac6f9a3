/* SPDX-License-Identifier: MIT */
/*
 * What is measured, and for how long. The target is a command, some running
 * processes or some CPUs. With processes or CPUs, a command only sets the
 * duration.
 *
 * A run consists of target_open(), target_start(), target_wait() until it
 * returns false, target_stop(), and target_close() once the results have been
 * written. If perfmon fails and exits in between, it still frees the counters
 * and waits for the command.
 */
#ifndef TARGET_TARGET_H
#define TARGET_TARGET_H

#include <stdbool.h>

#include "events/events.h"
#include "target/command.h"

#define NO_DEADLINE UINT64_MAX

/**
 * struct context - a perfmon context, for one CPU or one tree of processes
 * @fd: its descriptor
 * @cpu: its CPU, or -1
 * @pid: the process that -p named, or 0
 * @pidfd: a descriptor that becomes readable when @pid exits, or -1
 * @hotplug_fd: from cpu_hotplug_open() if it is counting uncore events, or -1
 * @counts_uncore: it is the first on its socket, and so gets any uncore events
 * @was_offline: its CPU was offline when the target was chosen
 */
struct context {
	int fd;
	int cpu;
	pid_t pid;
	int pidfd;
	int hotplug_fd;
	bool counts_uncore;
	bool was_offline;
};

/**
 * struct tracer - the callbacks with which "record" follows the target by ptrace
 * @seize: become the tracer of a process and of all its threads
 * @handle_status: act on a thread's wait status, and resume the thread
 * @resume: resume a stopped thread and do nothing else. It is called while
 *	perfmon exits, so it must not fail
 */
struct tracer {
	void (*seize)(pid_t pid);
	void (*handle_status)(pid_t tid, int status);
	void (*resume)(pid_t tid, int status);
};

/**
 * struct target - what is measured; it starts zeroed
 * @command: the command, if there is one
 * @contexts: one for each CPU, one for each process, or one for the command
 * @nr_contexts: the length of @contexts
 * @name: the name in reports: the command line, "process 12" or "CPU 0,2"
 * @cpu_list: the arguments of all -C options, joined by commas
 * @sockets: the sockets of those chosen CPUs that were online at the start
 * @nr_sockets: the length of @sockets
 * @system_wide: -a or -C was given
 * @attached: -p was given
 * @priority: the contexts are not to take turns with others. The subcommand
 *	sets this before target_open()
 * @tracer: NULL, unless the subcommand sets it before target_start()
 * @wake_fds: the subcommand's descriptors that end target_wait() when readable
 * @nr_wake_fds: the length of @wake_fds
 * @woken: one of @wake_fds was readable in the latest target_wait()
 * @has_uncore: at least one event counts for a whole socket
 * @epoll_fd: an epoll descriptor that watches each context's pidfd
 * @nr_running: the number of processes of -p that have not exited
 * @started: the time at which the run began
 * @grace_deadline: after a stop request, the time at which the run ends even if
 *	the command is still running
 * @grace_expired: the run has ended because @grace_deadline passed
 * @wait_pending: wait4() may have more statuses to collect
 */
struct target {
	struct command command;
	struct context *contexts;
	size_t nr_contexts;
	char *name;
	char *cpu_list;
	int *sockets;
	size_t nr_sockets;
	bool system_wide;
	bool attached;

	bool priority;
	const struct tracer *tracer;
	int *wake_fds;
	size_t nr_wake_fds;
	bool woken;

	bool has_uncore;
	int epoll_fd;
	size_t nr_running;
	uint64_t started;
	uint64_t grace_deadline;
	bool grace_expired;
	bool wait_pending;
};

/**
 * target_prepare() - take over the signals, and arrange to clean up at exit
 * @target: the target, after target_resolve()
 *
 * Call this once, before the first run. Call it before creating any file that
 * must be removed at exit, since until then a signal would end perfmon at once.
 */
void target_prepare(struct target *target);

/**
 * target_open() - create and program the contexts for one run
 * @target: the target
 * @events: the events, after events_assign(). They may move to other counters
 * @flags: further PFM_FL_* flags, which contexts on CPUs ignore
 * @ring: the settings of the sample rings, or NULL to count without sampling
 */
void target_open(struct target *target, struct events *events, uint32_t flags,
		 const struct pfm_ring_smpl_arg *ring);

/**
 * target_start() - load and start the contexts, and run the command if any
 * @target: the target, after target_open()
 */
void target_start(struct target *target);

/**
 * target_wait() - sleep until something happens
 * @target: the target, after target_start()
 * @deadline: the time by now_ns() to wake at the latest, or NO_DEADLINE
 *
 * It may return before the deadline for no reason that concerns the caller.
 *
 * Return: false once the run is over.
 */
bool target_wait(struct target *target, uint64_t deadline);

/**
 * target_stop() - stop counting, and leave the contexts open to be read
 * @target: the target
 */
void target_stop(const struct target *target);

/**
 * target_close() - close the contexts, and wait for the command to end
 * @target: the target
 *
 * Return: the status that perfmon should exit with.
 */
int target_close(struct target *target);

/**
 * target_offline_ring_size() - get the smaller ring size of an offline CPU
 * @size: the ring size of an online CPU, in bytes
 *
 * Return: the size in bytes.
 */
uint32_t target_offline_ring_size(uint32_t size);

/**
 * target_is_command() - find out whether the command itself is measured
 * @target: the target
 *
 * Return: false if processes or CPUs are measured.
 */
static inline bool target_is_command(const struct target *target)
{
	return !target->attached && !target->system_wide;
}

/**
 * target_has_exited() - find out whether anything is left to measure
 * @target: the target
 *
 * Return: whether the measured command, or every process of -p, has exited. For
 * CPUs it is always false.
 */
static inline bool target_has_exited(const struct target *target)
{
	return target->attached ? !target->nr_running :
				  !target->system_wide && !target->command.pid;
}

#endif /* TARGET_TARGET_H */
