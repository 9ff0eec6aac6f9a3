// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The registers of IBS, and the errata of writing them.
 */
#include "qemu/osdep.h"
#include "ibs.h"

#define MSR_FETCH_CONTROL   0xc0011030
#define MSR_FETCH_LINEAR    0xc0011031
#define MSR_FETCH_PHYSICAL  0xc0011032
#define MSR_OP_CONTROL	    0xc0011033
#define MSR_OP_IP	    0xc0011034
#define MSR_OP_DATA	    0xc0011035
#define MSR_OP_SOURCE	    0xc0011036
#define MSR_OP_MEMORY	    0xc0011037
#define MSR_DATA_LINEAR	    0xc0011038
#define MSR_DATA_PHYSICAL   0xc0011039
#define MSR_LVT_OFFSET	    0xc001103a
#define MSR_BRANCH_TARGET   0xc001103b
#define MSR_FETCH_EXTENDED  0xc001103c
#define MSR_OP_DATA_4	    0xc001103d
#define MSR_OP_CONTROL_2    0xc001103e
#define MSR_FETCH_CONTROL_2 0xc001103f

#define LVT_OFFSET_VALID BIT_ULL(8)

/* The bits of the data registers that some processor defines */
#define DATA_BITS     MAKE_64BIT_MASK(0, 41)
#define SOURCE_BITS   MAKE_64BIT_MASK(0, 8)
#define PHYSICAL_BITS MAKE_64BIT_MASK(0, 52)

#define SHORT_COUNT MAKE_64BIT_MASK(0, 20)
#define LONG_COUNT  MAKE_64BIT_MASK(0, 27)

#define FAMILY_10H 0x10
#define FAMILY_16H 0x16
#define FAMILY_18H 0x18
#define FAMILY_19H 0x19

/* The first model of family 0x19 that has neither erratum 1197 nor 1293 */
#define FIRST_ZEN4_MODEL 0x10

/* Give @chip the errata of the processor that QEMU says it is. */
void ibs_follow_model(struct chip *chip, unsigned int family,
		      unsigned int model)
{
	if (family == FAMILY_10H)
		chip->ibs_errata = ERRATUM_420;
	if (family >= FAMILY_16H && family <= FAMILY_18H)
		chip->ibs_errata = ERRATUM_FETCH_REARM;
	if (family == FAMILY_19H && model < FIRST_ZEN4_MODEL)
		chip->ibs_errata = ERRATUM_1197 | ERRATUM_1293;
}

static uint64_t bits_if(const struct chip *chip, uint32_t capability,
			uint64_t bits)
{
	return chip->ibs & capability ? bits : 0;
}

static uint64_t op_count_bits(const struct chip *chip)
{
	return bits_if(chip, IBS_CURRENT_COUNT,
		       (OP_COUNT & ~OP_COUNT_HIGH) |
			       bits_if(chip, IBS_LONG_PERIOD, OP_COUNT_HIGH));
}

static uint64_t op_control_bits(const struct chip *chip)
{
	return PERIOD_LOW | OP_ENABLE | OP_VALID | op_count_bits(chip) |
	       bits_if(chip, IBS_COUNT_OPS, OP_COUNT_OPS) |
	       bits_if(chip, IBS_LONG_PERIOD, OP_PERIOD_HIGH) |
	       bits_if(chip, IBS_ZEN4, OP_L3_MISS_ONLY) |
	       bits_if(chip, IBS_LOAD_LATENCY,
		       OP_LATENCY_THRESHOLD | OP_LATENCY_FILTER);
}

static uint64_t fetch_control_bits(const struct chip *chip)
{
	return (FETCH_RANDOM | (FETCH_RANDOM - 1)) |
	       (chip->ibs_details ? FETCH_L2_MISS : 0) |
	       bits_if(chip, IBS_ZEN4,
		       FETCH_L3_MISS_ONLY | FETCH_OP_CACHE_MISS |
			       FETCH_L3_MISS);
}

static void program_engine(const struct pmu *pmu, struct ibs_engine *engine,
			   uint64_t enable, uint64_t valid)
{
	engine->enabled = engine->control & enable &&
			  !(engine->control_2 & CONTROL_2_DISABLE) &&
			  pmu->options.counting;
	engine->counting = engine->enabled && engine->period &&
			   !(engine->control & valid);
}

/* Make the engines follow their controls from now on. */
static void program(struct pmu *pmu)
{
	struct ibs *ibs = &pmu->regs.ibs;

	ibs->op.period = (ibs->op.control & PERIOD_LOW) << PERIOD_SHIFT |
			 (ibs->op.control & OP_PERIOD_HIGH);
	ibs->op.count_mask = pmu->chip.ibs & IBS_LONG_PERIOD ? LONG_COUNT :
							       SHORT_COUNT;
	program_engine(pmu, &ibs->op, OP_ENABLE, OP_VALID);

	ibs->fetch.period = (ibs->fetch.control & PERIOD_LOW) << PERIOD_SHIFT;
	ibs->fetch.count_mask = SHORT_COUNT;
	program_engine(pmu, &ibs->fetch, FETCH_ENABLE, FETCH_VALID);
	ibs->fetch.counting &= !ibs->fetch_stalled;
}

