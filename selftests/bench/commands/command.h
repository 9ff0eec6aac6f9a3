/* SPDX-License-Identifier: MIT */
/*
 * What a shell command adds to the machine's work, by the model's ruler. That counts for
 * one CPU, so the test machine must have no other.
 */
#ifndef BENCH_COMMAND_H
#define BENCH_COMMAND_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A command may write this file, which is removed after it. */
#define RESULTS "/tmp/bench.data"

extern bool target_missed;

/* Return the word for whether a target @holds, and remember if it does not. */
const char *verdict(bool holds);

/* Start a shell command. @fds gets our ends of its stdout and its stdin. */
pid_t start_command(const char *command, int fds[2]);

/* Close the command's stdin, and wait until it and the kernel have done. */
void finish_command(pid_t pid, int input);

/* Run a command, and return the machine's instructions meanwhile. */
int64_t cost_of(const char *command);

#endif /* BENCH_COMMAND_H */
