/* SPDX-License-Identifier: MIT */
/*
 * Signals during a run.
 *
 * While the command is running, each signal that would have ended perfmon
 * reaches the command instead, exactly once. The signal handlers forward them,
 * so this works even while the main program is blocked in a write.
 *
 * Some signals are also stop requests, which ask for the run to end: SIGINT,
 * SIGTERM, SIGHUP and SIGQUIT, or any of the signals if no command is running.
 */
#ifndef TARGET_SIGNALS_H
#define TARGET_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

/**
 * signals_catch() - install the handlers
 * @with_command: signals_fork() will be called later
 */
void signals_catch(bool with_command);

/**
 * signals_fd() - get a descriptor for the main loop to poll
 *
 * Return: a descriptor that becomes readable after SIGCHLD or a stop request.
 */
int signals_fd(void);

/**
 * signals_clear() - make signals_fd() unreadable until the next such signal
 */
void signals_clear(void);

/**
 * signals_stop_request() - find out whether a signal has asked the run to end
 *
 * Return: the latest such signal, or 0.
 */
int signals_stop_request(void);

/**
 * signals_killed_command() - find out whether we have sent the command SIGKILL
 *
 * Return: true if we have, because repeated SIGTERMs did not end it.
 */
bool signals_killed_command(void);

/**
 * signals_fork() - fork the process that signals are to be forwarded to
 *
 * In the child, signals stay blocked until it calls signals_restore().
 *
 * Return: as fork().
 */
pid_t signals_fork(void);

/**
 * signals_catch_up() - forward a stop request that came before signals_fork()
 */
void signals_catch_up(void);

/**
 * signals_restore() - go back to the signal mask and actions that we inherited
 *
 * The child calls this before it executes the command.
 */
void signals_restore(void);

/**
 * signals_before_write() - announce a write of results
 * @fd: the descriptor that is about to be written to
 *
 * A reader that has stopped reading must not make perfmon impossible to end.
 * After a stop request, and once the command has ended, a write to @fd or to
 * stderr that makes no progress for a second is made to fail.
 */
void signals_before_write(int fd);

/**
 * signals_write_stalled() - find out why a write has failed
 *
 * Return: whether it was made to fail, because its reader had stalled.
 */
bool signals_write_stalled(void);

#endif /* TARGET_SIGNALS_H */
