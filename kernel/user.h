/* SPDX-License-Identifier: GPL-2.0-only */
/* Taking arguments from the user, and saying why one is refused. */
#ifndef _PFM_USER_H
#define _PFM_USER_H

#include <linux/uaccess.h>

#include "perfmon.h"

int pfm_get_reason(struct pfm_file *f, struct pfarg_reason __user *user);

/* An address that is too wide for this kernel becomes one that faults. */
static inline void __user *pfm_user_ptr(u64 addr)
{
	return u64_to_user_ptr(
		addr == (unsigned long)addr ? addr : (u64)TASK_SIZE_MAX);
}

static inline int pfm_bad_address(struct pfm_file *f, const void __user *user)
{
	return pfm_refuse(&f->reason, -EFAULT, "bad address %#lx",
			  (unsigned long)user);
}

static __always_inline int pfm_copy_in(struct pfm_file *f, void *to,
				       const void __user *user, size_t size)
{
	return copy_from_user(to, user, size) ? pfm_bad_address(f, user) : 0;
}

static __always_inline int pfm_copy_out(struct pfm_file *f, void __user *user,
					const void *from, size_t size)
{
	return copy_to_user(user, from, size) ? pfm_bad_address(f, user) : 0;
}

/* Every read comes here, so it spares itself a call to copy_from_user(). */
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

/* Fetches the description of an array whose elements have @size bytes. */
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

int pfm_array_apply(struct pfm_file *f, const struct pfarg_vec __user *user,
		    u32 size, int (*apply)(struct pfm_file *f, void *element));
int pfm_array_fill(struct pfm_file *f, const struct pfarg_vec __user *user,
		   u32 size,
		   int (*fill)(struct pfm_file *f, u32 member, void *element));

#endif /* _PFM_USER_H */
