// SPDX-License-Identifier: MIT
/* The region example, which build.mk compiles with -O0 and links dynamically. */
#include "../../examples/region.c"
