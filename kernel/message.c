// SPDX-License-Identifier: GPL-2.0-only
/*
 * Messages, and the wake-ups and signals that announce them. They are posted in
 * NMIs and under the run-queue lock, so the announcing is left to an irq_work.
 * Only overflows take room in the queue: the other kinds are a bit each.
 */
#include <linux/fs.h>

#include "user.h"

static void deliver(struct irq_work *work)
{
	struct pfm_context *ctx = container_of(work, typeof(*ctx), wakeup);

	wake_up_interruptible_poll(&ctx->wait, EPOLLIN | EPOLLRDNORM);
	for (int n = atomic_xchg(&ctx->signals, 0); n; n--)
		kill_fasync(&ctx->fasync, SIGIO, POLL_IN);
}

static void announce(struct pfm_context *ctx)
{
	atomic_inc(&ctx->signals);
	irq_work_queue(&ctx->wakeup);
}

void pfm_messages_init(struct pfm_context *ctx)
{
	INIT_KFIFO(ctx->queue);
	init_irq_work(&ctx->wakeup, deliver);
	init_waitqueue_head(&ctx->wait);
}

void pfm_messages_clear(struct pfm_context *ctx)
{
	kfifo_reset_out(&ctx->queue);
	WRITE_ONCE(ctx->news, 0);
}

void pfm_post_overflow(struct pfm_context *ctx,
		       const struct pfm_message *message)
{
	if (!(ctx->flags & PFM_FL_OVFL_NO_MSG) &&
	    !kfifo_put(&ctx->queue, *message)) {
		pfm_limit_applied(ctx, PFM_LIMIT_QUEUE);
		atomic64_inc(&ctx->missed);
	}
	announce(ctx);
}

void pfm_post(struct pfm_context *ctx, unsigned int type)
{
	if (!test_and_set_bit(type, &ctx->news))
		announce(ctx);
}

static bool has_message(struct pfm_context *ctx)
{
	return READ_ONCE(ctx->news) || !kfifo_is_empty(&ctx->queue);
}

static int take_overflow(struct pfm_file *f, const struct pfm_message *message,
			 char __user *user)
{
	struct pfarg_ovfl_msg msg = {
		.msg_type = PFM_MSG_OVFL,
		.msg_ovfl_pid = message->place.tid,
		.msg_active_set = message->set,
		.msg_ovfl_cpu = message->place.cpu,
		.msg_ovfl_tid = message->place.pid,
		.msg_ovfl_ip = message->place.ip,
		.msg_ovfl_pmds = { pfm_counters_to_pmds(message->counters) },
	};

	if (pfm_copy_out(f, user, &msg, sizeof(msg)))
		return -EFAULT;
	kfifo_skip(&f->ctx->queue);
	return 0;
}

/* The bit is clear before the reader looks at its rings, so none is missed. */
static int take_news(struct pfm_file *f, unsigned int type, char __user *user)
{
	struct pfarg_ovfl_msg msg = { .msg_type = type };

	if (pfm_copy_out(f, user, &msg, sizeof(msg)))
		return -EFAULT;
	clear_bit(type, &f->ctx->news);
	smp_mb__after_atomic(); /* Pairs with pfm_post(). */
	return 0;
}

/* A message that cannot be copied out stays where it is. */
static int take(struct pfm_file *f, char __user *user)
{
	struct pfm_context *ctx = f->ctx;
	/* If this has the end, then the queue has all that came before. */
	unsigned long news = smp_load_acquire(&ctx->news);
	struct pfm_message message;

	lockdep_assert_held(&ctx->mutex);
	if (kfifo_peek(&ctx->queue, &message))
		return take_overflow(f, &message, user);
	if (news & BIT(PFM_MSG_RING))
		return take_news(f, PFM_MSG_RING, user);
	return news ? take_news(f, PFM_MSG_END, user) : -EAGAIN;
}

ssize_t pfm_messages_read(struct pfm_file *f, char __user *user, size_t size)
{
	struct pfm_context *ctx = f->ctx;
	int error;

	if (size < sizeof(union pfarg_msg))
		return pfm_refuse(&f->reason, -EINVAL,
				  "a message needs %zu bytes",
				  sizeof(union pfarg_msg));
	do {
		if (!(f->file->f_flags & O_NONBLOCK) &&
		    wait_event_interruptible(ctx->wait, has_message(ctx)))
			return -ERESTARTSYS;
		if (mutex_lock_killable(&ctx->mutex))
			return -EINTR;
		error = take(f, user);
		mutex_unlock(&ctx->mutex);
	} while (error == -EAGAIN && !(f->file->f_flags & O_NONBLOCK));

	if (error == -EAGAIN)
		pfm_explain(&f->reason, "no message is waiting");
	return error ?: (ssize_t)sizeof(union pfarg_msg);
}

__poll_t pfm_messages_poll(struct pfm_file *f, poll_table *table)
{
	poll_wait(f->file, &f->ctx->wait, table);
	return has_message(f->ctx) ? EPOLLIN | EPOLLRDNORM : 0;
}
