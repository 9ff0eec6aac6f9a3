/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the module needs of the kernel's configuration, and every difference
 * between kernels. Where it can, this header gives older kernels the newest
 * kernel's names, so that other files need no test. The PFM_HAVE_ macros come
 * from probe.sh, which says how to add one.
 */
#ifndef _PFM_BASE_COMPAT_H
#define _PFM_BASE_COMPAT_H

#include <linux/bitmap.h>
#include <linux/cgroup.h>
#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/sched/coredump.h>
#include <linux/syscore_ops.h>
#include <asm/msr.h>
#ifdef PFM_HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif
#ifdef PFM_HAVE_EXCEPTION_EVENTS
#include <trace/events/exceptions.h>
#else
#include <asm/trace/exceptions.h>
#endif

#ifndef CONFIG_TRACEPOINTS
#error "perfmon needs CONFIG_TRACEPOINTS, to follow context switches"
#endif
#ifndef CONFIG_PERF_EVENTS
#error "perfmon needs CONFIG_PERF_EVENTS, to take turns with perf"
#endif
#ifndef CONFIG_X86_LOCAL_APIC
#error "perfmon needs CONFIG_X86_LOCAL_APIC, for overflow interrupts"
#endif
#ifndef CONFIG_SMP
#error "perfmon needs CONFIG_SMP, for its cross-calls"
#endif
#ifndef CONFIG_SYSFS
#error "perfmon needs CONFIG_SYSFS, for /sys/kernel/perfmon"
#endif
#ifndef CONFIG_PROC_FS
#error "perfmon needs CONFIG_PROC_FS, to pause the NMI watchdog"
#endif
#ifdef CONFIG_PREEMPT_RT
#error "perfmon cannot work with CONFIG_PREEMPT_RT: its hooks take spinlocks"
#endif

/* An older kernel's perf drives a PMU of version 6 as it does version 5. */
#ifdef MSR_IA32_PMC_V6_GP0_CTR
#define PFM_PERF_KNOWS_VERSION_6 true
#else
#define PFM_PERF_KNOWS_VERSION_6 false
#endif

/*
 * Newer kernels keep a user task's FPU state right after the task. Their own
 * x86_task_fpu() is not exported if CONFIG_X86_DEBUG_FPU is set.
 */
#ifdef PFM_HAVE_X86_TASK_FPU
#define pfm_task_fpu(task) ((struct fpu *)((task) + 1))
#else
#define pfm_task_fpu(task) (&(task)->thread.fpu)
#endif

#ifndef PFM_HAVE_BITMAP_FROM_ARR64
/* x86 is little-endian, so the size of the words makes no difference. */
static inline void bitmap_from_arr64(unsigned long *bitmap, const u64 *words,
				     unsigned int bits)
{
	bitmap_from_arr32(bitmap, (const u32 *)words, bits);
}
#endif

#ifndef PFM_HAVE_VM_FLAGS_SET
static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags &= ~flags;
}
#endif

/* This keeps CONFIG_INIT_STACK_ALL_ZERO from clearing a large variable. */
#ifndef __uninitialized
#if __has_attribute(__uninitialized__)
#define __uninitialized __attribute__((__uninitialized__))
#else
#define __uninitialized
#endif
#endif

/* Without ftrace, no function starts with a call to it. */
#ifndef CONFIG_FUNCTION_TRACER
#define MCOUNT_INSN_SIZE 0
#endif

/* Without cgroups, no descriptor leads to one. */
#ifndef CONFIG_CGROUPS
static inline struct cgroup *cgroup_get_from_fd(int fd)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static inline void cgroup_put(struct cgroup *cgroup)
{
}
#endif

#ifndef PF_USER_WORKER
#define PF_USER_WORKER 0
#endif

#ifdef PFM_HAVE_LEAVE_MM_CPU
#define pfm_leave_mm() leave_mm(smp_processor_id())
#else
#define pfm_leave_mm() leave_mm()
#endif

#ifndef PFM_HAVE_HRTIMER_SETUP
#define hrtimer_setup(timer, fn, clock, mode)       \
	do {                                        \
		struct hrtimer *__timer = (timer);  \
		hrtimer_init(__timer, clock, mode); \
		__timer->function = (fn);           \
	} while (0)
#endif

#ifndef PFM_HAVE_NATIVE_RDMSRQ
#define native_rdmsrq __rdmsr
#endif

#ifndef PFM_HAVE_NATIVE_WRMSRQ
#define native_wrmsrq native_wrmsrl
#endif

#ifndef PFM_HAVE_MSRQ_SAFE
#define rdmsrq_safe rdmsrl_safe
#define wrmsrq_safe wrmsrl_safe
#endif

/* These are the arguments of the tracepoint sched_process_exit. */
#ifdef PFM_HAVE_EXIT_GROUP_DEAD
#define PFM_EXIT_ARGS(task) struct task_struct *task, bool group_dead
#else
#define PFM_EXIT_ARGS(task) struct task_struct *task
#endif

/* This is the type of the last argument of the tracepoint task_newtask. */
#ifdef PFM_HAVE_CLONE_FLAGS_U64
#define PFM_CLONE_FLAGS_TYPE u64
#else
#define PFM_CLONE_FLAGS_TYPE unsigned long
#endif

/* The caller holds RCU, and keeps the task from losing its address space. */
#ifdef PFM_HAVE_EXEC_STATE
#include <linux/sched/exec_state.h>
#define pfm_is_dumpable(task) \
	(rcu_dereference((task)->exec_state)->dumpable == TASK_DUMPABLE_OWNER)
#else
#define pfm_is_dumpable(task) (get_dumpable((task)->mm) == SUID_DUMP_USER)
#endif

#ifndef PFM_HAVE_FILE_USER_PATH
#define file_user_path(file) (&(file)->f_path)
#endif

#ifdef PFM_HAVE_SYSCORE_OPS
#define PFM_SYSCORE_ARG	   void
#define register_syscore   register_syscore_ops
#define unregister_syscore unregister_syscore_ops
#define PFM_DEFINE_SYSCORE(name, down, up) \
	static struct syscore_ops name = { .suspend = down, .resume = up }
#else
#define PFM_SYSCORE_ARG void *data
#define PFM_DEFINE_SYSCORE(name, down, up)                                 \
	static struct syscore name = { .ops = &(const struct syscore_ops){ \
					       .suspend = down,            \
					       .resume = up } }
#endif

#endif /* _PFM_BASE_COMPAT_H */
