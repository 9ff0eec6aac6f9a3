// SPDX-License-Identifier: GPL-2.0-only
/*
 * A socket's uncore: SDM, "Performance Monitoring Facility in the Uncore". The
 * CPU that its context is loaded on drives it.
 *
 * It cannot be reserved, so we hold it only while the set counts, leave it
 * alone if somebody else has it, and check that it is still ours before we
 * trust a count. Its interrupt can be lost, and cannot reach some cores at all,
 * so we also poll.
 */
#include <linux/smp.h>
#include <linux/topology.h>
#include <linux/workqueue.h>

#include "units.h"

#define MSR_CONTROL	  0x391
#define MSR_STATUS	  0x392
#define MSR_STATUS_CLEAR  0x393
#define MSR_FIXED_COUNTER 0x394
#define MSR_FIXED_CONTROL 0x395
#define MSR_MATCH	  0x396
#define MSR_COUNTER	  0x3b0
#define MSR_SELECT	  0x3c0

#define WIDTH 48

#define CONTROL_FIXED	BIT_ULL(32)
#define CONTROL_CORE(n) BIT_ULL(48 + (n)) /* takes the interrupt */
#define ROUTED_CORES	4

#define FIXED_ENABLE	BIT_ULL(0)
#define FIXED_INTERRUPT BIT_ULL(2)

#define SELECT_RESET_OCCUPANCY BIT_ULL(17) /* reads as 0 */
#define SELECT_BITS                                                            \
	(SELECT_EVENT | SELECT_RESET_OCCUPANCY | SELECT_EDGE | SELECT_ENABLE | \
	 SELECT_INVERT | SELECT_CMASK)

#define MATCH_ADDRESS GENMASK_ULL(39, 3)
#define MATCH_OPCODE  GENMASK_ULL(47, 40)
#define MATCH_MODE    GENMASK_ULL(63, 61)
#define VALID_MODES   (BIT(0) | BIT(1) | BIT(2) | BIT(4) | BIT(6))

#define DEBUGCTL_UNCORE_INTERRUPT BIT_ULL(13)
#define CORE_STATUS_UNCORE	  BIT_ULL(61)

#define POLL_JIFFIES (HZ / 10)

/* What this CPU put in MSR_CONTROL, or 0 if the uncore is not ours. */
static DEFINE_PER_CPU(u64, control);

static void poll_all(struct work_struct *work);
static DECLARE_DELAYED_WORK(poller, poll_all);
static struct cpumask watched;

/* Below, @n is the number of a counter's PMC, and so of its PMD. */
static u64 enable_bit(unsigned int n)
{
	return n == PMC_UNCORE ? FIXED_ENABLE : SELECT_ENABLE;
}

static u64 control_bit(unsigned int n)
{
	return n == PMC_UNCORE ? CONTROL_FIXED : BIT_ULL(n - PMC_UNCORE - 1);
}

static bool holds(const struct pfm_program *program, unsigned int n)
{
	return native_rdmsrq(pfm_pmu.pmcs[n].addr) ==
	       (program->pmcs[n] & ~SELECT_RESET_OCCUPANCY);
}

/* perf leaves the global control on when it is done, so only selects tell. */
static void check_busy(void *busy)
{
	unsigned int n;

	pfm_for_each_reg(n, UNIT_UNCORE)
		if (native_rdmsrq(pfm_pmu.pmcs[n].addr) & enable_bit(n))
			*(bool *)busy = true;
}

bool pfm_uncore_is_busy(unsigned int cpu)
{
	bool busy = false;

	smp_call_function_single(cpu, check_busy, &busy, true);
	return busy;
}

