// SPDX-License-Identifier: GPL-2.0-only
/*
 * A blocked target wakes up whenever the kernel has signal work for it, as
 * output/blocker.c explains. These probes send it back to sleep afterwards.
 */
#include <linux/signal.h>

#include "cpu/blocking.h"
#include "cpu/interrupt.h"
#include "output/blocker.h"

static struct pfm_blocker *bound_blocker(const struct pfm_cpu *cpu)
{
	return cpu->member ? cpu->member->blocker : NULL;
}

/*
 * This is the probe on signal_deliver, which runs with interrupts off. A signal
 * that has a handler ends the blocking, and any other does not.
 */
void pfm_on_signal(void *data, int signal, struct kernel_siginfo *info,
		   struct k_sigaction *action)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	struct pfm_blocker *blocker = bound_blocker(cpu);

	if (blocker) {
		if (action->sa.sa_handler == SIG_DFL ||
		    action->sa.sa_handler == SIG_IGN)
			pfm_blocker_enforce(blocker, current);
		else
			pfm_blocker_unblock(blocker);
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
	struct pfm_blocker *blocker;
	struct pfm_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = pfm_cpu_enter();
	blocker = bound_blocker(cpu);
	if (blocker)
		pfm_blocker_enforce_late(blocker);
	pfm_cpu_leave(cpu);
	local_irq_restore(flags);
}
