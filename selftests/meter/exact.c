// SPDX-License-Identifier: MIT
/* A region counts what is in it, and nothing of any mark. */
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "common.h"
#include "kselftest_harness.h"

#define RDPMC_SETTING "/sys/bus/event_source/devices/cpu/rdpmc"

FIXTURE(marks)
{
	char rdpmc;
};

FIXTURE_VARIANT(marks)
{
	const char *events;
	bool by_ioctl;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(marks, four_events) { FOUR_EVENTS, false };
FIXTURE_VARIANT_ADD(marks, two_events) { TWO_EVENTS, false };
FIXTURE_VARIANT_ADD(marks, by_ioctl) { FOUR_EVENTS, true };
/* clang-format on */

/* Sets whether RDPMC is allowed, and returns the earlier setting. */
static char set_rdpmc(char setting)
{
	int fd = must(open(RDPMC_SETTING, O_RDWR));
	char before;

	must(read(fd, &before, 1));
	must(pwrite(fd, &setting, 1, 0));
	close(fd);
	return before;
}

FIXTURE_SETUP(marks)
{
	use_events(variant->events);
	if (variant->by_ioctl)
		self->rdpmc = set_rdpmc('0');
}

FIXTURE_TEARDOWN_PARENT(marks)
{
	if (variant->by_ioctl)
		set_rdpmc(self->rdpmc);
}

TEST_F(marks, the_first_pass_is_exact)
{
	pfm_mark_begin("a");
	NOPS(200);
	pfm_mark_end("a");
	pfm_mark_begin("empty");
	pfm_mark_end("empty");

	EXPECT_TRUE(passes_are("a", "instructions", 1, 200));
	EXPECT_TRUE(passes_are("a", "branches", 1, 0));
	EXPECT_TRUE(passes_are("empty", "instructions", 1, 0));
}

TEST_F(marks, inner_marks_are_taken_off)
{
	pfm_mark_begin("outer");
	NOPS(10);
	pfm_mark_begin("middle");
	pfm_mark_begin("inner");
	NOPS(200);
	pfm_mark_end("inner");
	LOOP(50);
	pfm_mark_begin("inner");
	NOPS(200);
	pfm_mark_end("inner");
	pfm_mark_end("middle");
	NOPS(7);
	pfm_mark_end("outer");

	EXPECT_TRUE(passes_are("inner", "instructions", 2, 200));
	EXPECT_TRUE(passes_are("middle", "instructions", 1, 501));
	EXPECT_TRUE(passes_are("outer", "instructions", 1, 518));
	EXPECT_TRUE(passes_are("outer", "branches", 1, 50));
}

TEST_F(marks, regions_may_overlap)
{
	pfm_mark_begin("all");
	pfm_mark_begin("a");
	NOPS(1);
	pfm_mark_begin("b");
	NOPS(20);
	pfm_mark_end("a");
	NOPS(300);
	pfm_mark_begin("a");
	pfm_mark_end("b");
	NOPS(21);
	pfm_mark_end("a");
	pfm_mark_end("all");

	EXPECT_TRUE(passes_are("a", "instructions", 2, 21));
	EXPECT_TRUE(passes_are("b", "instructions", 1, 320));
	EXPECT_TRUE(passes_are("all", "instructions", 1, 342));
}

TEST_F(marks, recursion_counts_nothing_twice)
{
	pfm_mark_begin("deep");
	pfm_mark_begin("deep");
	NOPS(100);
	pfm_mark_begin("deep");
	NOPS(60);
	pfm_mark_end("deep");
	pfm_mark_end("deep");
	NOPS(40);
	pfm_mark_end("deep");

	EXPECT_TRUE(passes_are("deep", "instructions", 1, 200));
	EXPECT_EQ(3, figures_of("deep", "instructions").calls);
}

/* A call of the function costs the caller one instruction for the name, and the call. */
static __attribute__((noinline)) void use_the_functions(void)
{
	(pfm_mark_begin)("outer");
	(pfm_mark_begin)("inner");
	NOPS(200);
	(pfm_mark_end)("inner");
	(pfm_mark_end)("outer");
	asm volatile("" ::: "memory");
}

TEST_F(marks, the_functions_take_their_cost_off_too)
{
	/* On i386 a caller may keep its stack's layout with a few instructions less. */
	uint64_t tolerance = sizeof(long) == 4 ? 4 : 0;

	use_the_functions();
	EXPECT_TRUE(count_within(figures_of("inner", "instructions").total,
				 200 - tolerance, 2 * tolerance));
	EXPECT_TRUE(count_within(figures_of("outer", "instructions").total,
				 200 - 3 * tolerance, 6 * tolerance));
}

TEST_F(marks, names_are_told_apart_by_their_text)
{
	char name[48];

	/* These have every length, and differ in one letter at every place. */
	for (int round = 0; round < 2; round++) {
		for (size_t length = 0; length < sizeof(name); length++) {
			for (size_t at = 0; at <= length; at++) {
				memset(name, 'a', length);
				name[at] = 'b';
				name[length] = '\0';
				if (!round)
					pass_of_200(name);
				else
					ASSERT_TRUE(passes_are(
						name, "instructions", 1, 200));
			}
		}
	}
}

#define SLICES 20000

static atomic_int slices_done;

/* On a slow kernel it sleeps longer, so that the other thread gets on. */
static void *keep_waking(void *unused)
{
	unsigned int longer = 0;

	for (unsigned int n = 0;; n++) {
		int before = slices_done;

		usleep(longer + n % 23);
		if (slices_done == before)
			longer++;
		else if (longer)
			longer--;
	}
	return unused;
}

/* The other thread preempts this one at many points within the marks. */
TEST_F(marks, switches_change_nothing)
{
	const struct sched_param first = { .sched_priority = 1 };
	pthread_t waker;

	pin_thread(0, 0);
	ASSERT_EQ(0, pthread_create(&waker, NULL, keep_waking, NULL));
	ASSERT_EQ(0, pthread_setschedparam(waker, SCHED_FIFO, &first));
	for (; slices_done < SLICES; slices_done++) {
		pfm_mark_begin("outer");
		pfm_mark_begin("inner");
		NOPS(200);
		pfm_mark_end("inner");
		pfm_mark_end("outer");
	}
	EXPECT_TRUE(passes_are("inner", "instructions", SLICES, 200));
	EXPECT_TRUE(passes_are("outer", "instructions", SLICES, 200));
	EXPECT_TRUE(passes_are("outer", "branches", SLICES, 0));
}

#define OTHER_FD 99

/* This starts the context OTHER_FD, in 5 instructions. */
static __always_inline void start_other(void)
{
#ifdef __x86_64__
	asm volatile(
		"mov %0, %%eax; mov %1, %%edi; mov %2, %%esi; xor %%edx, %%edx; syscall"
		:
		: "i"(SYS_ioctl), "i"(OTHER_FD), "i"(PFM_IOC_START)
		: "rax", "rdi", "rsi", "rdx", "rcx", "r11", "cc");
#else
	asm volatile(
		"mov %0, %%eax; mov %1, %%ebx; mov %2, %%ecx; xor %%edx, %%edx; int $0x80"
		:
		: "i"(SYS_ioctl), "i"(OTHER_FD), "i"(PFM_IOC_START)
		: "eax", "ebx", "ecx", "edx", "cc");
#endif
}

/* An end has read the counters within this many instructions. */
#define END_INSNS 400

/*
 * Once the kernel has touched the counters, a mark reads them in another way. Here
 * the start of another context does that, and its overflow then interrupts each
 * instruction of the read in turn.
 */
TEST_F(marks, nor_does_an_overflow_within_a_mark)
{
	int other = must(
		dup2(new_context(PFM_FL_SHARE | PFM_FL_OVFL_NO_MSG), OTHER_FD));
	pfarg_pmd_t pmd = { .reg_flags = PFM_REGFL_OVFL_NOTIFY };

	count_event(other, 0, 0, EVENT_INSNS);
	load_on(other, gettid());
	for (uint64_t n = 1; n <= END_INSNS; n++) {
		pmd.reg_value = -n;
		must(pfm_write_pmds(other, &pmd, 1));
		pfm_mark_begin("start");
		start_other();
		pfm_mark_end("start");
		spin(END_INSNS);
		must(pfm_stop(other));
		must(pfm_restart(other));
	}
	EXPECT_TRUE(passes_are("start", "instructions", END_INSNS, 5));
}

static void *keep_moving(void *tid)
{
	for (int n = 0;; n++) {
		pin_thread(*(pid_t *)tid, n);
		usleep(200);
	}
	return NULL;
}

TEST_F(marks, nor_does_migration)
{
	pid_t tid = gettid();
	pthread_t mover;

	ASSERT_EQ(0, pthread_create(&mover, NULL, keep_moving, &tid));
	for (int i = 0; i < 20; i++) {
		pfm_mark_begin("long");
		LOOP(500000);
		pfm_mark_end("long");
	}
	EXPECT_TRUE(passes_are("long", "instructions", 20, 1000001));
}

/* The filter kills the process for any system call but its exit. */
TEST(no_system_call_follows_the_first_mark)
{
	struct sock_filter only_exit[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	};
	struct sock_fprog filter = { ARRAY_SIZE(only_exit), only_exit };
	char name[16] = "";

	use_events(FOUR_EVENTS);
	pfm_mark_begin("first");
	must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	must(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
	for (int i = 0; i < 20000; i++) {
		snprintf(name, sizeof(name), "%d", i % 10000);
		pass_of_200(name);
	}
	pfm_mark_end("first");
	_exit(!passes_are(name, "instructions", 2, 200));
}

TEST_HARNESS_MAIN
