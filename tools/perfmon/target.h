/* SPDX-License-Identifier: MIT */
/*
 * What is measured, and for how long: a command, processes or CPUs. With the
 * last two, a command only sets the duration.
 *
 * A run is target_open(), target_start(), target_wait() until it returns false,
 * target_stop(), and when the results are out, target_close().
 */
#ifndef TARGET_H
#define TARGET_H

#include "command.h"
#include "events.h"

#define TARGET_LETTERS "p:aC:"
#define TARGET_HELP                                                               \
	"  -p, --pid PID,...      running processes, until they or COMMAND end\n" \
	"  -a, --all-cpus         all CPUs, until Ctrl-C or until COMMAND ends\n" \
	"  -C, --cpu LIST         the same for some CPUs, such as 0,2-3\n"

#define NEVER UINT64_MAX

/**
 * struct context - a perfmon context, for one CPU or one tree of processes
 * @fd: its descriptor
 * @cpu: its CPU, or -1
 * @pid: its process, if that was running already
 * @pidfd: readable once @pid has exited; -1 from then on, and without a @pid
 * @uncore: it is the first on its socket, and so has the uncore events
 */
struct context {
	int fd;
	int cpu;
	pid_t pid;
	int pidfd;
	bool uncore;
};

/**
 * struct tracer - how "record" follows the target with ptrace
 * @seize: become the tracer of a process and all its threads
 * @report: take what wait4() says of a thread
 */
struct tracer {
	void (*seize)(pid_t pid);
	void (*report)(pid_t tid, int status);
};

/**
 * struct target - the target, which starts zeroed
 * @command: the command, if any
 * @contexts: one for each CPU, for each process, or for the command
 * @nr_contexts: how many
 * @cpu_list: the argument of -C
 * @system_wide: -a or -C was given
 * @attached: -p was given
 * @tracer: may be set before target_start()
 * @wake_fds: descriptors that end a target_wait() when they are readable
 * @nr_wake_fds: how many
 * @woken: one of those ended the last target_wait()
 * @started: when the run began
 * @give_up: when it ends, even if an interrupted command is still there
 * @interrupts: how many times we were told to stop
 * @signal: by which signal, the last time
 * @backlog: wait4() may have more to say
 */
struct target {
	struct command command;
	struct context *contexts;
	size_t nr_contexts;
	const char *cpu_list;
	bool system_wide;
	bool attached;

	const struct tracer *tracer;
	int *wake_fds;
	size_t nr_wake_fds;
	bool woken;

	uint64_t started;
	uint64_t give_up;
	unsigned int interrupts;
	int signal;
	bool backlog;
};

/* Take one of TARGET_LETTERS; then the words after the options. */
void target_option(struct target *target, int option, const char *arg);
void target_choose(struct target *target, char **command);

/* Create the contexts. @flags is for groups, and @ring may be NULL. */
void target_open(struct target *target, const struct events *events,
		 uint32_t flags, struct pfm_ring_smpl_arg *ring);
void target_start(struct target *target);

/* Sleep, at most until @deadline. Return: whether the run goes on. */
bool target_wait(struct target *target, uint64_t deadline);
void target_stop(const struct target *target);

/* Close the contexts, and wait for the command. Return: the exit status. */
int target_close(struct target *target);

/* Threads that could not be followed, and overflows that gave no sample. */
struct pfarg_info target_losses(const struct target *target);

/* The command line, "process 12" or "CPU 0,2". To be freed. */
char *target_name(const struct target *target);

#endif /* TARGET_H */
