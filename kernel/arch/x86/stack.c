// SPDX-License-Identifier: GPL-2.0-only
/* Call chains, and the NMI's own stack. All of this may run in an NMI. */
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <asm/unwind.h>

#include "pmu.h"

/*
 * Return the top of the entry stack if this is i386 and @nmi is on it, or else
 * 0.
 */
static unsigned long entry_top(const struct pt_regs *nmi)
{
	unsigned long top = this_cpu_read(cpu_tss_rw.x86_tss.sp0);

	if (IS_ENABLED(CONFIG_X86_32) &&
	    top - (unsigned long)nmi <= sizeof(struct entry_stack))
		return top;
	return 0;
}

/*
 * On i386 an NMI has no stack of its own. A page fault while we walk a user's
 * stack unblocks NMIs. The next one can then come before this one has returned,
 * and so on, until the stack overflows.
 */
bool pfm_arch_nmi_stack_is_low(const struct pt_regs *nmi)
{
	unsigned long top = entry_top(nmi), frame = (unsigned long)nmi;

	if (top)
		return top - frame > sizeof(struct entry_stack) / 2;
	return IS_ENABLED(CONFIG_X86_32) &&
	       frame % THREAD_SIZE < THREAD_SIZE / 2;
}

/*
 * On i386, an NMI that lands on the entry stack has its handler run at the top
 * of the task's stack, over the saved registers. The frame that the processor
 * pushed for the user is then still at the top of the entry stack.
 */
static struct pt_regs *entry_regs(struct pt_regs *nmi)
{
	unsigned long top = entry_top(nmi);

	return top ? (struct pt_regs *)top - 1 : task_pt_regs(current);
}

struct pt_regs *pfm_arch_user_regs(struct pt_regs *nmi)
{
	struct pt_regs *regs = entry_regs(nmi);

	/*
	 * A worker has a copy of its creator's registers, but never runs in
	 * user mode.
	 */
	if (current->flags & (PF_KTHREAD | PF_IO_WORKER | PF_USER_WORKER))
		return NULL;
	/*
	 * An NMI may find the registers half saved, so check the address too.
	 */
	if (!user_mode(regs) || regs->ip >= TASK_SIZE_MAX)
		return NULL;
	return regs;
}

unsigned int pfm_arch_kernel_stack(struct pt_regs *regs, u64 *frames,
				   unsigned int max)
{
	struct unwind_state state;
	unsigned int n = 0;

	if (!max)
		return 0;
	frames[n++] = regs->ip;
	/* Given registers, the unwinder starts at their caller. */
	for (unwind_start(&state, current, regs, NULL);
	     n < max && !unwind_done(&state); unwind_next_frame(&state)) {
		unsigned long ip = unwind_get_return_address(&state);

		if (!ip)
			break;
		frames[n++] = ip;
	}
	return n;
}

/*
 * Step to the caller's frame. A frame holds the caller's frame pointer, and
 * then the return address. Both have 64 bits if @wide, and otherwise 32.
 */
static bool read_frame(unsigned long *fp, u64 *ip, bool wide)
{
	union {
		u64 wide[2];
		u32 narrow[2];
	} frame;

	if (copy_from_user_nmi(&frame, (const void __user *)*fp,
			       wide ? sizeof(frame.wide) :
				      sizeof(frame.narrow)))
		return false;
	*fp = wide ? frame.wide[0] : frame.narrow[0];
	*ip = wide ? frame.wide[1] : frame.narrow[1];
	return *ip;
}

unsigned int pfm_arch_user_stack(struct pt_regs *regs, u64 *frames,
				 unsigned int max)
{
	bool wide = user_64bit_mode(regs);
	unsigned long fp = wide ? regs->bp : (u32)regs->bp;
	unsigned int n = 0;

	if (!max)
		return 0;
	frames[n++] = regs->ip;
	while (n < max && fp && read_frame(&fp, &frames[n], wide))
		n++;
	return n;
}
