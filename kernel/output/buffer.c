// SPDX-License-Identifier: GPL-2.0-only
/*
 * A sampling buffer's memory. Three limits apply to it: the creator's
 * RLIMIT_MEMLOCK, smpl_buffer_mem_max, and the creator's memory cgroup.
 */
#include <linux/capability.h>
#include <linux/memcontrol.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "base/headroom.h"
#include "base/quota.h"
#include "base/reason.h"
#include "base/settings.h"
#include "output/buffer.h"
#include "output/formats.h"

#define MAX_BUFFER SZ_1G

/**
 * struct allocation - a buffer, with what it takes to free it again
 * @buffer: the part that formats see
 * @pages: the pages behind its memory
 * @nr_pages: how many of them have been allocated so far
 * @payer: the address space whose locked memory it counts as, or NULL
 */
struct allocation {
	struct pfm_buffer buffer;
	struct page **pages;
	unsigned int nr_pages;
	struct mm_struct *payer;
};

atomic64_t pfm_buffer_bytes;

/* Return the @nth format that this machine has, or NULL past the last. */
const struct pfm_format *pfm_format_at(unsigned int n)
{
	static const struct pfm_format *const portable[] = {
		&pfm_default_format,
		&pfm_ring_format,
	};

	if (n < ARRAY_SIZE(portable))
		return portable[n];
	n -= ARRAY_SIZE(portable);
	for (unsigned int u = 0; u < pfm_pmu.nr_units; u++) {
		const struct pfm_unit *unit = &pfm_pmu.units[u];

		for (unsigned int i = 0; i < ARRAY_SIZE(unit->formats); i++)
			if (unit->formats[i] && !n--)
				return unit->formats[i];
	}
	return NULL;
}

/* Return the format with this name, in any letter case, or refuse with NULL. */
const struct pfm_format *pfm_format_find(const char *name,
					 struct pfm_reason *why)
{
	const struct pfm_format *format;

	for (unsigned int n = 0; (format = pfm_format_at(n)); n++)
		if (!strcasecmp(name, format->name))
			return format;
	pfm_explain(
		why,
		"there is no format \"%*pE\": see /sys/kernel/perfmon/formats",
		(int)strlen(name), name);
	return NULL;
}

/*
 * Charge @size bytes to RLIMIT_MEMLOCK, or refund them. Plain
 * account_locked_vm() would refund nothing when the task that closes the
 * context is exiting.
 */
static int account_locked(struct mm_struct *mm, size_t size, bool charge)
{
	bool exempt = charge && ns_capable_noaudit(&init_user_ns, CAP_IPC_LOCK);
	int error;

	mmap_write_lock(mm);
	error = __account_locked_vm(mm, size >> PAGE_SHIFT, charge, current,
				    exempt);
	mmap_write_unlock(mm);
	return error;
}

/*
 * The pages come one at a time, so that we can stop before the cgroup is full.
 */
static bool get_pages(struct allocation *alloc)
{
	struct mem_cgroup *memcg = get_mem_cgroup_from_mm(current->mm);
	size_t count = alloc->buffer.size >> PAGE_SHIFT;

	while (alloc->nr_pages < count && !fatal_signal_pending(current) &&
	       pfm_has_headroom(memcg, PAGE_SIZE)) {
		struct page *page =
			alloc_page(PFM_GFP_SLEEP | __GFP_HIGHMEM | __GFP_ZERO);

		if (!page)
			break;
		alloc->pages[alloc->nr_pages++] = page;
		cond_resched();
	}
	mem_cgroup_put(memcg);
	return alloc->nr_pages == count;
}

