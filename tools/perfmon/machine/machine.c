// SPDX-License-Identifier: MIT
#include <cpuid.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <linux/capability.h>
#include <perfmon/pfmlib_events.h>

#include "machine/cpus.h"
#include "machine/machine.h"
#include "util/descriptors.h"

#define LEAF_HYPERVISOR 0x40000000

void machine_check_shortage(const char *path)
{
	if (errno == EMFILE || errno == ENFILE || errno == ENOMEM)
		die("cannot open %s: %s%s", path, strerror(errno),
		    descriptors_advice(errno));
}

FILE *machine_open(const char *path)
{
	FILE *file = fopen(path, "re");

	if (!file)
		machine_check_shortage(path);
	return file;
}

/* The rest of the first line that starts with @key and a colon, if any @key. */
static char *find_line(const char *key, const char *fmt, va_list args)
{
	char path[PATH_MAX], *line = NULL, *found = NULL;
	size_t size = 0;
	FILE *file;

	vsnprintf(path, sizeof(path), fmt, args);
	file = machine_open(path);
	if (!file)
		return NULL;
	while (!found && getline(&line, &size, file) > 0) {
		const char *rest = line;

		if (key) {
			if (strncmp(line, key, strlen(key)) != 0)
				continue;
			rest += strlen(key);
			rest += strspn(rest, " \t");
			if (*rest++ != ':')
				continue;
			rest += strspn(rest, " \t");
		}
		found = xasprintf("%.*s", (int)strcspn(rest, "\n"), rest);
	}
	free(line);
	fclose(file);
	return found;
}

char *read_line(const char *fmt, ...)
{
	va_list args;
	char *line;

	va_start(args, fmt);
	line = find_line(NULL, fmt, args);
	va_end(args);
	return line;
}

char *read_field(const char *key, const char *fmt, ...)
{
	va_list args;
	char *value;

	va_start(args, fmt);
	value = find_line(key, fmt, args);
	va_end(args);
	return value;
}

long long take_number(char *text)
{
	long long value = text ? strtoll(text, NULL, 0) : -1;

	free(text);
	return value;
}

size_t read_ids(pid_t **ids, const char *fmt, ...)
{
	const struct dirent *entry;
	char path[PATH_MAX];
	size_t count = 0;
	va_list args;
	DIR *dir;

	va_start(args, fmt);
	vsnprintf(path, sizeof(path), fmt, args);
	va_end(args);

	*ids = NULL;
	dir = opendir(path);
	if (!dir) {
		machine_check_shortage(path);
		return 0;
	}
	while ((entry = readdir(dir)))
		if (isdigit((unsigned char)entry->d_name[0]))
			*append(*ids, count) = strtol(entry->d_name, NULL, 10);
	closedir(dir);
	return count;
}

pid_t process_of(pid_t tid)
{
	return take_number(read_field("Tgid", "/proc/%d/status", tid));
}

/* A capability counts only in the first user namespace, which maps every id. */
static bool in_first_namespace(void)
{
	char *map = read_line("/proc/self/uid_map");
	bool first = map ? !!strstr(map, " 4294967295") : errno == ENOENT;

	free(map);
	return first;
}

bool machine_capable(int capability)
{
	struct __user_cap_header_struct header = {
		.version = _LINUX_CAPABILITY_VERSION_3
	};
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];
	uint64_t effective;

	if (syscall(SYS_capget, &header, sets))
		return false;
	effective = (uint64_t)sets[1].effective << 32 | sets[0].effective;
	return effective & BIT(capability) && in_first_namespace();
}

bool machine_privileged(void)
{
	return machine_capable(CAP_PERFMON) || machine_capable(CAP_SYS_ADMIN);
}

bool machine_registers(pfarg_sinfo_t *registers)
{
	int fd = open(PFM_DEVICE, O_RDWR | O_CLOEXEC);
	bool known;

	if (fd < 0) {
		machine_check_shortage(PFM_DEVICE);
		return false;
	}
	known = !ioctl(fd, PFM_IOC_GET_REGISTERS, registers);
	close(fd);
	return known;
}

bool machine_offers(const char *kind, unsigned int number)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), MACHINE_SYSFS "/pmu_desc/%s%u", kind,
		 number);
	return !access(path, F_OK);
}

const char *machine_load_advice(int error)
{
	if (error != EEXIST && error != EBUSY)
		return "";
	return "\nAnother program is measuring: end it, or wait for it. \"perfmon info\" counts the contexts.";
}

const char *machine_pmu(void)
{
	static char name[128];

	if (pfm_initialize() || pfm_get_pmu_name(name, sizeof(name)))
		die("%s", pfm_event_reason());
	return name;
}

/* QEMU's instruction emulator has no PMU but the test machine's model. */
const char *machine_caveat(void)
{
	unsigned int leaves, name[3];

	__cpuid(LEAF_HYPERVISOR, leaves, name[0], name[1], name[2]);
	if (memcmp(name, "TCGTCGTCGTCG", sizeof(name)) != 0)
		return NULL;
	return "This processor is emulated. Instructions, branches, loads and stores are real "
	       "counts; cycles follow a rule; misses and all other events are synthetic.";
}

static void show(const char *label, char *value, const char *otherwise)
{
	printf("%-14s%s\n", label, value ?: otherwise);
	free(value);
}

static char *describe_model(void)
{
	static const char *const keys[] = { "cpu family", "model", "stepping",
					    "microcode" };
	long long values[ARRAY_SIZE(keys)];

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		values[i] = take_number(read_field(keys[i], "/proc/cpuinfo"));
	return xasprintf(
		"family %lld, model %lld, stepping %lld, microcode %#llx",
		values[0], values[1], values[2], values[3] < 0 ? 0 : values[3]);
}

static const char *describe_platform(void)
{
	char *flags = read_field("flags", "/proc/cpuinfo");
	bool virtual = flags && strstr(flags, " hypervisor");

	free(flags);
	if (machine_caveat())
		return "emulated by QEMU; most events are synthetic";
	return virtual ? "virtual machine" : "bare metal";
}

static const char *on_or_off(const char *path)
{
	return take_number(read_line("%s", path)) > 0 ? "on" : "off";
}

void machine_describe(void)
{
	struct utsname kernel;

	uname(&kernel);
	printf("%-14s%s, %zu-bit\n", "perfmon", VERSION, sizeof(long) * 8);
	printf("%-14s%s %s\n", "Kernel", kernel.release, kernel.machine);
	show("Processor", read_field("model name", "/proc/cpuinfo"), "unknown");
	show("", describe_model(), "");
	show("Platform", NULL, describe_platform());
	show("Online CPUs", read_line(CPU_SYSFS "/online"), "unknown");
	show("SMT", NULL, on_or_off(CPU_SYSFS "/smt/active"));
	show("NMI watchdog", NULL, on_or_off("/proc/sys/kernel/nmi_watchdog"));
	show("Module", read_line(MACHINE_SYSFS "/version"), "not loaded");
	show("PMU", read_line(MACHINE_SYSFS "/pmu_desc/model"), "unknown");
	show("Event names", NULL, pfm_initialize() ? "none" : machine_pmu());
	show("Access", NULL,
	     machine_privileged() ? "everything" :
				    "user mode only, without CAP_PERFMON");
}
