// SPDX-License-Identifier: GPL-2.0-only
/*
 * A descriptor gets its context in one of three ways. PFM_IOC_CREATE makes a
 * new one, and PFM_IOC_FIND opens one that exists. PFM_IOC_SETUP makes a new
 * descriptor and its loaded context in one system call. That saves the walk to
 * the device's node and four trips into the kernel, which are most of what
 * setting up otherwise costs.
 */
#include <linux/cred.h>
#include <linux/file.h>

#include "api/buffer.h"
#include "api/control.h"
#include "api/create.h"
#include "api/elements.h"
#include "context/find.h"

/*
 * Give the descriptor the caller's reference to @ctx. If it has a context
 * already, drop that reference.
 */
static int install(struct pfm_file *f, struct pfm_context *ctx)
{
	if (!cmpxchg(&f->ctx, NULL, ctx))
		return 0;
	pfm_context_put(ctx);
	return pfm_refuse(&f->reason, -EBUSY,
			  "the descriptor is a context already");
}

int pfm_ioctl_create(struct pfm_file *f, const struct pfarg_create __user *user)
{
	struct pfm_context *ctx;
	struct pfarg_create arg;
	int error;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	ctx = pfm_context_create(arg.flags, &f->caller);
	if (IS_ERR(ctx))
		return PTR_ERR(ctx);
	error = arg.fmt_name ? pfm_add_buffer(f, ctx, &arg) : 0;
	if (error) {
		pfm_context_put(ctx);
		return error;
	}
	return install(f, ctx);
}

int pfm_ioctl_find(struct pfm_file *f, const u32 __user *user)
{
	struct pfm_context *ctx;
	u32 tid;

	if (pfm_copy_in(f, &tid, user, sizeof(tid)))
		return -EFAULT;
	ctx = pfm_context_find(tid, &f->caller);
	return IS_ERR(ctx) ? PTR_ERR(ctx) : install(f, ctx);
}

/* Do the four steps of PFM_IOC_SETUP, on a descriptor that no user has yet. */
static int set_up(struct pfm_file *f, const struct pfarg_setup __user *user)
{
	const u32 size = sizeof(struct pfarg_pmr);
	int error;

	error = pfm_ioctl_create(f, &user->create);
	if (!error)
		error = pfm_array_apply(f, &user->pmcs, size, pfm_apply_pmc);
	if (!error)
		error = pfm_array_apply(f, &user->pmds, size,
					pfm_apply_pmd_value);
	if (error)
		return error;

	/*
	 * So far nobody else could reach the context, but a persistent one can
	 * be found as soon as it is loaded. The caller may also hold the mutex
	 * of the descriptor that it made this call on.
	 */
	mutex_lock_nested(&f->ctx->mutex, SINGLE_DEPTH_NESTING);
	error = pfm_ioctl_load(f, &user->load);
	mutex_unlock(&f->ctx->mutex);
	return error;
}

static struct file *open_loaded(struct pfm_file *f,
				const struct pfarg_setup __user *user)
{
	struct file *file =
		dentry_open(&f->file->f_path, O_RDWR, current_cred());
	struct pfm_file *new;
	int error;

	if (IS_ERR(file)) {
		pfm_explain(&f->reason, "cannot open the device again");
		return file;
	}
	new = file->private_data;
	new->caller.opener_capable &= f->caller.opener_capable;

	error = set_up(new, user);
	if (!error)
		return file;
	pfm_explain(&f->reason, "%s", new->reason.last.text);
	fput(file);
	return ERR_PTR(error);
}

/*
 * Return the new descriptor's number, or an error. Any context that @f has is
 * left alone.
 */
int pfm_ioctl_setup(struct pfm_file *f, const struct pfarg_setup __user *user)
{
	int fd = get_unused_fd_flags(0);
	struct file *file;

	if (fd < 0)
		return pfm_refuse(&f->reason, fd,
				  "the caller has no descriptor free");
	file = open_loaded(f, user);
	if (IS_ERR(file)) {
		put_unused_fd(fd);
		return PTR_ERR(file);
	}
	fd_install(fd, file);
	return fd;
}
