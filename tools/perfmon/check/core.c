// SPDX-License-Identifier: MIT
/* Tests of what every PMU has: counters, overflows, context switches and sets. */
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <perfmon/perfmon_fast.h>
#include <pfmlib/api/parse.h>

#include "check/check.h"
#include "check/probe.h"
#include "events/events.h"
#include "machine/cpus.h"
#include "machine/registers.h"
#include "util/base.h"
#include "util/format.h"

#define LONG_ITERATIONS (10 * LOOP_ITERATIONS)
#define LONG_COUNT	(10 * LOOP_COUNT)

#define NR_SWITCHES	20
#define NR_SAMPLES	50
#define MAX_SET_ROUNDS	1000
#define MAX_SET_TURNS	50
#define MESSAGE_WAIT_MS 2000

/*
 * Return: an event that @pmd can count, or NULL if it is not a counter of the
 * core.
 */
static const char *event_for(unsigned int pmd, unsigned int kind)
{
	static const char *const events[] = { "instructions:u", "cycles:u",
					      "ref-cycles:u", "slots:u" };
	struct pfm_event_traits traits;
	struct pfmlib_event event;

	for (size_t i = 0; counter_mask(pmd) && i < ARRAY_SIZE(events); i++)
		if (!pfmlib_read_event(events[i], &event) &&
		    event.kinds & BIT(kind) &&
		    !pfm_get_event_traits(&event.specs[kind], &traits) &&
		    traits.pmds & counter_mask(pmd))
			return events[i];
	return NULL;
}

bool is_core_counter(unsigned int pmd, unsigned int kind)
{
	return event_for(pmd, kind);
}

static bool has_role(unsigned int pmd, const char *role)
{
	uint16_t pmds[MAX_REGISTERS];
	int count = pfm_find_kind_registers(probe_kind(), role, pmds,
					    MAX_REGISTERS);

	for (int i = 0; i < count; i++)
		if (pmds[i] == pmd)
			return true;
	return false;
}

/* Return: a mask that confines a probe's events to one general counter. */
static uint64_t first_general_counter(void)
{
	uint16_t pmds[MAX_REGISTERS];
	unsigned int count = registers_find(PFM_ROLE_GENERAL_COUNTER, pmds);
	pfarg_sinfo_t available = { 0 };

	registers_available(&available);
	for (unsigned int i = 0; i < count; i++)
		if (register_bit(available.sif_avail_pmds, pmds[i]))
			return counter_mask(pmds[i]);
	die("the module offers no general counter");
}

static void expect_overflow(unsigned int pmd)
{
	struct probe probe = { .event = event_for(pmd, probe_kind()),
			       .pmds = counter_mask(pmd) };
	pfarg_pmr_t value = { .reg_num = pmd,
			      .reg_flags = PFM_REGFL_OVFL_NOTIFY,
			      .reg_value = -LOOP_ITERATIONS / 10 };
	pfarg_msg_t message;

	probe_open(&probe);
	if (pfm_write(probe.fd, 0, PFM_RW_PMD, &value, sizeof(value)))
		die("%s", pfm_reason());
	probe_run(&probe, probe_loop, LONG_ITERATIONS);
	if (poll(&(struct pollfd){ probe.fd, POLLIN, 0 }, 1, MESSAGE_WAIT_MS) <
	    1)
		die("it counts, but its overflow sent no message");
	if (read(probe.fd, &message, sizeof(message)) != sizeof(message) ||
	    message.type != PFM_MSG_OVFL ||
	    message.pfm_ovfl_msg.msg_ovfl_pmds[pmd / BITS_PER_WORD] !=
		    BIT(pmd % BITS_PER_WORD))
		die("it counts, but its overflow message is wrong");
	/*
	 * Without an interrupt, the module still notices the overflow when it
	 * stops. The message then has an address outside the loop.
	 */
	if (!probe_in_loop(message.pfm_ovfl_msg.msg_ovfl_ip))
		die("it counts, but its overflow raised no interrupt");
	probe_close(&probe);
}

