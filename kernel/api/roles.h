/* SPDX-License-Identifier: GPL-2.0-only */
/* The files in sysfs that say what the registers are for. */
#ifndef _PFM_API_ROLES_H
#define _PFM_API_ROLES_H

#include <linux/types.h>

struct kobject;
struct pfm_kind;

bool pfm_roles_add(struct kobject *directory, unsigned int kinds);
bool pfm_roles_add_missing(struct kobject *directory);
bool pfm_roles_add_facts(struct kobject *directory,
			 const struct pfm_kind *kind);
void pfm_roles_free(void);

#endif /* _PFM_API_ROLES_H */
