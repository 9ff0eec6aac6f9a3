// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module is the one authority on which registers this processor has, and on
 * what each is for. A program reads one of these files to find all the
 * registers of a sort, and so needs no numbers and no CPUID rules of its own.
 * Their names depend on the processor, and their texts never change.
 */
#include <linux/kobject.h>
#include <linux/slab.h>

#include "api/roles.h"
#include "pmu.h"

struct text_file {
	struct kobj_attribute attr;
	struct list_head node;
	const char *text;
};

static LIST_HEAD(files);

static ssize_t text_show(struct kobject *kobj, struct kobj_attribute *attr,
			 char *buf)
{
	return sysfs_emit(buf, "%s\n",
			  container_of(attr, struct text_file, attr)->text);
}

/* Make a file. This consumes @text, which is NULL if there was no memory. */
static bool __init add_file(struct kobject *directory, const char *name,
			    const char *text)
{
	struct text_file *file = kzalloc(sizeof(*file), GFP_KERNEL);

	if (!file || !text) {
		kfree(file);
		kfree(text);
		return false;
	}
	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.name = name;
	file->attr.attr.mode = 0444;
	file->attr.show = text_show;
	file->text = text;
	list_add(&file->node, &files);
	return !sysfs_create_file(directory, &file->attr.attr);
}

static bool __init has_role(const struct pfm_reg *reg, const char *role,
			    unsigned int kinds)
{
	return reg->role && !strcmp(reg->role, role) && !(kinds & ~reg->kinds);
}

static bool __init add_roles(struct kobject *directory, unsigned int kinds,
			     const struct pfm_reg *regs, unsigned int count)
{
	for (unsigned int n = 0; n < count; n++) {
		DECLARE_BITMAP(peers, PFM_MAX_PMDS) = {};
		const char *role = regs[n].role;

		for (unsigned int m = 0; role && m < count; m++)
			if (has_role(&regs[m], role, kinds))
				__set_bit(m, peers);
		/* The first register with a role makes its file. */
		if (find_first_bit(peers, count) == n &&
		    !add_file(directory, role,
			      kasprintf(GFP_KERNEL, "%*pbl", count, peers)))
			return false;
	}
	return true;
}

/*
 * Make a file for each role, which lists the registers that all these @kinds of
 * core have. This and the next two return false on failure, or if @directory is
 * NULL.
 */
bool __init pfm_roles_add(struct kobject *directory, unsigned int kinds)
{
	return directory &&
	       add_roles(directory, kinds, pfm_pmu.pmcs, pfm_pmu.nr_pmcs) &&
	       add_roles(directory, kinds, pfm_pmu.pmds, pfm_pmu.nr_pmds);
}

/* Make a file for each role that a unit has found a reason not to offer. */
bool __init pfm_roles_add_missing(struct kobject *directory)
{
	for (unsigned int n = 0; directory && n < PFM_MAX_PMCS; n++) {
		const struct pfm_reg *reg = &pfm_pmu.pmcs[n];

		if (reg->missing_role &&
		    !add_file(directory, reg->missing_role,
			      kstrdup(reg->missing, GFP_KERNEL)))
			return false;
	}
	return directory;
}

/* Make a file for each fact about a kind of core. */
bool __init pfm_roles_add_facts(struct kobject *directory,
				const struct pfm_kind *kind)
{
	for (unsigned int n = 0; directory && n < PFM_MAX_FACTS; n++) {
		const struct pfm_fact *fact = &kind->facts[n];

		if (fact->name && !add_file(directory, fact->name,
					    kstrdup(fact->text, GFP_KERNEL)))
			return false;
	}
	return directory;
}

/* Call this after the directories have been removed. */
void pfm_roles_free(void)
{
	struct text_file *file, *next;

	list_for_each_entry_safe(file, next, &files, node) {
		kfree(file->text);
		kfree(file);
	}
}
