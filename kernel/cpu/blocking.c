// SPDX-License-Identifier: GPL-2.0-only
/*
 * A blocked target wakes up whenever the kernel has signal work for it, as
 * output/blocker.c explains. These probes send it back to sleep afterwards.
 */
#include <linux/signal.h>

#include "cpu/blocking.h"
#include "cpu/interrupt.h"
#include "cpu/merge.h"
#include "output/blocker.h"

/*
 * This is the probe on signal_deliver, which runs with interrupts off. A signal
 * that has a handler ends the blocking, and any other does not.
 */
void pfm_on_signal(void *data, int signal, struct kernel_siginfo *info,
		   struct k_sigaction *action)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	struct pfm_member *member;

	pfm_for_each_bound(member, cpu) {
		if (!member->blocker)
			continue;
		if (action->sa.sa_handler == SIG_DFL ||
		    action->sa.sa_handler == SIG_IGN)
			pfm_blocker_enforce(member->blocker, current);
		else
			pfm_blocker_unblock(member->blocker);
	}
	pfm_cpu_leave(cpu);
}

/*
 * This is the probe on PFM_ARCH_RETURN_TRACEPOINT. A blocked target gets this
 * far if get_signal() found nothing to do after all. It may have been thawed in
 * time, or another thread may have taken the signal.
 */
void pfm_on_return(void *data, PFM_ARCH_RETURN_ARG_TYPE unused)
{
	struct pfm_member *member;
	struct pfm_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = pfm_cpu_enter();
	pfm_for_each_bound(member, cpu)
		if (member->blocker)
			pfm_blocker_enforce_late(member->blocker);
	pfm_cpu_leave(cpu);
	local_irq_restore(flags);
}
