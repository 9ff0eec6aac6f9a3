// SPDX-License-Identifier: MIT
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "machine/cpus.h"
#include "target/options.h"
#include "target/target.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/cli.h"
#include "util/format.h"
#include "util/procfs.h"

/* pidof separates ids with spaces, and pgrep with newlines. */
#define SEPARATORS "," BLANKS

static int compare_ids(const void *a, const void *b)
{
	return *(const pid_t *)a - *(const pid_t *)b;
}

/* Return: true the first time that it is called for @pid. */
static bool is_new(pid_t pid)
{
	static void *seen;
	pid_t *key;

	if (tfind(&pid, &seen, compare_ids))
		return false;
	key = xcalloc(1, sizeof(*key));
	*key = pid;
	if (!tsearch(key, &seen, compare_ids))
		die("out of memory");
	return true;
}

static void add_process(struct target *target, pid_t pid)
{
	pid_t process = process_of(pid);

	if (process < 0)
		die("there is no process %d", pid);
	if (process != pid)
		die("%d is a thread of process %d: use -p %d", pid, process,
		    process);
	if (is_new(pid))
		*append(target->contexts, target->nr_contexts) =
			(struct context){ .cpu = -1, .pid = pid };
}

static void add_processes(struct target *target, const char *list)
{
	char *copy = xasprintf("%s", list), *rest = copy, *word;

	if (!list[strspn(list, SEPARATORS)])
		die("-p needs a process id");
	while ((word = strsep(&rest, SEPARATORS)))
		if (*word)
			add_process(target, cli_number("-p", word, 1, INT_MAX));
	free(copy);
}

static void add_cpu_list(struct target *target, const char *list)
{
	char *earlier = target->cpu_list;

	if (!list[strspn(list, SEPARATORS)])
		die("-C needs a CPU's number");
	target->cpu_list =
		xasprintf("%s%s%s", earlier ?: "", earlier ? "," : "", list);
	free(earlier);
}

void target_parse_option(struct target *target, int option, const char *arg)
{
	if (option == 'p')
		add_processes(target, arg);
	else if (option == 'C')
		add_cpu_list(target, arg);
	target->attached |= option == 'p';
	target->system_wide |= option != 'p';
}

bool target_covers_socket(const struct target *target, int socket)
{
	for (size_t i = 0; i < target->nr_sockets; i++)
		if (target->sockets[i] == socket)
			return true;
	return false;
}

static void add_cpu(struct target *target, int cpu, bool online)
{
	struct context *context = append(target->contexts, target->nr_contexts);
	int socket = cpu_socket(cpu);

	context->cpu = cpu;
	context->was_offline = !online;
	context->counts_uncore = online &&
				 !target_covers_socket(target, socket);
	if (context->counts_uncore)
		*append(target->sockets, target->nr_sockets) = socket;
}

/*
 * -a includes the CPUs that are offline, in case they come online during the
 * run. A CPU that -C names must be online.
 */
static void add_cpus(struct target *target)
{
	char *now = cpus_read_list("online"),
	     *possible = cpus_read_list("possible");
	bool online[MAX_CPUS] = { 0 }, wanted[MAX_CPUS] = { 0 };

	cpus_parse_list(now, online);
	cpus_parse_list(target->cpu_list ?: possible, wanted);
	for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
		if (!wanted[cpu])
			continue;
		if (target->cpu_list && !online[cpu])
			die("CPU %d is not online: choose from %s", cpu, now);
		add_cpu(target, cpu, online[cpu]);
	}
	free(possible);
	free(now);
}

static char *make_name(const struct target *target)
{
	size_t size;
	char *name;
	FILE *out;

	if (target->cpu_list)
		return xasprintf("CPU %s", target->cpu_list);
	if (target->system_wide)
		return xasprintf("all CPUs");
	if (!target->attached)
		return shell_quote(target->command.argv);

	out = memstream_open(&name, &size);
	for (size_t i = 0; i < target->nr_contexts; i++)
		fprintf(out, "%s%d", i ? "," : "process ",
			target->contexts[i].pid);
	memstream_close(out);
	return name;
}

void target_resolve(struct target *target, char **command)
{
	if (target->attached && target->system_wide)
		die("-p does not go with -a or -C: measure processes, or CPUs");
	if (*command)
		target->command.argv = command;
	if (target->system_wide)
		add_cpus(target);
	else if (!target->attached && *command)
		append(target->contexts, target->nr_contexts)->cpu = -1;
	else if (!target->attached)
		die("name a command to measure, or use -p PID or -a; try --help");
	target->name = make_name(target);
}
