/* SPDX-License-Identifier: GPL-2.0-only */
/* The tracepoint probes that keep a blocked target blocked. */
#ifndef _PFM_CPU_BLOCKING_H
#define _PFM_CPU_BLOCKING_H

#include "pmu.h"

struct k_sigaction;
struct kernel_siginfo;

void pfm_on_signal(void *data, int signal, struct kernel_siginfo *info,
		   struct k_sigaction *action);
void pfm_on_return(void *data, PFM_ARCH_RETURN_ARG_TYPE unused);

#endif /* _PFM_CPU_BLOCKING_H */
