// SPDX-License-Identifier: GPL-2.0-only
/*
 * The general counters are much the same on every x86. There are two ways to
 * start and stop them: each by the enable bit of its own select, or all at once
 * by a global control.
 */
#include "general.h"
#include "msr.h"
#include "nmi.h"

struct pfm_x86 pfm_x86 __read_mostly;
DEFINE_PER_CPU(struct pfm_x86_cpu, pfm_x86_cpu);

/*
 * Add one of the core's counters. @write_addr is as write_msr in
 * pfm_x86_general.
 */
void __init pfm_x86_add_counter(unsigned int pmd, const struct pfm_reg *reg,
				u32 read_addr, u32 write_addr)
{
	/* A counter must start out negative, so a period has one bit less. */
	const struct pfm_counter counter = {
		.max_period = write_addr ? GENMASK_ULL(reg->width - 2, 0) :
					   S32_MAX,
		.read_addr = read_addr,
		.write_addr = write_addr ?: reg->addr,
		.pmd = pmd,
		.pmc = pmd < PMD_FIXED ? pmd : PMC_FIXED,
	};

	pfm_pmu_add_counter(reg, &counter);
}

/* Find the general counters that run, and those that do not interrupt. */
void pfm_x86_prepare(struct pfm_program *program)
{
	unsigned long counters = 0, silent = 0;
	unsigned int n;

	pfm_for_each_bit(n, program->written[0] & pfm_x86.general) {
		if (!pfm_x86_select_runs(program->pmcs[n]))
			continue;
		counters |= BIT(n);
		if (!(program->pmcs[n] & SELECT_INTERRUPT))
			silent |= BIT(n);
	}
	program->counters = counters;
	program->silent = silent;
	program->enable = counters;
}

/* A general counter's event is the value of its select. */
u64 pfm_x86_event_of(const struct pfm_program *program, unsigned int counter)
{
	return program->pmcs[counter];
}

void pfm_x86_add_event(struct pfm_program *program, unsigned int counter,
		       u64 event)
{
	program->pmcs[counter] = event;
	program->counters |= BIT(counter);
	program->enable |= BIT(counter);
	if (!(event & SELECT_INTERRUPT))
		program->silent |= BIT(counter);
}

/* Say what needs the capability in this value of a general counter's select. */
const char *pfm_x86_privileged(unsigned int pmc, u64 value)
{
	if (value & SELECT_KERNEL)
		return "counting in kernel mode";
	if (value & SELECT_ANY)
		return "AnyThread";
	return NULL;
}

void pfm_x86_start_each(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_bit(n, program->counters)
		pfm_x86_write_pmc(n, program->pmcs[n]);
}

void pfm_x86_stop_each(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_bit(n, program->counters)
		pfm_x86_write_pmc(n, program->pmcs[n] & ~SELECT_ENABLE);
}

/* There is nothing to load, because starting writes the selects anyway. */
unsigned long pfm_x86_load_each(const struct pfm_program *program)
{
	return 0;
}

/* Describe general counters and their selects. */
void __init pfm_x86_add_general(const struct pfm_x86_general *general)
{
	unsigned int end = general->first + general->nr;

	for (unsigned int n = general->first; n < end; n++) {
		u32 offset = (n - general->first) * general->stride;
		struct pfm_reg select = {
			.role = PFM_ROLE_GENERAL_SELECT,
			.addr = general->select_msr + offset,
			.kinds = general->kinds,
			.dfl = SELECT_INTERRUPT,
			.reserved = ~general->select_bits,
			.interrupt = SELECT_INTERRUPT,
		};
		struct pfm_reg counter = {
			.role = PFM_ROLE_GENERAL_COUNTER,
			.addr = general->counter_msr + offset,
			.width = general->width,
			.kinds = general->kinds,
		};

		snprintf(select.name, sizeof(select.name), "%s%u",
			 general->select_name, n);
		snprintf(counter.name, sizeof(counter.name), "%s%u",
			 general->counter_name, n);
		memcpy(select.reserved_on, general->absent_bits,
		       sizeof(select.reserved_on));
		pfm_pmu_add_pmc(n, &select);
		pfm_x86_add_counter(n, &counter, n,
				    general->write_msr ?
					    general->write_msr + offset :
					    0);
	}
	pfm_x86.general = BIT(end) - 1;
	pfm_pmu.general_counters = pfm_x86.general;
	pfm_x86.enable_bits = pfm_x86.general;
}

void pfm_x86_start_global(const struct pfm_program *program)
{
	pfm_x86_enable(program->enable);
}

void pfm_x86_stop_global(const struct pfm_program *program)
{
	pfm_x86_enable(0);
}

/*
 * The kernel sometimes sets every bit of the global control, although perf has
 * no counter: in each NMI while Intel PT is in use, when KVM turns SVM on, for
 * BPF's snapshots of the branch stack, and before Linux 6.2 at a switch of any
 * task that has ever had a hardware event.
 */
bool pfm_arch_undo_start(void)
{
	if (!pfm_x86.global.control ||
	    likely(native_rdmsrq(pfm_x86.global.control) ==
		   __this_cpu_read(pfm_x86_cpu.idle_control)))
		return false;
	pfm_x86_enable(0);
	return true;
}

/* A select keeps its event, because a new one is expensive on Nehalem. */
static noinline void deselect(unsigned long counters)
{
	unsigned int n;

	pfm_for_each_bit(n, counters & pfm_x86.general)
		pfm_x86_write_pmc(n, __this_cpu_read(pfm_x86_shadow[n]) &
					     ~SELECT_ENABLE);
	if (counters & ~pfm_x86.general)
		pfm_x86_write_fixed(0);
}

void pfm_arch_deselect(void)
{
	deselect(__this_cpu_read(pfm_x86_cpu.selected));
	__this_cpu_write(pfm_x86_cpu.selected, 0);
}

/*
 * The global control cannot be trusted to keep unused counters off, so they
 * must not keep another program's selects.
 */
unsigned long pfm_x86_load_global(const struct pfm_program *program)
{
	unsigned long used = pfm_core_running(program);
	unsigned long stale = __this_cpu_read(pfm_x86_cpu.selected) & ~used;
	unsigned int n;

	if (stale)
		deselect(stale);
	__this_cpu_write(pfm_x86_cpu.selected, used);
	pfm_for_each_bit(n, program->counters & pfm_x86.general)
		pfm_x86_write_pmc(n, program->pmcs[n]);
	return 0;
}

/* The status is cleared unread, because overflows are found in the counts. */
void pfm_x86_acknowledge_global(void)
{
	native_wrmsrq(pfm_x86.global.clear,
		      __this_cpu_read(pfm_x86_cpu.overflow_bits));
	pfm_x86_unmask_nmi();
}
