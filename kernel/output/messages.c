// SPDX-License-Identifier: GPL-2.0-only
/*
 * Posting and taking messages. They are posted in NMIs and under the run-queue
 * lock, where nobody can be woken, so an irq_work wakes and signals the
 * readers.
 */
#include <linux/fs.h>
#include <linux/poll.h>

#include "output/messages.h"
#include "pmu.h"

static void wake_readers(struct irq_work *work)
{
	struct pfm_messages *messages =
		container_of(work, typeof(*messages), wakeup);

	wake_up_interruptible_poll(&messages->wait, EPOLLIN | EPOLLRDNORM);
	for (int n = atomic_xchg(&messages->signals, 0); n; n--)
		kill_fasync(&messages->fasync, SIGIO, POLL_IN);
}

static void queue_wakeup(struct pfm_messages *messages)
{
	atomic_inc(&messages->signals);
	irq_work_queue(&messages->wakeup);
}

void pfm_messages_init(struct pfm_messages *messages, bool signal_only)
{
	INIT_KFIFO(messages->overflows);
	messages->signal_only = signal_only;
	init_irq_work(&messages->wakeup, wake_readers);
	init_waitqueue_head(&messages->wait);
}

/* Drop every waiting message. The caller holds the context's mutex. */
void pfm_messages_clear(struct pfm_messages *messages)
{
	kfifo_reset_out(&messages->overflows);
	WRITE_ONCE(messages->pending, 0);
}

/* Post PFM_MSG_OVFL, or else note in @limits that the queue was full. */
void pfm_post_overflow(struct pfm_messages *messages,
		       const struct pfm_message *message,
		       struct pfm_limits *limits)
{
	if (!messages->signal_only &&
	    !kfifo_put(&messages->overflows, *message)) {
		pfm_limit_applied(limits, PFM_LIMIT_QUEUE);
		atomic64_inc(&limits->missed);
	}
	queue_wakeup(messages);
}

/*
 * Post PFM_MSG_END or PFM_MSG_RING, unless such a message is waiting already.
 */
void pfm_post(struct pfm_messages *messages, unsigned int type)
{
	if (!test_and_set_bit(type, &messages->pending))
		queue_wakeup(messages);
}

/**
 * pfm_message_peek() - look at the next message, without removing it
 * @messages: the context's
 * @msg: gets the message
 *
 * Overflows come first, and PFM_MSG_END last.
 *
 * Context: The caller holds the context's mutex.
 * Return: false if no message is waiting.
 */
bool pfm_message_peek(struct pfm_messages *messages, struct pfarg_ovfl_msg *msg)
{
	/*
	 * If this shows PFM_MSG_END, the queue shows every overflow before it.
	 */
	unsigned long pending = smp_load_acquire(&messages->pending);
	struct pfm_message message;

	if (!kfifo_peek(&messages->overflows, &message)) {
		*msg = (struct pfarg_ovfl_msg){
			.msg_type = pending & BIT(PFM_MSG_RING) ? PFM_MSG_RING :
								  PFM_MSG_END,
		};
		return pending;
	}

	*msg = (struct pfarg_ovfl_msg){
		.msg_type = PFM_MSG_OVFL,
		.msg_ovfl_pid = message.place.tid,
		.msg_active_set = message.set,
		.msg_ovfl_cpu = message.place.cpu,
		.msg_ovfl_tid = message.place.pid,
		.msg_ovfl_ip = message.place.ip,
	};
	pfm_counters_to_pmds(message.counters, msg->msg_ovfl_pmds);
	return true;
}

/* Remove the message, of this @type, that pfm_message_peek() has just shown. */
void pfm_message_remove(struct pfm_messages *messages, unsigned int type)
{
	if (type == PFM_MSG_OVFL) {
		kfifo_skip(&messages->overflows);
		return;
	}
	clear_bit(type, &messages->pending);
	/*
	 * This pairs with test_and_set_bit() in pfm_post(). Either the reader
	 * finds a new sample when it looks at its rings, or that sample posts
	 * again.
	 */
	smp_mb__after_atomic();
}
