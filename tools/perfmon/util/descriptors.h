/* SPDX-License-Identifier: MIT */
/* The descriptors that we were started with, and how many more we may open. */
#ifndef DESCRIPTORS_H
#define DESCRIPTORS_H

#include <stdbool.h>
#include <sys/stat.h>

/* Call this before anything is opened. */
void descriptors_prepare(void);

/* In the child: give the command the limit that we were started with. */
void descriptors_restore_limit(void);

/* Return: an inherited descriptor that writes to @file, or -1. */
int descriptors_find(const struct stat *file);

/* What to add to the message of a call that has failed with @error. */
const char *descriptors_advice(int error);

static inline bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif /* DESCRIPTORS_H */
