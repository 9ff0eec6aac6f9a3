// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "stat/places.h"
#include "util/alloc.h"

static struct place place_of(const struct context *context, enum split split)
{
	struct place place = { 0 };

	if (split == SPLIT_CPU)
		place.cpu = context->cpu;
	else if (split >= SPLIT_CORE)
		place.part =
			part_of(context->cpu, (enum part)(split - SPLIT_CORE));
	return place;
}

static int compare_places(const void *a, const void *b)
{
	const struct place *x = a, *y = b;

	return x->cpu - y->cpu ?: part_compare(&x->part, &y->part);
}

struct places places_find(const struct target *target, enum split split)
{
	size_t count = split == SPLIT_THREAD ? 0 : target->nr_contexts;
	struct place *own = xcalloc(count, sizeof(*own));
	struct places places = {
		.list = xcalloc(count, sizeof(*places.list)),
		.of_context = xcalloc(count, sizeof(*places.of_context)),
	};

	for (size_t i = 0; i < count; i++) {
		own[i] = place_of(&target->contexts[i], split);
		places.list[i] = own[i];
	}
	qsort(places.list, count, sizeof(*places.list), compare_places);
	for (size_t i = 0; i < count; i++)
		if (!i || compare_places(&places.list[places.count - 1],
					 &places.list[i]))
			places.list[places.count++] = places.list[i];

	for (size_t i = 0; i < count; i++) {
		const struct place *found =
			bsearch(&own[i], places.list, places.count,
				sizeof(*places.list), compare_places);

		places.of_context[i] = found - places.list;
	}
	free(own);
	return places;
}

char *place_label(const struct place *place, enum split split)
{
	const struct part_id *part = &place->part;

	switch (split) {
	case SPLIT_THREAD:
		return xasprintf("%.*s-%u", (int)sizeof(place->thread.comm),
				 place->thread.comm, place->thread.tid);
	case SPLIT_CPU:
		return xasprintf("CPU%d", place->cpu);
	case SPLIT_CORE:
		return xasprintf("S%d-D%d-C%d", part->socket, part->die,
				 part->core);
	case SPLIT_DIE:
		return xasprintf("S%d-D%d", part->socket, part->die);
	case SPLIT_SOCKET:
		return xasprintf("S%d", part->socket);
	default:
		return xasprintf("N%d", part->node);
	}
}

const char *split_name(enum split split)
{
	static const char *const names[] = { "",    "thread", "cpu", "core",
					     "die", "socket", "node" };

	return names[split];
}
