// SPDX-License-Identifier: GPL-2.0-only
/* A sampling buffer's memory: paying for it, and mapping it. */
#include <linux/capability.h>
#include <linux/memcontrol.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "sampling.h"
#include "user.h"

#define MAX_BUFFER SZ_1G

/* There is room for one of the architecture's. */
const struct pfm_format *pfm_formats[] = { &pfm_default_format,
					   &pfm_ring_format, NULL, NULL };
atomic64_t pfm_buffer_bytes;

void __init pfm_format_add(const struct pfm_format *format)
{
	pfm_formats[ARRAY_SIZE(pfm_formats) - 2] = format;
}

/* Plain account_locked_vm() would refund nothing when the closer is exiting. */
static int account(struct mm_struct *mm, size_t size, bool charge)
{
	bool exempt = charge && ns_capable_noaudit(&init_user_ns, CAP_IPC_LOCK);
	int error;

	mmap_write_lock(mm);
	error = __account_locked_vm(mm, size >> PAGE_SHIFT, charge, current,
				    exempt);
	mmap_write_unlock(mm);
	return error;
}

/* Page by page, so as to stop before the cgroup is full. */
static bool alloc_pages_for(struct pfm_buffer *buffer)
{
	struct mem_cgroup *memcg = get_mem_cgroup_from_mm(current->mm);
	size_t count = buffer->size >> PAGE_SHIFT;

	while (buffer->nr_pages < count && !fatal_signal_pending(current) &&
	       pfm_has_headroom(memcg, PAGE_SIZE)) {
		struct page *page =
			alloc_page(PFM_GFP_SLEEP | __GFP_HIGHMEM | __GFP_ZERO);

		if (!page)
			break;
		buffer->pages[buffer->nr_pages++] = page;
		cond_resched();
	}
	mem_cgroup_put(memcg);
	return buffer->nr_pages == count;
}

/* After a failure, pfm_buffer_free() undoes as much as was done. */
int pfm_buffer_alloc(struct pfm_file *f, struct pfm_context *ctx, u64 size,
		     size_t private_size)
{
	struct pfm_buffer *buffer = ctx->buffer;
	s64 max = READ_ONCE(pfm_settings.smpl_buffer_mem_max);

	if (size > MAX_BUFFER)
		return pfm_refuse(&f->reason, -ENOMEM,
				  "a buffer has at most 1 GiB, not %llu bytes",
				  size);

	if (account(current->mm, PAGE_ALIGN(size), true))
		return pfm_refuse(
			&f->reason, -ENOMEM,
			"a buffer of %llu bytes would exceed RLIMIT_MEMLOCK: raise \"ulimit -l\"",
			size);
	buffer->size = PAGE_ALIGN(size);
	buffer->payer = current->mm;
	mmgrab(buffer->payer);

	if (atomic64_add_return(buffer->size, &pfm_buffer_bytes) > max)
		return pfm_refuse(
			&f->reason, -ENOMEM,
			"a buffer of %llu bytes would exceed smpl_buffer_mem_max, which is %lld",
			size, max);

	buffer->pages = pfm_alloc(ctx->quota, (buffer->size >> PAGE_SHIFT) *
						      sizeof(*buffer->pages));
	if (!buffer->pages)
		return pfm_no_memory(&f->reason, "the buffer");
	if (alloc_pages_for(buffer))
		buffer->memory = vmap(buffer->pages, buffer->nr_pages, VM_MAP,
				      PAGE_KERNEL);
	if (!buffer->memory)
		return pfm_refuse(
			&f->reason, -ENOMEM,
			"no memory for a buffer of %llu bytes: the machine or the cgroup is exhausted",
			size);
	if (!private_size)
		return 0;
	buffer->private = pfm_alloc(ctx->quota, private_size);
	return buffer->private ? 0 : pfm_no_memory(&f->reason, "the buffer");
}

void pfm_buffer_free(struct pfm_context *ctx)
{
	struct pfm_buffer *buffer = ctx->buffer;

	if (!buffer)
		return;
	vunmap(buffer->memory);
	while (buffer->nr_pages) {
		__free_page(buffer->pages[--buffer->nr_pages]);
		cond_resched();
	}
	pfm_free(buffer->pages);
	if (buffer->payer) {
		account(buffer->payer, buffer->size, false);
		mmdrop(buffer->payer);
		atomic64_sub(buffer->size, &pfm_buffer_bytes);
	}
	pfm_free(buffer->private);
	pfm_free(buffer);
}

static const struct pfm_format *find_format(struct pfm_file *f,
					    const char __user *user)
{
	char name[32] = "";

	if (strncpy_from_user(name, user, sizeof(name) - 1) < 0)
		return ERR_PTR(pfm_bad_address(f, user));
	for (unsigned int i = 0; pfm_formats[i]; i++)
		if (!strcasecmp(name, pfm_formats[i]->name))
			return pfm_formats[i];
	return ERR_PTR(pfm_refuse(
		&f->reason, -EINVAL,
		"there is no format \"%*pE\": see /sys/kernel/perfmon/formats",
		(int)strlen(name), name));
}

int pfm_buffer_create(struct pfm_file *f, struct pfm_context *ctx,
		      const struct pfarg_create *create)
{
	const struct pfm_format *format;
	union pfm_format_arg arg;

	format = find_format(f, pfm_user_ptr(create->fmt_name));
	if (IS_ERR(format))
		return PTR_ERR(format);
	if (format->rewind && pfm_is_group(ctx))
		return pfm_refuse(&f->reason, -EINVAL,
				  "a group samples only in the ring format");
	if (create->fmt_arg_size != format->arg_size || !create->fmt_arg)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the %s format takes an argument of %u bytes",
				  format->name, format->arg_size);
	if (pfm_copy_in(f, &arg, pfm_user_ptr(create->fmt_arg),
			format->arg_size))
		return -EFAULT;

	ctx->buffer = pfm_alloc(ctx->quota, sizeof(*ctx->buffer));
	if (!ctx->buffer)
		return pfm_no_memory(&f->reason, "the buffer");
	ctx->buffer->format = format;
	return format->init(f, ctx, &arg);
}

/* The mapping holds the file, and so the buffer. It cannot grow. */
static vm_fault_t buffer_fault(struct vm_fault *vmf)
{
	struct pfm_buffer *buffer = vmf->vma->vm_private_data;

	if (vmf->pgoff >= buffer->nr_pages)
		return VM_FAULT_SIGBUS;
	vmf->page = buffer->pages[vmf->pgoff];
	get_page(vmf->page);
	return 0;
}

static const struct vm_operations_struct buffer_vm_ops = {
	.fault = buffer_fault,
};

int pfm_buffer_map(struct pfm_file *f, struct vm_area_struct *vma)
{
	struct pfm_buffer *buffer = f->ctx->buffer;

	if (!buffer)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the context has no sampling buffer");
	if (vma->vm_pgoff || vma->vm_end - vma->vm_start > buffer->size)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the buffer is %zu bytes at offset 0",
				  buffer->size);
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