void check_counter(unsigned int pmd)
{
	struct probe probe = { .event = event_for(pmd, probe_kind()),
			       .pmds = counter_mask(pmd) };
	const char *unavailable = registers_why_unavailable(pmd);
	uint64_t count = LOOP_COUNT;
	bool exact;

	if (!has_role(pmd, PFM_ROLE_GENERAL_COUNTER) &&
	    !has_role(pmd, PFM_ROLE_FIXED_COUNTER))
		skip("the module does not offer it");
	if (unavailable)
		skip("%s", unavailable);
	probe_pin(-1);
	probe_open(&probe);
	probe_need_named_counter(&probe);
	exact = event_is(probe.events.list, "instructions");
	if (exact) {
		probe_exact(&probe, probe_loop, LOOP_ITERATIONS, count);
	} else {
		/* No core runs ten iterations in one cycle. */
		probe_run(&probe, probe_loop, LOOP_ITERATIONS);
		count = probe_read(&probe, 0);
		if (count < LOOP_ITERATIONS / 10)
			die("only %" PRIu64 " %s in %d turns of a loop", count,
			    probe.event, LOOP_ITERATIONS);
	}
	probe_close(&probe);
	expect_overflow(pmd);
	printf("%s%s %s, and an overflow", exact ? "exactly " : "",
	       with_commas(count), probe.event);
}

/*
 * A count must carry past each width that a hardware counter has, and past each
 * width to which some hardware truncates the values that are written to it.
 */
static void check_wide(void)
{
	static const int widths[] = { 31, 32, 40, 47, 48 };
	struct probe probe = { .event = "instructions:u",
			       .pmds = first_general_counter() };

	probe_open(&probe);
	for (size_t i = 0; i < ARRAY_SIZE(widths); i++) {
		/*
		 * The carry raises an interrupt, which silicon counts as an
		 * instruction. So this test cannot ask for an exact count.
		 */
		pfarg_pmr_t pmd = { .reg_num = probe.events.list->pmd,
				    .reg_value =
					    BIT(widths[i]) - LOOP_ITERATIONS };

		if (pfm_write(probe.fd, 0, PFM_RW_PMD, &pmd, sizeof(pmd)))
			die("%s", pfm_reason());
		probe_run(&probe, probe_loop, LOOP_ITERATIONS);
		probe_near(probe_read(&probe, 0) - pmd.reg_value, LOOP_COUNT);
	}
	printf("carries past 31, 32, 40, 47 and 48 bits");
}

static void check_cpus(void)
{
	struct probe probe = { .event = "instructions:u" };
	size_t count, tested = 0;
	int *cpus;

	count = cpus_online(&cpus);
	probe_open(&probe);
	for (size_t i = 0; i < count; i++) {
		if (!probe_pin(cpus[i]))
			continue;
		probe_exact(&probe, probe_loop, LOOP_ITERATIONS, LOOP_COUNT);
		tested++;
	}
	printf("exact on %zu of %zu", tested, count);
	free(cpus);
}

static int to_partner[2], from_partner[2];

static void transfer(int fd, unsigned long *iterations, bool writing)
{
	int status;

	if ((writing ? write(fd, iterations, sizeof(*iterations)) :
		       read(fd, iterations, sizeof(*iterations))) ==
	    sizeof(*iterations))
		return;
	/* The other process has ended. If it skipped the test, it has said why. */
	if (wait(&status) > 0 && WEXITSTATUS(status) == STATUS_SKIPPED)
		_exit(STATUS_SKIPPED);
	_exit(STATUS_FAILED);
}

/*
 * The partner process runs the loop whenever we have run it, and counts a
 * different event on the same counter. A count that leaks across a context
 * switch would therefore make ours inexact.
 */
static void run_partner(void)
{
	struct probe probe = { .event = "cycles:u",
			       .pmds = first_general_counter() };
	unsigned long iterations;

	close(to_partner[1]);
	probe_open(&probe);
	for (;;) {
		transfer(to_partner[0], &iterations, false);
		probe_run(&probe, probe_loop, iterations);
		transfer(from_partner[1], &iterations, true);
	}
}

static void alternate_with_partner(unsigned long iterations)
{
	for (int i = 0; i < NR_SWITCHES; i++) {
		probe_loop(iterations);
		transfer(to_partner[1], &iterations, true);
		transfer(from_partner[0], &iterations, false);
	}
}

static void check_switches(void)
{
	struct probe probe = { .event = "instructions:u",
			       .pmds = first_general_counter() };
	pid_t partner;

	probe_pin(-1);
	if (pipe(to_partner) || pipe(from_partner))
		die_errno("pipe");
	partner = fork();
	if (partner < 0)
		die_errno("fork");
	if (!partner)
		run_partner();
	close(from_partner[1]);

	probe_open(&probe);
	probe_exact(&probe, alternate_with_partner,
		    LOOP_ITERATIONS / NR_SWITCHES, LOOP_COUNT);
	close(to_partner[1]);
	waitpid(partner, NULL, 0);
	printf("exact through %d switches to another counted process",
	       NR_SWITCHES);
}

static void loop_in_child(unsigned long iterations)
{
	pid_t child = fork();

	if (child < 0)
		die_errno("fork");
	probe_loop(iterations);
	if (!child)
		_exit(EXIT_SUCCESS);
	waitpid(child, NULL, 0);
}

