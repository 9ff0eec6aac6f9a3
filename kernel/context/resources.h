/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The registers that several CPUs share, and the contexts that want them. A
 * context that does not share reserves them: see context/reservations.c. One
 * that shares only borrows them: see context/loans.c.
 */
#ifndef _PFM_CONTEXT_RESOURCES_H
#define _PFM_CONTEXT_RESOURCES_H

#include "context/context.h"

#define PFM_MAX_RESOURCES 16

/*
 * This value agrees with no other, not even with itself. A context needs it for
 * a socket's unit, and for a PMC in which its sets have different values.
 */
#define PFM_SOLE_USE U64_MAX

/*
 * This is the socket and core of a thread, or of a CPU that was offline at the
 * load.
 */
#define PFM_ANYWHERE (-1)

/**
 * struct pfm_resource - a PMC that a core's threads share, or a socket's unit
 * @unit: the unit
 * @pmc: the PMC. A socket's unit has no use for this
 * @owners: the reservations of the contexts that do not share
 * @borrowers: those of the contexts that share, and have it on loan now
 */
struct pfm_resource {
	const struct pfm_unit *unit;
	unsigned int pmc;
	struct list_head owners;
	struct list_head borrowers;
};

/**
 * struct pfm_reservation - one context's claim on one resource
 * @node: links it to the resource's owners or borrowers, while it is one
 * @ctx: the context
 * @socket: where that runs, or PFM_ANYWHERE
 * @core: its core in that socket. For a socket's unit this is the die, because
 *	a socket that holds two has a unit on each
 * @value: what the context puts in the PMC, or PFM_SOLE_USE
 */
struct pfm_reservation {
	struct list_head node;
	struct pfm_context *ctx;
	int socket;
	int core;
	u64 value;
};

/**
 * struct pfm_reservations - all that a loaded context holds or wants
 * @ctx: the context
 * @queued: if that shares, links it to the others that want loans
 * @used: the resources that it wants
 * @granted: true if it shares, and has all of those on loan
 * @polled: true if it keeps the polling going
 * @of: its claim on each resource
 */
struct pfm_reservations {
	struct pfm_context *ctx;
	struct list_head queued;
	unsigned long used;
	bool granted;
	bool polled;
	struct pfm_reservation of[];
};

/* This lock covers all of the above. It nests inside a context's lock. */
extern spinlock_t pfm_resources_lock;
extern struct pfm_resource pfm_resources[PFM_MAX_RESOURCES];
extern unsigned int pfm_nr_resources;

void pfm_resources_init(void);
struct pfm_reservations *pfm_reservations_alloc(struct pfm_context *ctx);
struct pfm_context *pfm_find_rival(const struct list_head *users,
				   const struct pfm_reservation *own,
				   u64 value);

static inline bool pfm_is_per_socket(unsigned int resource)
{
	return pfm_resources[resource].unit->scope == PFM_SCOPE_SOCKET;
}

#endif /* _PFM_CONTEXT_RESOURCES_H */
