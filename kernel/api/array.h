/* SPDX-License-Identifier: GPL-2.0-only */
/* The arrays of registers or sets that users pass in a struct pfarg_vec. */
#ifndef _PFM_API_ARRAY_H
#define _PFM_API_ARRAY_H

#include "api/file.h"
#include "base/settings.h"

/* Such a function acts on a kernel copy of one element. */
typedef int pfm_apply_fn(struct pfm_file *f, void *element);
/*
 * Such a function fills in one element, for the member that the array's
 * description names.
 */
typedef int pfm_fill_fn(struct pfm_file *f, u32 member_id, void *element);

int pfm_array_apply(struct pfm_file *f, const struct pfarg_vec __user *user,
		    u32 size, pfm_apply_fn *apply);
int pfm_array_fill(struct pfm_file *f, const struct pfarg_vec __user *user,
		   u32 size, pfm_fill_fn *fill);

/* Add to the last reason that it was about element @n, and return @error. */
static inline int pfm_bad_element(struct pfm_file *f, u32 n, int error)
{
	pfm_prefix_reason(&f->reason, "element ", n);
	return error;
}

/*
 * Every read comes through here, so this avoids the cost of calling
 * copy_from_user().
 */
static __always_inline bool pfm_copy_vec(struct pfarg_vec *vec,
					 const struct pfarg_vec __user *user)
{
	if (!user_read_access_begin(user, sizeof(*user)))
		return false;
	unsafe_get_user(vec->addr, &user->addr, fault);
	unsafe_get_user(vec->count, &user->count, fault);
	unsafe_get_user(vec->member, &user->member, fault);
	user_read_access_end();
	return true;
fault:
	user_read_access_end();
	return false;
}

/*
 * Fetch the description of an array whose elements have @size bytes, and check
 * its length.
 */
static __always_inline int pfm_get_vec(struct pfm_file *f,
				       struct pfarg_vec *vec,
				       const struct pfarg_vec __user *user,
				       u32 size)
{
	u32 max = READ_ONCE(pfm_settings.arg_mem_max);

	if (!pfm_copy_vec(vec, user))
		return pfm_bad_address(f, user);
	if (likely((u64)vec->count * size <= max))
		return 0;
	if (vec->count > S32_MAX)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the count, %d, is negative", vec->count);
	return pfm_refuse(
		&f->reason, -E2BIG,
		"%u elements of %u bytes exceed arg_mem_max, which is %u",
		vec->count, size, max);
}

#endif /* _PFM_API_ARRAY_H */
