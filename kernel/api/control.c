// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each of these ioctls copies its argument, and leaves the rest to the context
 * layer.
 */
#include "api/control.h"
#include "context/cgroup.h"
#include "context/control.h"
#include "context/existing.h"
#include "context/group.h"
#include "context/load.h"
#include "context/software.h"

int pfm_ioctl_load(struct pfm_file *f, const struct pfarg_load __user *user)
{
	struct pfarg_load arg;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	return pfm_load(f->ctx, &arg, f->file, &f->caller);
}

int pfm_ioctl_add_target(struct pfm_file *f, const u32 __user *user)
{
	u32 tid;

	if (pfm_copy_in(f, &tid, user, sizeof(tid)))
		return -EFAULT;
	return pfm_add_target(f->ctx, tid, &f->caller);
}

/*
 * This is PFM_IOC_START with an argument. Without one, there is nothing to
 * copy.
 */
int pfm_ioctl_start_in_set(struct pfm_file *f,
			   const struct pfarg_start __user *user)
{
	struct pfarg_start arg;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	return pfm_start(f->ctx, &arg, &f->caller);
}

int pfm_ioctl_get_info(struct pfm_file *f, struct pfarg_info __user *user)
{
	struct pfarg_info info;

	pfm_get_info(f->ctx, &info);
	return pfm_copy_out(f, user, &info, sizeof(info));
}

int pfm_ioctl_set_label(struct pfm_file *f,
			const struct pfarg_label __user *user)
{
	struct pfarg_label label;

	if (pfm_copy_in(f, &label, user, sizeof(label)))
		return -EFAULT;
	return pfm_set_label(f->ctx, &label, &f->reason);
}

int pfm_ioctl_get_member(struct pfm_file *f, struct pfarg_member __user *user)
{
	struct pfarg_member arg;
	int error;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	error = pfm_group_describe(f->ctx, &arg, &f->reason);
	return error ?: pfm_copy_out(f, user, &arg, sizeof(arg));
}

int pfm_ioctl_control(struct pfm_file *f,
		      const struct pfarg_control __user *user)
{
	struct pfarg_control arg;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	return pfm_group_control(f->ctx, &arg, &f->caller);
}

int pfm_ioctl_report_tasks(struct pfm_file *f, struct pfarg_cursor __user *user)
{
	struct pfarg_cursor cursor;
	int error;

	if (pfm_copy_in(f, &cursor, user, sizeof(cursor)))
		return -EFAULT;
	error = pfm_report_existing(f->ctx, &cursor, &f->caller);
	return error ?: pfm_copy_out(f, user, &cursor, sizeof(cursor));
}

int pfm_ioctl_read_software(struct pfm_file *f,
			    struct pfarg_software __user *user)
{
	struct pfarg_software arg;
	int error;

	if (pfm_copy_in(f, &arg.member, &user->member, sizeof(arg.member)))
		return -EFAULT;
	error = pfm_software_read(f->ctx, &arg, &f->reason);
	return error ?: pfm_copy_out(f, user, &arg, sizeof(arg));
}

int pfm_ioctl_set_cgroup(struct pfm_file *f, const s32 __user *user)
{
	struct cgroup *cgroup;
	s32 fd;

	if (pfm_copy_in(f, &fd, user, sizeof(fd)))
		return -EFAULT;
	cgroup = cgroup_get_from_fd(fd);
	if (!IS_ERR(cgroup))
		return pfm_set_cgroup(f->ctx, cgroup, &f->reason);
	if (!IS_ENABLED(CONFIG_CGROUPS))
		return pfm_refuse(&f->reason, -EOPNOTSUPP,
				  "the kernel was built without CONFIG_CGROUPS");
	if (PTR_ERR(cgroup) == -ENOENT)
		return pfm_refuse(&f->reason, -ENOENT,
				  "the cgroup has been removed");
	return pfm_refuse(&f->reason, -EINVAL,
			  "descriptor %d is not a directory of cgroup v2", fd);
}
