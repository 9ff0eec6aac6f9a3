// SPDX-License-Identifier: MIT
/* Calls meet cancellation, signal handlers, and another thread's fork or exec. */
#include <pthread.h>
#include <spawn.h>
#include <sys/time.h>
#include <ucontext.h>
#include <x86intrin.h>

#include <kselftest_harness.h>

#include "common.h"

#define AFTER_EXEC "--count-descriptors"
#define TRAP_FLAG  0x100
#define TICK_US	   211 /* a prime, so that the ticks land all over a call */
#define TICKS	   100
#define CHILDREN   40

/* Every test counts the calls that fail, in whichever thread or handler. */
static atomic_int failures;

static void note(int error)
{
	failures += !!error;
}

static void use_system(void)
{
	pm_data_t data;
	pm_prog_t prog;

	note(pm_stop());
	note(pm_reset_data());
	note(pm_start());
	note(pm_get_program(&prog));
	note(pm_get_data(&data));
}

static void use_threads(void)
{
	pm_data_t data;

	note(pm_get_data_mythread(&data));
	note(pm_get_data_mygroup(&data));
	note(pm_get_data_thread(getpid(), gettid(), &data));
	note(pm_start_group(getpid(), gettid()));
}

/* Each way in which the library opens and closes descriptors. */
static void use_every_scope(void)
{
	note(set_tree());
	use_system();
	note(pm_delete_program());

	note(pm_set_program_group(getpid(), gettid(), program(COUNTING)));
	use_threads();
	note(set_my_group() != PM_ERR_PROGRAMMED);
	note(pm_delete_program_mygroup());

	note(set_my_thread());
	note(pm_delete_program_mythread());
}

static void *call_while_cancelled(void *finished)
{
	pthread_cancel(pthread_self());
	use_every_scope();
	*(bool *)finished = true;
	pthread_testcancel();
	return NULL;
}

TEST(no_call_is_a_cancellation_point)
{
	int descriptors = open_descriptors();
	bool finished = false;
	pthread_t thread;
	void *result;

	must(-pthread_create(&thread, NULL, call_while_cancelled, &finished));
	pthread_join(thread, &result);
	EXPECT_TRUE(finished);
	EXPECT_EQ(PTHREAD_CANCELED, result);
	EXPECT_EQ(0, (int)failures);
	EXPECT_EQ(descriptors, open_descriptors());
}

static void (*in_handler)(void);
static atomic_int ticks;

/* Each tick arms the next, so that the handler leaves time for the rest. */
static void on_tick(int signal __attribute__((unused)))
{
	const struct itimerval once = { .it_value.tv_usec = TICK_US };
	int error = errno;

	in_handler();
	if (++ticks < TICKS)
		setitimer(ITIMER_REAL, &once, NULL);
	errno = error;
}

/* Runs @body again and again, while a timer's handler runs @handler. */
static void interrupt(void (*body)(void), void (*handler)(void))
{
	in_handler = handler;
	signal(SIGALRM, on_tick);
	raise(SIGALRM);
	while (ticks < TICKS)
		body();
}

TEST(a_handler_uses_the_system_scope)
{
	ASSERT_EQ(0, set_system());
	interrupt(use_system, use_system);
	EXPECT_EQ(0, (int)failures);
}

static void allocate(void)
{
	/* It is too large for the thread's cache, so malloc() takes a lock. */
	void *volatile block = malloc(4096);

	free(block);
}

static void *keep_forking(void *none)
{
	while (ticks < TICKS) {
		pid_t child = must(fork());

		if (!child)
			_exit(0);
		must(waitpid(child, NULL, 0));
	}
	return none;
}

static void sleep_and_read(void)
{
	pm_data_t data;

	/* Give the other thread the time to get into fork(). */
	usleep(TICK_US);
	note(pm_get_data(&data));
}

/* fork() waits for that malloc(), so the handler must not wait for fork(). */
TEST(a_handler_interrupts_malloc_while_another_thread_forks)
{
	pthread_attr_t attr;
	pthread_t thread;
	sigset_t all;

	sigfillset(&all);
	pthread_attr_init(&attr);
	pthread_attr_setsigmask_np(&attr, &all);
	ASSERT_EQ(0, set_system());
	must(-pthread_create(&thread, &attr, keep_forking, NULL));
	interrupt(allocate, sleep_and_read);
	pthread_join(thread, NULL);
	EXPECT_EQ(0, (int)failures);
}

