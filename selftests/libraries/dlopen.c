// SPDX-License-Identifier: MIT
/* The libraries come and go with dlopen(), by themselves or inside plug-ins. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

#include <kselftest_harness.h>
#include <pmapi.h>
#include <selftest.h>

#define LOADS	    20 /* the static TLS would not last for half as many */
#define MAX_FILLERS 500

/* The function @name in @library. */
#define IN(library, name) ((typeof(name) *)dlsym(library, #name))

FIXTURE(form)
{
	void *library;
};

FIXTURE_VARIANT(form)
{
	const char *perfmon, *pfm3, *pmapi;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(form, shared) {
	"libperfmon.so.1", "libpfm.so.3", "libpmapi.so.1",
};

FIXTURE_VARIANT_ADD(form, in_a_plugin) {
	"plugin-perfmon.so", "plugin-pfm3.so", "plugin-pmapi.so",
};

FIXTURE_SETUP(form) {}
FIXTURE_TEARDOWN(form) {}
/* clang-format on */

static void *load(const char *name)
{
	void *library = dlopen(name, RTLD_NOW);

	if (!library)
		ksft_exit_fail_msg("%s\n", dlerror());
	return library;
}

/* Whether the library keeps a reason for the calling thread. */
static bool explains(void *library)
{
	return IN(library, pfm_stop)(-1) &&
	       strstr(IN(library, pfm_reason)(), "not a perfmon context");
}

/* The loader takes static TLS back only from the library that came last. */
TEST_F(form, any_number_of_loads)
{
	for (int i = 0; i < LOADS; i++) {
		void *first = load(variant->perfmon);
		void *second = load(variant->pfm3);

		ASSERT_TRUE(explains(first));
		ASSERT_TRUE(explains(second));
		dlclose(first);
		dlclose(second);
	}
	for (int i = 0; i < LOADS; i++) {
		self->library = load(variant->pmapi);
		ASSERT_EQ(PM_ERR_NOINIT,
			  IN(self->library, pm_start_mythread)());
		dlclose(self->library);
	}
}

/* Return: whether copies of a library have used it all. */
static bool use_up_static_tls(void)
{
	Dl_info info;
	int filler;

	dladdr(dlsym(load("filler.so"), "filler_address"), &info);
	filler = must(open(info.dli_fname, O_RDONLY));
	for (int i = 0; i < MAX_FILLERS; i++) {
		int copy = must(memfd_create("filler", 0));
		off_t start = 0;
		char path[32];

		must(sendfile(copy, filler, &start, INT_MAX));
		snprintf(path, sizeof(path), "/proc/self/fd/%d", copy);
		if (!dlopen(path, RTLD_NOW))
			return strstr(dlerror(), "static TLS");
	}
	return false;
}

TEST_F(form, with_no_static_tls_left)
{
	ASSERT_TRUE(use_up_static_tls());
	EXPECT_TRUE(explains(load(variant->perfmon)));
	EXPECT_TRUE(explains(load(variant->pfm3)));
	EXPECT_EQ(PM_ERR_NOINIT, IN(load(variant->pmapi), pm_start_mythread)());
}

static pthread_barrier_t step;

/* Sets a program, and exits only once the library has been closed. */
static void *outlive(void *library)
{
	pm_prog_t prog = { .mode.w = PM_USER | PM_COUNT };
	pm_info_t info;
	long error;

	for (int i = 0; i < MAX_COUNTERS; i++)
		prog.events[i] = COUNT_NOTHING;
	error = IN(library, pm_init)(PM_VERIFIED, &info) ?:
			IN(library, pm_set_program_mythread)(&prog);
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	return (void *)error;
}

static int lowest_free_descriptor(void)
{
	int fd = must(dup(STDOUT_FILENO));

	close(fd);
	return fd;
}

TEST_F(form, a_thread_outlives_the_library)
{
	int free_before = lowest_free_descriptor();
	pthread_t thread;
	void *error;

	self->library = load(variant->pmapi);
	pthread_barrier_init(&step, NULL, 2);
	ASSERT_EQ(0, pthread_create(&thread, NULL, outlive, self->library));
	pthread_barrier_wait(&step);
	EXPECT_NE(free_before, lowest_free_descriptor());
	dlclose(self->library);
	pthread_barrier_wait(&step);
	pthread_join(thread, &error);
	EXPECT_EQ(NULL, error);
	EXPECT_EQ(free_before, lowest_free_descriptor());
}

TEST_HARNESS_MAIN
