// SPDX-License-Identifier: MIT
/*
 * Each test needs a machine with certain options, so tests.list picks it by name.
 */
#include <cpuid.h>
#include <x86intrin.h>

#include "ibs.h"
#include "kselftest_harness.h"

#define TURNS 100000

/* pmu-firmware=0x200000002. It must run before perf overwrites them. */
TEST(firmware)
{
	msr_use(1);
	EXPECT_EQ(0, rdmsr(MSR_SELECT));
	EXPECT_EQ(CYCLES | USER | KERNEL | ENABLE, rdmsr(MSR_SELECT + 1));
	EXPECT_EQ(0x30, rdmsr(MSR_FIXED_CONTROL));
	EXPECT_NE(0, rdmsr(MSR_COUNT + 1));
}

/* pmu-firmware=0x600000001 leaves the values that HP's servers boot with. */
TEST(proliant_firmware)
{
	msr_use(1);
	EXPECT_EQ(0x43003c, rdmsr(MSR_SELECT));
	EXPECT_EQ(0x330, rdmsr(MSR_FIXED_CONTROL));
}

/* pmu-count-interrupts=on, in exact mode, where the timer is slow. */
TEST(count_interrupts)
{
	int64_t insns =
		perf_count(generic(PERF_COUNT_HW_INSTRUCTIONS), fault, 100);
	int64_t branches =
		perf_count(generic(PERF_COUNT_HW_BRANCH_INSTRUCTIONS), fault,
			   100);

	EXPECT_GE(1, llabs(insns - (FAULT_INSNS + 1) * 100));
	EXPECT_GE(1, llabs(branches - (FAULT_BRANCHES + 1) * 100));
}

/*
 * On one CPU in exact mode the TSC counts steps too, by other means. The loop
 * spans timer interrupts, whose writes to the APIC make QEMU retranslate.
 */
TEST(ruler_agrees_with_icount)
{
	int64_t gap[2];

	for (int i = 0; i < 2; i++) {
		gap[i] = __rdtsc();
		gap[i] -= ruler().steps;
		loop(50 * TURNS);
	}
	EXPECT_EQ(gap[0], gap[1]);
}

