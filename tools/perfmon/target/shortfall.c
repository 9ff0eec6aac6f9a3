// SPDX-License-Identifier: MIT
#include "machine/cpus.h"
#include "target/notes.h"
#include "target/options.h"
#include "target/shortfall.h"
#include "target/target.h"
#include "util/base.h"
#include "util/format.h"

/*
 * One CPU counts the uncore events of each socket. They are missed if that CPU
 * goes offline, or if a CPU comes online in a socket for which no CPU was
 * chosen.
 */
static bool misses_socket(const struct target *target,
			  const struct context *context)
{
	int socket;

	if (context->counts_uncore)
		return !cpu_stayed_online(context->hotplug_fd);
	socket = context->was_offline ? cpu_socket(context->cpu) : -1;
	return socket >= 0 && !target_covers_socket(target, socket);
}

void shortfall_add(struct shortfall *shortfall, const struct target *target)
{
	for (size_t i = 0; i < target->nr_contexts; i++) {
		const struct context *context = &target->contexts[i];
		struct pfarg_info info;

		if (pfm_get_info(context->fd, &info))
			die("cannot tell whether the counts are whole: %s",
			    pfm_reason());
		shortfall->lost_threads += info.lost;
		shortfall->no_memory |= !!(info.limits & PFM_LIMIT_MEMORY);
		shortfall->counters_taken |= !!(info.limits & PFM_LIMIT_TAKEN);
		shortfall->waited |= !!(info.limits & PFM_LIMIT_SHARED);
		shortfall->kind_fell_short |= !!(info.limits & PFM_LIMIT_KIND);
		shortfall->ran_guest |= !!(info.limits & PFM_LIMIT_GUEST);
		shortfall->missed_samples += info.missed;
		if (target_has_exited(target))
			shortfall->left_running += info.live;
		if (target->has_uncore)
			shortfall->uncore_missed |=
				misses_socket(target, context);
	}
	shortfall->cut_off |= target->grace_expired;
}

void shortfall_explain(const struct shortfall *shortfall, const char *prefix,
		       struct notes *notes)
{
	if (shortfall->lost_threads)
		notes_add(
			notes,
			"%s: %s thread(s) could not be followed%s into a set-uid program.",
			prefix, with_commas(shortfall->lost_threads),
			shortfall->no_memory ? ", for want of memory or" : "");
	if (shortfall->counters_taken)
		notes_add(
			notes,
			"%s: for some of the time, firmware or perf had taken the counters.",
			prefix);
	if (shortfall->uncore_missed)
		notes_add(
			notes,
			"%s: a socket's uncore events were missed, because CPUs went offline or came online.",
			prefix);
	if (shortfall->left_running)
		notes_add(
			notes,
			"%s: the target left %s thread(s) running when it exited, and their later work is missing.",
			prefix, with_commas(shortfall->left_running));
	if (shortfall->cut_off)
		notes_add(
			notes,
			"%s: a signal ended the run while the command was still running.",
			prefix);
	if (shortfall->ran_guest)
		notes_add(
			notes,
			"A virtual machine ran, and what happened inside KVM_RUN is not measured.");
}
