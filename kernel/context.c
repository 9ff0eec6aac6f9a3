// SPDX-License-Identifier: GPL-2.0-only
/* A context's life, and its started and stopped states. */
#include <linux/memcontrol.h>
#include <linux/pid_namespace.h>

#include "cpu/overflow.h"
#include "api/buffer.h"
#include "member.h"
#include "perfmon.h"

#define THREAD_FLAGS                                               \
	(PFM_FL_NOTIFY_BLOCK | PFM_FL_GROUP | PFM_FL_KEEP_EXITED | \
	 PFM_FL_START_AT_EXEC | PFM_FL_PERSIST)
#define KNOWN_FLAGS                                            \
	(THREAD_FLAGS | PFM_FL_SYSTEM_WIDE | PFM_FL_SMPL_FMT | \
	 PFM_FL_OVFL_NO_MSG | PFM_FL_AWAIT_CPU)

static int check_flags(struct pfm_file *f, u32 flags)
{
	if (flags & ~KNOWN_FLAGS)
		return pfm_refuse(&f->reason, -EINVAL,
				  "unknown context flags %#x",
				  flags & ~KNOWN_FLAGS);
	if (flags & PFM_FL_SYSTEM_WIDE && flags & THREAD_FLAGS)
		return pfm_refuse(
			&f->reason, -EINVAL,
			"flags %#x are for threads, and do not go with PFM_FL_SYSTEM_WIDE",
			flags & THREAD_FLAGS);
	if (flags & PFM_FL_AWAIT_CPU && !(flags & PFM_FL_SYSTEM_WIDE))
		return pfm_refuse(
			&f->reason, -EINVAL,
			"the flag PFM_FL_AWAIT_CPU needs PFM_FL_SYSTEM_WIDE");
	if (flags & PFM_FL_GROUP && flags & PFM_FL_NOTIFY_BLOCK)
		return pfm_refuse(&f->reason, -EINVAL,
				  "a group cannot have PFM_FL_NOTIFY_BLOCK");
	return 0;
}

static void free_context(struct pfm_context *ctx)
{
	if (ctx->common.buffer)
		pfm_buffer_free(ctx->common.buffer);
	pfm_sets_free(ctx);
	put_pid_ns(ctx->common.pid_ns);
	pfm_context_unpin(ctx);
}

/* An unloaded context with set 0. Like every context, it holds the PMU. */
struct pfm_context *pfm_context_alloc(struct pfm_file *f, u32 flags)
{
	struct pfm_quota *quota = pfm_quota_get();
	struct pfm_context *ctx;
	int error;

	if (!quota)
		return ERR_PTR(pfm_no_memory(&f->reason, "the context"));
	/* From here on, the context's own memory keeps the quota. */
	ctx = pfm_alloc(quota, sizeof(*ctx));
	pfm_quota_put(quota);
	if (!ctx)
		return ERR_PTR(pfm_no_memory(&f->reason, "the context"));
	ctx->quota = quota;
	ctx->flags = flags;
	ctx->common.pid_ns = get_pid_ns(task_active_pid_ns(current));
	mutex_init(&ctx->mutex);
	spin_lock_init(&ctx->lock);
	if (pfm_is_group(ctx))
		ctx->memcg = get_mem_cgroup_from_mm(current->mm);
	refcount_set(&ctx->pins, 1);
	kref_init(&ctx->ref);
	pfm_messages_init(&ctx->common.messages, flags & PFM_FL_OVFL_NO_MSG);

	error = pfm_set_add(ctx, 0) ? pfm_claim(f, flags) :
				      pfm_no_memory(&f->reason, "set 0");
	if (error) {
		free_context(ctx);
		return ERR_PTR(error);
	}
	return ctx;
}

static void release(struct kref *ref)
{
	struct pfm_context *ctx = container_of(ref, struct pfm_context, ref);
	u32 flags = ctx->flags;

	pfm_unload(ctx);
	pfm_messages_exit(&ctx->common.messages);
	free_context(ctx);
	pfm_unclaim(flags);
}

void pfm_context_put(struct pfm_context *ctx)
{
	kref_put(&ctx->ref, release);
}

/* Gives the descriptor the caller's reference, or else drops it. */
int pfm_context_install(struct pfm_file *f, struct pfm_context *ctx)
{
	if (!cmpxchg(&f->ctx, NULL, ctx))
		return 0;
	pfm_context_put(ctx);
	return pfm_refuse(&f->reason, -EBUSY,
			  "the descriptor is a context already");
}

