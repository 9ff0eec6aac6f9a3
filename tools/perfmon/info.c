// SPDX-License-Identifier: MIT
/* perfmon info: the PMU and its registers, as the module describes them. */
#include <stdlib.h>
#include <unistd.h>

#include "events/events.h"
#include "machine/describe.h"
#include "machine/pmu.h"
#include "machine/registers.h"
#include "subcommands.h"
#include "util/base.h"
#include "util/cli.h"
#include "util/procfs.h"

static const char help[] =
	"usage: perfmon info\n"
	"\n"
	"Describe the machine, its PMU, and the module's control (PMC) and data (PMD)\n"
	"registers.\n"
	"\n"
	"  -h, --help\n";

static const struct option options[] = {
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const struct {
	const char *name;
	unsigned int first, end;
} kinds[] = {
	{ "general", 0, PMD_FIXED },
	{ "fixed", PMD_FIXED, PMD_UNCORE },
	{ "uncore", PMD_UNCORE, PMD_LBR },
};

static const struct {
	const char *name;
	unsigned int pmc;
} units[] = {
	{ "last branches", PMC_LBR },	 { "precise sampling", PMC_PEBS },
	{ "load latency", PMC_LATENCY }, { "offcore response", PMC_OFFCORE },
	{ "uncore", PMC_UNCORE },
};

static void print_counters(void)
{
	printf("%-14s", "Counters");
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		unsigned int count = 0;

		for (unsigned int pmd = kinds[i].first; pmd < kinds[i].end;
		     pmd++)
			count += register_exists("pmd", pmd);
		if (count || !i)
			printf("%s%u %s", i ? ", " : "", count, kinds[i].name);
	}
	putchar('\n');
}

static void print_units(void)
{
	unsigned int count = 0;

	printf("%-14s", "Units");
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (register_exists("pmc", units[i].pmc))
			printf("%s%s", count++ ? ", " : "", units[i].name);
	puts(count ? "" : "none beside the counters");
}

static void print_sessions(void)
{
	printf("%-14s%lld on threads, %lld on CPUs\n", "Contexts",
	       take_number(read_line(MODULE_SYSFS "/task_sessions_count")),
	       take_number(read_line(MODULE_SYSFS "/sys_sessions_count")));
}

static void print_attribute(const char *directory, const char *name, int width)
{
	char *value =
		read_line(MODULE_SYSFS "/pmu_desc/%s/%s", directory, name);

	printf("  %*s", width, value ?: "?");
	free(value);
}

/* Return: false if there is no such register. */
static bool start_register(const char *directory, const char *label,
			   unsigned int number)
{
	char *name = read_line(MODULE_SYSFS "/pmu_desc/%s/name", directory);

	if (!name)
		return false;
	printf("%s%-4u %-22s", label, number, name);
	print_attribute(directory, "addr", 10);
	free(name);
	return true;
}

static void print_registers(void)
{
	char directory[16];

	printf("\n%-30s  %10s  %18s  %18s\n", "Control registers", "MSR",
	       "Default", "Reserved bits");
	for (unsigned int i = 0; i < PFM_MAX_PMCS; i++) {
		snprintf(directory, sizeof(directory), "pmc%u", i);
		if (!start_register(directory, "PMC", i))
			continue;
		print_attribute(directory, "dfl_val", 18);
		print_attribute(directory, "rsvd_msk", 18);
		putchar('\n');
	}

	printf("\n%-30s  %10s  %4s\n", "Data registers", "MSR", "Bits");
	for (unsigned int i = 0; i < PFM_MAX_PMDS; i++) {
		snprintf(directory, sizeof(directory), "pmd%u", i);
		if (!start_register(directory, "PMD", i))
			continue;
		print_attribute(directory, "width", 4);
		putchar('\n');
	}
}

int info_main(int argc, char **argv)
{
	cli_option(argc, argv, "h", options, help);
	if (optind < argc)
		die("info takes no arguments; for an event, try \"perfmon list %s\"",
		    argv[optind]);

	machine_describe();
	if (access(MODULE_SYSFS, F_OK)) {
		fflush(stdout);
		pmu_name();
		die("the perfmon module is not loaded: run \"modprobe perfmon\" as root");
	}
	print_counters();
	print_units();
	print_sessions();
	print_registers();
	return EXIT_SUCCESS;
}
