/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that still take a descriptor. */
#ifndef _PFM_PERFMON_H
#define _PFM_PERFMON_H

#include <linux/poll.h>

#include "api/elements.h"
#include "api/read.h"
#include "base/headroom.h"
#include "base/task_work.h"
#include "base/threads.h"
#include "context/group.h"
#include "context/sets.h"
#include "context/unload.h"
#include "cpu/lookup.h"
#include "cpu/owner.h"
#include "cpu/switch.h"
#include "output/blocker.h"
#include "output/buffer.h"

/* attach.c */
extern unsigned int pfm_task_sessions, pfm_sys_sessions;
int pfm_load(struct pfm_file *f, const struct pfarg_load __user *user);
void pfm_count_leaver(struct pfm_context *ctx);
int pfm_find(struct pfm_file *f, const u32 __user *user);

/* claim.c */
int pfm_claim(struct pfm_file *f, u32 flags);
void pfm_unclaim(u32 flags);

/* context.c */
struct pfm_context *pfm_context_alloc(struct pfm_file *f, u32 flags);
int pfm_context_install(struct pfm_file *f, struct pfm_context *ctx);
int pfm_create(struct pfm_file *f, const struct pfarg_create __user *user);
int pfm_start(struct pfm_file *f, const struct pfarg_start __user *user);
int pfm_stop(struct pfm_file *f);
int pfm_get_info(struct pfm_file *f, struct pfarg_info __user *user);
int pfm_set_label(struct pfm_file *f, const struct pfarg_label __user *user);

/* device.c */
extern struct miscdevice pfm_device;

/* group.c */
int pfm_get_member(struct pfm_file *f, struct pfarg_member __user *user);
int pfm_control(struct pfm_file *f, const struct pfarg_control __user *user);

/* overflow.c */
int pfm_restart(struct pfm_file *f);

/* setup.c */
int pfm_setup(struct pfm_file *f, const struct pfarg_setup __user *user);

/* sysfs.c */
int pfm_sysfs_init(void);
void pfm_sysfs_exit(void);

/* task.c */
int pfm_hooks_init(void);
int pfm_hooks_register(void);
void pfm_hooks_unregister(void);
int pfm_block_hooks_register(void);
void pfm_block_hooks_unregister(void);

#endif /* _PFM_PERFMON_H */
