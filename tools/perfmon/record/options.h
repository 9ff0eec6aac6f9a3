/* SPDX-License-Identifier: MIT */
/* Turning the arguments of "perfmon record" into a target and a recording. */
#ifndef RECORD_OPTIONS_H
#define RECORD_OPTIONS_H

#include <stdbool.h>

#include "record/recording.h"
#include "target/target.h"

/**
 * struct record_options - what the arguments ask for; it starts zeroed
 * @target: what is measured
 * @recording: the events, and what their samples are to have
 * @path: the argument of -o
 * @period: the argument of -c, or 0
 * @frequency: the argument of -F, or 0
 * @ring_size: the argument of -m in bytes, or 0
 * @precise: --precise was given
 * @mem: --mem was given, or one of the next two
 * @mem_types: the argument of --type as PERF_MEM_OP_* bits, or 0
 * @ldlat: the argument of --ldlat, or 0
 * @no_cache: -N was given
 * @dry_run: --dry-run was given
 * @quiet: -q was given
 */
struct record_options {
	struct target target;
	struct recording recording;
	const char *path;
	uint64_t period;
	unsigned int frequency;
	uint32_t ring_size;
	bool precise;
	bool mem;
	unsigned int mem_types;
	unsigned int ldlat;
	bool no_cache;
	bool dry_run;
	bool quiet;
};

/**
 * record_parse_options() - read the arguments, or exit
 * @o: receives the result
 * @argc: the number of arguments
 * @argv: the arguments
 */
void record_parse_options(struct record_options *o, int argc, char **argv);

#endif /* RECORD_OPTIONS_H */
