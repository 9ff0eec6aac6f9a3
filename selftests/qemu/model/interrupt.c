// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The overflow interrupt's way from the PMU to the local APIC.
 */
#include "qemu/osdep.h"
#include "pmu.h"
#include "hw/i386/apic.h"
#include "qemu/main-loop.h"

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

/* Signal the APIC of @pmu, which may be another CPU's. */
void interrupt_deliver(struct pmu *pmu)
{
	uint32_t can_do_io = current_cpu->can_do_io;
	bool taken;

	if (!pmu->options.interrupt || !pmu->cpu->apic_state)
		return;

	/* icount forbids this in mid-block, but it depends on no clock. */
	taken = big_lock();
	current_cpu->can_do_io = 1;
	apic_deliver_pmi(pmu->cpu->apic_state, pmu->chip.masks_lvt);
	current_cpu->can_do_io = can_do_io;
	pmu->regs.echo_nmi = pmu->options.nmi_double &&
			     CPU(pmu->cpu)->interrupt_request &
				     CPU_INTERRUPT_NMI;
	big_unlock(taken);
}

void interrupt_arrive(struct pmu *pmu)
{
	pmu->regs.interrupt_at = 0;
	interrupt_deliver(pmu);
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
	bool by_status = pmu->chip.version >= 4;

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

/* Overflows that happen while an interrupt is on its way share it. */
void interrupt_raise(struct pmu *pmu)
{
	freeze(pmu);
	if (!pmu->regs.interrupt_at)
		pmu->regs.interrupt_at = pmu->steps + pmu->options.nmi_delay;
}