/*
 * Erratum 420: an engine that is disabled while it still has a period keeps
 * interrupting, with no sample to clear, until it is enabled again.
 */
static void set_control(struct pmu *pmu, struct ibs_engine *engine,
			uint64_t control, uint64_t enable)
{
	if (control & enable)
		engine->stray_at = 0;
	else if (engine->control & enable && engine->period &&
		 pmu->chip.ibs_errata & ERRATUM_420)
		engine->stray_at = pmu->steps;
	engine->control = control;
}

static void access_op_control(struct pmu *pmu, struct access *access)
{
	uint64_t count_bits = op_count_bits(&pmu->chip);
	struct ibs *ibs = &pmu->regs.ibs;
	uint64_t control = ibs->op.control |
			   (field_make(OP_COUNT, ibs->op.count) & count_bits);

	if (!access_register(access, &control, op_control_bits(&pmu->chip)))
		return;
	/* Where software cannot set the count, the hardware varies its start. */
	ibs->op.count = count_bits ? field_get(OP_COUNT, control) :
				     ibs_random(ibs, PERIOD_SHIFT);
	set_control(pmu, &ibs->op, control & ~OP_COUNT, OP_ENABLE);
}

static void access_fetch_control(struct pmu *pmu, struct access *access)
{
	struct ibs *ibs = &pmu->regs.ibs;
	uint64_t control =
		ibs->fetch.control |
		field_make(FETCH_COUNT, ibs->fetch.count >> PERIOD_SHIFT);

	if (!access_register(access, &control, fetch_control_bits(&pmu->chip)))
		return;
	if (!(pmu->chip.ibs_errata & ERRATUM_FETCH_REARM &&
	      ibs->fetch.control & control & FETCH_ENABLE)) {
		ibs->fetch.count = field_get(FETCH_COUNT, control)
				   << PERIOD_SHIFT;
		if (control & FETCH_RANDOM)
			ibs->fetch.count |= ibs_random(ibs, FETCH_RANDOM_BITS);
		ibs->fetch_stalled = false;
	}
	set_control(pmu, &ibs->fetch, control & ~FETCH_COUNT, FETCH_ENABLE);
}

static void access_fetch(struct pmu *pmu, struct access *access)
{
	uint32_t capabilities = pmu->chip.ibs;
	struct ibs *ibs = &pmu->regs.ibs;

	switch (access->msr) {
	case MSR_FETCH_CONTROL:
		access_fetch_control(pmu, access);
		break;
	case MSR_FETCH_LINEAR:
		access_constant(access, ibs->fetch_linear);
		break;
	case MSR_FETCH_PHYSICAL:
		access_constant(access, ibs->fetch_physical);
		break;
	case MSR_FETCH_EXTENDED:
		if (capabilities & IBS_FETCH_EXTENDED)
			access_constant(access, ibs->fetch_refill);
		break;
	case MSR_FETCH_CONTROL_2:
		if (capabilities & IBS_CONTROL_2)
			access_register(access, &ibs->fetch.control_2,
					CONTROL_2_DISABLE);
		break;
	}
}

static void access_op(struct pmu *pmu, struct access *access)
{
	uint32_t capabilities = pmu->chip.ibs;
	struct ibs *ibs = &pmu->regs.ibs;

	switch (access->msr) {
	case MSR_OP_CONTROL:
		access_op_control(pmu, access);
		break;
	case MSR_OP_IP:
		access_address(access, &ibs->op_ip, 0);
		break;
	case MSR_OP_DATA:
		access_register(access, &ibs->data, DATA_BITS);
		break;
	case MSR_OP_SOURCE:
		access_register(access, &ibs->source, SOURCE_BITS);
		break;
	case MSR_OP_MEMORY:
		access_register(access, &ibs->memory, UINT64_MAX);
		break;
	case MSR_DATA_LINEAR:
		access_address(access, &ibs->data_linear, 0);
		break;
	case MSR_DATA_PHYSICAL:
		access_register(access, &ibs->data_physical, PHYSICAL_BITS);
		break;
	case MSR_BRANCH_TARGET:
		if (capabilities & IBS_BRANCH_TARGET)
			access_address(access, &ibs->target, 0);
		break;
	case MSR_OP_DATA_4:
		if (capabilities & IBS_OP_DATA_4)
			access_constant(access, 0);
		break;
	case MSR_OP_CONTROL_2:
		if (capabilities & IBS_CONTROL_2)
			access_register(access, &ibs->op.control_2,
					CONTROL_2_DISABLE);
		break;
	}
}

void ibs_access(struct pmu *pmu, struct access *access)
{
	if (access->msr == MSR_LVT_OFFSET)
		access_constant(access, LVT_OFFSET_VALID | pmu->chip.ibs_lvt);
	if (pmu->chip.ibs & IBS_FETCH)
		access_fetch(pmu, access);
	if (pmu->chip.ibs & IBS_OP)
		access_op(pmu, access);
	program(pmu);
}
