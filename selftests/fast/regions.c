// SPDX-License-Identifier: MIT
/* A region counts what is in it, and nothing of the measuring. */
#include <pthread.h>
#include <sys/resource.h>

#include "common.h"
#include "kselftest_harness.h"

FIXTURE(region)
{
	int fd;
	struct pfm_fast *fast, *usurper;
	struct pfm_region *region;
};

FIXTURE_VARIANT(region)
{
	bool by_ioctl;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(region, by_rdpmc) { false };
FIXTURE_VARIANT_ADD(region, by_ioctl) { true };
/* clang-format on */

FIXTURE_SETUP(region)
{
	self->fd = self_context();
	self->fast = open_fast(self->fd, both_pmds, 2);
	/* Arming another page disarms the first. */
	if (variant->by_ioctl)
		self->usurper = open_fast(self->fd, both_pmds, 2);
	must(pfm_start(self->fd, NULL));
	self->region = pfm_region_open(self->fast);
	ASSERT_NE(NULL, self->region);
}

FIXTURE_TEARDOWN(region)
{
	pfm_region_close(self->region);
	pfm_fast_close(self->usurper);
	pfm_fast_close(self->fast);
	close(self->fd);
}

TEST_F(region, nothing_counts_nothing)
{
	uint64_t counts[2];

	pfm_region_begin(self->region);
	ASSERT_EQ(0, pfm_region_end(self->region, counts));
	EXPECT_TRUE(count_is(counts[0], 0));
	EXPECT_TRUE(count_is(counts[1], 0));
}

TEST_F(region, first_pass_is_exact)
{
	EXPECT_TRUE(counts_200(self->region));
}

/* Many of the preemptions land in a read, which then has to be repeated. */
TEST_F_TIMEOUT(region, exact_when_preempted, TIME_LIMIT)
{
	struct rusage usage;

	start_neighbour();
	do {
		for (int i = 0; i < 1000; i++)
			ASSERT_TRUE(counts_200(self->region));
		must(getrusage(RUSAGE_THREAD, &usage));
	} while (usage.ru_nivcsw < 200);
}

TEST_F(region, opened_before_the_start)
{
	struct pfm_region *early;
	uint64_t counts[2];

	must(pfm_stop(self->fd));
	early = pfm_region_open(self->fast);
	ASSERT_NE(NULL, early);
	pfm_region_begin(early);
	NOPS(200);
	ASSERT_EQ(0, pfm_region_end(early, counts));
	EXPECT_EQ(0u, counts[0]);

	must(pfm_start(self->fd, NULL));
	EXPECT_TRUE(counts_200(early));
	pfm_region_close(early);
}

TEST_F(region, calibrates_again_when_the_page_is_disarmed)
{
	struct pfm_fast *other = open_fast(self->fd, both_pmds, 2);

	EXPECT_TRUE(counts_200(self->region));
	pfm_fast_close(other);
}

TEST_F(region, nested)
{
	struct pfm_region *inner = pfm_region_open(self->fast);
	uint64_t counts[2], inside[2];

	ASSERT_NE(NULL, inner);
	pfm_region_begin(self->region);
	spin(10000);
	pfm_region_begin(inner);
	NOPS(200);
	must(pfm_region_end(inner, inside));
	ASSERT_EQ(0, pfm_region_end(self->region, counts));
	EXPECT_TRUE(count_is(inside[0], 200));
	EXPECT_TRUE(count_within(counts[0], 10000 * SPIN_INSNS + 200,
				 2 * READ_INSNS));

	/* An inner region that is never ended spoils one pass, and no more. */
	pfm_region_begin(self->region);
	pfm_region_begin(inner);
	EXPECT_EQ(-1, pfm_region_end(self->region, counts));
	EXPECT_EQ(EINVAL, errno);
	pfm_region_close(inner);
	EXPECT_TRUE(counts_200(self->region));
}

TEST_F(region, unpaired)
{
	uint64_t counts[2];

	EXPECT_EQ(-1, pfm_region_end(self->region, counts));
	EXPECT_EQ(EINVAL, errno);
	pfm_region_begin(self->region);
	EXPECT_TRUE(counts_200(self->region));
	EXPECT_EQ(-1, pfm_region_end(self->region, counts));
}

TEST_F(region, an_unload_loses_the_pass)
{
	uint64_t counts[2];

	pfm_region_begin(self->region);
	must(pfm_unload_context(self->fd));
	EXPECT_EQ(-1, pfm_region_end(self->region, counts));
	EXPECT_EQ(EAGAIN, errno);
}

static void *is_refused(void *region)
{
	uint64_t counts[2];

	pfm_region_begin(region);
	return pfm_region_end(region, counts) && errno == EINVAL ? region :
								   NULL;
}

TEST_F(region, only_for_its_thread)
{
	pid_t child = must(fork());
	pthread_t thread;
	void *refused;

	if (!child)
		_exit(!is_refused(self->region) || pfm_region_open(self->fast));
	EXPECT_TRUE(succeeds(child));
	ASSERT_EQ(0, pthread_create(&thread, NULL, is_refused, self->region));
	pthread_join(thread, &refused);
	EXPECT_NE(NULL, refused);
	EXPECT_TRUE(counts_200(self->region));
}

TEST(passes_on_a_failed_open)
{
	EXPECT_EQ(NULL, pfm_region_open(pfm_fast_open(-1, both_pmds, 2)));
	EXPECT_EQ(EBADF, errno);
}

TEST_HARNESS_MAIN
