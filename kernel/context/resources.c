// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each unit declares its scope. Contexts that may meet on a core must agree on
 * the value of every PMC that the core's threads share. A unit that a socket
 * shares has one user at a time.
 *
 * A thread can run on any core. So with hyperthreading, all per-thread contexts
 * must agree with each other.
 */
#include <linux/cpumask.h>
#include <linux/topology.h>

#include "context/resources.h"

DEFINE_SPINLOCK(pfm_resources_lock);
struct pfm_resource pfm_resources[PFM_MAX_RESOURCES];
unsigned int pfm_nr_resources __ro_after_init;

static void __init add_resource(const struct pfm_unit *unit, unsigned int pmc)
{
	struct pfm_resource *resource = &pfm_resources[pfm_nr_resources];

	if (WARN_ON(pfm_nr_resources == PFM_MAX_RESOURCES))
		return;
	resource->unit = unit;
	resource->pmc = pmc;
	INIT_LIST_HEAD(&resource->owners);
	INIT_LIST_HEAD(&resource->borrowers);
	pfm_nr_resources++;
}

/* List the processor's resources, from the scopes that its units declare. */
void __init pfm_resources_init(void)
{
	for (unsigned int n = 0; n < pfm_pmu.nr_pmcs; n++) {
		const struct pfm_unit *unit = pfm_pmu.pmcs[n].unit;

		if (unit && unit->scope == PFM_SCOPE_CORE)
			add_resource(unit, n);
	}
	for (unsigned int u = 0; u < pfm_pmu.nr_units; u++)
		if (pfm_pmu.units[u].scope == PFM_SCOPE_SOCKET)
			add_resource(&pfm_pmu.units[u], 0);
}

/*
 * Return reservations that know where @ctx runs and hold nothing yet, or NULL.
 */
struct pfm_reservations *pfm_reservations_alloc(struct pfm_context *ctx)
{
	struct pfm_reservations *all;

	all = pfm_alloc(ctx->quota, struct_size(all, of, pfm_nr_resources));
	if (!all)
		return NULL;
	all->ctx = ctx;
	INIT_LIST_HEAD(&all->queued);
	for (unsigned int i = 0; i < pfm_nr_resources; i++) {
		struct pfm_reservation *own = &all->of[i];

		INIT_LIST_HEAD(&own->node);
		own->ctx = ctx;
		own->socket = PFM_ANYWHERE;
		own->core = PFM_ANYWHERE;
		if (!(ctx->flags & PFM_FL_SYSTEM_WIDE) ||
		    !cpu_online(ctx->target_cpu))
			continue;
		own->socket = topology_physical_package_id(ctx->target_cpu);
		own->core = pfm_is_per_socket(i) ?
				    topology_die_id(ctx->target_cpu) :
				    topology_core_id(ctx->target_cpu);
	}
	return all;
}

static bool may_meet(int a, int b)
{
	return a == b || a == PFM_ANYWHERE || b == PFM_ANYWHERE;
}

/*
 * Return one of a resource's owners or borrowers that @own would disturb with
 * this @value, or NULL.
 */
struct pfm_context *pfm_find_rival(const struct list_head *users,
				   const struct pfm_reservation *own, u64 value)
{
	const struct pfm_reservation *other;

	lockdep_assert_held(&pfm_resources_lock);
	list_for_each_entry(other, users, node) {
		if (other == own || !may_meet(other->socket, own->socket) ||
		    !may_meet(other->core, own->core))
			continue;
		if (value == PFM_SOLE_USE || value != other->value)
			return other->ctx;
		/*
		 * This user is in the same place and has the same value. It
		 * agrees with all the rest of the list, so we do too.
		 */
		if (other->socket == own->socket && other->core == own->core)
			break;
	}
	return NULL;
}
