// SPDX-License-Identifier: GPL-2.0-only
/*
 * The last branch record: SDM, "Last Branch, Interrupt, and Exception Recording
 * for Processors based on Nehalem".
 *
 * It runs only while its set counts. Each stop copies the stack to the tally,
 * and each start copies it back, so no thread finds another's branches in it.
 */
#include "units.h"

#define DEPTH 16

/* The tally's records: the top of the stack, and then the pairs. */
#define TOP	0
#define FROM(i) (1 + 2 * (i))
#define TO(i)	(2 + 2 * (i))
#define WORDS	(1 + 2 * DEPTH)

/* In LBR_SELECT, a set bit suppresses. */
#define NO_KERNEL   BIT_ULL(0)
#define NO_USER	    BIT_ULL(1)
#define SELECT_BITS GENMASK_ULL(8, 0)

#define CAPABILITY_LBR_FORMAT GENMASK_ULL(5, 0)
#define FORMAT_WITH_FLAGS     3

#define ADDRESS_SIGN 47
#define MISPREDICTED BIT_ULL(63) /* in a source address */

#define RUNNING (DEBUGCTLMSR_LBR | DEBUGCTLMSR_FREEZE_LBRS_ON_PMI)

/* What the stopped hardware holds, so that a start writes only what differs. */
struct shadow {
	bool valid;
	u64 words[WORDS];
};

static DEFINE_PER_CPU(struct shadow, shadows);

static u32 msr_of(unsigned int word)
{
	return pfm_pmu.pmds[PMD_LBR + word].addr;
}

static u64 address_in(u64 word)
{
	return sign_extend64(word, ADDRESS_SIGN);
}

/* Users can write anything, but the MSRs fault unless it is canonical. */
static u64 acceptable(unsigned int word, u64 value)
{
	if (word == TOP)
		return value % DEPTH;
	if (word % 2 == FROM(0) % 2)
		return (address_in(value) & ~MISPREDICTED) |
		       (value & MISPREDICTED);
	return address_in(value);
}

static void restore(struct shadow *shadow, const u64 *words)
{
	for (unsigned int i = 0; i < WORDS; i++) {
		if (!shadow->valid || shadow->words[i] != words[i])
			native_wrmsrq(msr_of(i), acceptable(i, words[i]));
	}
}

void pfm_lbr_start(struct pfm_cpu *cpu)
{
	struct shadow *shadow = this_cpu_ptr(&shadows);

	/*
	 * If we stopped it from an NMI while the kernel was changing ptrace's
	 * bit, it has been running since, and has seen other tasks.
	 */
	if (pfm_x86_update_debugctl(RUNNING, false) & DEBUGCTLMSR_LBR)
		shadow->valid = false;
	pfm_x86_update_msr(MSR_LBR_SELECT, cpu->set->program.pmcs[PMC_LBR]);
	restore(shadow, cpu->member->tally->records);
	pfm_x86_update_debugctl(RUNNING, true);
}

/* The filter looks at one end only, so returns from the kernel get through. */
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

void pfm_lbr_stop(struct pfm_cpu *cpu)
{
	struct shadow *shadow = this_cpu_ptr(&shadows);
	u64 *words = cpu->member->tally->records;

	pfm_x86_update_debugctl(RUNNING, false);
	for (unsigned int i = 0; i < WORDS; i++) {
		shadow->words[i] = native_rdmsrq(msr_of(i));
		words[i] = shadow->words[i];
	}
	shadow->valid = true;
	if (cpu->set->program.pmcs[PMC_LBR] & NO_KERNEL)
		hide_kernel(words);
}

void pfm_lbr_release(void)
{
	static const u64 empty[WORDS];
	struct shadow *shadow = this_cpu_ptr(&shadows);

	if (!shadow->valid)
		return;
	pfm_x86_update_debugctl(RUNNING, false);
	restore(shadow, empty);
	shadow->valid = false;
}

void pfm_lbr_prepare(struct pfm_program *program)
{
	if (program->written & BIT(PMC_LBR) &&
	    ~program->pmcs[PMC_LBR] & (NO_KERNEL | NO_USER))
		program->units |= UNIT_LBR;
}

const char *pfm_lbr_privileged(u64 select)
{
	return select & NO_KERNEL ? NULL : "recording branches in kernel mode";
}

static void __init add_word(unsigned int word, const char *name,
			    const char *role, u32 msr)
{
	struct pfm_reg *reg = &pfm_pmu.pmds[PMD_LBR + word];

	*reg = (struct pfm_reg){
		.role = role, .addr = msr, .width = 64, .counter = word
	};
	if (word == TOP)
		strscpy(reg->name, name, sizeof(reg->name));
	else
		snprintf(reg->name, sizeof(reg->name), "%s%u", name,
			 (word - 1) / 2);
	pfm_pmu.record_pmds |= BIT_ULL(PMD_LBR + word);
}

void __init pfm_lbr_detect(void)
{
	static const struct pfm_reg select __initconst = {
		.name = "LBR_SELECT",
		.role = PFM_ROLE_LBR_SELECT,
		.addr = MSR_LBR_SELECT,
		.reserved = ~SELECT_BITS,
	};

	BUILD_BUG_ON(WORDS > PFM_NR_RECORDS);
	if (FIELD_GET(CAPABILITY_LBR_FORMAT, pfm_intel_capabilities()) !=
		    FORMAT_WITH_FLAGS ||
	    !pfm_x86_msr_works(MSR_LBR_TOS, DEPTH - 1) ||
	    !pfm_x86_msr_works(MSR_LBR_SELECT, NO_USER))
		return;

	pfm_x86_add_pmc(PMC_LBR, &select);
	add_word(TOP, "LBR_TOS", PFM_ROLE_LBR_TOP, MSR_LBR_TOS);
	pfm_pmu.pmds[PMD_LBR + TOP].width = ilog2(DEPTH);
	for (unsigned int i = 0; i < DEPTH; i++) {
		add_word(FROM(i), "LBR_FROM", PFM_ROLE_LBR_FROM,
			 MSR_LBR_NHM_FROM + i);
		add_word(TO(i), "LBR_TO", PFM_ROLE_LBR_TO, MSR_LBR_NHM_TO + i);
	}
	pfm_pmu.avail_pmds |= pfm_pmu.record_pmds;
	pfm_pmu.record_pmcs = BIT(PMC_LBR);
}
