/* SPDX-License-Identifier: MIT */
/* The works of "profiled" that run code which no file has (generated.c). */
#ifndef PROFILED_H
#define PROFILED_H

#include <selftest.h>

/* Each work gets the arguments after its name. */
typedef void work_t(char **args);

work_t jit_with_map, jit_with_dump, two_filters;

#endif /* PROFILED_H */
