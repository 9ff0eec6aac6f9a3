/* SPDX-License-Identifier: GPL-2.0-only */
/* read() on a context's descriptor. */
#ifndef _PFM_API_MESSAGES_H
#define _PFM_API_MESSAGES_H

#include <linux/types.h>

struct pfm_file;

ssize_t pfm_read_message(struct pfm_file *f, char __user *user, size_t size);

#endif /* _PFM_API_MESSAGES_H */
