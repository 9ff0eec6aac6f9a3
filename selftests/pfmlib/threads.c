// SPDX-License-Identifier: MIT
/* Threads that initialise and use the library at once, fork, or are cancelled. */
#include <pthread.h>

#include "harness.h"

#define THREADS 8
#define ROUNDS	50

static pthread_barrier_t barrier;

/* Return: NULL, or what went wrong. Each thread has its own counter mask. */
static void *work(void *argument)
{
	static _Thread_local pfmlib_output_param_t regs;
	unsigned int me = (uintptr_t)argument;
	struct pfm_event_spec spec;
	char good[32], bad[32], *wrong = NULL;

	snprintf(good, sizeof(good), "branches:c=%u", me);
	snprintf(bad, sizeof(bad), "thread%u", me);
	pthread_barrier_wait(&barrier);
	for (unsigned int n = 0; n < ROUNDS; n++) {
		if (pfm_parse_event(bad, &spec) != PFMLIB_ERR_NOTFOUND)
			wrong = "a bad name was taken";
		if (pfm_parse_event(good, &spec) ||
		    pfm_encode_events(&spec, 1, NULL, &regs) ||
		    regs.pfp_pmcs[0].reg_value != (me << 24 | 0x5100c4))
			wrong = "wrong registers";

		/* Every other thread has now failed too. */
		pthread_barrier_wait(&barrier);
		if (!strstr(pfm_event_reason(), bad))
			wrong = "another's reason";
	}
	return wrong;
}

TEST(results_and_reasons_stay_with_their_thread)
{
	pthread_t threads[THREADS];

	setenv("LIBPFM_FORCE_PMU", "nhm", 1);
	pthread_barrier_init(&barrier, NULL, THREADS);
	for (uintptr_t i = 0; i < THREADS; i++)
		ASSERT_EQ(0,
			  pthread_create(&threads[i], NULL, work, (void *)i));
	for (unsigned int i = 0; i < THREADS; i++) {
		void *wrong;

		ASSERT_EQ(0, pthread_join(threads[i], &wrong));
		EXPECT_STREQ("", wrong ?: "");
	}
}

/* Has pfm_initialize() print, which it does while it holds its lock. */
static void print_through(cookie_write_function_t *function)
{
	setenv("LIBPFM_FORCE_PMU", "nhm", 1);
	setenv("LIBPFM_DEBUG", "1", 1);
	stderr = fopencookie(NULL, "w",
			     (cookie_io_functions_t){ .write = function });
	setbuf(stderr, NULL);
}

static void *initialise(void *none)
{
	pfm_initialize();
	return none;
}

static ssize_t be_cancelled(void *cookie UNUSED, const char *text UNUSED,
			    size_t size)
{
	if (gettid() != getpid()) {
		pthread_cancel(pthread_self());
		pthread_testcancel();
	}
	return size;
}

TEST(a_cancellation_leaves_no_lock_held)
{
	pthread_t thread;

	print_through(be_cancelled);
	ASSERT_EQ(0, pthread_create(&thread, NULL, initialise, NULL));
	pthread_join(thread, NULL);
	EXPECT_EQ(PFMLIB_SUCCESS, pfm_initialize());
}

static ssize_t await_the_fork(void *cookie UNUSED, const char *text UNUSED,
			      size_t size)
{
	static bool waited;

	if (!waited) {
		waited = true;
		pthread_barrier_wait(&barrier);
		pthread_barrier_wait(&barrier);
	}
	return size;
}

TEST(a_fork_leaves_no_lock_held)
{
	pthread_t thread;
	pid_t child;
	int status;

	print_through(await_the_fork);
	pthread_barrier_init(&barrier, NULL, 2);
	ASSERT_EQ(0, pthread_create(&thread, NULL, initialise, NULL));
	pthread_barrier_wait(&barrier);
	child = fork();
	if (!child)
		_exit(pfm_initialize());
	pthread_barrier_wait(&barrier);
	pthread_join(thread, NULL);
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
}

TEST_HARNESS_MAIN
