/* SPDX-License-Identifier: MIT */
/* Hash tables with strings for keys. Each is a JSON object, which starts as NULL. */
#ifndef REPORTS_MAP_H
#define REPORTS_MAP_H

#include <jansson.h>

#include "util/base.h"

/**
 * map_set() - set a key of a table
 * @map: the table, which is made if it is NULL
 * @key: the key
 * @value: the value, whose reference is taken over
 */
static inline void map_set(json_t **map, const char *key, json_t *value)
{
	*map = *map ?: json_object();
	if (json_object_set_new_nocheck(*map, key, value))
		die("out of memory");
}

/**
 * map_count() - add to the number that a key has
 * @map: the table, which is made if it is NULL
 * @key: the key. One that is new starts from 0
 * @more: the number to add
 */
static inline void map_count(json_t **map, const char *key, uint64_t more)
{
	more += json_integer_value(json_object_get(*map, key));
	map_set(map, key, json_integer((json_int_t)more));
}

#endif /* REPORTS_MAP_H */
