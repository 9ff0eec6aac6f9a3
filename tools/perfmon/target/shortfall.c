// SPDX-License-Identifier: MIT
#include "machine/cpus.h"
#include "target/choice.h"
#include "target/shortfall.h"
#include "target/target.h"
#include "util/base.h"
#include "util/format.h"
#include "util/notes.h"

/* One CPU counts for its socket, and only while that CPU is online. */
static bool misses_socket(const struct target *target,
			  const struct context *context)
{
	int socket;

	if (context->uncore)
		return !cpu_has_stayed(context->watch);
	socket = context->awaited ? cpu_socket(context->cpu) : -1;
	return socket >= 0 && !choice_has_socket(target, socket);
}

void shortfall_add(struct shortfall *shortfall, const struct target *target)
{
	for (size_t i = 0; i < target->nr_contexts; i++) {
		const struct context *context = &target->contexts[i];
		struct pfarg_info info;

		if (pfm_get_info(context->fd, &info))
			die("cannot tell whether the counts are whole: %s",
			    pfm_reason());
		shortfall->lost += info.lost;
		shortfall->no_memory |= !!(info.limits & PFM_LIMIT_MEMORY);
		shortfall->taken |= !!(info.limits & PFM_LIMIT_TAKEN);
		shortfall->missed += info.missed;
		if (target_has_exited(target))
			shortfall->left += info.live;
		if (target->has_uncore)
			shortfall->socket |= misses_socket(target, context);
	}
	shortfall->cut_off |= target->gave_up;
}

void shortfall_explain(const struct shortfall *shortfall, const char *verdict,
		       struct notes *notes)
{
	if (shortfall->lost)
		notes_add(
			notes,
			"%s: %s thread(s) could not be followed%s into a set-uid program.",
			verdict, with_commas(shortfall->lost),
			shortfall->no_memory ? ", for want of memory or" : "");
	if (shortfall->taken)
		notes_add(
			notes,
			"%s: for some of the time, firmware had a CPU's counters, or perf had the uncore's.",
			verdict);
	if (shortfall->socket)
		notes_add(
			notes,
			"%s: a socket's uncore events were missed, because CPUs went offline or came online.",
			verdict);
	if (shortfall->left)
		notes_add(
			notes,
			"%s: the target left %s thread(s) running when it exited, and their later work is missing.",
			verdict, with_commas(shortfall->left));
	if (shortfall->cut_off)
		notes_add(
			notes,
			"%s: a signal ended the run while the command was still running.",
			verdict);
}
