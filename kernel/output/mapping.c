// SPDX-License-Identifier: GPL-2.0-only
/* What a report says about a mapping and its file. None of this sleeps. */
#include <linux/fs.h>
#include <linux/mman.h>

#include "base/compat.h"
#include "output/build_id.h"
#include "output/mapping.h"

/* A reader looks for a JIT compiler's symbols in a mapping called "//anon". */
static const char *name_without_file(struct vm_area_struct *vma)
{
	const struct mm_struct *mm = vma->vm_mm;
	const char *name = NULL;

	if (vma->vm_ops && vma->vm_ops->name)
		name = vma->vm_ops->name(vma);
	if (name)
		return name;
	if (vma->vm_start <= mm->brk && vma->vm_end > mm->start_brk)
		return "[heap]";
	if (vma->vm_start <= mm->start_stack && vma->vm_end >= mm->start_stack)
		return "[stack]";
	return "//anon";
}

/*
 * On an overlay, as in a container, the mapping has the file underneath. Users
 * know the one that the program opened.
 */
static const char *describe_file(struct vm_area_struct *vma,
				 struct pfm_report_mapping *out, char *path)
{
	const struct path *opened = file_user_path(vma->vm_file);
	const struct inode *inode = d_inode(opened->dentry);
	const char *name = d_path(opened, path, PATH_MAX);

	out->inode = inode->i_ino;
	out->major = MAJOR(inode->i_sb->s_dev);
	out->minor = MINOR(inode->i_sb->s_dev);
	out->generation = inode->i_generation;
	if (vma->vm_flags & VM_MAYEXEC && S_ISREG(inode->i_mode))
		out->build_id_size =
			pfm_build_id_of(vma->vm_file, out->build_id);
	return IS_ERR(name) ? "//toolong" : name;
}

/**
 * pfm_describe_mapping() - fill in what a report says about a mapping
 * @vma: the mapping, which the caller keeps from changing
 * @out: the report, which is zeroed
 * @path: PATH_MAX bytes to work in
 *
 * Return: the mapping's name. A path is as the current task would write it.
 */
const char *pfm_describe_mapping(struct vm_area_struct *vma,
				 struct pfm_report_mapping *out, char *path)
{
	out->start = vma->vm_start;
	out->length = vma->vm_end - vma->vm_start;
	out->offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
	out->prot = (vma->vm_flags & VM_READ ? PROT_READ : 0) |
		    (vma->vm_flags & VM_WRITE ? PROT_WRITE : 0) |
		    (vma->vm_flags & VM_EXEC ? PROT_EXEC : 0);
	out->map_flags = vma->vm_flags & VM_MAYSHARE ? MAP_SHARED : MAP_PRIVATE;
	return vma->vm_file ? describe_file(vma, out, path) :
			      name_without_file(vma);
}