void pfm_uncore_start(struct pfm_cpu *cpu)
{
	const struct pfm_program *program = &cpu->set->program;
	unsigned int n, core = topology_core_id(smp_processor_id());
	u64 enable = core < ROUTED_CORES ? CONTROL_CORE(core) : 0;
	bool busy = false;

	check_busy(&busy);
	if (busy) {
		pfm_limit_applied(&cpu->member->ctx->limits, PFM_LIMIT_TAKEN);
		return;
	}

	pfm_x86_update_msr(MSR_CONTROL, 0);
	pfm_x86_update_msr(MSR_MATCH, program->pmcs[PMC_UNCORE_MATCH]);
	pfm_for_each_reg(n, program->units & UNIT_UNCORE) {
		unsigned int i = pfm_pmu.pmds[n].counter;

		cpu->start[i] = -pfm_cpu_period(cpu, i) &
				pfm_pmu.counters[i].mask;
		native_wrmsrq(pfm_pmu.pmds[n].addr, cpu->start[i]);
		native_wrmsrq(pfm_pmu.pmcs[n].addr, program->pmcs[n]);
		enable |= control_bit(n);
	}
	pfm_x86_update_debugctl(DEBUGCTL_UNCORE_INTERRUPT, true);
	native_wrmsrq(MSR_CONTROL, enable);
	__this_cpu_write(control, enable);
}

static void give_up(struct pfm_cpu *cpu)
{
	const struct pfm_program *program = &cpu->set->program;
	unsigned int n;

	pfm_for_each_reg(n, program->units & UNIT_UNCORE)
		if (holds(program, n))
			native_wrmsrq(pfm_pmu.pmcs[n].addr, 0);
	pfm_x86_update_debugctl(DEBUGCTL_UNCORE_INTERRUPT, false);
	__this_cpu_write(control, 0);
}

/* If it has been overwritten, the counts since the last look are lost. */
static bool still_ours(struct pfm_cpu *cpu)
{
	const struct pfm_program *program = &cpu->set->program;
	bool ours = native_rdmsrq(MSR_CONTROL) == __this_cpu_read(control);
	unsigned int n;

	if (!__this_cpu_read(control))
		return false;
	pfm_for_each_reg(n, program->units & UNIT_UNCORE)
		ours &= holds(program, n);
	if (!ours) {
		pfm_limit_applied(&cpu->member->ctx->limits, PFM_LIMIT_TAKEN);
		give_up(cpu);
	}
	return ours;
}

/* Returns false if a counter has wrapped. */
static bool tally(struct pfm_cpu *cpu)
{
	const struct pfm_program *program = &cpu->set->program;
	bool wrapped = false;
	unsigned int n;

	pfm_for_each_reg(n, program->units & UNIT_UNCORE) {
		unsigned int i = pfm_pmu.pmds[n].counter;
		u64 raw = native_rdmsrq(pfm_pmu.pmds[n].addr);
		u64 mask = pfm_pmu.counters[i].mask;

		pfm_cpu_add_events(cpu, i, (raw - cpu->start[i]) & mask);
		cpu->start[i] = raw;
		if (raw > mask >> 1)
			continue;
		wrapped = true;
		if (!(program->silent & BIT(i)))
			cpu->owed = true;
	}
	return !wrapped;
}

/* False asks for a stop and a start, which also takes back a freed uncore. */
bool pfm_uncore_collect(struct pfm_cpu *cpu)
{
	return still_ours(cpu) && tally(cpu);
}

void pfm_uncore_stop(struct pfm_cpu *cpu)
{
	if (!still_ours(cpu))
		return;
	native_wrmsrq(MSR_CONTROL, 0);
	if (!tally(cpu))
		native_wrmsrq(MSR_STATUS_CLEAR, native_rdmsrq(MSR_STATUS));
	give_up(cpu);
}

static void poll_one(void *unused)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	pfm_cpu_collect(cpu);
	pfm_cpu_leave(cpu);
}

static void poll_later(void)
{
	queue_delayed_work(system_freezable_wq, &poller, POLL_JIFFIES);
}

static void poll_all(struct work_struct *work)
{
	unsigned int cpu;

	for_each_cpu(cpu, &watched)
		smp_call_function_single(cpu, poll_one, NULL, true);
	if (!cpumask_empty(&watched))
		poll_later();
}

