// SPDX-License-Identifier: MIT
/* The output of gentables. */
#include "table.h"

#include "pfmlib_tables.inc"
