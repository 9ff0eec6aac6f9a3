/* SPDX-License-Identifier: MIT */
/* The description of the machine that "info" and "check" start with. */
#ifndef MACHINE_DESCRIBE_H
#define MACHINE_DESCRIBE_H

/**
 * machine_describe() - print the processor, the kernel, the module and our access
 *
 * It works without the module, and on a processor that is not supported.
 */
void machine_describe(void);

#endif /* MACHINE_DESCRIBE_H */
