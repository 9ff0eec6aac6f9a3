/* SPDX-License-Identifier: MIT */
/*
 * The event tables, which gentables makes from libpfm4 at build time.
 *
 * They hold offsets and indexes in place of pointers, so they need no
 * relocation, and a program pays only for the pages of its own processor.
 */
#ifndef PFMLIB_GENERATED_H
#define PFMLIB_GENERATED_H

#include <stdbool.h>
#include <stdint.h>

/* This is libpfm4's name for the table of Intel's architectural events. */
#define ARCHITECTURAL "ix86arch"

/* A set of unit masks has this many bits. If an event has more, none combine. */
#define PFMLIB_MASK_SET_BITS 64

/**
 * struct pfmlib_mask - a unit mask
 * @selector: what it sets in the selector, the event's code included
 * @excludes: bit n is set if it does not combine with the event's mask n
 * @implies: the default masks that complete it, when it is given alone
 * @extra: what libpfm4 then writes to the offcore, front-end or latency register
 * @name: the offset of its name in pfmlib_strings
 * @desc: the offset of its description in pfmlib_strings
 * @code: its published value, which for an offcore event goes to another PMC
 * @precise: it supports PEBS
 */
struct pfmlib_mask {
	uint64_t selector;
	uint64_t excludes;
	uint64_t implies;
	uint64_t extra;
	uint32_t name;
	uint32_t desc;
	uint32_t code;
	bool precise;
};

/**
 * struct pfmlib_entry - an event
 * @selector: what it sets in the selector, if it has no unit masks
 * @defaults: the masks to use when none is given
 * @name: the offset of its name in pfmlib_strings
 * @desc: the offset of its description in pfmlib_strings
 * @code: its published code
 * @first_mask: the index of its first unit mask in pfmlib_masks
 * @nr_masks: how many unit masks it has
 * @precise: it has no unit masks, and supports PEBS
 */
struct pfmlib_entry {
	uint64_t selector;
	uint64_t defaults;
	uint32_t name;
	uint32_t desc;
	uint32_t code;
	uint32_t first_mask;
	uint16_t nr_masks;
	bool precise;
};

/**
 * struct pfmlib_table - the events of one PMU
 * @name: the offset in pfmlib_strings of libpfm4's name for it
 * @desc: the offset in pfmlib_strings of the processor's name
 * @first_entry: the index of its first event in pfmlib_entries
 * @nr_entries: how many events it has
 * @longest: the length of the longest name with all of its masks and colons
 */
struct pfmlib_table {
	uint32_t name;
	uint32_t desc;
	uint32_t first_entry;
	uint32_t nr_entries;
	uint32_t longest;
};

#pragma GCC visibility push(hidden)

extern const char pfmlib_strings[];
extern const struct pfmlib_mask pfmlib_masks[];
extern const struct pfmlib_entry pfmlib_entries[];
extern const struct pfmlib_table pfmlib_tables[];
extern const unsigned int pfmlib_nr_tables;

#pragma GCC visibility pop

#endif /* PFMLIB_GENERATED_H */