/* How many turns another CPU makes while this one makes @turns. */
static long race(int other_cpu, unsigned long turns)
{
	unsigned long *done = mmap(NULL, sizeof(*done), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	unsigned long result;
	pid_t other = fork();

	pin(other ? !other_cpu : other_cpu);
	while (!other) {
		loop(TURNS);
		__atomic_fetch_add(done, TURNS, __ATOMIC_RELAXED);
	}
	while (!__atomic_load_n(done, __ATOMIC_RELAXED))
		usleep(100);
	result = -__atomic_load_n(done, __ATOMIC_RELAXED);
	loop(turns);
	result += __atomic_load_n(done, __ATOMIC_RELAXED);
	kill(other, SIGKILL);
	waitpid(other, NULL, 0);
	return result;
}

/* In exact mode two busy CPUs share the time equally, to within a tenth. */
TEST(neither_cpu_starves)
{
	for (int cpu = 0; cpu < 2; cpu++)
		EXPECT_GE(5 * TURNS, labs(race(cpu, 50 * TURNS) - 50 * TURNS));
}

/* pmu-nmi-delay=600: each sample comes that much after its period. */
TEST(nmi_delay)
{
	struct perf_event_attr attr = generic(PERF_COUNT_HW_INSTRUCTIONS);
	const struct samples *samples;

	attr.sample_period = TURNS;
	attr.sample_type = PERF_SAMPLE_READ;
	samples = perf_sample(attr, loop, TURNS);
	ASSERT_LT(0, samples->count);
	EXPECT_GE(*samples->sample[0], TURNS + 600);
	EXPECT_LT(*samples->sample[0], TURNS + 600 + 2 * LOOP_INSNS);
}

/* pmu-nmi-double=on, on AMD, where perf claims the spare ones. */
TEST(nmi_double)
{
	struct perf_event_attr attr = generic(PERF_COUNT_HW_INSTRUCTIONS);
	long before = nmis_on(0);

	pin(0);
	attr.sample_period = LOOP_INSNS * TURNS;
	EXPECT_EQ(10, perf_sample(attr, loop, 10 * TURNS + TURNS / 2)->count);
	EXPECT_EQ(20, nmis_on(0) - before);
}

/* pmu-core=off or pmu-model=none */
TEST(no_pmu)
{
	EXPECT_EQ(-1, perf_try(generic(PERF_COUNT_HW_INSTRUCTIONS), -1, -1));
	msr_use(0);
	if (model_has("pmu-absent-reads-zero=on")) {
		wrmsr(MSR_COUNT, 1);
		EXPECT_EQ(0, rdmsr(MSR_COUNT));
	} else {
		EXPECT_TRUE(read_faults(MSR_COUNT));
	}
}

/* pmu-counting=off */
TEST(no_counting)
{
	EXPECT_EQ(0,
		  perf_count(generic(PERF_COUNT_HW_INSTRUCTIONS), loop, TURNS));
}

/* pmu-interrupt=off */
TEST(no_interrupt)
{
	struct perf_event_attr attr = generic(PERF_COUNT_HW_INSTRUCTIONS);

	EXPECT_EQ(LOOP_INSNS * TURNS, perf_count(attr, loop, TURNS));
	attr.sample_period = TURNS;
	EXPECT_EQ(0, perf_sample(attr, loop, TURNS)->count);
}

/* pmu-lbr=off,pmu-pebs=off,pmu-offcore=off, and pmu-uncore=off or pmu-frontend=off */
TEST(hidden_units)
{
	struct perf_event_attr plain = generic(PERF_COUNT_HW_INSTRUCTIONS);
	struct perf_event_attr precise = plain, branches = plain;

	msr_use(0);
	precise.sample_period = branches.sample_period = TURNS;
	precise.precise_ip = 1;
	branches.sample_type = PERF_SAMPLE_BRANCH_STACK;
	branches.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	EXPECT_EQ(-1, perf_try(precise, -1, -1));
	EXPECT_EQ(-1, perf_try(branches, -1, -1));
	EXPECT_EQ(LOOP_INSNS * TURNS, perf_count(plain, loop, TURNS));

	EXPECT_TRUE(read_faults(MSR_LBR_TOP));
	EXPECT_TRUE(read_faults(MSR_PEBS_ENABLE));
	EXPECT_TRUE(read_faults(MSR_OFFCORE));
	EXPECT_TRUE(read_faults(MSR_LBR_CONTROL));
	EXPECT_TRUE(read_faults(cpu_is("nehalem") ? MSR_UNCORE_CONTROL :
						    MSR_FRONTEND));
}

/* pmu-ibs=off, and pmu-lbr=off or pmu-perfmon-v2=off, on zen */
TEST(hidden_amd_units)
{
	EXPECT_EQ(NULL, strstr(perf_boot_log(), "IBS"));
	EXPECT_EQ(NULL, strstr(perf_boot_log(), "-deep LBR"));
	EXPECT_EQ(LOOP_INSNS * TURNS,
		  perf_count(generic(PERF_COUNT_HW_INSTRUCTIONS), loop, TURNS));

	msr_use(0);
	EXPECT_TRUE(read_faults(MSR_OP_CONTROL));
	EXPECT_TRUE(read_faults(MSR_AMD_LBR_CONTROL));
	EXPECT_TRUE(read_faults(MSR_AMD_LBR_FROM));
	EXPECT_TRUE(write_faults(MSR_DEBUGCTL, DEBUGCTL_FREEZE_LBR));
}

/* pmu-pebs-format=0xf */
TEST(unknown_pebs_format)
{
	struct perf_event_attr attr = raw(INSNS);

	/* On a hybrid, a raw event is one of the big cores. */
	pin(0);
	EXPECT_NE(NULL, strstr(perf_boot_log(), "no PEBS fmt15"));
	EXPECT_EQ(LOOP_INSNS * TURNS, perf_count(attr, loop, TURNS));
	attr.sample_period = TURNS;
	attr.precise_ip = 1;
	EXPECT_EQ(-1, perf_try(attr, -1, -1));
	msr_use(0);
	EXPECT_TRUE(read_faults(MSR_PEBS_ENABLE));
	EXPECT_TRUE(read_faults(MSR_PEBS_GROUPS));
}

/* pmu-cpuid-edx=N,hypervisor=off. Linux knows better than to believe N. */
TEST(cpuid_edx)
{
	unsigned int eax, ebx, ecx, edx;

	__cpuid(0xa, eax, ebx, ecx, edx);
	EXPECT_EQ(model_has("model=28") ? 0x07280203 : 0x07280202, eax);
	EXPECT_EQ(model_has("model=28") ? 0x2501 : 0, edx);

	/* Only fixed counter 2 has this event. */
	EXPECT_EQ(LOOP_INSNS * TURNS,
		  perf_count(generic(PERF_COUNT_HW_REF_CPU_CYCLES), loop,
			     TURNS));
}

/* --bzimage, and not --exact */
TEST(suspend)
{
	msr_use(0);
	wrmsr(MSR_SELECT, INSNS | USER);
	wrmsr(MSR_UNCORE_MATCH, 8);
	put("/sys/class/rtc/rtc0/wakealarm", "+3");
	put("/sys/power/mem_sleep", "deep");
	put("/sys/power/state", "mem");
	EXPECT_EQ(0, rdmsr(MSR_SELECT));
	EXPECT_EQ(0, rdmsr(MSR_UNCORE_MATCH));
	EXPECT_EQ(LOOP_INSNS * TURNS,
		  perf_count(generic(PERF_COUNT_HW_INSTRUCTIONS), loop, TURNS));
}

/*
 * Point PEBS at a page of zeros in the kernel's image, which makes a buffer
 * with no room. Only without page-table isolation does the machine survive.
 */
TEST(pebs_in_kernel_memory)
{
	FILE *symbols = popen("grep -w empty_zero_page /proc/kallsyms", "r");
	unsigned long long address;

	ASSERT_EQ(1, fscanf(symbols, "%llx", &address));
	msr_use(0);
	start(0, 0x01c0 | USER);
	wrmsr(MSR_DS_AREA, address);
	wrmsr(MSR_PEBS_ENABLE, 1);
	wrmsr(MSR_COUNT, -1000);
	loop(1000);
	wrmsr(MSR_PEBS_ENABLE, 0);
	EXPECT_EQ(0, rdmsr(MSR_STATUS));
}

TEST_HARNESS_MAIN
