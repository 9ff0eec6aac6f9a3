/* SPDX-License-Identifier: MIT */
/*
 * A probe is a context with which a test of "perfmon check" measures itself. If
 * anything goes wrong, these functions fail the test by calling die().
 */
#ifndef CHECK_PROBE_H
#define CHECK_PROBE_H

#include <stdbool.h>

#include <perfmon/perfmon_ring.h>

#include "events/events.h"

/* Each iteration of probe_loop() executes this many instructions. */
#define LOOP_INSNS 4

/* Most tests run this many iterations. */
#define LOOP_ITERATIONS 50000
#define LOOP_COUNT	((uint64_t)LOOP_ITERATIONS * LOOP_INSNS)

/**
 * probe_loop() - run a loop whose instructions are known exactly
 * @iterations: the number of iterations, which must be at least 1
 */
void probe_loop(unsigned long iterations);

/**
 * probe_in_loop() - find out whether an instruction belongs to the loop
 * @address: the instruction's address
 *
 * Return: whether it lies between probe_loop_start and probe_loop_end.
 */
bool probe_in_loop(uint64_t address);

/* The loop has a single branch, which jumps back to probe_loop_start. */
extern const char probe_loop_start[], probe_loop_branch[], probe_loop_end[];

/*
 * probe_outer() makes a call that returns at once. Then it calls probe_inner(), which
 * calls probe_loop().
 */
void probe_outer(unsigned long iterations);
void probe_inner(unsigned long iterations);

/**
 * probe_walk() - load from scattered lines of a buffer, and store to them
 * @iterations: the number of lines, which must be at least 1
 * @buffer: the buffer
 * @mask: one less than its size, which is a power of two
 */
void probe_walk(unsigned long iterations, char *buffer, size_t mask);

/* These are that loop's only load, its only store, and its end. */
extern const char probe_walk_load[], probe_walk_store[], probe_walk_end[];

/* Each iteration of this loop runs through a few kilobytes of code. */
void probe_long_loop(unsigned long iterations);
extern const char probe_long_loop_end[];

/* This is many times the size of any core's own caches. */
#define BIG_SIZE (32 << 20)

/**
 * probe_big_buffer() - allocate BIG_SIZE bytes, each page of which is in memory
 */
char *probe_big_buffer(void);

/**
 * struct probe - a context that measures the calling thread, or its CPU
 * @event: the events, as for -e
 * @pmds: a mask of the counters that the events may use, or 0 for any
 * @period: the first event's sampling period, or 0 if it is only counted
 * @flags: PFM_FL_* flags. With PFM_FL_SYSTEM_WIDE, the thread is pinned to its
 *	current CPU, and that CPU is measured
 * @sampling: the context is to have sample rings
 * @branches: the samples are to include the branch stack
 * @branch_filter: the PFM_LBR_* bits that choose its branches, which are user mode's
 * @events: the parsed events. probe_open() fills in this field and those below
 *	it
 * @fd: the context
 * @ring: the mapping of its sample rings, or NULL
 */
struct probe {
	const char *event;
	uint64_t pmds;
	uint64_t period;
	uint32_t flags;
	bool sampling;
	bool branches;
	unsigned int branch_filter;

	struct events events;
	int fd;
	struct pfm_ring_smpl_hdr *ring;
};

/*
 * A workload, such as probe_loop(), whose length is proportional to
 * @iterations.
 */
typedef void probe_work(unsigned long iterations);

/**
 * probe_open() - create, program and load a probe's context
 * @probe: the probe, with its settings filled in
 */
void probe_open(struct probe *probe);

/**
 * probe_close() - release a probe's context, and with it the counters
 * @probe: the probe
 */
void probe_close(struct probe *probe);

/**
 * probe_need_all_time() - skip the current test if a probe has had to wait
 * @probe: the probe
 *
 * A probe has priority, but some other measurements still come before it. What
 * it has counted then says nothing about the hardware.
 */
void probe_need_all_time(const struct probe *probe);

/**
 * probe_need_named_counter() - skip the current test if its event was moved
 * @probe: a probe whose @pmds allows one counter
 *
 * The module moves an event whose counter is not free, and the test would then
 * pass a counter that it has not tried. Without RDPMC, that cannot be seen.
 */
void probe_need_named_counter(const struct probe *probe);

/**
 * probe_run() - start the counters, run a workload, and stop them
 * @probe: the probe
 * @work: the workload
 * @iterations: its argument
 *
 * It ends with probe_need_all_time().
 */
void probe_run(const struct probe *probe, probe_work *work,
	       unsigned long iterations);

/**
 * probe_read() - read one counter
 * @probe: the probe
 * @event: the index of one of its events
 *
 * Return: the count.
 */
uint64_t probe_read(const struct probe *probe, size_t event);

/**
 * probe_exact() - fail unless a workload is counted exactly
 * @probe: the probe, whose first event is tested
 * @work: the workload
 * @iterations: the number of iterations to measure
 * @expected: the number of events that those iterations cause
 */
void probe_exact(const struct probe *probe, probe_work *work,
		 unsigned long iterations, uint64_t expected);

/**
 * probe_near() - fail unless a count is nearly right
 * @count: the count
 * @expected: the lowest count to accept
 *
 * The count may be a little higher, because of set-up code and interrupts.
 */
void probe_near(uint64_t count, uint64_t expected);

/**
 * probe_expect_counts() - fail unless a workload makes each event count, and print them
 * @probe: a probe that has not been opened
 * @work: the workload
 * @iterations: its argument
 *
 * This is for events whose counts depend on the machine.
 */
void probe_expect_counts(struct probe *probe, probe_work *work,
			 unsigned long iterations);

/**
 * probe_sample() - take the next sample from any of a probe's rings
 * @probe: the probe
 *
 * Return: a copy that the next call overwrites, or NULL if the rings are empty.
 */
const struct pfm_ring_sample *probe_sample(const struct probe *probe);

/**
 * probe_pin() - pin the calling thread to one CPU
 * @cpu: the CPU, or -1 for the current one
 *
 * Return: false if the thread may not run there.
 */
bool probe_pin(int cpu);

/**
 * probe_cpu_of() - find a CPU of one kind, or skip the current test
 * @kind: the kind of core
 *
 * Return: a CPU to which the calling thread can be pinned.
 */
int probe_cpu_of(unsigned int kind);

/**
 * probe_keep_to_kind() - run the rest of the current test on one kind of core
 * @kind: the kind
 *
 * On a hybrid, the thread is pinned, and its probes' events are for that kind alone.
 */
void probe_keep_to_kind(unsigned int kind);

/**
 * probe_kind() - get the argument of probe_keep_to_kind(), or 0
 */
unsigned int probe_kind(void);

/**
 * probe_need_privilege() - skip the current test unless we have CAP_PERFMON
 */
void probe_need_privilege(void);

#endif /* CHECK_PROBE_H */
