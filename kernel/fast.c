// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fast read. A view is one mapping's page. While it is armed, the member's
 * CPU rewrites it each time that the counters resume, and invalidates it when
 * the thread leaves. So it changes only while its one reader is interrupted.
 */
#include <linux/sched/mm.h>

#include "cpu.h"
#include "member.h"
#include "user.h"

struct pfm_view {
	struct pfm_fast_page *page;
	u32 seq;
	unsigned int count;
	/* The set that all the counters are in, or NULL if there are several. */
	const struct pfm_set *set;
	struct {
		const struct pfm_set *set;
		const struct pfm_count *count;
		unsigned int counter;
	} regs[PFM_FAST_MAX];

	atomic_t armed;
	struct mm_struct *mm; /* which mapped it. A forked copy gets no_view */
	struct kref ref;      /* each VMA, and the member */
};

static struct page *no_view;

void pfm_view_publish(struct pfm_cpu *cpu)
{
	const struct pfm_member *member = cpu->member;
	unsigned long running = cpu->set ? cpu->set->program.counters : 0;
	struct pfm_view *view = member->view;
	u32 epoch = member->gaps;

	/* Only the ioctl knows how to read these. */
	if (unlikely(cpu->set && cpu->set->program.unit_counters)) {
		pfm_view_withdraw(view);
		return;
	}
	for (unsigned int n = 0; n < view->count; n++) {
		struct pfm_fast_counter *out = &view->page->counters[n];
		unsigned int i = view->regs[n].counter;

		out->value = pfm_count_read(member, view->regs[n].count);
		out->mask = 0;
		epoch += view->regs[n].set->resets[i];
		if (view->regs[n].set == cpu->set && running & BIT(i)) {
			out->start = cpu->start[i];
			out->mask = pfm_pmu.counters[i].mask;
		}
	}
	view->page->epoch = pfm_misses_events(member, view->set) ? 0 :
			    epoch				 ?:
								   U32_MAX;
	view->page->limits = atomic_read(&member->ctx->limits);
	view->seq = view->seq + 1 ?: 1;
	WRITE_ONCE(view->page->seq, view->seq);
}

void pfm_view_withdraw(struct pfm_view *view)
{
	WRITE_ONCE(view->page->seq, 0);
}

static void free_view(struct kref *ref)
{
	struct pfm_view *view = container_of(ref, struct pfm_view, ref);

	free_page((unsigned long)view->page);
	mmdrop(view->mm);
	pfm_free_rcu(view);
}

static void view_open(struct vm_area_struct *vma)
{
	struct pfm_view *view = vma->vm_private_data;

	kref_get(&view->ref);
}

static void view_close(struct vm_area_struct *vma)
{
	struct pfm_view *view = vma->vm_private_data;

	kref_put(&view->ref, free_view);
}

static vm_fault_t view_fault(struct vm_fault *vmf)
{
	struct pfm_view *view = vmf->vma->vm_private_data;

	vmf->page = vmf->vma->vm_mm == view->mm ? virt_to_page(view->page) :
						  no_view;
	get_page(vmf->page);
	return 0;
}

static const struct vm_operations_struct view_vm_ops = {
	.open = view_open,
	.close = view_close,
	.fault = view_fault,
};

static struct pfm_view *alloc_view(struct pfm_quota *quota,
				   struct mm_struct *mm)
{
	struct pfm_view *view;

	view = pfm_alloc_extra(quota, sizeof(*view), PAGE_SIZE, PFM_GFP_SLEEP);
	if (!view)
		return NULL;
	kref_init(&view->ref);
	view->mm = mm;
	mmgrab(mm);
	view->page = (void *)get_zeroed_page(PFM_GFP_SLEEP);
	if (view->page)
		return view;
	free_view(&view->ref);
	return NULL;
}

int pfm_view_map(struct pfm_file *f, struct vm_area_struct *vma)
{
	if (vma_pages(vma) != 1 || vma->vm_flags & VM_WRITE)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the fast read takes one read-only page");
	vma->vm_private_data = alloc_view(f->ctx->quota, vma->vm_mm);
	if (!vma->vm_private_data)
		return pfm_no_memory(&f->reason, "the page");
	vm_flags_clear(vma, VM_MAYWRITE);
	vm_flags_set(vma, VM_DONTEXPAND | VM_DONTDUMP);
	vma->vm_ops = &view_vm_ops;
	return 0;
}

