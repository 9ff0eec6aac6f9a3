/* SPDX-License-Identifier: MIT */
/*
 * What is measured, and for how long: a command, processes or CPUs. With the
 * last two, a command only sets the duration.
 *
 * A run is target_open(), target_start(), target_wait() until it returns false,
 * target_stop(), and when the results are out, target_close(). If we exit before
 * that, after a failure, we still free the counters and wait for the command.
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
 * @pid: its process, if that was running already
 * @pidfd: readable once @pid has exited; -1 without a @pid
 * @hotplug_fd: from cpu_hotplug_open(), if it counts uncore events; otherwise -1
 * @counts_uncore: it is the first on its socket, and so has the uncore events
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
 * struct tracer - how "record" follows the target with ptrace
 * @seize: become the tracer of a process and all its threads
 * @handle_status: take what wait4() says of a thread, and let the thread go on
 * @resume: only let it go on, which cannot fail
 */
struct tracer {
	void (*seize)(pid_t pid);
	void (*handle_status)(pid_t tid, int status);
	void (*resume)(pid_t tid, int status);
};

/**
 * struct target - the target, which starts zeroed
 * @command: the command, if any
 * @contexts: one for each CPU, for each process, or for the command
 * @nr_contexts: how many
 * @name: the command line, "process 12" or "CPU 0,2"
 * @cpu_list: the arguments of -C
 * @sockets: the sockets of the CPUs that were online when they were chosen
 * @nr_sockets: how many
 * @system_wide: -a or -C was given
 * @attached: -p was given
 * @tracer: may be set before target_start()
 * @wake_fds: descriptors that end a target_wait() when they are readable
 * @nr_wake_fds: how many
 * @woken: one of those ended the last target_wait()
 * @has_uncore: some of the events belong to a whole socket
 * @epoll_fd: an epoll descriptor for the contexts' pidfds
 * @nr_running: how many of the processes of -p have not exited
 * @started: when the run began
 * @grace_deadline: when it ends, even if an interrupted command is still there
 * @grace_expired: it has ended in that way
 * @wait_pending: wait4() may have more to say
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

/* Once, before the first run and before any file that an interrupt must tidy. */
void target_prepare(struct target *target);

/* Create the contexts. @flags is for groups, and @ring may be NULL. */
void target_open(struct target *target, const struct events *events,
		 uint32_t flags, const struct pfm_ring_smpl_arg *ring);
void target_start(struct target *target);

/* Sleep, at most until @deadline. Return: whether the run goes on. */
bool target_wait(struct target *target, uint64_t deadline);
void target_stop(const struct target *target);

/* Close the contexts, and wait for the command. Return: the exit status. */
int target_close(struct target *target);

/* The size of the ring of an awaited CPU, where the others have @size. */
uint32_t target_offline_ring_size(uint32_t size);

/* Whether the command is what is measured, and does not only set the duration. */
static inline bool target_is_command(const struct target *target)
{
	return !target->attached && !target->system_wide;
}

/* Whether the command or the processes that are measured have all exited. */
static inline bool target_has_exited(const struct target *target)
{
	return target->attached ? !target->nr_running :
				  !target->system_wide && !target->command.pid;
}

#endif /* TARGET_TARGET_H */
