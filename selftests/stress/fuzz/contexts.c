// SPDX-License-Identifier: MIT
/* Steps that make contexts, and move them from state to state. */
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>

#include "fuzz.h"

#define GROUP_FLAGS                                          \
	(PFM_FL_INHERIT_THREADS | PFM_FL_INHERIT_PROCESSES | \
	 PFM_FL_WHOLE_PROCESS)

enum format {
	NO_FORMAT,
	DEFAULT,
	RING,
	PEBS,
	UNKNOWN
};

union format_arg {
	struct pfm_dfl_smpl_arg buffer;
	struct pfm_ring_smpl_arg ring;
	struct pfm_pebs_smpl_arg pebs;
};

static uint32_t some_kind(void)
{
	uint32_t flags = some_flags(PFM_FL_OVFL_NO_MSG) |
			 below(2) * PFM_FL_SOFTWARE;

	if (below(8) < board->sharing)
		flags |= some_sharing();
	if (below(8) < board->system_wide)
		return flags | PFM_FL_SYSTEM_WIDE | below(2) * PFM_FL_AWAIT_CPU;
	flags |= some_flags(PFM_FL_PERSIST | PFM_FL_START_AT_EXEC);
	if (one_in(2))
		return flags | some_flags(PFM_FL_NOTIFY_BLOCK);
	return flags | some_flags(PFM_FL_KEEP_EXITED | GROUP_FLAGS) |
	       PFM_FL_INHERIT_THREADS << below(3);
}

static uint64_t some_size(void)
{
	if (one_in(16))
		return one_of(0, 127, 1 << 20, (1 << 30) + 1, 1ull << 32 | PAGE,
			      UINT64_MAX);
	return one_in(2) ? PAGE << below(2) : 128 + below(2 * PAGE);
}

static enum format describe_format(struct pfarg_create *create,
				   union format_arg *arg)
{
	static const char *const names[] = {
		[DEFAULT] = PFM_DFL_SMPL_NAME,
		[RING] = PFM_RING_SMPL_NAME,
		[PEBS] = PFM_PEBS_SMPL_NAME,
		[UNKNOWN] = "a name that is longer than any format's could be",
	};
	enum format format = one_in(16)			 ? below(UNKNOWN + 1) :
			     one_in(3)			 ? NO_FORMAT :
			     create->flags & GROUP_FLAGS ? RING :
							   1 + below(PEBS);

	if (format == RING) {
		arg->ring.ring_size = one_in(4) ? some_size() : PAGE;
		describe_rings(&arg->ring);
		create->fmt_arg_size = sizeof(arg->ring);
	} else if (format == PEBS) {
		arg->pebs.buf_size = some_size();
		for (int i = 0; i < PFM_PEBS_NUM_CNT_RESET; i++)
			arg->pebs.cnt_reset[i] = one_in(2) ? some_period() :
							     -1000ull;
		create->fmt_arg_size = sizeof(arg->pebs);
	} else if (format != NO_FORMAT) {
		arg->buffer.buf_size = some_size();
		create->fmt_arg_size = sizeof(arg->buffer);
	}
	create->fmt_name = (uintptr_t)maybe_bad((void *)names[format]);
	create->fmt_arg = (uintptr_t)maybe_bad(arg);
	maybe_garble(&create->fmt_arg_size, sizeof(create->fmt_arg_size));
	return format;
}

static void put_in_slot(int fd, int slot)
{
	dup2(fd, slot);
	close(fd);
}

/* Returns the format that it asked for. */
static enum format create_in(int slot, uint32_t flags)
{
	struct pfarg_create create = { .flags = flags };
	int fd = open(PFM_DEVICE, O_RDWR | below(2) * O_NONBLOCK);
	bool keep_bare = one_in(8);
	enum format format;

	format = describe_format(&create, scratch(sizeof(union format_arg)));
	if (call(fd, PFM_IOC_CREATE, maybe_bad(&create)) && !keep_bare) {
		close(fd);
		return format;
	}
	put_in_slot(fd, slot);
	return format;
}

static void set_up_beside(int fd, uint32_t flags)
{
	struct pfarg_setup setup = {
		.create.flags = flags & ~PFM_FL_PERSIST,
		.load.load_pid = flags & PFM_FL_SYSTEM_WIDE ? 0 : gettid(),
	};

	call(fd, PFM_IOC_SETUP, maybe_bad(&setup));
}

void step_create(int fd)
{
	struct pfarg_create create = { .flags = some_kind() };

	if (one_in(4))
		set_up_beside(fd, create.flags);
	if (one_in(2))
		create_in(fd, create.flags);
	else if (!call(fd, PFM_IOC_CREATE, &create) &&
		 create.flags & PFM_FL_SYSTEM_WIDE && !is_root())
		finding("made a system-wide context without privilege");
}

void step_find(int slot)
{
	int fd = open(PFM_DEVICE, O_RDWR);
	uint32_t tid = some_target();

	if (call(fd, PFM_IOC_FIND, maybe_bad(&tid)))
		close(fd);
	else
		put_in_slot(fd, slot);
}

static bool load(int fd, bool on_cpu)
{
	struct pfarg_load arg = { .load_set = some_set() };

	arg.load_pid = on_cpu ? below(board->cpus + 1) : some_target();
	/* A per-thread context would take CPU 1 for the init process. */
	if (on_cpu && arg.load_pid == 1 && board->system_wide < 8)
		arg.load_pid = 0;
	if (call(fd, PFM_IOC_LOAD, maybe_bad(&arg)))
		return false;
	reached(on_cpu ? FEAT_CPU : FEAT_THREAD, true);
	reached(FEAT_UNPRIVILEGED, !is_root());
	favour_slot(fd);
	return true;
}

