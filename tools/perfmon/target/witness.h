/* SPDX-License-Identifier: MIT */
/*
 * Finding out whether a signal was sent to our whole process group.
 *
 * The command shares our group, so that the terminal and the shell treat it as
 * they would without us. A signal for the group therefore reaches it directly,
 * and only one for us alone must be passed on. Nothing in a signal says which it
 * was. So we keep a second child in the group, the witness, which blocks all
 * signals, and ask it whether it has the same one pending.
 */
#ifndef TARGET_WITNESS_H
#define TARGET_WITNESS_H

#include <signal.h>
#include <stdbool.h>

/* Start it, while the signals are blocked. It ends when we do. */
void witness_start(void);

/* Whether it had this signal too, from the same sender. Safe in a handler. */
bool witness_saw(const siginfo_t *info);

#endif /* TARGET_WITNESS_H */
