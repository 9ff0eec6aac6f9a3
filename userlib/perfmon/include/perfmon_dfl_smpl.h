/* SPDX-License-Identifier: MIT */
/* Where perfmon2 programs look for the "default" format. It is in the ABI. */
#include "perfmon.h"
