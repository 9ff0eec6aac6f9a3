/* SPDX-License-Identifier: MIT */
/* Where perfmon2 programs look for the "pebs" format. It is in the ABI. */
#include "perfmon.h"
