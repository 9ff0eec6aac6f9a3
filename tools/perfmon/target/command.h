/* SPDX-License-Identifier: MIT */
/*
 * The user's command. It is forked early, and the child waits until everything
 * is ready to measure it before it calls exec.
 */
#ifndef TARGET_COMMAND_H
#define TARGET_COMMAND_H

#include <sys/resource.h>
#include <sys/types.h>

/**
 * struct command - one run of a command
 * @argv: its words, or NULL if there is no command
 * @pid: its process, or 0 once that has been reaped
 * @last_pid: the same, even after that
 * @socket: our end of a connection to the child. It becomes readable when the
 *	exec has succeeded or failed, and is -1 after command_check_exec()
 * @status: its wait status, once it has been reaped
 * @usage: its CPU times, including those of the children that it waited for
 */
struct command {
	char **argv;
	pid_t pid;
	pid_t last_pid;
	int socket;
	int status;
	struct rusage usage;
};

/**
 * command_fork() - fork the child, which waits for command_release()
 * @command: the command
 * @context: a context that the child is to load on itself, or -1
 */
void command_fork(struct command *command, int context);

/**
 * command_release() - let the child go on to its exec
 * @command: the command
 */
void command_release(const struct command *command);

/**
 * command_check_exec() - wait until the exec has succeeded or failed
 * @command: a command that has been released
 *
 * If the command could not be run, this exits with the status that a shell
 * would give. The child has already printed the reason.
 */
void command_check_exec(struct command *command);

/**
 * command_exit_status() - get the status that perfmon should pass on
 * @command: a command that has been reaped
 *
 * Return: its exit status, or 128 + N if signal N ended it.
 */
int command_exit_status(const struct command *command);

/**
 * command_run_script() - run a line of the shell's, unmeasured, and wait for it
 * @script: the line
 *
 * Return: as command_exit_status().
 */
int command_run_script(const char *script);

#endif /* TARGET_COMMAND_H */
