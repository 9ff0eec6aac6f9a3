/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An open descriptor of /dev/perfmon, and copying a call's argument in and out.
 */
#ifndef _PFM_API_FILE_H
#define _PFM_API_FILE_H

#include <linux/fs.h>
#include <linux/uaccess.h>

#include "context/access.h"

/**
 * struct pfm_file - one open descriptor. A mapping keeps it alive too
 * @ctx: its context, or NULL until it has one. It is set only once
 * @file: the kernel's side of it
 * @caller: what the context layer is told about it
 * @reason: why it last refused something
 */
struct pfm_file {
	struct pfm_context *ctx;
	struct file *file;
	struct pfm_caller caller;
	struct pfm_reason reason;
};

/* Set up a zeroed descriptor, which the current task is opening. */
static inline void pfm_file_init(struct pfm_file *f, struct file *file)
{
	f->file = file;
	f->caller.why = &f->reason;
	f->caller.opener = file->f_cred;
	f->caller.opener_capable = pfm_current_capable();
	pfm_reason_init(&f->reason);
}

/*
 * The ABI's addresses have 64 bits. One that is too wide for this kernel is
 * made to fault.
 */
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

/* These two return 0, or else refuse with EFAULT. */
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

#endif /* _PFM_API_FILE_H */