static int charge(struct allocation *alloc, u64 size, struct pfm_reason *why)
{
	s64 max = READ_ONCE(pfm_settings.smpl_buffer_mem_max);

	if (size > MAX_BUFFER)
		return pfm_refuse(why, -ENOMEM,
				  "a buffer has at most 1 GiB, not %llu bytes",
				  size);
	if (account_locked(current->mm, PAGE_ALIGN(size), true))
		return pfm_refuse(
			why, -ENOMEM,
			"a buffer of %llu bytes would exceed RLIMIT_MEMLOCK: raise \"ulimit -l\"",
			size);

	alloc->buffer.size = PAGE_ALIGN(size);
	alloc->payer = current->mm;
	mmgrab(alloc->payer);
	if (atomic64_add_return(alloc->buffer.size, &pfm_buffer_bytes) > max)
		return pfm_refuse(
			why, -ENOMEM,
			"a buffer of %llu bytes would exceed smpl_buffer_mem_max, which is %lld",
			size, max);
	return 0;
}

static int allocate(struct allocation *alloc,
		    const struct pfm_buffer_size *size, struct pfm_quota *quota,
		    struct pfm_reason *why)
{
	struct pfm_buffer *buffer = &alloc->buffer;

	alloc->pages = pfm_alloc(quota, (buffer->size >> PAGE_SHIFT) *
						sizeof(*alloc->pages));
	if (!alloc->pages)
		return pfm_no_memory(why, "the buffer");
	if (get_pages(alloc))
		buffer->memory = vmap(alloc->pages, alloc->nr_pages, VM_MAP,
				      PAGE_KERNEL);
	if (!buffer->memory)
		return pfm_refuse(
			why, -ENOMEM,
			"no memory for a buffer of %llu bytes: the machine or the cgroup is exhausted",
			size->memory);
	if (!size->private)
		return 0;
	buffer->private = pfm_alloc(quota, size->private);
	return buffer->private ? 0 : pfm_no_memory(why, "the buffer");
}

/**
 * pfm_buffer_create() - make a sampling buffer at the calling process's expense
 * @wanted: has the new buffer's format, flags and limits, and zeroes otherwise
 * @arg: the format's argument, in kernel memory
 * @quota: pays for the bookkeeping
 * @why: gets the reason for a refusal
 *
 * Return: the buffer, or an ERR_PTR().
 */
struct pfm_buffer *pfm_buffer_create(const struct pfm_buffer *wanted,
				     const void *arg, struct pfm_quota *quota,
				     struct pfm_reason *why)
{
	struct allocation *alloc = pfm_alloc(quota, sizeof(*alloc));
	const struct pfm_format *format = wanted->format;
	struct pfm_buffer_size size = {};
	int error;

	if (!alloc)
		return ERR_PTR(pfm_no_memory(why, "the buffer"));
	alloc->buffer = *wanted;
	error = format->check(&alloc->buffer, arg, &size, why);
	if (!error)
		error = charge(alloc, size.memory, why);
	if (!error)
		error = allocate(alloc, &size, quota, why);
	if (!error)
		error = format->init(&alloc->buffer, arg, why);
	if (!error)
		return &alloc->buffer;
	pfm_buffer_free(&alloc->buffer);
	return ERR_PTR(error);
}

/* Free a buffer, however little of it was made. This may sleep. */
void pfm_buffer_free(struct pfm_buffer *buffer)
{
	struct allocation *alloc = container_of(buffer, typeof(*alloc), buffer);

	vunmap(buffer->memory);
	while (alloc->nr_pages) {
		__free_page(alloc->pages[--alloc->nr_pages]);
		cond_resched();
	}
	pfm_free(alloc->pages);
	if (alloc->payer) {
		account_locked(alloc->payer, buffer->size, false);
		mmdrop(alloc->payer);
		atomic64_sub(buffer->size, &pfm_buffer_bytes);
	}
	pfm_free(buffer->private);
	pfm_free(alloc);
}

/* Return one page of the buffer's memory, or NULL if @index is past its end. */
struct page *pfm_buffer_page(struct pfm_buffer *buffer, pgoff_t index)
{
	struct allocation *alloc = container_of(buffer, typeof(*alloc), buffer);

	return index < alloc->nr_pages ? alloc->pages[index] : NULL;
}
