// SPDX-License-Identifier: MIT
/* The output of gentables. */
#include "generated.h"

#include "pfmlib_tables.inc"
