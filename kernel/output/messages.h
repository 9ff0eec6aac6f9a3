/* SPDX-License-Identifier: GPL-2.0-only */
/* The messages that wait for a context's reader. */
#ifndef _PFM_OUTPUT_MESSAGES_H
#define _PFM_OUTPUT_MESSAGES_H

#include <linux/irq_work.h>
#include <linux/kfifo.h>
#include <linux/wait.h>

#include <perfmon_v2.h>

#include "base/limits.h"
#include "base/sample.h"

#define PFM_QUEUE_LENGTH 8

/**
 * struct pfm_message - an overflow that the reader has not heard of yet
 * @place: where it happened
 * @set: the id of the set
 * @counters: the counters that overflowed
 */
struct pfm_message {
	struct pfm_place place;
	u16 set;
	u32 counters;
};

/**
 * struct pfm_messages - a context's messages, and who waits for them
 * @overflows: the queue of PFM_MSG_OVFL. It needs no lock, because only the
 *	member's owner adds to it, and only the holder of the context's mutex
 *	takes
 * @pending: has bit PFM_MSG_END or PFM_MSG_RING set while such a message waits.
 *	They have no content, so they take no room in the queue
 * @signals: the number of signals that @wakeup has still to send
 * @signal_only: true for PFM_FL_OVFL_NO_MSG, with which overflows are not
 *	queued
 * @wakeup: wakes and signals the readers
 * @wait: the readers that sleep in read() or poll()
 * @fasync: the readers that have asked for SIGIO
 */
struct pfm_messages {
	DECLARE_KFIFO(overflows, struct pfm_message, PFM_QUEUE_LENGTH);
	unsigned long pending;
	atomic_t signals;
	bool signal_only;
	struct irq_work wakeup;
	wait_queue_head_t wait;
	struct fasync_struct *fasync;
};

void pfm_messages_init(struct pfm_messages *messages, bool signal_only);
void pfm_messages_clear(struct pfm_messages *messages);

void pfm_post_overflow(struct pfm_messages *messages,
		       const struct pfm_message *message,
		       struct pfm_limits *limits);
void pfm_post(struct pfm_messages *messages, unsigned int type);

bool pfm_message_peek(struct pfm_messages *messages,
		      struct pfarg_ovfl_msg *msg);
void pfm_message_remove(struct pfm_messages *messages, unsigned int type);

static inline bool pfm_has_message(struct pfm_messages *messages)
{
	return READ_ONCE(messages->pending) ||
	       !kfifo_is_empty(&messages->overflows);
}

/* Wait for the last wake-up. Call this when nothing can post any more. */
static inline void pfm_messages_exit(struct pfm_messages *messages)
{
	irq_work_sync(&messages->wakeup);
}

#endif /* _PFM_OUTPUT_MESSAGES_H */
