// SPDX-License-Identifier: MIT
/* perfmon info: the PMU and its registers, as the module describes them. */
#include <stdlib.h>
#include <unistd.h>

#include "events.h"
#include "machine.h"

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

static void print_counters(void)
{
	unsigned int general = 0, others = 0;
	pfmlib_regmask_t counters;

	if (pfm_get_impl_counters(&counters))
		return;
	for (unsigned int pmd = 0; pmd < PFM_MAX_PMDS; pmd++)
		if (pfm_regmask_isset(&counters, pmd))
			++*(pmd < PMD_FIXED ? &general : &others);
	printf("%-14s%u general, %u fixed or uncore\n", "Counters", general,
	       others);
}

static void print_sessions(void)
{
	printf("%-14s%lld on threads, %lld on CPUs\n", "Contexts",
	       take_number(read_line(MACHINE_SYSFS "/task_sessions_count")),
	       take_number(read_line(MACHINE_SYSFS "/sys_sessions_count")));
}

static void print_attribute(const char *directory, const char *name, int width)
{
	char *value =
		read_line(MACHINE_SYSFS "/pmu_desc/%s/%s", directory, name);

	printf("  %*s", width, value ?: "?");
	free(value);
}

/* Return: false if there is no such register. */
static bool start_register(const char *directory, const char *label,
			   unsigned int number)
{
	char *name = read_line(MACHINE_SYSFS "/pmu_desc/%s/name", directory);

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
	print_counters();
	if (access(MACHINE_SYSFS, F_OK)) {
		fflush(stdout);
		machine_pmu();
		die("the perfmon module is not loaded: run \"modprobe perfmon\" as root");
	}
	print_sessions();
	print_registers();
	return EXIT_SUCCESS;
}