/* Says whether the context that is loaded on @cpu has the uncore. */
void pfm_uncore_watch(unsigned int cpu, bool watch)
{
	assign_bit(cpu, cpumask_bits(&watched), watch);
	if (watch)
		poll_later();
}

void pfm_uncore_exit(void)
{
	cancel_delayed_work_sync(&poller);
}

void pfm_uncore_prepare(struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_reg(n, program->written & UNIT_UNCORE) {
		unsigned int i = pfm_pmu.pmds[n].counter;

		if (!(program->pmcs[n] & enable_bit(n)))
			continue;
		program->units |= BIT(n);
		program->unit_counters |= BIT(i);
		if (!(program->pmcs[n] & pfm_pmu.pmcs[n].interrupt))
			program->silent |= BIT(i);
	}
}

const char *pfm_uncore_unsupported(unsigned int pmc, u64 value, u32 flags)
{
	if (pmc < PMC_UNCORE || pmc > PMC_UNCORE_MATCH)
		return NULL;
	if (!(flags & PFM_FL_SYSTEM_WIDE))
		return "the uncore counts for a whole socket, so it needs a system-wide context";
	if (pmc == PMC_UNCORE_MATCH &&
	    !(VALID_MODES & BIT(FIELD_GET(MATCH_MODE, value))))
		return "the match mode must be 0, 1, 2, 4 or 6";
	return NULL;
}

static void __init add_counter(unsigned int n, const struct pfm_reg *select,
			       struct pfm_reg *counter)
{
	counter->width = WIDTH;
	pfm_x86_add_pmc(n, select);
	pfm_x86_describe_counter(pfm_pmu.nr_system_counters++, n, counter, 0,
				 counter->addr);
	pfm_pmu.system_pmds |= BIT_ULL(n);
}

void __init pfm_uncore_detect(void)
{
	static const struct pfm_reg match __initconst = {
		.name = "UNC_ADDR_OPCODE_MATCH",
		.role = PFM_ROLE_UNCORE_MATCH,
		.addr = MSR_MATCH,
		.reserved = ~(MATCH_ADDRESS | MATCH_OPCODE | MATCH_MODE),
	};
	static const struct pfm_reg fixed __initconst = {
		.name = "UNC_FIXED_CTRL",
		.role = PFM_ROLE_UNCORE_FIXED_CONTROL,
		.addr = MSR_FIXED_CONTROL,
		.dfl = FIXED_INTERRUPT,
		.reserved = ~FIXED_ENABLE,
		.interrupt = FIXED_INTERRUPT,
	};

	/* perf may be counting, but never uses this register. */
	if (!pfm_x86_msr_works(MSR_MATCH, MATCH_ADDRESS))
		return;

	pfm_x86_add_pmc(PMC_UNCORE_MATCH, &match);
	add_counter(PMC_UNCORE, &fixed,
		    &(struct pfm_reg){ "UNC_FIXED_CTR",
				       PFM_ROLE_UNCORE_FIXED_COUNTER,
				       MSR_FIXED_COUNTER });
	for (unsigned int n = PMC_UNCORE + 1; n < PMC_UNCORE_MATCH; n++) {
		unsigned int i = n - PMC_UNCORE - 1;
		struct pfm_reg counter = {
			.role = PFM_ROLE_UNCORE_COUNTER,
			.addr = MSR_COUNTER + i,
		};
		struct pfm_reg select = {
			.role = PFM_ROLE_UNCORE_SELECT,
			.addr = MSR_SELECT + i,
			.dfl = SELECT_INTERRUPT,
			.reserved = ~SELECT_BITS,
			.interrupt = SELECT_INTERRUPT,
		};

		snprintf(select.name, sizeof(select.name), "UNC_PERFEVTSEL%u",
			 i);
		snprintf(counter.name, sizeof(counter.name), "UNC_PMC%u", i);
		add_counter(n, &select, &counter);
	}
	pfm_x86.overflow_bits |= CORE_STATUS_UNCORE;
}
