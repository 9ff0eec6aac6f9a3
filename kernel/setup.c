// SPDX-License-Identifier: GPL-2.0-only
/*
 * A new descriptor with a loaded context, in one system call. Most of what that
 * otherwise costs is the walk to the device's node, and four trips into the
 * kernel.
 */
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>

#include "perfmon.h"

/* Nobody else can reach the context before it is loaded: no mutex. */
static int prepare(struct pfm_file *f, const struct pfarg_setup __user *user)
{
	const u32 size = sizeof(struct pfarg_pmr);
	int error;

	error = pfm_create(f, &user->create);
	if (!error)
		error = pfm_array_apply(f, &user->pmcs, size, pfm_apply_pmc);
	if (!error)
		error = pfm_array_apply(f, &user->pmds, size,
					pfm_apply_pmd_value);
	return error;
}

/* Once loaded, a persistent context can be found, and so can be used. */
static int load(struct pfm_file *f, const struct pfarg_load __user *user)
{
	int error;

	/* The caller may hold the mutex of the descriptor that it came by. */
	mutex_lock_nested(&f->ctx->mutex, SINGLE_DEPTH_NESTING);
	error = pfm_load(f, user);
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

	error = prepare(new, user) ?: load(new, &user->load);
	if (!error)
		return file;
	pfm_explain(&f->reason, "%s", new->reason.last.text);
	fput(file);
	return ERR_PTR(error);
}

/* Returns the new descriptor. Whatever context @f has is left alone. */
int pfm_setup(struct pfm_file *f, const struct pfarg_setup __user *user)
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