static void check_children(void)
{
	struct probe probe = { .event = "instructions:u",
			       .flags = PFM_FL_INHERIT_PROCESSES };

	probe_open(&probe);
	probe_run(&probe, loop_in_child, LONG_ITERATIONS);
	probe_near(probe_read(&probe, 0), 2 * LONG_COUNT);
	printf("%s instructions in a process and its child",
	       with_commas(probe_read(&probe, 0)));
}

static void check_sampling(void)
{
	struct probe probe = { .event = "instructions:u",
			       .period = LONG_COUNT / NR_SAMPLES,
			       .sampling = true };
	const struct pfm_ring_sample *sample;
	int count = 0, inside = 0;

	probe_open(&probe);
	/* Run for half a period more, so that skid cannot lose the last sample. */
	probe_run(&probe, probe_loop,
		  LONG_ITERATIONS + LONG_ITERATIONS / NR_SAMPLES / 2);
	for (; (sample = probe_sample(&probe)); count++)
		inside += probe_in_loop(sample->ip);
	if (count != NR_SAMPLES || inside != count)
		die("%d samples instead of %d; %d are in the loop", count,
		    NR_SAMPLES, inside);
	printf("%d of %d samples, all in the loop", count, NR_SAMPLES);
}

static void check_sets(void)
{
	struct probe probe = { .event = "instructions:u,instructions:u",
			       .pmds = first_general_counter() };
	pfarg_set_info_t first = { 0 };
	uint64_t rounds = 0;

	probe_open(&probe);
	/*
	 * A virtual CPU can spend a set's whole turn waiting for its host, so
	 * having had a turn does not mean that a set has counted.
	 */
	while (first.set_runs < 3 || !probe_read(&probe, 0) ||
	       !probe_read(&probe, 1)) {
		if (++rounds > MAX_SET_ROUNDS)
			die("the sets never switched");
		if (first.set_runs > MAX_SET_TURNS)
			die("one of two sets counted nothing");
		probe_run(&probe, probe_loop, LONG_ITERATIONS);
		if (pfm_getinfo_sets(probe.fd, 0, &first, sizeof(first)))
			die("%s", pfm_reason());
	}
	probe_near(probe_read(&probe, 0) + probe_read(&probe, 1),
		   rounds * LONG_COUNT);
	printf("two sets took turns, and lost nothing");
}

static void check_fast_read(void)
{
	struct probe probe = { .event = "instructions:u" };
	uint64_t before, after;
	struct pfm_fast *fast;

	probe_open(&probe);
	fast = pfm_fast_open(
		probe.fd, &(pfarg_pmr_t){ .reg_num = probe.events.list->pmd },
		1);
	if (!fast || pfm_start(probe.fd, NULL) ||
	    pfm_fast_read(fast, &before, 1))
		die("%s", pfm_reason());
	probe_loop(LOOP_ITERATIONS);
	if (pfm_fast_read(fast, &after, 1))
		die("%s", pfm_reason());
	probe_need_all_time(&probe);
	probe_near(after - before, LOOP_COUNT);
	printf("%s instructions", with_commas(after - before));
}

static void make_calls(unsigned long calls)
{
	while (calls--)
		getppid();
}

static void check_kernel_mode(void)
{
	struct probe probe = { .event = "instructions:k" };
	const unsigned int calls = 1000, least_each = 10;

	probe_need_privilege();
	probe_open(&probe);
	probe_run(&probe, make_calls, calls);
	if (probe_read(&probe, 0) < calls * least_each)
		die("only %" PRIu64 " instructions in %u system calls",
		    probe_read(&probe, 0), calls);
	printf("%s instructions in %s system calls",
	       with_commas(probe_read(&probe, 0)), with_commas(calls));
}

static void check_system_wide(void)
{
	struct probe probe = { .event = "instructions:u",
			       .flags = PFM_FL_SYSTEM_WIDE };

	probe_need_privilege();
	probe_open(&probe);
	probe_exact(&probe, probe_loop, LOOP_ITERATIONS, LOOP_COUNT);
	printf("exactly %s instructions on one CPU", with_commas(LOOP_COUNT));
}

const struct check core_checks[] = {
	{ "64-bit counts", check_wide },
	{ "every CPU", check_cpus },
	{ "context switches", check_switches },
	{ "children", check_children },
	{ "sampling", check_sampling },
	{ "event sets", check_sets },
	{ "fast read", check_fast_read },
	{ "kernel mode", check_kernel_mode },
	{ "system-wide", check_system_wide },
	{},
};
