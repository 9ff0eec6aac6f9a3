/* SPDX-License-Identifier: MIT */
/* Choosing the target from -p, -t, -a, -C and the command after the options. */
#ifndef TARGET_OPTIONS_H
#define TARGET_OPTIONS_H

#include <stdbool.h>

#include "target/target.h"

/* "stat" and "record" add these to their short options and to their --help. */
#define TARGET_LETTERS "p:t:aC:"
#define TARGET_HELP                                                                         \
	"  -p, --pid PID,...      running processes, until they or COMMAND end\n"           \
	"  -t, --tid TID,...      running threads, without the others of their processes\n" \
	"  -a, --all-cpus         all CPUs, until Ctrl-C or until COMMAND ends\n"           \
	"  -C, --cpu LIST         the same for some CPUs, such as 0,2-3\n"

/**
 * target_parse_option() - apply one option that chooses a target
 * @target: the target
 * @option: one of TARGET_LETTERS
 * @arg: the option's argument, if it has one
 *
 * When an option is repeated, its values add up.
 */
void target_parse_option(struct target *target, int option, const char *arg);

/**
 * target_resolve() - complete a target after the last option
 * @target: the target, which gets its name and its array of contexts
 * @command: the words after the options, which end with NULL
 *
 * It exits if the options contradict each other, or choose nothing.
 */
void target_resolve(struct target *target, char **command);

/**
 * target_add_scope() - say what is to be counted
 * @target: the target, after target_resolve(). For each scope after the first, its
 *	CPUs get a further context
 * @scope: the scope, whose events have been through events_assign()
 */
void target_add_scope(struct target *target, struct scope scope);

/**
 * target_covers_socket() - find out whether a socket's uncore events are counted
 * @target: the target
 * @socket: the socket's number
 *
 * Return: whether one of the chosen CPUs on that socket was online at the
 * start.
 */
bool target_covers_socket(const struct target *target, int socket);

#endif /* TARGET_OPTIONS_H */
