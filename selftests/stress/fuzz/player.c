// SPDX-License-Identifier: MIT
/* A player's life, and the steps that are about threads and processes. */
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "fuzz.h"

/* A new player has a share of its creator's steps, so that a round ends. */
#define SHARE	  6
#define MIN_STEPS 8

#define MAX_BURST 64

struct role {
	uint64_t seed;
	unsigned int steps;
};

static __thread unsigned int steps_left, steps_given;
static __thread sigjmp_buf next_step;

static void ignore(int signal)
{
	(void)signal;
}

static void abandon_step(int signal)
{
	(void)signal;
	siglongjmp(next_step, 1);
}

void prepare_process(void)
{
	struct sigaction wake = { .sa_handler = ignore };
	struct sigaction fault = { .sa_handler = abandon_step,
				   .sa_flags = SA_NODEFER };
	sigset_t none;

	sigaction(POKE, &wake, NULL);
	sigaction(SIGIO, &wake, NULL);
	sigaction(SIGRTMIN, &wake, NULL);
	sigaction(SIGSEGV, &fault, NULL);
	sigaction(SIGBUS, &fault, NULL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

void drop_root(void)
{
	syscall(SYS_setresuid, PLAYER_UID, PLAYER_UID, PLAYER_UID);
	prctl(PR_SET_DUMPABLE, 1);
}

static bool cast(struct role *role)
{
	*role = (struct role){ any_bits(), steps_given / SHARE };
	return role->steps >= MIN_STEPS;
}

static void *play_role(void *arg)
{
	struct role role = *(struct role *)arg;

	free(arg);
	play(role.seed, role.steps);
}

static void step_thread(int fd)
{
	struct role *role = malloc(sizeof(*role));
	pthread_attr_t attr;
	pthread_t thread;

	(void)fd;
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, 32 * PAGE);
	if (!cast(role) || pthread_create(&thread, &attr, play_role, role))
		free(role);
}

static pid_t fork_player(void)
{
	struct role role;
	pid_t pid = cast(&role) ? fork() : -1;

	if (!pid)
		play(role.seed, role.steps);
	return pid;
}

static void step_fork(int fd)
{
	(void)fd;
	fork_player();
}

/* The way to another process without privilege. */
static void step_trace(int fd)
{
	pid_t pid = fork_player();
	struct pfarg_load load = { .load_pid = pid };

	if (pid < 0 || ptrace(PTRACE_SEIZE, pid, 0, 0))
		return;
	step_unload(fd);
	call(fd, PFM_IOC_LOAD, &load);
	call(fd, PFM_IOC_START, NULL);
	ptrace(PTRACE_INTERRUPT, pid, 0, 0);
	while (waitpid(pid, NULL, __WALL | __WNOTHREAD) < 0 && errno == EINTR &&
	       !round_is_over())
		;
	ptrace(PTRACE_DETACH, pid, 0, 0);
}

/* The new program goes on with the steps that are left. */
static void step_exec(int fd)
{
	char role[48], *argv[] = { "stress_fuzz", "--play", role, NULL };

	(void)fd;
	snprintf(role, sizeof(role), "%" PRIu64 ",%u", any_bits(), steps_left);
	fexecve(one_of(FD_PROGRAM, FD_SETUID, FD_OTHER, FD_OTHER), argv,
		environ);
}

static void step_exit(int fd)
{
	(void)fd;
	syscall(one_in(4) ? SYS_exit_group : SYS_exit, 0);
}

static void step_signal(int fd)
{
	int signal = one_in(16) ? SIGKILL : one_of(POKE, SIGSTOP, SIGCONT);
	pid_t tid = some_player();

	(void)fd;
	/* Its id may have gone to somebody else since it took the seat. */
	if (getpgid(tid) == getpgrp())
		syscall(SYS_tkill, tid, signal);
}

static void step_migrate(int fd)
{
	pid_t tid = one_in(2) ? 0 : some_player();
	cpu_set_t cpus;

	(void)fd;
	CPU_ZERO(&cpus);
	for (int n = below(board->cpus); n >= 0; n--)
		CPU_SET(below(board->cpus), &cpus);
	sched_setaffinity(tid, sizeof(cpus), &cpus);
}

static void step_drop(int fd)
{
	(void)fd;
	drop_root();
}

static void step_work(int fd)
{
	(void)fd;
	switch (below(8)) {
	case 0:
		sched_yield();
		break;
	case 1:
		usleep(below(500));
		break;
	case 2:
		syscalls(below(20));
		break;
	case 3:
		touch(below(2000));
		break;
	default:
		nest_outer(below(2000));
	}
}

/* clang-format off */
#define STEP(name, weight) { #name, step_##name, weight }
/* clang-format on */

struct step {
	const char *name;
	step_t *take;
	unsigned int weight;
};

/* Each of these is an ioctl or two. */
static const struct step quick_steps[] = {
	STEP(load, 30),		 STEP(start, 90),	STEP(stop, 30),
	STEP(restart, 60),	 STEP(unload, 10),	STEP(info, 60),
	STEP(label, 10),	 STEP(member, 40),	STEP(control, 70),
	STEP(unknown, 5),	 STEP(holders, 10),	STEP(allow, 20),
	STEP(pace, 10),		 STEP(add_target, 15),	STEP(report_tasks, 15),
	STEP(write_pmcs, 80),	 STEP(write_pmds, 100), STEP(read_pmds, 120),
	STEP(create_sets, 25),	 STEP(delete_sets, 10), STEP(describe_sets, 60),
	STEP(read_software, 40), STEP(set_cgroup, 10),	{},
};

static const struct step *some_step(const struct step *list)
{
	unsigned int total = 0, n;

	for (const struct step *step = list; step->take; step++)
		total += step->weight;
	for (n = below(total); n >= list->weight; list++)
		n -= list->weight;
	return list;
}

/* In a burst, several players are likely to be inside the module at once. */
static void step_ioctls(int fd)
{
	for (int n = one_in(4) ? below(MAX_BURST) : 0; n >= 0; n--)
		some_step(quick_steps)->take(one_in(4) ? some_slot() : fd);
}

static const struct step steps[] = {
	STEP(ioctls, 800),  STEP(session, 40), STEP(create, 10),
	STEP(find, 20),	    STEP(load, 30),    STEP(close, 4),
	STEP(dup, 4),	    STEP(read, 70),    STEP(poll, 8),
	STEP(async, 12),    STEP(map, 15),     STEP(remap, 15),
	STEP(map_code, 20), STEP(consume, 30), STEP(fast, 30),
	STEP(work, 100),    STEP(migrate, 15), STEP(signal, 6),
	STEP(thread, 10),   STEP(fork, 3),     STEP(trace, 2),
	STEP(exec, 1),	    STEP(exit, 1),     STEP(drop, 1),
	STEP(visit, 10),    STEP(move, 3),     {},
};

static void take_step(uint64_t seed)
{
	const struct step *step;
	int fd;

	choose_from(seed);
	step = some_step(steps);
	fd = some_slot();
	if (board->trace)
		dprintf(STDOUT_FILENO, "# thread %d: %016" PRIx64 " %s %d\n",
			gettid(), seed, step->name, fd);
	step->take(fd);
}

/* A player may be in read(), or be waiting for a restart. */
static timer_t keep_awake(void)
{
	struct itimerspec often = { { 0, POKE_MS * MS }, { 0, POKE_MS * MS } };
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = POKE };
	timer_t timer;

	event._sigev_un._tid = gettid();
	must(timer_create(CLOCK_MONOTONIC, &event, &timer));
	must(timer_settime(timer, 0, &often, NULL));
	return timer;
}

void fill_slots(void)
{
	timer_t timer = keep_awake();

	set_up_scratch();
	for (int slot = 0; slot < NR_SLOTS / 2; slot++)
		step_session(FD_SLOTS + slot);
	timer_delete(timer);
}

void play(uint64_t seed, unsigned int length)
{
	timer_t timer = keep_awake();

	set_up_scratch();
	__atomic_store_n(&board->seats[seed % NR_SEATS], gettid(),
			 __ATOMIC_RELAXED);
	steps_given = length;
	steps_left = length;
	sigsetjmp(next_step, 0);
	while (steps_left && !round_is_over())
		take_step(seed + steps_left--);

	timer_delete(timer);
	/* Even a leader leaves its other threads running. */
	for (;;)
		syscall(SYS_exit, 0);
}