static void put_armed(struct pfm_view *view)
{
	if (!view)
		return;
	pfm_view_withdraw(view);
	atomic_set_release(&view->armed, 0);
	kref_put(&view->ref, free_view);
}

/* For the member's own thread, or else for one that is evicted. */
void pfm_view_disarm(struct pfm_member *member)
{
	struct pfm_view *view = member->view;

	lockdep_assert_held(&member->ctx->lock);
	/* Only an interrupt on this CPU could be using it, and that is over. */
	WRITE_ONCE(member->view, NULL);
	barrier();
	put_armed(view);
}

static void attach(struct pfm_member *member, void *view)
{
	member->view = view;
}

/* Takes a reference to the view that the caller mapped from this context. */
static struct pfm_view *claim_view(struct pfm_file *f, u64 address)
{
	struct pfm_view *view = NULL;
	struct vm_area_struct *vma;

	mmap_read_lock(current->mm);
	vma = vma_lookup(current->mm, address);
	if (vma && vma->vm_start == address && vma->vm_ops == &view_vm_ops &&
	    vma->vm_file == f->file)
		view = vma->vm_private_data;
	if (!view || view->mm != current->mm)
		view = ERR_PTR(pfm_refuse(
			&f->reason, -EINVAL,
			"this process mapped no page of this descriptor at %#llx",
			address));
	else if (atomic_xchg(&view->armed, 1))
		view = ERR_PTR(pfm_refuse(&f->reason, -EBUSY,
					  "another thread has armed the page"));
	else
		kref_get(&view->ref);
	mmap_read_unlock(current->mm);
	return view;
}

static int choose_counters(struct pfm_file *f, struct pfm_member *member,
			   struct pfm_view *view, const struct pfarg_fast *arg)
{
	const struct pfarg_pmr __user *user = pfm_user_ptr(arg->regs);

	for (unsigned int n = 0; n < arg->count; n++) {
		struct pfarg_pmr pmr;
		struct pfm_set *set;
		unsigned int i;

		if (pfm_copy_in(f, &pmr, user + n, sizeof(pmr)))
			return -EFAULT;
		set = pfm_find_counter(f, pmr.reg_num, pmr.reg_set, &i);
		if (!set) {
			pfm_prefix_reason(&f->reason, "element ", n);
			return -EINVAL;
		}
		view->set = !n || set == view->set ? set : NULL;
		view->regs[n].set = set;
		view->regs[n].count = &pfm_tally_of(member, set)->counts[i];
		view->regs[n].counter = i;
		view->page->counters[n].index = pfm_pmu.counters[i].read_addr;
	}
	view->count = arg->count;
	return 0;
}

/* While the caller holds the mutex, nobody can remove its member. */
static struct pfm_member *own_member(struct pfm_context *ctx)
{
	struct pfm_member *member;

	rcu_read_lock();
	member = pfm_member_in(ctx, current);
	rcu_read_unlock();
	return member;
}

int pfm_view_arm(struct pfm_file *f, const struct pfarg_fast __user *user)
{
	struct pfm_member *member = own_member(f->ctx);
	struct pfarg_fast arg;
	struct pfm_view *view;
	int error;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	if (arg.reserved)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the reserved field must be 0");
	if (arg.count > PFM_FAST_MAX)
		return pfm_refuse(&f->reason, -E2BIG,
				  "a page has at most %u counters",
				  PFM_FAST_MAX);
	if (!member)
		return pfm_refuse(&f->reason, -EINVAL,
				  "the context is not loaded on the caller");

	spin_lock(&f->ctx->lock);
	pfm_view_disarm(member);
	spin_unlock(&f->ctx->lock);
	view = claim_view(f, arg.page);
	if (IS_ERR(view))
		return PTR_ERR(view);
	error = choose_counters(f, member, view, &arg);
	if (!error && !pfm_arch_allow_reads())
		error = pfm_refuse(
			&f->reason, -EOPNOTSUPP,
			"RDPMC is forbidden: see /sys/bus/event_source/devices/cpu/rdpmc");
	if (error)
		put_armed(view);
	else
		pfm_member_change(member, attach, view);
	return error;
}

int pfm_view_init(void)
{
	no_view = alloc_page(GFP_KERNEL | __GFP_ZERO);
	return no_view ? 0 : -ENOMEM;
}

void pfm_view_exit(void)
{
	put_page(no_view);
}
