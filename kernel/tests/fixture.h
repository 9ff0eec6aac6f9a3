/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each case gets a system-wide context, and drives it as the ioctls would. Most
 * never start it: they make up its overflows, so that every value is known.
 */
#ifndef _PFM_TESTS_FIXTURE_H
#define _PFM_TESTS_FIXTURE_H

#include <kunit/test.h>

#include "api/elements.h"
#include "base/format.h"
#include "context/control.h"
#include "context/unload.h"

#define PERIOD 1000ULL

struct fixture {
	struct pfm_file f;
	struct file file;
	void __user *page;
};

static inline struct pfm_file *file_of(struct kunit *test)
{
	return &((struct fixture *)test->priv)->f;
}

static inline struct pfm_context *ctx_of(struct kunit *test)
{
	return file_of(test)->ctx;
}

static inline int start(struct kunit *test)
{
	return pfm_start(ctx_of(test), NULL, &file_of(test)->caller);
}

static inline int stop(struct kunit *test)
{
	return pfm_stop(ctx_of(test), &file_of(test)->reason);
}

static inline int restart(struct kunit *test)
{
	return pfm_restart(ctx_of(test), &file_of(test)->reason);
}

int pfm_test_init(struct kunit *test);
void pfm_test_exit(struct kunit *test);
void pfm_test_format(struct kunit *test, const char *name, const void *arg,
		     size_t size);
void pfm_test_period(struct kunit *test, u16 set, u16 pmd, u32 flags);
void pfm_test_load(struct kunit *test);
void pfm_test_overflow(struct kunit *test, unsigned long counters, u64 skid);
u64 pfm_test_read(struct kunit *test, u16 set, u16 pmd);
u32 pfm_test_state(struct kunit *test);
int pfm_test_message(struct kunit *test);

/* Expect @call to fail with @error, and its reason to have @words in it. */
#define EXPECT_REFUSED(test, call, error, words)                               \
	do {                                                                   \
		KUNIT_EXPECT_EQ(test, call, error);                            \
		KUNIT_EXPECT_NOT_NULL(                                         \
			test, strstr(file_of(test)->reason.last.text, words)); \
	} while (0)

#define PFM_SUITE(subject, ...)                                 \
	static struct kunit_case cases[] = { __VA_ARGS__, {} }; \
	static struct kunit_suite subject##_suite = {           \
		.name = "perfmon_" #subject,                    \
		.init = pfm_test_init,                          \
		.exit = pfm_test_exit,                          \
		.test_cases = cases,                            \
	};                                                      \
	kunit_test_suite(subject##_suite)

#endif /* _PFM_TESTS_FIXTURE_H */
