// SPDX-License-Identifier: MIT
/* This is loop-new, a build of the same loop that takes 2% more instructions. */
#define INSTRUCTIONS 10200000
#include "loop.c"
