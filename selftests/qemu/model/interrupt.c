// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * An interrupt's way from the PMU to the local APIC, and the extended LVT entries
 * that AMD adds to the APIC.
 */
#include "qemu/osdep.h"
#include "hooks.h"
#include "pmu.h"
#include "hw/i386/apic.h"
#include "hw/i386/apic_internal.h"
#include "qemu/main-loop.h"

/* APIC registers are numbered by their offsets, divided by 16. */
#define FIRST_EXTENDED_LVT 0x50

#define LVT_VECTOR MAKE_64BIT_MASK(0, 8)
#define LVT_MODE   MAKE_64BIT_MASK(8, 3)

/* QEMU holds its big lock around some of the model's hooks, and not others. */
bool big_lock(void)
{
	if (qemu_mutex_iothread_locked())
		return false;
	qemu_mutex_lock_iothread();
	return true;
}

void big_unlock(bool taken)
{
	if (taken)
		qemu_mutex_unlock_iothread();
}

void interrupt_reset(struct pmu *pmu)
{
	for (int i = 0; i < NR_EXTENDED_LVTS; i++)
		pmu->regs.extended_lvts[i] = APIC_LVT_MASKED;
}

/* Of the processors that are modelled, those with IBS have these entries. */
static uint32_t *extended_lvt(struct pmu *pmu, unsigned int index)
{
	index -= FIRST_EXTENDED_LVT;
	if (!pmu->chip.ibs || index >= NR_EXTENDED_LVTS)
		return NULL;
	return &pmu->regs.extended_lvts[index];
}

bool pmu_apic_read(CPUX86State *env, unsigned int index, uint32_t *value)
{
	const uint32_t *entry = extended_lvt(env->pmu, index);

	if (entry)
		*value = *entry;
	return entry;
}

bool pmu_apic_write(CPUX86State *env, unsigned int index, uint32_t value)
{
	uint32_t *entry = extended_lvt(env->pmu, index);

	if (entry)
		*entry = value & (LVT_VECTOR | LVT_MODE | APIC_LVT_MASKED);
	return entry;
}

static void deliver_extended(struct pmu *pmu, uint32_t entry)
{
	if (!(entry & APIC_LVT_MASKED))
		apic_deliver_irq(pmu->cpu->apic_id, 0,
				 (entry & LVT_MODE) >> ctz32(LVT_MODE),
				 entry & LVT_VECTOR, APIC_TRIGGER_EDGE);
}

/* Signal the APIC of @pmu, which may be another CPU's. */
void interrupt_deliver(struct pmu *pmu, enum interrupt_line line)
{
	uint32_t can_do_io = current_cpu->can_do_io;
	bool taken;

	if (!pmu->options.interrupt || !pmu->cpu->apic_state)
		return;

	/* icount forbids this in mid-block, but it depends on no clock. */
	taken = big_lock();
	current_cpu->can_do_io = 1;
	if (line == LINE_IBS)
		deliver_extended(pmu,
				 pmu->regs.extended_lvts[pmu->chip.ibs_lvt]);
	else
		apic_deliver_pmi(pmu->cpu->apic_state, pmu->chip.masks_lvt);
	current_cpu->can_do_io = can_do_io;
	pmu->regs.echo_nmi = pmu->options.nmi_double &&
			     CPU(pmu->cpu)->interrupt_request &
				     CPU_INTERRUPT_NMI;
	big_unlock(taken);
}

/* Deliver the interrupts that are due by @step. Two NMIs become one. */
void interrupts_arrive(struct pmu *pmu, uint64_t step)
{
	uint64_t *at = pmu->regs.interrupt_at;

	for (int line = 0; line < NR_LINES; line++) {
		if (!at[line] || at[line] > step)
			continue;
		at[line] = 0;
		interrupt_deliver(pmu, line);
	}
}

uint64_t interrupts_steps_left(const struct pmu *pmu)
{
	const uint64_t *at = pmu->regs.interrupt_at;
	uint64_t steps = UINT64_MAX;

	for (int line = 0; line < NR_LINES; line++)
		if (at[line])
			steps = MIN(steps, at[line] - pmu->steps);
	return steps;
}

/* An NMI is being taken. Latch its double, to follow the handler's IRET. */
void interrupt_echo(struct pmu *pmu)
{
	if (pmu->regs.echo_nmi)
		cpu_interrupt(CPU(pmu->cpu), CPU_INTERRUPT_NMI);
	pmu->regs.echo_nmi = false;
}

static void freeze(struct pmu *pmu)
{
	struct registers *regs = &pmu->regs;
	bool by_status = pmu->chip.version >= 4 ||
			 pmu->chip.family == FAMILY_AMD;

	if (regs->debugctl & DEBUGCTL_FREEZE_LBR) {
		if (by_status)
			qatomic_or(&regs->status, STATUS_LBR_FROZEN);
		else
			qatomic_and(&regs->debugctl, ~DEBUGCTL_LBR);
	}
	if (regs->debugctl & DEBUGCTL_FREEZE_COUNTERS &&
	    pmu->chip.version > 1) {
		if (by_status)
			qatomic_or(&regs->status, STATUS_FROZEN);
		else
			regs->global_control = 0;
		counters_program(pmu);
	}
}

/* What happens while an interrupt is on its way along the same line shares it. */
void interrupt_send(struct pmu *pmu, enum interrupt_line line)
{
	uint64_t *at = &pmu->regs.interrupt_at[line];

	if (!*at)
		*at = pmu->steps + pmu->options.nmi_delay;
}

/* A counter has overflowed, or the PEBS buffer is full. */
void interrupt_raise(struct pmu *pmu)
{
	freeze(pmu);
	interrupt_send(pmu, LINE_COUNTERS);
}
