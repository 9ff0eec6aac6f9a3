// SPDX-License-Identifier: MIT
/* The order of each record's fields is that in <linux/perf_event.h>. */
#include <sys/mman.h>

#include "record/files.h"
#include "record/reports.h"

static void add_fork_or_exit(const struct pfm_report_task *task, uint32_t type,
			     uint16_t misc)
{
	struct perfdata_origin origin = report_origin(&task->report);
	struct bytes *out = perfdata_begin(type, misc);

	put32(out, origin.pid);
	put32(out, task->parent_pid);
	put32(out, origin.tid);
	put32(out, task->parent_tid);
	put64(out, origin.time);
	perfdata_end(NULL, &origin);
}

static void add_name(const struct pfm_report_task *task, uint16_t misc)
{
	struct perfdata_origin origin = report_origin(&task->report);
	struct bytes *out = perfdata_begin(PERF_RECORD_COMM, misc);

	put32(out, origin.pid);
	put32(out, origin.tid);
	perfdata_end(task->comm, &origin);
}

/*
 * perf keeps a process's mappings across an exec, and its unwinder takes a
 * library's lowest address for its base, though that may be the old program's.
 * This kind of fork makes perf start the process afresh, with no mappings.
 */
static void add_exec(const struct pfm_report_task *task,
		     const struct recording *recording)
{
	if (recording->fields & STACK_FIELDS)
		add_fork_or_exit(task, PERF_RECORD_FORK,
				 PERF_RECORD_MISC_FORK_EXEC);
	add_name(task, PERF_RECORD_MISC_COMM_EXEC);
}

/* A record has either the build id, or the device and the inode. */
void reports_add_mapping(const struct pfm_report_mapping *mapping,
			 const char *name, uint16_t mode)
{
	struct perfdata_origin origin = report_origin(&mapping->report);
	bool has_id = mapping->build_id_size > 0;
	struct bytes *out = perfdata_begin(
		PERF_RECORD_MMAP2,
		mode | (has_id ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0) |
			(mapping->prot & PROT_EXEC ?
				 0 :
				 PERF_RECORD_MISC_MMAP_DATA));

	put32(out, origin.pid);
	put32(out, origin.tid);
	put64(out, mapping->start);
	put64(out, mapping->length);
	put64(out, mapping->offset);
	if (has_id) {
		put32(out, mapping->build_id_size);
		put(out, mapping->build_id, sizeof(mapping->build_id));
	} else {
		put32(out, mapping->major);
		put32(out, mapping->minor);
		put64(out, mapping->inode);
		put64(out, mapping->generation);
	}
	put32(out, mapping->prot);
	put32(out, mapping->map_flags);
	perfdata_end(name, &origin);
}

/* There is a vDSO for each word size. A 32-bit process has it below 4 GiB. */
static bool is_our_vdso(const struct pfm_report_mapping *mapping,
			const char *name)
{
	return !strcmp(name, VDSO_NAME) &&
	       (mapping->start > UINT32_MAX) == (UINTPTR_MAX > UINT32_MAX);
}

static void add_user_mapping(const struct pfm_report_mapping *reported)
{
	struct file file = { .name = (const char *)(reported + 1),
			     .inode = reported->inode };
	struct pfm_report_mapping mapping = *reported;

	if (is_our_vdso(&mapping, file.name)) {
		mapping.build_id_size = cache_vdso_id()->size;
		memcpy(mapping.build_id, cache_vdso_id()->bytes,
		       sizeof(mapping.build_id));
	}
	reports_add_mapping(&mapping, file.name, PERF_RECORD_MISC_USER);

	if (!mapping.build_id_size || !(mapping.prot & PROT_EXEC))
		return;
	file.reported.size = mapping.build_id_size;
	memcpy(file.reported.bytes, mapping.build_id, sizeof(mapping.build_id));
	files_note_mapping(mapping.report.pid, &file);
}

void reports_convert(const struct pfm_report *report,
		     const struct recording *recording)
{
	const struct pfm_report_task *task = (const void *)report;

	switch (report->type) {
	case PFM_REPORT_FORK:
		add_fork_or_exit(task, PERF_RECORD_FORK, 0);
		if (report->pid == report->tid)
			files_note_fork(task->parent_pid, report->pid);
		break;
	case PFM_REPORT_EXIT:
		add_fork_or_exit(task, PERF_RECORD_EXIT, 0);
		break;
	case PFM_REPORT_NAME:
		add_name(task, 0);
		break;
	case PFM_REPORT_EXEC:
		add_exec(task, recording);
		break;
	case PFM_REPORT_MAPPING:
		add_user_mapping((const void *)report);
		break;
	default:
		break;
	}
}
