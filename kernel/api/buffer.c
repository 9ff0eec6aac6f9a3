// SPDX-License-Identifier: GPL-2.0-only
/* A sampling buffer is asked for with its context, and then mapped. */
#include "api/buffer.h"
#include "api/file.h"
#include "context/reporter.h"
#include "output/buffer.h"

/* Give a new context the buffer that @create names and describes. */
int pfm_add_buffer(struct pfm_file *f, struct pfm_context *ctx,
		   const struct pfarg_create *create)
{
	struct pfm_buffer wanted = { .limits = &ctx->common.limits,
				     .flags = ctx->flags };
	const char __user *user_name = pfm_user_ptr(create->fmt_name);
	u64 arg[PFM_FORMAT_ARG_MAX / sizeof(u64)];
	const struct pfm_format *format;
	struct pfm_buffer *buffer;
	char name[32] = "";

	if (strncpy_from_user(name, user_name, sizeof(name) - 1) < 0)
		return pfm_bad_address(f, user_name);
	format = pfm_format_find(name, &f->reason);
	if (!format)
		return -EINVAL;
	if (format->rewind && pfm_is_group(ctx))
		return pfm_refuse(&f->reason, -EINVAL,
				  "a group samples only in the ring format");
	if (create->fmt_arg_size != format->arg_size || !create->fmt_arg)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the %s format takes an argument of %u bytes",
				  format->name, format->arg_size);
	if (pfm_copy_in(f, arg, pfm_user_ptr(create->fmt_arg),
			format->arg_size))
		return -EFAULT;

	wanted.format = format;
	buffer = pfm_buffer_create(&wanted, arg, ctx->quota, &f->reason);
	if (IS_ERR(buffer))
		return PTR_ERR(buffer);
	ctx->common.buffer = buffer;
	return buffer->task_ring ? pfm_reporter_add(ctx, &f->reason) : 0;
}

/* The buffer cannot have been freed, because a mapping keeps its file open. */
static vm_fault_t buffer_fault(struct vm_fault *vmf)
{
	vmf->page = pfm_buffer_page(vmf->vma->vm_private_data, vmf->pgoff);
	if (!vmf->page)
		return VM_FAULT_SIGBUS;
	get_page(vmf->page);
	return 0;
}

static const struct vm_operations_struct buffer_vm_ops = {
	.fault = buffer_fault,
};

/* Handle an mmap() at any offset but PFM_FAST_OFFSET. */
int pfm_map_buffer(struct pfm_file *f, struct vm_area_struct *vma)
{
	struct pfm_buffer *buffer = f->ctx->common.buffer;

	if (!buffer)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the context has no sampling buffer");
	if (vma->vm_pgoff || vma->vm_end - vma->vm_start > buffer->size)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the buffer is %zu bytes at offset 0",
				  buffer->size);
	/*
	 * A format that rewinds keeps its state in the buffer, and trusts it.
	 */
	if (buffer->format->rewind || !(vma->vm_flags & VM_SHARED)) {
		if (vma->vm_flags & VM_WRITE)
			return pfm_refuse(
				&f->reason, -EINVAL,
				"the mapping must be read-only, unless it is a shared one of rings");
		vm_flags_clear(vma, VM_MAYWRITE);
	}
	vm_flags_set(vma, VM_DONTEXPAND | VM_DONTDUMP);
	vma->vm_private_data = buffer;
	vma->vm_ops = &buffer_vm_ops;
	return 0;
}
