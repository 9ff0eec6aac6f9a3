// SPDX-License-Identifier: MIT
/*
 * What monitoring adds to a switch out and back in: sched_yield() between two
 * SCHED_FIFO processes on one CPU, less the same with no monitoring.
 */
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

/* A lookup may be quicker for one task than another: report the worst. */
#define BYSTANDERS 8

static struct cost plain;

static void set_policy(pid_t pid, int policy)
{
	struct sched_param param = { .sched_priority = policy == SCHED_FIFO };

	if (sched_setscheduler(pid, policy, &param))
		err(2, "cannot use SCHED_FIFO");
}

/* Returns once the partner has stopped itself, monitored if there is a @trial. */
static pid_t start_partner(const struct trial *trial)
{
	pid_t pid = fork_helper();
	int status;

	if (pid) {
		must(waitpid(pid, &status, WUNTRACED));
		if (!WIFSTOPPED(status))
			errx(2, "the partner process failed");
		return pid;
	}
	if (trial) {
		struct rig rig = open_rig(trial, OTHER_EVENTS, 0);

		trial->with->start(&rig);
	}
	raise(SIGSTOP);
	for (;;)
		sched_yield();
}

static void yield(struct rig *rig __attribute__((unused)))
{
	sched_yield();
}

static long switches(void)
{
	struct rusage usage;

	must(getrusage(RUSAGE_THREAD, &usage));
	return usage.ru_nivcsw;
}

/* The partner runs only for this long: it would starve the kernel's threads. */
static struct cost round_trip(pid_t partner)
{
	struct cost cost;
	long before;

	set_policy(0, SCHED_FIFO);
	set_policy(partner, SCHED_FIFO);
	must(kill(partner, SIGCONT));
	before = switches();
	cost = measure(NULL, NULL, yield, NULL);
	if (switches() - before < ROUNDS)
		errx(2, "sched_yield() does not switch");
	must(kill(partner, SIGKILL));
	must(waitpid(partner, NULL, 0));
	set_policy(0, SCHED_OTHER);
	return cost_above(cost, plain);
}

static struct cost unmonitored(const struct trial *trial
			       __attribute__((unused)))
{
	return round_trip(start_partner(NULL));
}

void measure_plain_switch(void)
{
	let_hooks_go(NULL);
	plain = run_trial(unmonitored, NULL);
}

static struct cost monitored(const struct trial *trial, pid_t partner,
			     bool mapped)
{
	struct rig rig = open_rig(trial, USUAL_EVENTS, 0);

	let_hooks_go(NULL);
	if (mapped)
		trial->with->map(&rig);
	trial->with->start(&rig);
	return round_trip(partner);
}

struct cost switch_cost(const struct trial *trial)
{
	return monitored(trial, start_partner(NULL), false);
}

struct cost mapped_switch_cost(const struct trial *trial)
{
	return monitored(trial, start_partner(NULL), true);
}

struct cost both_sides_switch_cost(const struct trial *trial)
{
	return monitored(trial, start_partner(trial), false);
}

struct cost member_switch_cost(const struct trial *trial)
{
	pid_t partner = start_partner(NULL);
	struct rig rig = open_rig(trial, USUAL_EVENTS, RIG_INHERIT);

	let_hooks_go(NULL);
	trial->with->start(&rig);
	start_sleepers(trial->size - 1);
	return round_trip(partner);
}

/* For one switch, which is half a round trip. */
struct cost bystander_switch_cost(const struct trial *trial)
{
	struct cost worst = { INT64_MIN, 0 };

	if (trial->size)
		start_crowd(trial->with, trial->nr_events, trial->size);
	let_hooks_go(NULL);
	for (int i = 0; i < BYSTANDERS; i++) {
		struct cost cost = unmonitored(trial);

		if (cost.work > worst.work)
			worst = cost;
	}
	return (struct cost){ (worst.work + 1) / 2, (worst.msrs + 1) / 2 };
}
