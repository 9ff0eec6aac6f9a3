/* SPDX-License-Identifier: MIT */
/*
 * Finding things by a thread's or a process's id. A tree starts as NULL, and
 * holds structures whose first member is that pid_t.
 */
#ifndef UTIL_IDS_H
#define UTIL_IDS_H

#include <stddef.h>
#include <sys/types.h>

/**
 * id_find() - look an id up
 * @tree: the tree
 * @id: the id
 *
 * Return: its structure, or NULL if it has none.
 */
void *id_find(void *const *tree, pid_t id);

/**
 * id_get() - look an id up, and add it if it is new
 * @tree: the tree
 * @id: the id
 * @size: the size of a structure. A new one is zeroed, but for the id
 *
 * Return: its structure, which is never freed.
 */
void *id_get(void **tree, pid_t id, size_t size);

#endif /* UTIL_IDS_H */
