/* SPDX-License-Identifier: MIT */
/* Reading registers' roles, for the libraries that embed libperfmon. */
#ifndef PERFMON_ROLES_H
#define PERFMON_ROLES_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

/**
 * pfm_roles_read() - do the work of pfm_find_registers(), and record no failure
 * @role: one of the PFM_ROLE_* strings
 * @regs: receives the first @max register numbers, in ascending order
 * @max: the room in @regs
 *
 * It changes neither errno nor pfm_reason(), so a call that works without the
 * module can use it.
 *
 * Return: how many registers have the role, or minus an errno.
 */
int pfm_roles_read(const char *role, uint16_t *regs, unsigned int max);

#pragma GCC visibility pop

#endif /* PERFMON_ROLES_H */
