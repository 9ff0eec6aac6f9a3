// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mman.h>

#include "api/buffer.h"
#include "api/control.h"
#include "api/create.h"
#include "api/messages.h"
#include "api/read.h"
#include "cpu/overflow.h"
#include "cpu/owner.h"
#include "fixture.h"

/*
 * Copy @data to this @offset in the user's page, and return its address there.
 */
static void __user *to_user(struct kunit *test, size_t offset, const void *data,
			    size_t size)
{
	struct fixture *fixture = test->priv;

	KUNIT_ASSERT_EQ(test, copy_to_user(fixture->page + offset, data, size),
			0);
	return fixture->page + offset;
}

int pfm_test_init(struct kunit *test)
{
	struct fixture *fixture =
		kunit_kzalloc(test, sizeof(*fixture), GFP_KERNEL);
	struct pfarg_create arg = { PFM_FL_SYSTEM_WIDE };
	unsigned long page;

	page = kunit_vm_mmap(test, NULL, 0, PAGE_SIZE, PROT_READ | PROT_WRITE,
			     MAP_ANONYMOUS | MAP_PRIVATE, 0);
	if (!fixture || !page || IS_ERR_VALUE(page))
		return -ENOMEM;
	test->priv = fixture;
	fixture->page = (void __user *)page;
	fixture->file.f_flags = O_NONBLOCK;
	pfm_file_init(&fixture->f, &fixture->file);
	return pfm_ioctl_create(&fixture->f,
				to_user(test, 0, &arg, sizeof(arg)));
}

void pfm_test_exit(struct kunit *test)
{
	if (test->priv && ctx_of(test))
		pfm_context_put(ctx_of(test));
}

void pfm_test_format(struct kunit *test, const char *name, const void *arg,
		     size_t size)
{
	struct pfarg_create create = {
		.fmt_arg_size = size,
		.fmt_name =
			(unsigned long)to_user(test, 0, name, strlen(name) + 1),
		.fmt_arg = (unsigned long)to_user(test, 64, arg, size),
	};

	KUNIT_ASSERT_EQ(test,
			pfm_add_buffer(file_of(test), ctx_of(test), &create),
			0);
}

/*
 * Give a counter a period. Its short reset gives one PERIOD, and its long two.
 */
void pfm_test_period(struct kunit *test, u16 set, u16 pmd, u32 flags)
{
	struct pfarg_pmd arg = {
		.reg_num = pmd,
		.reg_set = set,
		.reg_flags = flags,
		.reg_value = -PERIOD,
		.reg_short_reset = -PERIOD,
		.reg_long_reset = -2 * PERIOD,
	};

	KUNIT_ASSERT_EQ(test, pfm_apply_pmd_v2(file_of(test), &arg), 0);
}

/* Load the context on CPU 0, in set 0. */
void pfm_test_load(struct kunit *test)
{
	struct pfarg_load arg = {};

	KUNIT_ASSERT_EQ(test,
			pfm_ioctl_load(file_of(test),
				       to_user(test, 0, &arg, sizeof(arg))),
			0);
}

struct overflow {
	unsigned long counters;
	u64 skid;
};

static void overflow(struct pfm_member *member, void *arg)
{
	const struct overflow *what = arg;
	unsigned int i;

	pfm_for_each_bit(i, what->counters)
		member->tally->counts[i].value = what->skid;
	pfm_overflow(member, what->counters, NULL);
}

/* Act as if a pause had found @counters @skid events past their overflow. */
void pfm_test_overflow(struct kunit *test, unsigned long counters, u64 skid)
{
	struct overflow what = { counters, skid };

	pfm_member_change(ctx_of(test)->member, overflow, &what);
}

u64 pfm_test_read(struct kunit *test, u16 set, u16 pmd)
{
	struct pfarg_pmr pmr = { pmd, set };
	void __user *user = to_user(test, 64, &pmr, sizeof(pmr));
	struct pfarg_vec vec = { (unsigned long)user, 1 };

	KUNIT_ASSERT_EQ(test,
			pfm_ioctl_read_values(file_of(test),
					      to_user(test, 0, &vec,
						      sizeof(vec))),
			0);
	KUNIT_ASSERT_EQ(test, copy_from_user(&pmr, user, sizeof(pmr)), 0);
	return pmr.reg_value;
}

u32 pfm_test_state(struct kunit *test)
{
	struct fixture *fixture = test->priv;
	struct pfarg_info __user *info = fixture->page;
	u32 state;

	KUNIT_ASSERT_EQ(test, pfm_ioctl_get_info(&fixture->f, info), 0);
	KUNIT_ASSERT_EQ(test, get_user(state, &info->state), 0);
	return state;
}

/* Take a message, and return its type or the error. */
int pfm_test_message(struct kunit *test)
{
	struct fixture *fixture = test->priv;
	ssize_t size = pfm_read_message(&fixture->f, fixture->page, PAGE_SIZE);
	u32 type;

	KUNIT_ASSERT_EQ(test, get_user(type, (u32 __user *)fixture->page), 0);
	return size < 0 ? size : type;
}
