// SPDX-License-Identifier: GPL-2.0-only
/*
 * The write that stops an IBS unit also wipes out a sample that it took a
 * moment before. That sample's NMI still comes, and nothing then shows whose it
 * is. So a stop that may have left one behind says so, and for a while we claim
 * as many NMIs as that, of those that the core does not.
 */
#include <linux/jiffies.h>
#include <linux/ptrace.h>
#include <linux/static_call.h>
#include <asm/perf_event.h>

#include "ibs_nmi.h"
#include "nmi.h"

/* perf waits as long for the late NMIs of AMD's counters. */
#define PATIENCE (HZ / 10)

/* This is one for each unit's last run, and one for the run before that. */
#define MAX_EXPECTED 4

/**
 * struct account - one CPU's NMIs
 * @fingerprint: that of the registers which the latest one has interrupted
 * @since: when @expected was last raised, in jiffies
 * @expected: how many may still come that have no sample
 * @repeats: true if the one before the latest had the same fingerprint
 * @may_repeat: true if we have claimed an expected one, which may come twice
 */
struct account {
	unsigned long fingerprint;
	unsigned long since;
	u8 expected;
	bool repeats;
	bool may_repeat;
};

static DEFINE_PER_CPU(struct account, accounts);
DEFINE_STATIC_CALL_NULL(pfm_ibs_core_handler, pfm_interrupt_fn);

static unsigned int still_expected(const struct account *account)
{
	return jiffies - account->since > PATIENCE ? 0 : account->expected;
}

void pfm_ibs_expect_nmi(void)
{
	struct account *account = this_cpu_ptr(&accounts);

	account->expected =
		min_t(unsigned int, still_expected(account) + 1, MAX_EXPECTED);
	account->since = jiffies;
}

/* Return true in an NMI that has followed the last one with nothing in between. */
bool pfm_ibs_nmi_repeats(void)
{
	return in_nmi() && __this_cpu_read(accounts.repeats);
}

/* The core has disowned this NMI. Some processors send ours twice. */
static noinline bool is_straggler(struct account *account)
{
	bool is_double = account->repeats && account->may_repeat;

	account->may_repeat = !is_double && still_expected(account);
	account->expected -= account->may_repeat;
	return is_double || account->may_repeat;
}

/* Code that has run at all is very likely to have changed one of these. */
static unsigned long fingerprint(const struct pt_regs *regs)
{
	return regs->ip + regs->sp + regs->ax + 3 * regs->bx + 5 * regs->cx +
	       7 * regs->dx + 11 * regs->si + 13 * regs->di;
}

static bool handle_nmi(struct pt_regs *regs)
{
	struct account *account = this_cpu_ptr(&accounts);
	unsigned long now = fingerprint(regs);

	account->repeats = now == account->fingerprint;
	account->fingerprint = now;
	return static_call(pfm_ibs_core_handler)(regs) || is_straggler(account);
}

/* Do as pfm_x86_nmi_init(), but with IBS keep our accounts round the @handler. */
int __init pfm_ibs_nmi_init(pfm_interrupt_fn handler)
{
	if (!get_ibs_caps())
		return pfm_x86_nmi_init(handler);
	static_call_update(pfm_ibs_core_handler, handler);
	return pfm_x86_nmi_init(handle_nmi);
}
