// SPDX-License-Identifier: MIT
/* Short ways to set programs and to read their counts. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common.h"

pm_info_t info;

static void or_exit(char *where, int error)
{
	if (!error)
		return;
	pm_error(where, error);
	exit(EXIT_FAILURE);
}

void init(int filter)
{
	or_exit("pm_init", pm_init(filter, &info));
}

void init_and_hold(int filter)
{
	init(filter);
	must(fcntl(new_context(0), F_SETFD, FD_CLOEXEC));
}

const pm_events_t *listed(int counter, const char *short_name)
{
	for (int i = 0; i < info.maxevents[counter]; i++)
		if (!strcmp(info.list_events[counter][i].short_name,
			    short_name))
			return &info.list_events[counter][i];
	return NULL;
}

pm_prog_t *program_of(int counter, const char *short_name, int mode)
{
	static __thread pm_prog_t prog;

	prog.mode.w = mode;
	for (int i = 0; i < MAX_COUNTERS; i++)
		prog.events[i] = COUNT_NOTHING;
	if (short_name) {
		must(listed(counter, short_name) ? 0 : -1);
		prog.events[counter] = listed(counter, short_name)->event_id;
	}
	return &prog;
}

pm_prog_t *program(int mode)
{
	return program_of(INSNS, "PM_INST_CMPL", mode);
}

int set_my_thread(void)
{
	return pm_set_program_mythread(program(COUNTING));
}

int set_my_group(void)
{
	return pm_set_program_mygroup(program(COUNTING));
}

int set_my_process(void)
{
	return pm_set_program_mygroup(program(COUNTING | PM_PROCESS));
}

int set_system(void)
{
	return pm_set_program(program(COUNTING));
}

int set_tree(void)
{
	return pm_set_program(program(COUNTING | PM_PROCTREE));
}

const char *message(char *where, int error)
{
	static char text[512];
	int saved = must(dup(STDERR_FILENO)), ends[2];

	must(pipe(ends));
	must(dup2(ends[1], STDERR_FILENO));
	pm_error(where, error);
	must(dup2(saved, STDERR_FILENO));
	close(saved);
	close(ends[1]);
	text[must(read(ends[0], text, sizeof(text) - 1))] = '\0';
	close(ends[0]);
	return text;
}

bool says(int error, const char *words)
{
	if (strstr(message("f", error), words))
		return true;
	pm_error("# the message was", error);
	return false;
}

int open_descriptors(void)
{
	int count = 0;

	for (int fd = 0; fd < LOW_DESCRIPTORS; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

static int other_sessions(const char *kind)
{
	char name[32];

	snprintf(name, sizeof(name), "OTHER_%s_SESSIONS", kind);
	return atoi(getenv(name) ?: "0");
}

int sessions(const char *kind)
{
	char text[64] = "";
	int fd;

	snprintf(text, sizeof(text), "/sys/kernel/perfmon/%s_sessions_count",
		 kind);
	fd = must(open(text, O_RDONLY));
	text[must(read(fd, text, sizeof(text) - 1))] = '\0';
	close(fd);
	return atoi(text) - other_sessions(kind);
}

void work(int units)
{
	sprint(units * (UNIT / SPRINT_INSNS));
}

int units(long long count)
{
	long long whole = (count + UNIT / 2) / UNIT;

	if (count >= 0 && count_within(count, whole * UNIT, GLUE))
		return whole;
	return NOT_WHOLE;
}

int thread_count(void)
{
	pm_data_t data;

	return -pm_get_data_mythread(&data) ?: data.accu[INSNS];
}

static int read_units(int (*get_data)(pm_data_t *data))
{
	pm_data_t data;

	return -get_data(&data) ?: units(data.accu[INSNS]);
}

int thread_units(void)
{
	return read_units(pm_get_data_mythread);
}

int group_units(void)
{
	return read_units(pm_get_data_mygroup);
}

int system_units(void)
{
	return read_units(pm_get_data);
}

long long system_count(void)
{
	pm_data_t data;

	must(-pm_get_data(&data));
	return data.accu[INSNS];
}

bool system_did(int expected)
{
	/* Whoever measures the test does work of their own on its CPUs. */
	if (on_model() && other_sessions("task"))
		return system_count() / UNIT == expected;
	if (on_model())
		return system_units() == expected;
	return system_count() >= (long long)expected * UNIT;
}

int thread_counting(void)
{
	pm_prog_t prog;

	return -pm_get_program_mythread(&prog) ?: prog.mode.b.count;
}

int group_counting(void)
{
	pm_prog_t prog;

	return -pm_get_program_mygroup(&prog) ?: prog.mode.b.count;
}

pm_data_t group_data(void)
{
	pm_data_t data;

	or_exit("pm_get_data_mygroup", pm_get_data_mygroup(&data));
	return data;
}

void set_online(int cpu, bool online)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online",
		 cpu);
	fd = must(open(path, O_WRONLY));
	must(write(fd, online ? "1" : "0", 1));
	close(fd);
}

__attribute__((noinline)) pm_data_t measure(workload_t *workload,
					    unsigned long turns)
{
	pm_data_t data;

	must(-pm_reset_data_mythread());
	pm_start_mythread();
	workload(turns);
	pm_stop_mythread();
	must(-pm_get_data_mythread(&data));
	return data;
}
