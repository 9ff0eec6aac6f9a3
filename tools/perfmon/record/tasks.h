/* SPDX-License-Identifier: MIT */
/*
 * Recording threads' names and processes' mappings, from samples and from
 * /proc.
 *
 * A mapping is found by a scan of /proc some time after it was made. Its record
 * is therefore given the time of the previous scan of that process, so that it
 * comes before any sample in the mapping when perf sorts the records by time.
 */
#ifndef RECORD_TASKS_H
#define RECORD_TASKS_H

#include <stdbool.h>

#include <perfmon/perfmon.h>

#include "record/maps.h"

/**
 * struct task - a thread. That of a main thread also describes its process
 * @tid: the thread's id
 * @pid: its process, or 0 if that is not known yet
 * @comm: the name that the recording has for it
 * @traced: we are its tracer, and have seen it start
 * @loader: the dynamic loader's code, while the program is starting up
 * @loader_stops_left: how many more system-call stops in the loader to wait
 *	for, or 0 if its system calls are not being traced
 * @maps: the process's mappings that are in the recording
 * @exe_inode: the inode of the executable that @maps belongs to, or 0
 * @scan_time: the time of the latest scan of the process's mappings
 * @sampled_tid: a thread of the process that has had a sample since then, or 0
 * @leader_exited: the process's main thread has exited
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

/**
 * task_find() - find a task, and create it if it is new
 * @tid: the thread's id
 *
 * Return: the task, which is never freed.
 */
struct task *task_find(pid_t tid);

/**
 * task_set_process() - find a task, and note which process it belongs to
 * @pid: the process
 * @tid: the thread's id
 * @time: the time from which this holds
 *
 * If the id belonged to another process before, the recording is told that it
 * has been reused.
 *
 * Return: the task.
 */
struct task *task_set_process(pid_t pid, pid_t tid, uint64_t time);

/**
 * task_scan_maps() - record the new mappings of a process
 * @process: the task of its main thread
 * @tid: a live thread of the process, through which to read /proc
 */
void task_scan_maps(struct task *process, pid_t tid);

/**
 * task_reset_maps() - record all mappings of a process, after a fork or an exec
 * @process: the task of its main thread
 */
void task_reset_maps(struct task *process);

/**
 * tasks_describe_sample() - record the name and the mappings that a sample needs
 * @sample: a sample that is about to be added to the recording
 */
void tasks_describe_sample(const struct pfm_ring_sample *sample);

/**
 * tasks_rescan_sampled() - scan each process that has had samples since its last scan
 */
void tasks_rescan_sampled(void);

/**
 * tasks_add_all() - record the name and mappings of every thread on the machine
 */
void tasks_add_all(void);

#endif /* RECORD_TASKS_H */