static void try_to_read(void)
{
	pm_data_t data;
	int error = pm_get_data_mythread(&data);

	note(error && error != PM_ERR_NOPROGRAM);
}

static void set_and_delete(void)
{
	note(set_my_thread());
	note(pm_delete_program_mythread());
}

TEST(a_handler_reads_a_program_that_comes_and_goes)
{
	int descriptors = open_descriptors();

	interrupt(set_and_delete, try_to_read);
	EXPECT_EQ(0, (int)failures);
	EXPECT_EQ(-PM_ERR_NOPROGRAM, thread_count());
	EXPECT_EQ(descriptors, open_descriptors());
}

static volatile sig_atomic_t steps_left;

static void delete_at_last_step(int signal __attribute__((unused)),
				siginfo_t *siginfo __attribute__((unused)),
				void *context)
{
	if (--steps_left)
		return;
	((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
	note(pm_delete_program_mythread());
}

static __attribute__((noinline)) void set_eflags(unsigned long trap_flag)
{
	__writeeflags((__readeflags() & ~TRAP_FLAG) | trap_flag);
}

/* The trap flag has the handler delete after one more instruction each time. */
TEST(a_handler_deletes_the_program_during_a_read)
{
	struct sigaction action = { .sa_sigaction = delete_at_last_step,
				    .sa_flags = SA_SIGINFO };
	int steps = 0;

	must(sigaction(SIGTRAP, &action, NULL));
	do {
		ASSERT_EQ(0, set_my_thread());
		steps_left = ++steps;
		set_eflags(TRAP_FLAG);
		try_to_read();
		set_eflags(0);
	} while (!steps_left);
	EXPECT_LT(20, steps);
	EXPECT_EQ(0, (int)failures);
}

static atomic_bool over;
static atomic_int rounds;

static void *keep_calling(void *none)
{
	for (; !over; rounds++)
		use_every_scope();
	return none;
}

/* Return: how many of the children that @spawn makes do not exit with @status. */
static int count_bad_children(pid_t (*spawn)(void), int status)
{
	pthread_t thread;
	int bad = 0;

	/* On one CPU, each wake-up preempts the thread at some other place. */
	pin_thread(0, 0);
	must(-pthread_create(&thread, NULL, keep_calling, NULL));
	for (int i = 0; i < CHILDREN || !rounds; i++) {
		int got;

		usleep(TICK_US + 13 * i);
		must(waitpid(spawn(), &got, 0));
		bad += got != W_EXITCODE(status, 0);
	}
	over = true;
	pthread_join(thread, NULL);
	return bad;
}

/* The child exits with its number of descriptors, if it can use the library. */
static pid_t fork_child(void)
{
	pid_t child = must(fork());
	int error;

	if (child)
		return child;
	/* It is busy if it was born into the parent's PM_PROCTREE. */
	error = pm_start_mythread();
	if ((error != PM_ERR_NOPROGRAM && error != PM_ERR_BUSY) ||
	    pm_start() != PM_ERR_NOPROGRAM)
		abort();
	_exit(open_descriptors());
}

/* posix_spawn() runs none of the handlers of a fork(). */
static pid_t exec_child(void)
{
	char *const argv[] = { "pmapi-interrupted", AFTER_EXEC, NULL };
	pid_t child;

	must(-posix_spawn(&child, "/proc/self/exe", NULL, NULL, argv, environ));
	return child;
}

TEST(a_fork_at_any_moment_gets_no_descriptor_and_no_lock)
{
	EXPECT_EQ(0, count_bad_children(fork_child, open_descriptors()));
	EXPECT_EQ(0, (int)failures);
}

TEST(an_exec_at_any_moment_gets_no_descriptor)
{
	int usual;

	must(waitpid(exec_child(), &usual, 0));
	EXPECT_EQ(0, count_bad_children(exec_child, WEXITSTATUS(usual)));
	EXPECT_EQ(0, (int)failures);
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], AFTER_EXEC))
		return open_descriptors();
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
