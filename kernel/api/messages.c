// SPDX-License-Identifier: GPL-2.0-only
/* Waiting for a context's next message, and copying it to the user. */
#include "api/file.h"
#include "api/messages.h"

/* A message that cannot be copied out stays for the next read. */
static int take_message(struct pfm_file *f, char __user *user)
{
	struct pfm_messages *messages = &f->ctx->common.messages;
	struct pfarg_ovfl_msg msg;

	lockdep_assert_held(&f->ctx->mutex);
	if (!pfm_message_peek(messages, &msg))
		return -EAGAIN;
	if (pfm_copy_out(f, user, &msg, sizeof(msg)))
		return -EFAULT;
	pfm_message_remove(messages, msg.msg_type);
	return 0;
}

/* Read one message, and return its size or an error. */
ssize_t pfm_read_message(struct pfm_file *f, char __user *user, size_t size)
{
	struct pfm_context *ctx = f->ctx;
	struct pfm_messages *messages = &ctx->common.messages;
	int error;

	if (size < sizeof(union pfarg_msg))
		return pfm_refuse(&f->reason, -EINVAL,
				  "a message needs %zu bytes",
				  sizeof(union pfarg_msg));
	/*
	 * Another reader may take the message that woke us, so we may wait
	 * again.
	 */
	do {
		if (!(f->file->f_flags & O_NONBLOCK) &&
		    wait_event_interruptible(messages->wait,
					     pfm_has_message(messages)))
			return -ERESTARTSYS;
		if (mutex_lock_killable(&ctx->mutex))
			return -EINTR;
		error = take_message(f, user);
		mutex_unlock(&ctx->mutex);
	} while (error == -EAGAIN && !(f->file->f_flags & O_NONBLOCK));

	if (error == -EAGAIN)
		pfm_explain(&f->reason, "no message is waiting");
	return error ?: (ssize_t)sizeof(union pfarg_msg);
}
