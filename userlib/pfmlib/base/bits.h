/* SPDX-License-Identifier: MIT */
/* Bit fields and sets of bits, with the macros that Linux has for them. */
#ifndef PFMLIB_BITS_H
#define PFMLIB_BITS_H

#include <stdint.h>

#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))
#define UNUSED	      __attribute__((unused))

#define BIT(n)		       (UINT64_C(1) << (n))
#define GENMASK(high, low)     (~UINT64_C(0) >> (63 - (high)) & ~(BIT(low) - 1))
#define FIELD_GET(mask, value) (((value) & (mask)) >> __builtin_ctzll(mask))
#define FIELD_PREP(mask, value) \
	((uint64_t)(value) << __builtin_ctzll(mask) & (mask))

/* Returns how many bits of @set are set. */
static inline unsigned int pfmlib_weight(uint64_t set)
{
	return (unsigned int)__builtin_popcountll(set);
}

/* Returns the number of the lowest bit of @set, which must not be 0. */
static inline unsigned int pfmlib_lowest(uint64_t set)
{
	return (unsigned int)__builtin_ctzll(set);
}

/* Returns the number of the highest bit of @set, which must not be 0. */
static inline unsigned int pfmlib_highest(uint64_t set)
{
	return 63 - (unsigned int)__builtin_clzll(set);
}

#endif /* PFMLIB_BITS_H */
