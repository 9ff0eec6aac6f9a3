// SPDX-License-Identifier: GPL-2.0-only
/*
 * The last branch record: SDM, "Last Branch, Interrupt, and Exception Recording
 * for Processors based on Nehalem".
 *
 * The stack records branches only while its set counts. Each stop copies it to
 * the member's records, and each start copies those back. So no thread ever
 * finds another's branches in it.
 */
#include "intel.h"
#include "msr.h"
#include "units.h"

#define PMC_SELECT 30
#define PMD_FIRST  31

#define DEPTH 16

/*
 * The unit's records are the index of the newest entry, and then the entries.
 */
#define TOP	0
#define FROM(i) (1 + 2 * (i))
#define TO(i)	(2 + 2 * (i))
#define WORDS	(1 + 2 * DEPTH)

/* A bit that is set in LBR_SELECT keeps a kind of branch out of the stack. */
#define NO_KERNEL   BIT_ULL(0)
#define NO_USER	    BIT_ULL(1)
#define SELECT_BITS GENMASK_ULL(8, 0)

#define CAPABILITY_LBR_FORMAT GENMASK_ULL(5, 0)
#define FORMAT_WITH_FLAGS     3

#define ADDRESS_SIGN	  47
#define FROM_MISPREDICTED BIT_ULL(63)

#define DEBUGCTL_RECORDING (DEBUGCTLMSR_LBR | DEBUGCTLMSR_FREEZE_LBRS_ON_PMI)

/*
 * This is what the stopped hardware holds, so that a start writes only changes.
 */
struct shadow {
	bool valid;
	u64 words[WORDS];
};

static DEFINE_PER_CPU(struct shadow, shadows);

/* This is where the unit's words begin in pfm_run.records. */
static unsigned int first_record __ro_after_init;

static u32 msr_of(unsigned int word)
{
	return pfm_pmu.pmds[PMD_FIRST + word].addr;
}

static u64 address_in(u64 word)
{
	return sign_extend64(word, ADDRESS_SIGN);
}

/* Users can write any value to a record, but the MSRs fault on most of them. */
static u64 make_canonical(unsigned int word, u64 value)
{
	if (word == TOP)
		return value % DEPTH;
	if (word % 2 == FROM(0) % 2)
		return (address_in(value) & ~FROM_MISPREDICTED) |
		       (value & FROM_MISPREDICTED);
	return address_in(value);
}

static void restore(struct shadow *shadow, const u64 *words)
{
	for (unsigned int i = 0; i < WORDS; i++) {
		if (!shadow->valid || shadow->words[i] != words[i])
			native_wrmsrq(msr_of(i), make_canonical(i, words[i]));
	}
}

static void lbr_start(struct pfm_run *run)
{
	struct shadow *shadow = this_cpu_ptr(&shadows);

	/*
	 * The last stop may have come in an NMI, while the kernel was rewriting
	 * DEBUGCTL for ptrace. The kernel then wrote our enable bit back, and
	 * the stack has been recording other tasks since.
	 */
	if (pfm_x86_update_debugctl(DEBUGCTL_RECORDING, false) &
	    DEBUGCTLMSR_LBR)
		shadow->valid = false;
	pfm_x86_update_msr(MSR_LBR_SELECT, run->program->pmcs[PMC_SELECT]);
	restore(shadow, run->records + first_record);
	pfm_x86_update_debugctl(DEBUGCTL_RECORDING, true);
}

/*
 * The hardware's filter looks at only one end of a branch. So a return from the
 * kernel is recorded with its kernel address, even under NO_KERNEL.
 */
static void hide_kernel(u64 *words)
{
	for (unsigned int i = 0; i < DEPTH; i++) {
		if (pfm_x86_is_kernel(address_in(words[FROM(i)])) ||
		    pfm_x86_is_kernel(words[TO(i)])) {
			words[FROM(i)] = 0;
			words[TO(i)] = 0;
		}
	}
}

static void lbr_stop(struct pfm_run *run)
{
	struct shadow *shadow = this_cpu_ptr(&shadows);
	u64 *words = run->records + first_record;

	pfm_x86_update_debugctl(DEBUGCTL_RECORDING, false);
	for (unsigned int i = 0; i < WORDS; i++) {
		shadow->words[i] = native_rdmsrq(msr_of(i));
		words[i] = shadow->words[i];
	}
	shadow->valid = true;
	if (run->program->pmcs[PMC_SELECT] & NO_KERNEL)
		hide_kernel(words);
}

static void lbr_release_cpu(void)
{
	static const u64 empty[WORDS];
	struct shadow *shadow = this_cpu_ptr(&shadows);

	if (!shadow->valid)
		return;
	pfm_x86_update_debugctl(DEBUGCTL_RECORDING, false);
	restore(shadow, empty);
	shadow->valid = false;
}

/* The stack is in use unless the select keeps out both modes. */
static bool lbr_prepare(struct pfm_program *program)
{
	return ~program->pmcs[PMC_SELECT] & (NO_KERNEL | NO_USER);
}

static const char *lbr_privileged(unsigned int pmc, u64 select)
{
	return select & NO_KERNEL ? NULL : "recording branches in kernel mode";
}

static const struct pfm_unit lbr_unit __initconst = {
	.name = "branch stack",
	.scope = PFM_SCOPE_CORE,
	.privileged = lbr_privileged,
	.prepare = lbr_prepare,
	.start = lbr_start,
	.stop = lbr_stop,
	.release_cpu = lbr_release_cpu,
};

static void __init add_entry(unsigned int i)
{
	struct pfm_reg from = { .role = PFM_ROLE_LBR_FROM,
				.addr = MSR_LBR_NHM_FROM + i,
				.width = 64 };
	struct pfm_reg to = { .role = PFM_ROLE_LBR_TO,
			      .addr = MSR_LBR_NHM_TO + i,
			      .width = 64 };

	snprintf(from.name, sizeof(from.name), "LBR_FROM%u", i);
	snprintf(to.name, sizeof(to.name), "LBR_TO%u", i);
	pfm_pmu_add_record(PMD_FIRST + FROM(i), &from);
	pfm_pmu_add_record(PMD_FIRST + TO(i), &to);
}

const struct pfm_unit *__init pfm_lbr_detect(void)
{
	static const struct pfm_reg select __initconst = {
		.name = "LBR_SELECT",
		.role = PFM_ROLE_LBR_SELECT,
		.addr = MSR_LBR_SELECT,
		.reserved = ~SELECT_BITS,
	};
	static const struct pfm_reg top __initconst = {
		.name = "LBR_TOS",
		.role = PFM_ROLE_LBR_TOP,
		.addr = MSR_LBR_TOS,
		.width = ilog2(DEPTH),
	};

	if (pfm_x86.uarch == UARCH_OTHER ||
	    FIELD_GET(CAPABILITY_LBR_FORMAT, pfm_intel_capabilities()) !=
		    FORMAT_WITH_FLAGS ||
	    !pfm_x86_msr_works(MSR_LBR_TOS, DEPTH - 1) ||
	    !pfm_x86_msr_works(MSR_LBR_SELECT, NO_USER))
		return NULL;

	pfm_pmu_add_pmc(PMC_SELECT, &select);
	first_record = pfm_pmu_add_record(PMD_FIRST + TOP, &top);
	for (unsigned int i = 0; i < DEPTH; i++)
		add_entry(i);
	return &lbr_unit;
}
