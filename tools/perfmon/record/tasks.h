/* SPDX-License-Identifier: MIT */
/*
 * Telling the file about threads' names and processes' mappings.
 *
 * A mapping is noticed some time after it was made, so it is dated back to the
 * previous look at its process. perf sorts the records by time.
 */
#ifndef RECORD_TASKS_H
#define RECORD_TASKS_H

#include <stdbool.h>

#include <perfmon/perfmon.h>

#include "record/maps.h"

/**
 * struct task - a thread. The first of a process also stands for that
 * @tid: its id
 * @pid: its process, or 0 before we know
 * @comm: its name, as the file has it
 * @traced: we are its tracer, and have seen it start
 * @loader: while it starts up, the dynamic loader's code
 * @loader_stops_left: how many more of the loader's system calls to watch
 * @maps: the process's mappings, as the file has them
 * @exe_inode: the inode of the program that those belong to, or 0
 * @scan_time: when they were last read
 * @sampled_tid: a thread that has had a sample since then, or 0
 * @leader_exited: the first thread has exited
 */
struct task {
	pid_t tid;
	pid_t pid;
	char comm[16];

	bool traced;
	struct mapping loader;
	unsigned int loader_stops_left;

	struct maps maps;
	uint64_t exe_inode;
	uint64_t scan_time;
	pid_t sampled_tid;
	bool leader_exited;
};

/* The task with this id, which is made if it is new. */
struct task *task_find(pid_t tid);

/* The same, and it is a thread of @pid from @time on. */
struct task *task_set_process(pid_t pid, pid_t tid, uint64_t time);

/* Record the process's new mappings, as its thread @tid sees them. */
void task_scan_maps(struct task *process, pid_t tid);

/* The same for a process that has just been forked, or has done an exec. */
void task_reset_maps(struct task *process);

/* Record what perf needs to know before it meets @sample. */
void tasks_describe_sample(const struct pfm_ring_sample *sample);

/* Look again at each process that has had samples since the last look. */
void tasks_rescan_sampled(void);

/* Record every thread and process on the machine. */
void tasks_add_all(void);

#endif /* RECORD_TASKS_H */
