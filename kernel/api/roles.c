// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module is the one authority on which registers this processor has, and on
 * what each is for. A program reads one of these files to find all the
 * registers of a kind, and so needs no numbers and no CPUID rules of its own.
 */
#include <linux/kobject.h>
#include <linux/slab.h>

#include "api/roles.h"
#include "pmu.h"

/*
 * This is one file. Its name is the role, and it lists the numbers of some PMCs
 * or some PMDs.
 */
struct role {
	struct kobj_attribute attr;
	struct list_head node;
	DECLARE_BITMAP(registers, PFM_MAX_PMDS);
};

static LIST_HEAD(roles);

static ssize_t role_show(struct kobject *kobj, struct kobj_attribute *attr,
			 char *buf)
{
	const struct role *role = container_of(attr, struct role, attr);

	return sysfs_emit(buf, "%*pbl\n", PFM_MAX_PMDS, role->registers);
}

static struct role *__init find_or_add_role(const char *name)
{
	struct role *role;

	list_for_each_entry(role, &roles, node)
		if (!strcmp(role->attr.attr.name, name))
			return role;
	role = kzalloc(sizeof(*role), GFP_KERNEL);
	if (!role)
		return NULL;
	sysfs_attr_init(&role->attr.attr);
	role->attr.attr.name = name;
	role->attr.attr.mode = 0444;
	role->attr.show = role_show;
	list_add(&role->node, &roles);
	return role;
}

static bool __init collect_roles(const struct pfm_reg *regs, unsigned int count)
{
	for (unsigned int n = 0; n < count; n++) {
		struct role *role;

		if (!regs[n].role)
			continue;
		role = find_or_add_role(regs[n].role);
		if (!role)
			return false;
		__set_bit(n, role->registers);
	}
	return true;
}

/*
 * Make a file for each role that this processor has. Return false on failure,
 * or if @directory is NULL.
 */
bool __init pfm_roles_add(struct kobject *directory)
{
	struct role *role;

	if (!directory || !collect_roles(pfm_pmu.pmcs, pfm_pmu.nr_pmcs) ||
	    !collect_roles(pfm_pmu.pmds, pfm_pmu.nr_pmds))
		return false;
	list_for_each_entry(role, &roles, node)
		if (sysfs_create_file(directory, &role->attr.attr))
			return false;
	return true;
}

/* Call this after the directory has been removed. */
void pfm_roles_free(void)
{
	struct role *role, *next;

	list_for_each_entry_safe(role, next, &roles, node)
		kfree(role);
}
