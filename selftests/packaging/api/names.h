/* SPDX-License-Identifier: MIT */
/*
 * These programs name everything on the published reference pages of the five
 * headers, with its published type and value. They pass by compiling, linking
 * and starting.
 */
#ifndef NAMES_H
#define NAMES_H

#include <stddef.h>

#define VALUE(name, value) _Static_assert((name) == (value), #name)
#define CONSTANT(name)	   _Static_assert((name) == (name), #name)
#define TYPE(name)	   _Static_assert(sizeof(name), #name)
#define TYPED(expression, type)                                                \
	_Static_assert(__builtin_types_compatible_p(typeof(expression), type), \
		       #expression)
#define MEMBER(name, member, type) TYPED(((name *)0)->member, type)
#define BITS(name, member)	   _Static_assert(sizeof(+((name *)0)->member), #member)

/* Taking its address makes the linker look for it. */
#define FUNCTION(result, name, ...) \
	typeof(result(__VA_ARGS__)) *use_##name = name

#endif
