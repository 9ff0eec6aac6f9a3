/* SPDX-License-Identifier: MIT */
/*
 * What the C library of 2009 gave the examples, and today's does not. Every
 * example is compiled with "-include today.h -fms-extensions".
 */
#include <signal.h>
#include <sys/resource.h>

struct siginfo {
	siginfo_t;
};
