// SPDX-License-Identifier: MIT
/*
 * Print what libpfm4 makes of every event, unit mask and pair of masks, and of
 * random modifiers. The two libraries share symbols, so this is a program of its
 * own, and compare.c reads its lines:
 *
 *	PMU EVENT REGISTERS SELECTOR SECOND_REGISTER
 *
 * REGISTERS is how many the event takes, or 0 if libpfm4 refuses it.
 */
#include <err.h>
#include <string.h>

#include <perfmon/pfmlib.h>

#include "../random.h"

#define ARCHITECTURAL "ix86arch"
#define MAX_MASKS     256

static const char *pmu;

static void print(const char *text, bool even_if_refused)
{
	uint64_t codes[4] = { 0 };
	pfm_pmu_encode_arg_t arg = { .codes = codes,
				     .count = 4,
				     .size = sizeof(arg) };
	char full[512];

	snprintf(full, sizeof(full), "%s::%s", pmu, text);
	if (pfm_get_os_event_encoding(full, PFM_PLM3, PFM_OS_NONE, &arg))
		arg.count = 0;
	if (arg.count || even_if_refused)
		printf("%s %s %d %" PRIx64 " %" PRIx64 "\n", pmu, text,
		       arg.count, codes[0], codes[1]);
}

static void print_with_modifiers(const char *name)
{
	static const char *const levels[] = { "", ":u", ":k", ":u:k" };
	static const char *const others[] = { "", "", ":t", ":o", ":g", ":h" };
	const char *level = levels[below(4)], *other = others[below(6)];
	const char *invert = one_in(2) ? ":i=1" : "";
	const char *edge = one_in(2) ? ":e=1" : "";
	char text[384];

	print(name, true);
	snprintf(text, sizeof(text), "%s%s%s%s%s:c=%u", name, level, other,
		 invert, edge, 1 + below(255));
	print(text, false);
}

static void print_event(int index)
{
	pfm_event_info_t info = { .size = sizeof(info) };
	const char *masks[MAX_MASKS];
	unsigned int count = 0;
	char text[256];

	if (pfm_get_event_info(index, PFM_OS_NONE, &info) ||
	    info.nattrs > MAX_MASKS)
		errx(1, "cannot read event %d", index);
	print_with_modifiers(info.name);

	for (int i = 0; i < info.nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };

		if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &attr) ||
		    attr.type != PFM_ATTR_UMASK)
			continue;
		snprintf(text, sizeof(text), "%s:%s", info.name, attr.name);
		print_with_modifiers(text);
		for (unsigned int j = 0; j < count; j++) {
			snprintf(text, sizeof(text), "%s:%s:%s", info.name,
				 masks[j], attr.name);
			print(text, true);
		}
		masks[count++] = attr.name;
	}
}

static void print_pmus(const char *variable, const char *value,
		       bool architectural)
{
	if (clearenv() || setenv(variable, value, 1) || pfm_initialize())
		errx(1, "cannot start libpfm4");
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };

		if (pfm_get_pmu_info(id, &info) ||
		    architectural != !strcmp(info.name, ARCHITECTURAL))
			continue;
		if (info.type != PFM_PMU_TYPE_CORE &&
		    id != PFM_PMU_INTEL_NHM_UNC && id != PFM_PMU_INTEL_WSM_UNC)
			continue;
		pmu = info.name;
		for (int i = info.first_event; i >= 0;
		     i = pfm_get_event_next(i))
			print_event(i);
	}
}

int main(void)
{
	/* Unless it is forced, libpfm4 cuts this one down to the host's. */
	print_pmus("LIBPFM_FORCE_PMU", ARCHITECTURAL, true);
	pfm_terminate();
	print_pmus("LIBPFM_ENCODE_INACTIVE", "1", false);
	puts("end");
	return 0;
}
