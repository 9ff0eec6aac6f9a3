/* SPDX-License-Identifier: GPL-2.0-only */
/* The files in /sys/kernel/perfmon/roles. */
#ifndef _PFM_API_ROLES_H
#define _PFM_API_ROLES_H

#include <linux/types.h>

struct kobject;

bool pfm_roles_add(struct kobject *directory);
void pfm_roles_free(void);

#endif /* _PFM_API_ROLES_H */
