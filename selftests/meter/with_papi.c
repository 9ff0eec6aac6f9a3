// SPDX-License-Identifier: MIT
/* Linked into a program with marks, this has it use PAPI, and so libpfm4, as well. */
#include <err.h>
#include <stdio.h>

#include <papi.h>

static __attribute__((constructor)) void start_papi(void)
{
	if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
		errx(1, "PAPI does not start");
}

/* PAPI's names come from libpfm4, which must still be itself after the marks. */
static __attribute__((destructor)) void use_papi(void)
{
	int code;

	if (PAPI_event_name_to_code("L1D:REPLACEMENT", &code) == PAPI_OK)
		puts("PAPI knows its events");
}
