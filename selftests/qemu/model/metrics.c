// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * PERF_METRICS, which gives top-down's shares as 8-bit fractions of the count in
 * the fixed counter of slots.
 *
 * Behind each byte is a hidden count of slots. A write sets it from the byte and
 * the fixed counter, and nothing else resets it. So software must write the
 * counter first, and cannot preload it while it uses the metrics.
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define MSR_METRICS 0x329

#define WHOLE 255

/* Each byte of the second level is a part of the one so many below it. */
#define PER_LEVEL 4

static unsigned int nr_metrics(const struct pmu *pmu)
{
	return PER_LEVEL * pmu->chip.metric_levels;
}

/* The fixed counter is about to run. The metrics follow it, and its rings. */
void metrics_program(struct pmu *pmu)
{
	const struct counter *slots = &pmu->regs.fixed[FIXED_SLOTS];
	struct metrics *metrics = &pmu->regs.metrics;

	metrics->running = pmu->regs.global_control & GLOBAL_METRICS;
	if (!metrics->running)
		return;
	for (int i = 0; i < nr_metrics(pmu); i++) {
		struct meter *meter = &metrics->meters[i];

		*meter =
			(struct meter){ slots->meter.cpus, slots->meter.rings };
		topdown_choose_metric(meter, &pmu->chip, i);
		metrics->seen[i] = meter_read(meter);
	}
}

/* The hidden counts overflow together, where the fixed counter would. */
void metrics_advance(struct pmu *pmu)
{
	struct metrics *metrics = &pmu->regs.metrics;
	uint64_t total = 0;

	for (int i = 0; i < nr_metrics(pmu); i++) {
		uint64_t reading = meter_read(&metrics->meters[i]);

		metrics->counts[i] += WHOLE * (reading - metrics->seen[i]);
		metrics->seen[i] = reading;
		if (i < PER_LEVEL)
			total += metrics->counts[i];
	}
	if (total / WHOLE >> pmu->chip.width) {
		memset(metrics->counts, 0, sizeof(metrics->counts));
		qatomic_or(&pmu->regs.status, GLOBAL_METRICS);
	}
}

static uint64_t fraction(uint64_t count, uint64_t slots)
{
	return MIN((count + slots / 2) / slots, WHOLE);
}

/* Rounding the running sum makes the first level add up to exactly 255. */
uint64_t metrics_read(const struct pmu *pmu)
{
	uint64_t slots = pmu->regs.fixed[FIXED_SLOTS].count;
	const uint64_t *counts = pmu->regs.metrics.counts;
	uint64_t sum = 0, value = 0;

	if (!slots)
		return 0;
	for (int i = 0; i < PER_LEVEL; i++) {
		uint64_t byte =
			fraction(sum + counts[i], slots) - fraction(sum, slots);
		uint64_t part =
			MIN(fraction(counts[PER_LEVEL + i], slots), byte);

		value |= byte << 8 * i | part << 8 * (PER_LEVEL + i);
		sum += counts[i];
	}
	return value;
}

void metrics_access(struct pmu *pmu, struct access *access)
{
	uint64_t value;

	if (access->msr != MSR_METRICS)
		return;
	value = metrics_read(pmu);
	if (!access_register(access, &value,
			     MAKE_64BIT_MASK(0, 8 * nr_metrics(pmu))))
		return;
	for (int i = 0; i < nr_metrics(pmu); i++)
		pmu->regs.metrics.counts[i] =
			extract64(value, 8 * i, 8) *
			pmu->regs.fixed[FIXED_SLOTS].count;
}
