/* SPDX-License-Identifier: MIT */
/*
 * Catching the mappings of processes that come and go too fast to be looked at
 * in passing. ptrace holds each one at its fork, at its exec, when the dynamic
 * loader is done, and at its exit. Our own exit lets go of them all, and unlike
 * PTRACE_DETACH it need not stop them first.
 */
#ifndef RECORD_TRACE_H
#define RECORD_TRACE_H

#include "target/target.h"

extern const struct tracer mapping_tracer;

#endif /* RECORD_TRACE_H */
