/* SPDX-License-Identifier: MIT */
/* From -p, -a, -C and the words after the options, to a target. */
#ifndef TARGET_OPTIONS_H
#define TARGET_OPTIONS_H

#include <stdbool.h>

#include "target/target.h"

#define TARGET_LETTERS "p:aC:"
#define TARGET_HELP                                                               \
	"  -p, --pid PID,...      running processes, until they or COMMAND end\n" \
	"  -a, --all-cpus         all CPUs, until Ctrl-C or until COMMAND ends\n" \
	"  -C, --cpu LIST         the same for some CPUs, such as 0,2-3\n"

/* Take one of TARGET_LETTERS. Each adds to the earlier ones. */
void target_parse_option(struct target *target, int option, const char *arg);

/* Take the words after the options, and give @target its contexts and name. */
void target_resolve(struct target *target, char **command);

/* Whether some context of @target has the uncore events of @socket. */
bool target_covers_socket(const struct target *target, int socket);

#endif /* TARGET_OPTIONS_H */
