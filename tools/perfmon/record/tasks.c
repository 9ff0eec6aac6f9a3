// SPDX-License-Identifier: MIT
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "record/maps.h"
#include "record/perfdata.h"
#include "record/tasks.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/clock.h"
#include "util/procfs.h"

/*
 * A process that is being sampled is scanned this often, even if all its
 * samples are in known mappings. A library may have replaced another at the
 * same address, or may appear only in call chains.
 */
#define RESCAN_INTERVAL_NS (250 * NSEC_PER_MSEC)

struct fork_record {
	uint32_t pid, parent_pid, tid, parent_tid;
	uint64_t time;
};

/*
 * This tree holds every task that has been seen. None is removed at its exit,
 * because its samples may still be in the rings.
 */
static void *tasks;

static int compare_ids(const void *a, const void *b)
{
	return *(const pid_t *)a - *(const pid_t *)b;
}

struct task *task_find(pid_t tid)
{
	struct task **found = tfind(&tid, &tasks, compare_ids), *task;

	if (found)
		return *found;
	task = xcalloc(1, sizeof(*task));
	task->tid = tid;
	found = tsearch(task, &tasks, compare_ids);
	if (!found)
		die("out of memory");
	return *found;
}

struct task *task_set_process(pid_t pid, pid_t tid, uint64_t time)
{
	struct task *task = task_find(tid);

	/*
	 * The id has been reused. A fork record makes perf forget its previous
	 * owner, and the flag keeps perf from copying the parent's mappings.
	 */
	if (task->pid && task->pid != pid) {
		struct fork_record record = { pid, pid == tid ? 0 : pid, tid,
					      pid == tid ? 0 : pid, time };

		perfdata_add(PERF_RECORD_FORK, PERF_RECORD_MISC_FORK_EXEC,
			     &record, sizeof(record), NULL,
			     &(struct perfdata_origin){
				     .pid = pid, .tid = tid, .time = time });
		memset(task->comm, 0, sizeof(task->comm));
		maps_clear(&task->maps);
	}
	task->pid = pid;
	return task;
}

static uint64_t read_exe_inode(pid_t tid)
{
	char *path = xasprintf("/proc/%d/exe", tid);
	struct stat status;
	int error = stat(path, &status);

	free(path);
	return error ? 0 : status.st_ino;
}

void task_scan_maps(struct task *process, pid_t tid)
{
	uint64_t now = now_ns(), since = process->scan_time;
	char *text = maps_read(tid);
	uint64_t exe_inode = read_exe_inode(tid);

	process->scan_time = now;
	process->sampled_tid = 0;
	if (!text)
		return;
	/*
	 * The process has called exec without our noticing. The earlier samples
	 * belong to the old program, so the new mappings must not be dated
	 * back.
	 */
	if (process->exe_inode && exe_inode != process->exe_inode) {
		maps_clear(&process->maps);
		since = now;
	}
	process->exe_inode = exe_inode;
	maps_update(&process->maps, text, process->tid, since);
	free(text);
}

void task_reset_maps(struct task *process)
{
	maps_clear(&process->maps);
	process->exe_inode = 0;
	process->leader_exited = false;
	process->scan_time = now_ns();
	task_scan_maps(process, process->tid);
}

static void add_name(pid_t pid, pid_t tid, const char *name, uint64_t time)
{
	uint32_t record[] = { pid, tid };

	perfdata_add(PERF_RECORD_COMM, 0, record, sizeof(record), name,
		     &(struct perfdata_origin){
			     .pid = pid, .tid = tid, .time = time });
}

void tasks_describe_sample(const struct pfm_ring_sample *sample)
{
	struct task *thread =
		task_set_process(sample->pid, sample->tid, sample->time);
	struct task *process = task_find(sample->pid);
	size_t length = sizeof(thread->comm) - 1;
	bool unknown;

	if (strncmp(thread->comm, sample->comm, length) != 0) {
		memcpy(thread->comm, sample->comm, length);
		add_name(sample->pid, sample->tid, thread->comm, sample->time);
	}

	/*
	 * If the latest scan came after the sample, another would find nothing
	 * more.
	 */
	if (sample->time < process->scan_time)
		return;
	process->sampled_tid = sample->tid;
	unknown = !(sample->flags & PFM_SAMPLE_KERNEL) &&
		  !maps_find(&process->maps, sample->ip);
	if (unknown || sample->time - process->scan_time > RESCAN_INTERVAL_NS)
		task_scan_maps(process, sample->tid);
}

static void rescan_if_sampled(const void *node, VISIT visit, int depth)
{
	struct task *process = *(struct task *const *)node;

	(void)depth;
	if ((visit == postorder || visit == leaf) && process->sampled_tid)
		task_scan_maps(process, process->sampled_tid);
}

void tasks_rescan_sampled(void)
{
	twalk(tasks, rescan_if_sampled);
}

static void add_process(pid_t pid)
{
	struct task process = { .tid = pid };
	size_t count;
	pid_t *tids;

	count = read_ids(&tids, "/proc/%d/task", pid);
	for (size_t i = 0; i < count; i++) {
		char *name = read_line("/proc/%d/task/%d/comm", pid, tids[i]);

		if (name)
			add_name(pid, tids[i], name, 0);
		free(name);
	}
	if (count)
		task_scan_maps(&process, tids[count - 1]);
	maps_clear(&process.maps);
	free(tids);
}

void tasks_add_all(void)
{
	size_t count;
	pid_t *pids;

	count = read_ids(&pids, "/proc");
	for (size_t i = 0; i < count; i++)
		add_process(pids[i]);
	free(pids);
}