void step_load(int fd)
{
	load(fd, below(8) < board->system_wide);
}

/* All the way to a context that counts, which single steps seldom get to. */
void step_session(int fd)
{
	uint32_t flags = some_kind();
	enum format format = create_in(fd, flags);

	program_counters(fd);
	program_unit(fd, flags & PFM_FL_SYSTEM_WIDE, format == PEBS);
	if (format == RING && one_in(2))
		step_pace(fd);
	if (flags & PFM_FL_SYSTEM_WIDE && one_in(2))
		step_set_cgroup(fd);
	/* Most often, another slot's context is in the way. */
	for (int slot = 0; slot < NR_SLOTS; slot++) {
		if (load(fd, flags & PFM_FL_SYSTEM_WIDE))
			break;
		step_unload(FD_SLOTS + slot);
	}
	call(fd, PFM_IOC_START, NULL);
	for (int n = below(3); n >= 0; n--) {
		nest_outer(below(2000));
		step_info(fd);
		step_describe_sets(fd);
		step_read_software(fd);
		step_read(fd);
	}
	check_unit(fd);
	if (format != NO_FORMAT)
		step_consume(fd);
}

/*
 * Loads a sharing context on a witness. Only then does it go into the slot,
 * where another player could replace it with one that does not share.
 */
void step_visit(int slot)
{
	struct pfarg_load arg = { .load_pid = board->witnesses[below(2)] };
	struct pfarg_create create = { .flags = some_kind() | PFM_FL_SHARE };
	int fd = open(PFM_DEVICE, O_RDWR | O_CLOEXEC);
	enum format format;

	/* A persistent context could block the witness for good. */
	create.flags &=
		~(PFM_FL_SYSTEM_WIDE | PFM_FL_AWAIT_CPU | PFM_FL_PERSIST);
	format = describe_format(&create, scratch(sizeof(union format_arg)));
	call(fd, PFM_IOC_CREATE, &create);
	program_counters(fd);
	program_unit(fd, false, format == PEBS);
	if (call(fd, PFM_IOC_LOAD, &arg)) {
		close(fd);
		return;
	}
	reached(FEAT_VISIT, !call(fd, PFM_IOC_START, NULL));
	put_in_slot(fd, slot);
}

void step_start(int fd)
{
	struct pfarg_start start = { .start_set = some_set() };

	maybe_garble(&start, sizeof(start));
	call(fd, PFM_IOC_START, one_in(2) ? NULL : maybe_bad(&start));
}

void step_stop(int fd)
{
	call(fd, PFM_IOC_STOP, NULL);
}

void step_restart(int fd)
{
	call(fd, PFM_IOC_RESTART, NULL);
}

void step_unload(int fd)
{
	call(fd, PFM_IOC_UNLOAD, NULL);
}

static void check_info(const struct pfarg_info *info)
{
	bool loaded = info->state & PFM_STATE_LOADED;

	reached(FEAT_MASKED, info->state & PFM_STATE_MASKED);
	reached(FEAT_WAITED, info->limits & PFM_LIMIT_SHARED);
	if (info->limits & PFM_LIMIT_SHARED && !(info->flags & PFM_FL_SHARE))
		finding("a context that does not share had to wait");
	reached(FEAT_INHERITED,
		info->members > 1 && !(info->flags & PFM_FL_WHOLE_PROCESS));
	if (loaded != !!info->live || info->live > info->members ||
	    (info->live > 1 && !(info->flags & GROUP_FLAGS)))
		finding("flags %#x, state %#x, %u live of %u members",
			info->flags, info->state, info->live,
			(unsigned int)info->members);
}

void step_info(int fd)
{
	struct pfarg_reason reason;
	struct pfarg_sinfo sinfo;
	struct pfarg_info info;

	if (!call(fd, PFM_IOC_GET_INFO, &info))
		check_info(&info);
	if (!call(fd, PFM_IOC_GET_REASON, &reason) &&
	    (!memchr(reason.text, 0, sizeof(reason)) ||
	     strchr(reason.text, '\n')))
		finding("a reason is not one line");
	if (one_in(4))
		call(fd, PFM_IOC_GET_REGISTERS, maybe_bad(&sinfo));
}

void step_label(int fd)
{
	struct pfarg_label label = { { below(256) } };

	call(fd, PFM_IOC_SET_LABEL, maybe_bad(&label));
}

void step_member(int fd)
{
	struct pfarg_member member = { .id = some_member() };

	if (one_in(3))
		member.tid = some_target();
	maybe_garble(&member, sizeof(member));
	call(fd, PFM_IOC_GET_MEMBER, maybe_bad(&member));
}

void step_control(int fd)
{
	struct pfarg_control control = { .op = below(PFM_OP_RESET_ALL + 2) };

	if (control.op != PFM_OP_RESET_ALL || one_in(8))
		control.member = some_member();
	call(fd, PFM_IOC_CONTROL, maybe_bad(&control));
}

/* An unknown number, or a known one with a size that none of them has. */
void step_unknown(int fd)
{
	unsigned int direction = below(4), nr = below(2 * NR_IOCTLS);

	if (!call(fd, _IOC(direction, PFM_IOC_MAGIC, nr, 3), scratch(PAGE)))
		finding("ioctl %u took a size of 3", nr);
}
