// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "attach.h"
#include "machine.h"
#include "target.h"

/* An interrupted command has this long to end before the results come anyway. */
#define GRACE_NS NSEC_PER_SEC

/* A busy tracee must not keep us from the samples. */
#define REPORTS_AT_ONCE 64

static void add_process(struct target *target, pid_t pid)
{
	pid_t process = process_of(pid);

	if (process < 0)
		die("there is no process %d", pid);
	if (process != pid)
		die("%d is a thread of process %d: use -p %d", pid, process,
		    process);
	for (size_t i = 0; i < target->nr_contexts; i++)
		if (target->contexts[i].pid == pid)
			return;
	*append(target->contexts, target->nr_contexts) =
		(struct context){ .cpu = -1, .pid = pid };
}

void target_option(struct target *target, int option, const char *arg)
{
	char *copy, *rest, *word;

	if (option != 'p') {
		target->system_wide = true;
		if (option == 'C')
			target->cpu_list = arg;
		return;
	}

	/* pidof separates them with spaces, and pgrep with newlines. */
	copy = xasprintf("%s", arg);
	if (!arg[strspn(arg, "\n, ")])
		die("-p needs a process id");
	for (rest = copy; (word = strsep(&rest, "\n, "));)
		if (*word)
			add_process(target, cli_number("-p", word, 1, INT_MAX));
	free(copy);
	target->attached = true;
}

static void add_cpus(struct target *target)
{
	int *cpus, *sockets;
	size_t count;

	count = machine_cpus(target->cpu_list, &cpus);
	sockets = xcalloc(count, sizeof(*sockets));
	for (size_t i = 0; i < count; i++) {
		size_t first = 0;

		sockets[i] = take_number(read_line(
			"/sys/devices/system/cpu/cpu%d/topology/physical_package_id",
			cpus[i]));
		while (sockets[first] != sockets[i])
			first++;
		*append(target->contexts, target->nr_contexts) =
			(struct context){ .cpu = cpus[i],
					  .uncore = first == i };
	}
	free(sockets);
	free(cpus);
}

void target_choose(struct target *target, char **command)
{
	if (target->attached && target->system_wide)
		die("-p does not go with -a or -C: measure processes, or CPUs");
	if (*command)
		target->command.argv = command;
	if (target->system_wide)
		add_cpus(target);
	else if (!target->attached && *command)
		append(target->contexts, target->nr_contexts)->cpu = -1;
	else if (!target->attached)
		die("name a command to measure, or use -p PID or -a; try --help");
}

static int create(uint32_t flags, struct pfm_ring_smpl_arg *ring)
{
	pfarg_ctx_t ctx = { .ctx_flags = flags };
	int fd;

	fd = pfm_create_context(&ctx, ring ? PFM_RING_SMPL_NAME : NULL, ring,
				ring ? sizeof(*ring) : 0);
	if (fd >= 0) {
		fcntl(fd, F_SETFD, FD_CLOEXEC);
		fcntl(fd, F_SETFL, O_NONBLOCK);
		return fd;
	}
	if (errno == ENOMEM && ring)
		die("%s\nWith -m, you can choose smaller buffers.",
		    pfm_reason());
	if (errno == EPERM && flags & PFM_FL_SYSTEM_WIDE)
		die("%s\nRun as root, or measure a command or a process, without -a and -C.",
		    pfm_reason());
	die("%s", pfm_reason());
}

void target_open(struct target *target, const struct events *events,
		 uint32_t flags, struct pfm_ring_smpl_arg *ring)
{
	for (size_t i = 0; !target->system_wide && i < events->count; i++)
		if (event_is_uncore(&events->list[i]))
			die("%s counts for a whole socket: use -a or -C",
			    events->list[i].name);

	if (target->system_wide)
		flags = PFM_FL_SYSTEM_WIDE;
	else if (target->attached)
		flags |= PFM_FL_INHERIT_PROCESSES | PFM_FL_WHOLE_PROCESS;
	else
		flags |= PFM_FL_INHERIT_PROCESSES | PFM_FL_START_AT_EXEC;

	for (size_t i = 0; i < target->nr_contexts; i++) {
		struct context *context = &target->contexts[i];

		context->fd = create(flags, ring);
		context->pidfd = -1;
		events_program(events, context->fd, context->uncore);
	}
}

static void take_signals(struct target *target)
{
	struct signalfd_siginfo info;

	while (read(command_signals(), &info, sizeof(info)) > 0) {
		if (info.ssi_signo == SIGCHLD) {
			target->backlog = true;
			continue;
		}
		target->signal = info.ssi_signo;
		if (!target->interrupts++)
			target->give_up = now_ns() + GRACE_NS;
		/* The terminal has sent its Ctrl-C to the command as well. */
		if (target->command.pid &&
		    (target->signal != SIGINT || info.ssi_code != SI_KERNEL))
			kill(target->command.pid, target->signal);
	}
}

static void take_reports(struct target *target)
{
	struct command *command = &target->command;

	for (int i = 0; target->backlog && i < REPORTS_AT_ONCE; i++) {
		struct rusage usage;
		int status;
		pid_t tid = wait4(-1, &status, WNOHANG | __WALL, &usage);

		target->backlog = tid > 0;
		if (tid > 0 && target->tracer)
			target->tracer->report(tid, status);
		if (tid > 0 && tid == command->pid && !WIFSTOPPED(status)) {
			command->pid = 0;
			command->status = status;
			command->usage = usage;
		}
	}
}

