/* SPDX-License-Identifier: MIT */
/*
 * What the checks are made of. Each runs in a process of its own, prints one
 * line of findings, and returns if it passed; die() fails it.
 */
#ifndef CHECK_PROBE_H
#define CHECK_PROBE_H

#include <stdbool.h>

#include <perfmon/perfmon_ring.h>

#include "events/events.h"

/* A loop of known instructions. It needs at least one turn. */
#define LOOP_INSNS	4
#define LOOP_ITERATIONS 50000
void probe_loop(unsigned long iterations);
bool probe_in_loop(uint64_t address);

/* The loop's one branch goes to its start. */
extern const char probe_loop_start[], probe_loop_end[];

/**
 * struct probe - a context on the calling thread
 * @event: its events
 * @pmds: the counters that they may use; 0 for any
 * @period: events between overflows; 0 to only count
 * @flags: PFM_FL_*. If system-wide, it is on the CPU that we stay on
 * @sampling: give it a ring
 * @branches: record the last branches there
 * @events: set by probe_open(), like the rest
 * @fd: the context
 * @ring: its rings
 */
struct probe {
	const char *event;
	uint64_t pmds;
	uint64_t period;
	uint32_t flags;
	bool sampling;
	bool branches;

	struct events events;
	int fd;
	struct pfm_ring_smpl_hdr *ring;
};

typedef void probe_work(unsigned long iterations);

void probe_open(struct probe *probe);
void probe_close(struct probe *probe);

/* Start, do the work, and stop. */
void probe_run(const struct probe *probe, probe_work *work,
	       unsigned long iterations);
uint64_t probe_read(const struct probe *probe, size_t event);

/* Fail unless @iterations more of @work count exactly @expected more events. */
void probe_exact(const struct probe *probe, probe_work *work,
		 unsigned long iterations, uint64_t expected);

/* Fail unless @count is @expected, give or take set-up code and interrupts. */
void probe_near(uint64_t count, uint64_t expected);

/* The next sample from any ring, until the next call, or NULL. */
const struct pfm_ring_sample *probe_sample(const struct probe *probe);

/* Stay on @cpu; with -1, on the present one. Return: false if we may not. */
bool probe_pin(int cpu);

void probe_need_privilege(void);

#endif /* CHECK_PROBE_H */
