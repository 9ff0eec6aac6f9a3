// SPDX-License-Identifier: GPL-2.0-only
/* /sys/kernel/perfmon. */
#include <linux/kobject.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "perfmon.h"

#define INTERFACE_VERSION "2.82"

/* Far above any system call, and below the bit that x32 uses. */
#define NO_SYSCALL 0xf000000

#define MAX_FORMATS 4

/* The directories, in the order of their making, and what each describes. */
static struct directory {
	struct kobject *kobj;
	const void *subject;
} directories[4 + PFM_MAX_PMCS + PFM_MAX_PMDS + MAX_FORMATS];
static unsigned int nr_directories;

static const void *subject(const struct kobject *kobj)
{
	const struct directory *directory = directories;

	while (directory->kobj != kobj)
		directory++;
	return directory->subject;
}

#define reg(kobj)    ((const struct pfm_reg *)subject(kobj))
#define format(kobj) ((const struct pfm_format *)subject(kobj))

/* Defines the read-only file @file, as @dir_@file. */
#define FACT(dir, file, ...)                                            \
	static ssize_t dir##_##file##_show(struct kobject *kobj,        \
					   struct kobj_attribute *attr, \
					   char *buf)                   \
	{                                                               \
		return sysfs_emit(buf, __VA_ARGS__);                    \
	}                                                               \
	static struct kobj_attribute dir##_##file =                     \
		__ATTR(file, 0444, dir##_##file##_show, NULL)

FACT(top, version, INTERFACE_VERSION "\n");
FACT(top, syscall, "%u\n", NO_SYSCALL);
FACT(top, task_sessions_count, "%u\n", READ_ONCE(pfm_task_sessions));
FACT(top, sys_sessions_count, "%u\n", READ_ONCE(pfm_sys_sessions));
FACT(top, smpl_buffer_mem_cur, "%lld\n", atomic64_read(&pfm_buffer_bytes));
FACT(pmu, model, "%s\n", pfm_pmu.name);
FACT(reg, name, "%s\n", reg(kobj)->name);
FACT(reg, role, "%s\n", reg(kobj)->role);
FACT(reg, addr, "0x%x\n", reg(kobj)->addr);
FACT(reg, dfl_val, "0x%llx\n", reg(kobj)->dfl);
FACT(reg, rsvd_msk, "0x%llx\n", reg(kobj)->reserved);
FACT(reg, width, "%u\n", reg(kobj)->width);
FACT(format, version, "%u.%u\n", PFM_VERSION_MAJOR(format(kobj)->version),
     PFM_VERSION_MINOR(format(kobj)->version));

struct setting {
	struct kobj_attribute attr;
	s64 *value;
	s64 min, max;
};

static ssize_t setting_show(struct kobject *kobj, struct kobj_attribute *attr,
			    char *buf)
{
	const struct setting *setting =
		container_of(attr, struct setting, attr);

	return sysfs_emit(buf, "%lld\n", READ_ONCE(*setting->value));
}

static ssize_t setting_store(struct kobject *kobj, struct kobj_attribute *attr,
			     const char *buf, size_t size)
{
	const struct setting *setting =
		container_of(attr, struct setting, attr);
	s64 value;

	if (kstrtos64(skip_spaces(buf), 0, &value))
		return -EINVAL;
	if (value < setting->min || value > setting->max)
		return -ERANGE;
	WRITE_ONCE(*setting->value, value);
	return size;
}

#define SETTING(file, min, max)                                         \
	static struct setting file = { __ATTR(file, 0644, setting_show, \
					      setting_store),           \
				       &pfm_settings.file, min, max }

SETTING(task_group, -1, U32_MAX - 1);
SETTING(sys_group, -1, U32_MAX - 1);
SETTING(arg_mem_max, SZ_4K, S32_MAX);
SETTING(smpl_buffer_mem_max, 0, S64_MAX);
SETTING(user_mem_max, 0, S64_MAX);

static struct attribute *top_files[] = {
	&top_version.attr,
	&top_syscall.attr,
	&top_task_sessions_count.attr,
	&top_sys_sessions_count.attr,
	&top_smpl_buffer_mem_cur.attr,
	&task_group.attr.attr,
	&sys_group.attr.attr,
	&arg_mem_max.attr.attr,
	&smpl_buffer_mem_max.attr.attr,
	&user_mem_max.attr.attr,
	NULL,
};

static struct attribute *reg_files[] = {
	&reg_name.attr,	    &reg_role.attr,  &reg_addr.attr, &reg_dfl_val.attr,
	&reg_rsvd_msk.attr, &reg_width.attr, NULL,
};

static struct attribute *pmu_files[] = { &pmu_model.attr, NULL };
static struct attribute *format_files[] = { &format_version.attr, NULL };
static struct attribute *no_files[] = { NULL };

/* Returns NULL on failure, and likewise if @parent is NULL. */
static struct kobject *add(struct kobject *parent, const char *name,
			   struct attribute **files, const void *subject)
{
	const struct attribute_group group = { .attrs = files };
	struct kobject *kobj;

	kobj = parent ? kobject_create_and_add(name, parent) : NULL;
	if (!kobj)
		return NULL;
	directories[nr_directories++] = (struct directory){ kobj, subject };
	return sysfs_create_group(kobj, &group) ? NULL : kobj;
}

static bool add_registers(struct kobject *parent, const char *kind,
			  const unsigned long *available,
			  const struct pfm_reg *regs)
{
	unsigned int n;
	char name[8];

	for_each_set_bit(n, available, PFM_MAX_PMDS) {
		snprintf(name, sizeof(name), "%s%u", kind, n);
		if (!add(parent, name, reg_files, &regs[n]))
			return false;
	}
	return true;
}

/* A file in roles/. It lists the registers whose role is its name. */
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

static struct role *find_or_add_role(const char *name)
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

static bool collect_roles(const unsigned long *available,
			  const struct pfm_reg *regs)
{
	unsigned int n;

	for_each_set_bit(n, available, PFM_MAX_PMDS) {
		struct role *role = find_or_add_role(regs[n].role);

		if (!role)
			return false;
		__set_bit(n, role->registers);
	}
	return true;
}

static bool add_roles(struct kobject *parent)
{
	struct role *role;

	if (!parent || !collect_roles(pfm_pmu.avail_pmcs, pfm_pmu.pmcs) ||
	    !collect_roles(pfm_pmu.avail_pmds, pfm_pmu.pmds))
		return false;
	list_for_each_entry(role, &roles, node)
		if (sysfs_create_file(parent, &role->attr.attr))
			return false;
	return true;
}

static bool add_formats(struct kobject *parent)
{
	for (unsigned int i = 0; pfm_format_at(i); i++)
		if (!add(parent, pfm_format_at(i)->name, format_files,
			 pfm_format_at(i)))
			return false;
	return true;
}

int pfm_sysfs_init(void)
{
	struct kobject *top, *pmu;

	top = add(kernel_kobj, "perfmon", top_files, NULL);
	pmu = add(top, "pmu_desc", pmu_files, NULL);
	if (add_registers(pmu, "pmc", pfm_pmu.avail_pmcs, pfm_pmu.pmcs) &&
	    add_registers(pmu, "pmd", pfm_pmu.avail_pmds, pfm_pmu.pmds) &&
	    add_roles(add(top, "roles", no_files, NULL)) &&
	    add_formats(add(top, "formats", no_files, NULL)))
		return 0;
	pfm_sysfs_exit();
	return -ENOMEM;
}

void pfm_sysfs_exit(void)
{
	struct role *role, *next;

	while (nr_directories)
		kobject_put(directories[--nr_directories].kobj);
	list_for_each_entry_safe(role, next, &roles, node)
		kfree(role);
}
