// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The events for floating-point arithmetic. Intel's counts instructions, and its
 * unit mask chooses their shapes. Zen's counts the operations on each element,
 * and its unit mask chooses the operations. Both count a multiply-add as two.
 *
 * The other bits of the unit masks are for instructions that QEMU lacks.
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define CODE_INTEL 0xc7	 /* FP_ARITH_INST_RETIRED */
#define CODE_ZEN   0x003 /* fp_ret_sse_avx_ops */

static const uint8_t zen_umasks[NR_FP_OPERATIONS] = {
	[FP_ADD] = 0x01,
	[FP_MULTIPLY] = 0x02,
	[FP_DIVIDE] = 0x04,
	[FP_MULTIPLY_ADD] = 0x08,
};

static const uint8_t elements[NR_FP_SHAPES] = {
	[FP_SCALAR_DOUBLE] = 1, [FP_SCALAR_SINGLE] = 1, [FP_128_DOUBLE] = 2,
	[FP_128_SINGLE] = 4,	[FP_256_DOUBLE] = 4,	[FP_256_SINGLE] = 8,
};

/* What one instruction adds to the event. */
static unsigned int weight(enum fp_event event, unsigned int umask,
			   enum fp_operation operation, enum fp_shape shape)
{
	unsigned int each = operation == FP_MULTIPLY_ADD ? 2 : 1;

	if (event == FP_EVENT_INTEL)
		return umask & BIT(shape) ? each : 0;
	return umask & zen_umasks[operation] ? each * elements[shape] : 0;
}

bool fp_needs_pair(const struct chip *chip, uint64_t select)
{
	return chip->fp_event == FP_EVENT_ZEN &&
	       select_code(select) == CODE_ZEN;
}

/* Set up @meter and return true, if @select is the chip's event. */
bool fp_choose_event(struct meter *meter, const struct chip *chip,
		     uint64_t select)
{
	unsigned int code = chip->fp_event == FP_EVENT_ZEN ? CODE_ZEN :
							     CODE_INTEL;

	if (chip->fp_event == FP_EVENT_NONE || select_code(select) != code)
		return false;
	for (int op = 0; op < NR_FP_OPERATIONS; op++)
		for (int shape = 0; shape < NR_FP_SHAPES; shape++)
			meter_add(meter, BIT_ULL(SRC_FP + FP_KIND(op, shape)),
				  weight(chip->fp_event, select_umask(select),
					 op, shape));
	return true;
}
