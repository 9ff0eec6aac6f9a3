// SPDX-License-Identifier: GPL-2.0-only
/* Taking arguments from the user, and saying why one is refused. */
#include "user.h"

union element {
	struct pfarg_pmc pmc;
	struct pfarg_pmd pmd;
	struct pfarg_pmd_attr attr;
	struct pfarg_setdesc desc;
	struct pfarg_setinfo info;
	struct pfarg_set_info stats;
};

int pfm_get_reason(struct pfm_file *f, struct pfarg_reason __user *user)
{
	struct pfarg_reason reason = pfm_last_reason(&f->reason);

	return pfm_copy_out(f, user, &reason, sizeof(reason));
}

/* The commonest size is a constant here, which the compiler can check. */
static int get_element(struct pfm_file *f, union element *element,
		       const void __user *user, u32 size)
{
	if (size == sizeof(struct pfarg_pmr))
		return pfm_copy_in(f, element, user, sizeof(struct pfarg_pmr));
	return pfm_copy_in(f, element, user, size);
}

/* Passes each element of an array to @apply, until that fails. */
int pfm_array_apply(struct pfm_file *f, const struct pfarg_vec __user *user,
		    u32 size, int (*apply)(struct pfm_file *f, void *element))
{
	union element element __uninitialized;
	struct pfarg_vec vec;
	int error;

	error = pfm_get_vec(f, &vec, user, size);
	if (error)
		return error;
	if (vec.member)
		return pfm_refuse(&f->reason, -EINVAL,
				  "only the calls that read take a member");

	for (u32 i = 0; i < vec.count; i++) {
		void __user *at = pfm_user_ptr(vec.addr) + (size_t)i * size;

		error = get_element(f, &element, at, size);
		if (!error)
			error = apply(f, &element);
		if (error) {
			pfm_prefix_reason(&f->reason, "element ", i);
			return error;
		}
		cond_resched();
	}
	return 0;
}

/* The same, and copies each element back. */
int pfm_array_fill(struct pfm_file *f, const struct pfarg_vec __user *user,
		   u32 size,
		   int (*fill)(struct pfm_file *f, u32 member, void *element))
{
	union element element;
	struct pfarg_vec vec;
	int error;

	error = pfm_get_vec(f, &vec, user, size);
	if (error)
		return error;

	for (u32 i = 0; i < vec.count; i++) {
		void __user *at = pfm_user_ptr(vec.addr) + (size_t)i * size;

		error = pfm_copy_in(f, &element, at, size);
		if (!error)
			error = fill(f, vec.member, &element);
		if (!error)
			error = pfm_copy_out(f, at, &element, size);
		if (error) {
			pfm_prefix_reason(&f->reason, "element ", i);
			return error;
		}
		cond_resched();
	}
	return 0;
}
