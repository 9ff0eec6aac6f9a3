/* SPDX-License-Identifier: MIT */
/*
 * Recording the mappings of processes that are too short-lived for a periodic
 * scan.
 *
 * ptrace stops each process after its fork, after its exec, when the dynamic
 * loader has finished, and at its exit, and each stop is used for a scan. The
 * tracees are never detached, since PTRACE_DETACH would have to stop them
 * first. The kernel releases them when perfmon exits.
 *
 * The children of a program that itself calls ptrace() are not traced, and have
 * only the periodic scans.
 */
#ifndef RECORD_TRACE_H
#define RECORD_TRACE_H

#include "target/target.h"

/* To trace a target, point its field "tracer" at this. */
extern const struct tracer mapping_tracer;

#endif /* RECORD_TRACE_H */
