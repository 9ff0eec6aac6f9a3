/* SPDX-License-Identifier: MIT */
/*
 * Finding out whether a signal was sent to our whole process group.
 *
 * The command shares our process group, so that the terminal and the shell
 * treat it as they would without us. A signal for the process group therefore
 * reaches it directly, and only a signal for us alone must be forwarded.
 * Nothing in a signal says which kind it is. So we keep a second child in the
 * process group, the witness, which blocks all signals, and we ask it whether
 * it has the same signal pending.
 */
#ifndef TARGET_WITNESS_H
#define TARGET_WITNESS_H

#include <signal.h>
#include <stdbool.h>

/**
 * witness_start() - fork the witness, which ends when perfmon does
 *
 * The caller must have blocked all signals, so that the witness inherits that
 * mask.
 */
void witness_start(void);

/**
 * witness_saw() - ask the witness about a signal that we have received
 * @info: the signal
 *
 * This is safe in a signal handler.
 *
 * Return: whether the witness received the same signal from the same sender.
 */
bool witness_saw(const siginfo_t *info);

#endif /* TARGET_WITNESS_H */
