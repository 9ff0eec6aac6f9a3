// SPDX-License-Identifier: MIT
#include <perfmon/perfmon_group.h>

#include "target/threads.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/ids.h"

struct thread {
	pid_t tid;
	bool exited;
};

void threads_add(struct threads *threads, pid_t tid)
{
	if (id_find(&threads->tree, tid))
		return;
	id_get(&threads->tree, tid, sizeof(struct thread));
	*append(threads->list, threads->count) = tid;
	threads->nr_live++;
}

bool threads_wanted(const struct threads *threads, pid_t tid)
{
	return !threads->count || id_find(&threads->tree, tid);
}

/* A member may exit at any moment, so it is no error if one is not found. */
void threads_leave_out_others(const struct threads *threads, int fd)
{
	struct pfarg_member member = { .id = 1 };

	for (size_t i = 0; i < threads->count; i++) {
		struct pfarg_member wanted = { .tid = threads->list[i] };

		if (pfm_get_member(fd, &wanted))
			die("thread %d has exited", threads->list[i]);
	}
	while (!pfm_get_member(fd, &member)) {
		if (!threads_wanted(threads, member.tid))
			pfm_control(fd, member.id, PFM_OP_STOP);
		member = (struct pfarg_member){ .id = member.id + 1 };
	}
}

void threads_note_new(const struct threads *threads, int fd, pid_t tid)
{
	struct pfarg_member member = { .tid = tid };

	if (threads->count && !pfm_get_member(fd, &member))
		pfm_control(fd, member.id, PFM_OP_STOP);
}

void threads_note_exit(struct threads *threads, pid_t tid)
{
	struct thread *thread = id_find(&threads->tree, tid);

	if (!thread || thread->exited)
		return;
	thread->exited = true;
	threads->nr_live--;
}