/* @fds[0] is ours to fill in. Signals and children are seen to afterwards. */
static void sleep_on(struct target *target, struct pollfd *fds, size_t count,
		     uint64_t deadline)
{
	uint64_t now = now_ns();
	uint64_t ns = deadline > now && !target->backlog ? deadline - now : 0;
	struct timespec timeout = { ns / NSEC_PER_SEC, ns % NSEC_PER_SEC };

	fds[0] = (struct pollfd){ command_signals(), POLLIN, 0 };
	if (ppoll(fds, count, ns && deadline == NEVER ? NULL : &timeout, NULL) <
		    0 &&
	    errno != EINTR)
		die_errno("poll");
	if (fds[0].revents)
		take_signals(target);
	take_reports(target);
}

static void load(const struct target *target, struct context *context)
{
	if (context->cpu >= 0) {
		if (pfm_attach(context->fd, 0, context->cpu))
			die("cannot measure CPU %d: %s%s", context->cpu,
			    pfm_reason(), machine_load_advice(errno));
		return;
	}
	context->pidfd = syscall(SYS_pidfd_open, context->pid, 0);
	if (context->pidfd < 0)
		die_errno("cannot watch process %d", context->pid);
	if (target->tracer)
		target->tracer->seize(context->pid);
	attach_context(context->fd, context->pid, target->tracer);
}

static void launch(struct target *target)
{
	struct pollfd fds[2] = { [1] = { target->command.socket, POLLIN, 0 } };

	command_release(&target->command);
	/* A traced child that gets a signal first needs us to resume it. */
	while (!fds[1].revents)
		sleep_on(target, fds, ARRAY_SIZE(fds), NEVER);
	command_check_exec(&target->command);
}

void target_start(struct target *target)
{
	bool own = !target->system_wide && !target->attached;
	struct command *command = &target->command;

	command_signals();
	target->give_up = NEVER;
	if (command->argv)
		command_fork(command, own ? target->contexts->fd : -1);
	if (own && target->tracer)
		target->tracer->seize(command->pid);

	for (size_t i = 0; !own && i < target->nr_contexts; i++)
		load(target, &target->contexts[i]);
	target->started = now_ns();
	for (size_t i = 0; !own && i < target->nr_contexts; i++)
		if (pfm_start(target->contexts[i].fd, NULL))
			die("cannot start counting: %s", pfm_reason());

	if (command->argv)
		launch(target);
	else if (isatty(STDIN_FILENO) && isatty(STDERR_FILENO))
		warnx("measuring; Ctrl-C ends it");
}

static bool goes_on(const struct target *target)
{
	if (target->command.argv ?
		    !target->command.pid || now_ns() >= target->give_up :
		    target->interrupts)
		return false;
	for (size_t i = 0; i < target->nr_contexts; i++)
		if (target->contexts[i].pidfd >= 0)
			return true;
	return !target->attached;
}

bool target_wait(struct target *target, uint64_t deadline)
{
	struct pollfd *fds;
	size_t count = 1;

	if (!goes_on(target))
		return false;
	fds = xcalloc(1 + target->nr_contexts + target->nr_wake_fds,
		      sizeof(*fds));
	for (size_t i = 0; i < target->nr_contexts; i++)
		fds[count++] =
			(struct pollfd){ target->contexts[i].pidfd, POLLIN, 0 };
	for (size_t i = 0; i < target->nr_wake_fds; i++)
		fds[count++] =
			(struct pollfd){ target->wake_fds[i], POLLIN, 0 };

	sleep_on(target, fds, count,
		 deadline < target->give_up ? deadline : target->give_up);

	for (size_t i = 0; i < target->nr_contexts; i++) {
		if (!fds[1 + i].revents)
			continue;
		close(target->contexts[i].pidfd);
		target->contexts[i].pidfd = -1;
	}
	target->woken = false;
	for (size_t i = 1 + target->nr_contexts; i < count; i++)
		target->woken |= !!fds[i].revents;
	free(fds);
	return goes_on(target);
}

void target_stop(const struct target *target)
{
	/* A group whose last member has gone is unloaded already. */
	for (size_t i = 0; i < target->nr_contexts; i++)
		if (pfm_stop(target->contexts[i].fd) && errno != EINVAL)
			die("cannot stop counting: %s", pfm_reason());
}

int target_close(struct target *target)
{
	struct command *command = &target->command;
	bool outlasted = target->attached && !target->interrupts &&
			 command->pid;
	unsigned int interrupts = target->interrupts;
	struct pollfd fd;

	for (size_t i = 0; i < target->nr_contexts; i++) {
		close(target->contexts[i].fd);
		if (target->contexts[i].pidfd >= 0)
			close(target->contexts[i].pidfd);
	}

	/* The processes are gone, so "sleep 60" has nothing left to time. */
	if (outlasted)
		kill(command->pid, SIGTERM);
	while (command->pid && target->interrupts == interrupts)
		sleep_on(target, &fd, 1, NEVER);
	if (command->pid)
		return STATUS_SIGNAL + target->signal;
	return outlasted ? EXIT_SUCCESS : command_status(command);
}

struct pfarg_info target_losses(const struct target *target)
{
	struct pfarg_info sum = { 0 }, info;

	for (size_t i = 0; i < target->nr_contexts; i++) {
		if (pfm_get_info(target->contexts[i].fd, &info))
			die("%s", pfm_reason());
		sum.lost += info.lost;
		sum.missed += info.missed;
	}
	return sum;
}

char *target_name(const struct target *target)
{
	char *name, *longer;

	if (target->system_wide)
		return target->cpu_list ?
			       xasprintf("CPU %s", target->cpu_list) :
			       xasprintf("all CPUs");
	if (!target->attached)
		return command_line(target->command.argv);

	name = xasprintf("process %d", target->contexts->pid);
	for (size_t i = 1; i < target->nr_contexts; i++) {
		longer = xasprintf("%s,%d", name, target->contexts[i].pid);
		free(name);
		name = longer;
	}
	return name;
}
