// SPDX-License-Identifier: MIT
/*
 * Linux's perf driver counts floating-point arithmetic, on Skylake, Zen and a
 * hybrid's big core.
 */
#include "kselftest_harness.h"
#include "perf.h"

#define TURNS 1000

#define INVERT	 (1 << 23)
#define CMASK(n) ((n) << 24)

/* The bits of Intel's unit mask */
enum {
	SD = 0x01,
	SS = 0x02,
	PD128 = 0x04,
	PS128 = 0x08,
	PD256 = 0x10,
	PS256 = 0x20
};

/* The bits of Zen's */
enum {
	ADD = 0x01,
	MUL = 0x02,
	DIV = 0x04,
	MAC = 0x08
};

#define X2 " %%xmm1, %%xmm0"
#define X3 " %%xmm2, %%xmm1, %%xmm0"
#define Y2 " %%ymm1, %%ymm0"
#define Y3 " %%ymm2, %%ymm1, %%ymm0"

/*
 * An instruction; its bit in Intel's unit mask, and its count there; and the
 * same for Zen.
 */
/* clang-format off */
#define INSTRUCTIONS(X) \
	X(addsd,	"addsd" X2,		SD,	1, ADD, 1) \
	X(subss,	"subss" X2,		SS,	1, ADD, 1) \
	X(mulpd,	"mulpd" X2,		PD128,	1, MUL, 2) \
	X(divps,	"divps" X2,		PS128,	1, DIV, 4) \
	X(sqrtsd,	"sqrtsd" X2,		SD,	1, DIV, 1) \
	X(from_memory,	"mulss (%1), %%xmm0",	SS,	1, MUL, 1) \
	X(two_prefixes,	".byte 0x66; addss" X2,	SS,	1, ADD, 1) \
	X(haddps,	"haddps" X2,		PS128,	1, ADD, 4) \
	X(hsubpd,	"hsubpd" X2,		PD128,	1, ADD, 2) \
	X(minsd,	"minsd" X2,		SD,	1, 0,   0) \
	X(rcpps,	"rcpps" X2,		PS128,	1, 0,   0) \
	X(dppd,		"dppd $0x31," X2,	PD128,	2, MAC, 4) \
	X(vaddsd,	"vaddsd" X3,		SD,	1, ADD, 1) \
	X(vsubps,	"vsubps" X3,		PS128,	1, ADD, 4) \
	X(vmulpd,	"vmulpd" Y3,		PD256,	1, MUL, 4) \
	X(long_vex,	"%{vex3%} vmulps" Y3,	PS256,	1, MUL, 8) \
	X(vsqrtps,	"vsqrtps" Y2,		PS256,	1, DIV, 8) \
	X(vaddsubpd,	"vaddsubpd" Y3,		PD256,	1, ADD, 4) \
	X(vmaxpd,	"vmaxpd" Y3,		PD256,	1, 0,   0) \
	X(vrsqrtss,	"vrsqrtss" X3,		SS,	1, 0,   0) \
	X(vdpps,	"vdpps $0xf1," Y3,	PS256,	2, MAC, 16) \
	X(fma_sd,	"vfmadd132sd" X3,	SD,	2, MAC, 2) \
	X(fma_ss,	"vfnmsub231ss" X3,	SS,	2, MAC, 2) \
	X(fma_pd128,	"vfmsub213pd" X3,	PD128,	2, MAC, 4) \
	X(fma_ps128,	"vfmsubadd132ps" X3,	PS128,	2, MAC, 8) \
	X(fma_pd256,	"vfmaddsub231pd" Y3,	PD256,	2, MAC, 8) \
	X(fma_ps256,	"vfmadd231ps" Y3,	PS256,	2, MAC, 16) \
	X(compare,	"cmpltpd" X2,		0,	0, 0,   0) \
	X(convert,	"cvtps2pd" X2,		0,	0, 0,   0) \
	X(logic,	"vxorps" Y3,		0,	0, 0,   0) \
	X(integer,	"vpmulld" Y3,		0,	0, 0,   0) \
	X(broadcast,	"vpbroadcastd" X2,	0,	0, 0,   0) \
	X(x87,		"fld1; fsqrt; fstp %%st", 0,	0, 0,   0)

/* The compiler keeps nothing in vector registers across a call. */
#define WORKLOAD(name, text, ...) \
	static ONE_COPY void run_##name(unsigned long n) \
	{ \
		static const float operand = 1; \
		asm volatile("1: " text "; dec %0; jnz 1b" \
			     : "+r"(n) : "r"(&operand) : "memory"); \
	}
INSTRUCTIONS(WORKLOAD)

#define ROW(name, text, ...) { #name, run_##name, __VA_ARGS__ },
static const struct instruction {
	const char *name;
	workload *run;
	int intel_bit, intel_count, zen_bit, zen_count;
} instructions[] = { INSTRUCTIONS(ROW) };
/* clang-format on */

/* CPU 0 of a hybrid is a big core, and perf gives raw events to those. */
static struct perf_event_attr event(unsigned int umask, uint64_t flags)
{
	pin(0);
	return raw((cpu_is("zen") ? 0x03 : 0xc7) | umask << 8 | flags);
}

TEST(each_instruction_counts_under_its_own_bit_alone)
{
	for (size_t i = 0; i < ARRAY_SIZE(instructions); i++) {
		const struct instruction *insn = &instructions[i];
		int bit = cpu_is("zen") ? insn->zen_bit : insn->intel_bit;
		int count = cpu_is("zen") ? insn->zen_count : insn->intel_count;

		EXPECT_EQ(count * TURNS,
			  perf_count(event(bit, 0), insn->run, TURNS))
		TH_LOG("%s", insn->name);
		EXPECT_EQ(0,
			  perf_count(event(0xff & ~bit, 0), insn->run, TURNS))
		TH_LOG("%s", insn->name);
	}
}

static void three_kinds(unsigned long n)
{
	run_addsd(n);
	run_vmulpd(n);
	run_fma_ps256(n);
}

/* The run is longer than the model's 16-bit tallies. */
TEST(unit_masks_combine)
{
	const int turns = 100000;

	EXPECT_EQ((cpu_is("zen") ? 1 + 4 + 16 : 1 + 1 + 2) * turns,
		  perf_count(event(0xff, 0), three_kinds, turns));
}

TEST(a_counter_mask_counts_cycles)
{
	const int most = cpu_is("zen") ? 16 : 2;
	/* Each of the three loops has three instructions and a branch. */
	const int cycles = 3 * 4;

	EXPECT_EQ(3 * TURNS,
		  perf_count(event(0xff, CMASK(1)), three_kinds, TURNS));
	EXPECT_EQ(TURNS,
		  perf_count(event(0xff, CMASK(most)), three_kinds, TURNS));
	EXPECT_EQ(0,
		  perf_count(event(0xff, CMASK(most + 1)), three_kinds, TURNS));
	EXPECT_EQ((cycles - 1) * TURNS,
		  perf_count(event(0xff, CMASK(most) | INVERT), three_kinds,
			     TURNS));
}

/* A period is shorter than the time that the model may go without looking. */
TEST(a_sample_for_each_period)
{
	struct perf_event_attr attr = event(0xff, 0);

	attr.sample_period = (cpu_is("zen") ? 16 : 2) * TURNS;
	EXPECT_EQ(10, perf_sample(attr, run_fma_ps256, 10 * TURNS + TURNS / 2)
			      ->count);
}

TEST_HARNESS_MAIN
