/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of x86 that the core's hot paths inline. Include pmu.h, not this.
 */
#ifndef _ASM_X86_PERFMON_H
#define _ASM_X86_PERFMON_H

#include <linux/mm_types.h>
#include <linux/sched.h>
#include <asm/fpu/api.h>
#include <asm/msr.h>

#include "base/compat.h"

/* Read one of the core's counters on this CPU. */
static __always_inline u64 pfm_arch_read(const struct pfm_counter *counter)
{
	return native_read_pmc(counter->read_addr);
}

/* Write one of the core's counters on this CPU. */
static __always_inline void pfm_arch_write(const struct pfm_counter *counter,
					   u64 value)
{
	native_wrmsrq(counter->write_addr, value);
}

/*
 * Return true if @task can use RDPMC. It makes no difference whether we allowed
 * that or perf did, because the permission covers every counter.
 */
static __always_inline bool pfm_arch_may_read(const struct task_struct *task)
{
	return task->mm && atomic_read(&task->mm->context.perf_rdpmc_allowed);
}

/*
 * No tracepoint marks the return to user mode, and user-return notifiers exist
 * only in kernels with KVM. But the last step of that return is to reload the
 * FPU's registers if the kernel has used them, and that step is traced.
 */
#define PFM_ARCH_RETURN_TRACEPOINT "x86_fpu_regs_activated"
#define PFM_ARCH_RETURN_ARG_TYPE   struct fpu *

/* Make the current task pass that tracepoint before it is next in user mode. */
static inline void pfm_arch_trace_next_return(void)
{
	kernel_fpu_begin();
	kernel_fpu_end();
}

#endif /* _ASM_X86_PERFMON_H */
