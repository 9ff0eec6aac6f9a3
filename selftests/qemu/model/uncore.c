// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Nehalem's uncore: a socket's eight general counters and its fixed one. They
 * follow the work of all the socket's CPUs, and any of those may advance them.
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define MSR_CONTROL	  0x391
#define MSR_STATUS	  0x392
#define MSR_STATUS_CLEAR  0x393
#define MSR_FIXED_COUNT	  0x394
#define MSR_FIXED_CONTROL 0x395
#define MSR_MATCH	  0x396
#define MSR_COUNT	  0x3b0
#define MSR_SELECT	  0x3c0

#define WIDTH	   48
#define COUNT_BITS MAKE_64BIT_MASK(0, WIDTH)
#define COUNTERS   (MAKE_64BIT_MASK(0, NR_UNCORE) | BIT_ULL(GLOBAL_FIXED_SHIFT))

#define CONTROL_CORES_SHIFT 48
#define NR_ROUTED_CORES	    4
#define CONTROL_CORES	    MAKE_64BIT_MASK(CONTROL_CORES_SHIFT, NR_ROUTED_CORES)
#define CONTROL_FREEZE	    BIT_ULL(63)

#define FIXED_CONTROL_ENABLE	BIT(0)
#define FIXED_CONTROL_INTERRUPT BIT(2)

#define SELECT_RESET_OCCUPANCY BIT_ULL(17)
#define SELECT_BITS	       (SELECT_LOW & ~(SELECT_USER | SELECT_PIN | SELECT_ANY))

#define MATCH_BITS (MAKE_64BIT_MASK(3, 45) | MAKE_64BIT_MASK(61, 3))
#define CODE_MATCH 0x35

static void program(struct socket *socket)
{
	struct uncore *uncore = &socket->uncore;
	uint64_t fixed = uncore->fixed_control;

	uncore->counters[NR_UNCORE].select =
		(fixed & FIXED_CONTROL_ENABLE ? SELECT_ENABLE : 0) |
		(fixed & FIXED_CONTROL_INTERRUPT ? SELECT_INTERRUPT : 0);

	for (int i = 0; i <= NR_UNCORE; i++) {
		struct counter *counter = &uncore->counters[i];
		struct meter *meter = &counter->meter;
		uint64_t select = counter->select;

		counter->global_bit =
			BIT_ULL(i < NR_UNCORE ? i : GLOBAL_FIXED_SHIFT);
		*meter = (struct meter){ .rings = BIT(NR_RINGS) - 1 };
		if (select & SELECT_ENABLE &&
		    uncore->control & counter->global_bit)
			meter->cpus = socket->cpus;
		if (i == NR_UNCORE)
			meter->sources = ON_STEPS;
		meter->rate = meter_synthetic_rate(
			select,
			select_code(select) == CODE_MATCH ? uncore->match : 0);
		meter_apply_cmask(meter, select);
		counter->seen = meter_read(meter);
	}
}

/* Every thread of the chosen cores gets the interrupt, if it accepts it. */
static void interrupt(struct socket *socket)
{
	struct uncore *uncore = &socket->uncore;

	if (uncore->control & CONTROL_CORES)
		uncore->status |= STATUS_UNCORE;

	pmu_for_each(cpu, socket->cpus) {
		struct pmu *pmu = cpu->data;
		int core = pmu->cpu->core_id;

		if (!pmu->options.uncore_interrupt || core >= NR_ROUTED_CORES ||
		    !(uncore->control & BIT_ULL(CONTROL_CORES_SHIFT + core)) ||
		    !(qatomic_read(&pmu->regs.debugctl) & DEBUGCTL_UNCORE_PMI))
			continue;
		qatomic_or(&pmu->regs.status, STATUS_UNCORE);
		interrupt_deliver(pmu, LINE_COUNTERS);
	}
	if (uncore->control & CONTROL_FREEZE) {
		qatomic_and(&uncore->control, ~COUNTERS);
		program(socket);
	}
}

static void advance(struct socket *socket)
{
	struct uncore *uncore = &socket->uncore;
	bool wanted = false;

	for (int i = 0; i <= NR_UNCORE; i++) {
		struct counter *counter = &uncore->counters[i];

		if (!counter_catch_up(counter, WIDTH))
			continue;
		uncore->status |= counter->global_bit | STATUS_CHANGED;
		wanted |= !!(counter->select & SELECT_INTERRUPT);
	}
	if (wanted)
		interrupt(socket);
}

void uncore_advance(struct pmu *pmu)
{
	bool taken;

	if (!(qatomic_read(&pmu->socket->uncore.control) & COUNTERS) ||
	    !pmu->options.counting)
		return;
	taken = big_lock();
	advance(pmu->socket);
	big_unlock(taken);
}

static void access_locked(struct uncore *uncore, struct access *access)
{
	int i;

	i = access_index(access, MSR_COUNT, NR_UNCORE);
	if (i >= 0)
		access_register(access, &uncore->counters[i].count, COUNT_BITS);

	i = access_index(access, MSR_SELECT, NR_UNCORE);
	if (i >= 0 &&
	    access_register(access, &uncore->counters[i].select, SELECT_BITS))
		uncore->counters[i].select &= ~SELECT_RESET_OCCUPANCY;

	switch (access->msr) {
	case MSR_CONTROL:
		access_register(access, &uncore->control,
				COUNTERS | CONTROL_CORES | CONTROL_FREEZE);
		break;
	case MSR_STATUS:
		access_constant(access, uncore->status);
		break;
	case MSR_STATUS_CLEAR:
		access_clear(access, &uncore->status,
			     COUNTERS | STATUS_UNCORE | STATUS_CHANGED);
		break;
	case MSR_FIXED_COUNT:
		access_register(access, &uncore->counters[NR_UNCORE].count,
				COUNT_BITS);
		break;
	case MSR_FIXED_CONTROL:
		access_register(access, &uncore->fixed_control,
				FIXED_CONTROL_ENABLE | FIXED_CONTROL_INTERRUPT);
		break;
	case MSR_MATCH:
		access_register(access, &uncore->match, MATCH_BITS);
		break;
	}
}

void uncore_access(struct pmu *pmu, struct access *access)
{
	bool taken;

	if (access->msr < MSR_CONTROL || access->msr >= MSR_SELECT + NR_UNCORE)
		return;
	taken = big_lock();
	uncore_advance(pmu);
	access_locked(&pmu->socket->uncore, access);
	if (access->write)
		program(pmu->socket);
	big_unlock(taken);
}