int pfm_create(struct pfm_file *f, const struct pfarg_create __user *user)
{
	struct pfm_context *ctx;
	struct pfarg_create arg;
	int error;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	error = check_flags(f, arg.flags);
	if (!error)
		error = pfm_may_create(arg.flags, &f->caller);
	if (error)
		return error;

	ctx = pfm_context_alloc(f, arg.flags);
	if (IS_ERR(ctx))
		return PTR_ERR(ctx);
	error = arg.fmt_name ? pfm_add_buffer(f, ctx, &arg) : 0;
	if (error) {
		pfm_context_put(ctx);
		return error;
	}
	return pfm_context_install(f, ctx);
}

static int not_loaded(struct pfm_file *f)
{
	return pfm_refuse(&f->reason, -EINVAL, "the context is not loaded");
}

static void enter_set(struct pfm_member *member, void *set)
{
	if (member->set != set)
		pfm_set_enter(member, set);
}

static noinline int choose_set(struct pfm_file *f,
			       const struct pfarg_start __user *user)
{
	struct pfarg_start arg;
	struct pfm_set *set;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	if (pfm_is_group(f->ctx))
		return pfm_refuse(
			&f->reason, -EINVAL,
			"a group cannot start in a given set: its members rotate on their own");
	set = pfm_set_find(f->ctx, arg.start_set, &f->reason);
	if (!set)
		return -EINVAL;
	pfm_member_change(f->ctx->member, enter_set, set);
	return 0;
}

int pfm_start(struct pfm_file *f, const struct pfarg_start __user *user)
{
	struct pfm_context *ctx = f->ctx;
	int error;

	if (!pfm_is_loaded(ctx))
		return not_loaded(f);
	error = pfm_may_change(f->ctx, &f->caller);
	if (!error && user)
		error = choose_set(f, user);
	if (error)
		return error;
	clear_bit(PFM_HALT_STOPPED, &ctx->common.halts);
	pfm_context_refresh(ctx);
	return 0;
}

int pfm_stop(struct pfm_file *f)
{
	struct pfm_context *ctx = f->ctx;

	if (!pfm_is_loaded(ctx))
		return not_loaded(f);
	set_bit(PFM_HALT_STOPPED, &ctx->common.halts);
	pfm_context_refresh(ctx);
	return 0;
}

static u32 state_of(const struct pfm_context *ctx)
{
	u32 state = ctx->inconsistent ? PFM_STATE_INCONSISTENT : 0;

	if (!ctx->loaded)
		return state;
	if (!test_bit(PFM_HALT_STOPPED, &ctx->common.halts))
		state |= PFM_STATE_STARTED;
	if (ctx->member && test_bit(PFM_HALT_MASKED, &ctx->member->halts))
		state |= PFM_STATE_MASKED;
	return state | PFM_STATE_LOADED;
}

int pfm_get_info(struct pfm_file *f, struct pfarg_info __user *user)
{
	struct pfm_context *ctx = f->ctx;
	struct pfarg_info info = { .flags = ctx->flags, .label = ctx->label };

	/* A unit learns of some limits only when it looks at the hardware. */
	if (ctx->uses_units && ctx->member)
		pfm_member_inspect(ctx->member, NULL, NULL);
	info.limits = atomic_read(&ctx->common.limits.applied);
	info.missed = atomic64_read(&ctx->common.limits.missed);

	spin_lock(&ctx->lock);
	info.state = state_of(ctx);
	info.live = ctx->live;
	info.members = ctx->joined;
	info.lost = ctx->lost;
	spin_unlock(&ctx->lock);
	return pfm_copy_out(f, user, &info, sizeof(info));
}

int pfm_set_label(struct pfm_file *f, const struct pfarg_label __user *user)
{
	struct pfarg_label label;

	if (pfm_copy_in(f, &label, user, sizeof(label)))
		return -EFAULT;
	if (pfm_is_loaded(f->ctx))
		return pfm_refuse(&f->reason, -EBUSY,
				  "a loaded context's label cannot change");
	f->ctx->label = label;
	return 0;
}

static void restart(struct pfm_member *member, void *answered)
{
	*(bool *)answered = pfm_member_restart(member);
}

int pfm_restart(struct pfm_file *f)
{
	struct pfm_context *ctx = f->ctx;
	bool answered = false;

	if (ctx->member)
		pfm_member_change(ctx->member, restart, &answered);
	if (!answered)
		return pfm_refuse(&f->reason, -EBUSY,
				  "there is no notification to answer");

	/* The lock keeps an exiting target from freeing the blocker. */
	spin_lock(&ctx->lock);
	if (ctx->member->blocker)
		pfm_blocker_wake(ctx->member->blocker);
	spin_unlock(&ctx->lock);
	return 0;
}
