/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The perfmon2 ABI: structures, constants, ioctls and mapped pages.
 *
 * No structure has padding or a pointer, so one layout serves 32-bit and
 * 64-bit callers. Documentation/interface.md gives the rules and the errors.
 */
#ifndef _PERFMON_V2_H
#define _PERFMON_V2_H

#include <linux/ioctl.h>
#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

#define PFM_DEVICE "/dev/perfmon"

#define PFM_VERSION_MAJOR(x) (((x) >> 16) & 0xffff)
#define PFM_VERSION_MINOR(x) (0xffff & (x))

/* A register bitmap is an array of 64-bit words; register n is bit n. */
#define PFM_ARCH_MAX_PMCS 320
#define PFM_ARCH_MAX_PMDS 320
#define PFM_MAX_PMCS	  PFM_ARCH_MAX_PMCS
#define PFM_MAX_PMDS	  PFM_ARCH_MAX_PMDS
#define PFM_BPL		  (sizeof(uint64_t) << 3)
#define PFM_PMC_BV	  5
#define PFM_PMD_BV	  5

/* Contexts */

#define PFM_FL_NOTIFY_BLOCK 0x01 /* the target sleeps until the restart */
#define PFM_FL_SYSTEM_WIDE  0x02 /* measure a CPU, not a thread */
#define PFM_FL_SMPL_FMT	    0x04 /* pfm_create(): a format follows */
#define PFM_FL_OVFL_NO_MSG  0x80 /* notify by signal alone */

/*
 * Any of the next three flags makes the context a group. Each thread that a
 * group measures is a member of it.
 */
#define PFM_FL_INHERIT_THREADS	 0x010000 /* follow new threads */
#define PFM_FL_INHERIT_PROCESSES 0x020000 /* and new processes too */
#define PFM_FL_WHOLE_PROCESS	 0x040000 /* load on the target's siblings too */
#define PFM_FL_KEEP_EXITED	 0x080000 /* exited members stay readable */
#define PFM_FL_START_AT_EXEC	 0x100000 /* start when a target next execs */
#define PFM_FL_PERSIST		 0x200000 /* stay loaded after the last close */
#define PFM_FL_AWAIT_CPU	 0x400000 /* system-wide: its CPU may be offline */

/*
 * A sharing context can be loaded beside any other. The module chooses its
 * counters, and makes it take turns if there are too few. With priority it
 * takes no turns, and yields only to contexts that do not share, and to older
 * ones with priority. A separable one does take turns, and counts as many of a
 * set's events as fit. See Documentation/sharing.md.
 */
#define PFM_FL_SHARE	 0x0800000
#define PFM_FL_PRIORITY	 0x1000000 /* needs PFM_FL_SHARE */
#define PFM_FL_SEPARABLE 0x2000000 /* needs it too, and excludes priority */

/* The context counts software events too. See struct pfarg_software. */
#define PFM_FL_SOFTWARE 0x4000000

/* A thread or a CPU has at most this many of one user's sharing contexts. */
#define PFM_MAX_SHARING 16

/* Version 2 passes the PFM_FL_* flags of a new context in this. */
struct pfarg_ctx {
	uint32_t ctx_flags;
	uint32_t ctx_reserved1;
	uint64_t ctx_reserved3[7];
};

/**
 * struct pfarg_create - what a new context is to be
 * @flags: PFM_FL_*
 * @fmt_arg_size: size of the format's argument, in bytes
 * @fmt_name: address of the sampling format's name, or 0 for no buffer
 * @fmt_arg: address of the format's argument
 */
struct pfarg_create {
	uint32_t flags;
	uint32_t fmt_arg_size;
	uint64_t fmt_name;
	uint64_t fmt_arg;
};

/* Given this as its target, pfm_attach() unloads the context. */
#define PFM_NO_TARGET (-1)

/* A load names its target, and the set that is to be active first. */
struct pfarg_load {
	uint32_t load_pid; /* thread id, or CPU number if system-wide */
	uint16_t load_set;
	uint16_t load_reserved1;
	uint64_t load_reserved2[3];
};

/* A start may name a set to switch to. */
struct pfarg_start {
	uint16_t start_set;
	uint16_t start_reserved1;
	uint32_t start_reserved2;
	uint64_t reserved3[3];
};

/* These bitmaps have the registers that a context may use. */
struct pfarg_sinfo {
	uint64_t sif_avail_pmcs[PFM_PMC_BV];
	uint64_t sif_avail_pmds[PFM_PMD_BV];
	uint64_t sif_reserved[4];
};

/* These are the bits of a context's state, in struct pfarg_info. */
#define PFM_STATE_LOADED       0x1
#define PFM_STATE_STARTED      0x2
#define PFM_STATE_MASKED       0x4
#define PFM_STATE_INCONSISTENT 0x8 /* totals were reset, but not all members */

/* Each of these says that a limit has affected a context's results. */
#define PFM_LIMIT_PERIOD  0x01	/* overflows came too close to tell apart */
#define PFM_LIMIT_RATE	  0x02	/* a CPU reached its interrupt rate limit */
#define PFM_LIMIT_TIMEOUT 0x04	/* a set's time-out was raised to the minimum */
#define PFM_LIMIT_QUEUE	  0x08	/* a message found the queue full */
#define PFM_LIMIT_MEMORY  0x10	/* there was no memory for a new member */
#define PFM_LIMIT_TAKEN	  0x20	/* someone else had registers that it needed */
#define PFM_LIMIT_GUEST	  0x40	/* it did not count while KVM ran a guest */
#define PFM_LIMIT_SHARED  0x80	/* it has had to wait for other contexts */
#define PFM_LIMIT_KIND	  0x100 /* a kind of core could not count all events */

/* The kernel keeps these bytes with a context, and never looks at them. */
struct pfarg_label {
	uint8_t bytes[128];
};

/**
 * struct pfarg_info - how a context is doing
 * @flags: the PFM_FL_* that it was created with
 * @state: PFM_STATE_*
 * @limits: the PFM_LIMIT_* that have applied since it was created
 * @live: how many threads it is loaded on now, or 1 for a CPU
 * @members: the same, plus the members that have exited since the load
 * @lost: threads that it should have followed and could not. Unless this is
 *	0, the totals are short
 * @missed: overflows that gave no sample or message, because of a limit
 * @reserved: zero
 * @label: the label that was last set
 */
struct pfarg_info {
	uint32_t flags;
	uint32_t state;
	uint32_t limits;
	uint32_t live;
	uint64_t members;
	uint64_t lost;
	uint64_t missed;
	uint64_t reserved[3];
	struct pfarg_label label;
};

#define PFM_REASON_MAX 192

/* This is why the descriptor last refused a call: one line, ending in a NUL. */
struct pfarg_reason {
	char text[PFM_REASON_MAX];
};

/**
 * struct pfarg_vec - an array of registers or sets
 * @addr: address of the first element
 * @count: number of elements
 * @member: 0 for the context as a whole. The calls that only read also take
 *	a member's id, or PFM_MEMBER_SELF
 */
struct pfarg_vec {
	uint64_t addr;
	uint32_t count;
	uint32_t member;
};

/* Registers: a PMC controls, a PMD holds data */

#define PFM_REGFL_OVFL_NOTIFY 0x1 /* PMD: notify when it overflows */
#define PFM_REGFL_RANDOM      0x2 /* PMD: randomise its reset values */
#define PFM_REGFL_NO_EMUL64   0x4 /* PMC: its counters do not interrupt */

/*
 * A hybrid processor has several kinds of core, and a set has PMCs for each.
 * A write with PFM_REGFL_KIND() is for the kinds that it names, and one without
 * is for all. Any other processor has only kind 0. See Documentation/hybrid.md.
 */
#define PFM_KIND_BIG	   0
#define PFM_KIND_SMALL	   1
#define PFM_KIND_LOW_POWER 2
#define PFM_MAX_KINDS	   3

#define PFM_REGFL_KIND(kind) (0x10000u << (kind))
#define PFM_REGFL_KINDS	     (PFM_REGFL_KIND(PFM_MAX_KINDS) - PFM_REGFL_KIND(0))

/*
 * The roles that a register can have. /sys/kernel/perfmon/roles/ROLE lists the
 * numbers of this processor's registers that have one. The nth select of a sort
 * controls the nth counter of that sort.
 */

/* These are the roles of PMCs. */
#define PFM_ROLE_GENERAL_SELECT	      "general_select"
#define PFM_ROLE_FIXED_CONTROL	      "fixed_control"
#define PFM_ROLE_PEBS_ENABLE	      "pebs_enable"
#define PFM_ROLE_LOAD_LATENCY	      "load_latency"
#define PFM_ROLE_OFFCORE_RESPONSE     "offcore_response"
#define PFM_ROLE_FRONTEND	      "frontend"
#define PFM_ROLE_LBR_SELECT	      "lbr_select"
#define PFM_ROLE_TOPDOWN_ENABLE	      "topdown_enable"
#define PFM_ROLE_IBS_FETCH_CONTROL    "ibs_fetch_control"
#define PFM_ROLE_IBS_OP_CONTROL	      "ibs_op_control"
#define PFM_ROLE_UNCORE_SELECT	      "uncore_select"
#define PFM_ROLE_UNCORE_FIXED_CONTROL "uncore_fixed_control"
#define PFM_ROLE_UNCORE_MATCH	      "uncore_match"

/* These are the roles of PMDs. */
#define PFM_ROLE_GENERAL_COUNTER      "general_counter"
#define PFM_ROLE_FIXED_COUNTER	      "fixed_counter"
#define PFM_ROLE_LBR_TOP	      "lbr_top"
#define PFM_ROLE_LBR_FROM	      "lbr_from"
#define PFM_ROLE_LBR_TO		      "lbr_to"
#define PFM_ROLE_LBR_INFO	      "lbr_info"
#define PFM_ROLE_TOPDOWN_COUNTER      "topdown_counter"
#define PFM_ROLE_IBS_FETCH_COUNTER    "ibs_fetch_counter"
#define PFM_ROLE_IBS_FETCH_DATA	      "ibs_fetch_data"
#define PFM_ROLE_IBS_OP_COUNTER	      "ibs_op_counter"
#define PFM_ROLE_IBS_OP_DATA	      "ibs_op_data"
#define PFM_ROLE_UNCORE_COUNTER	      "uncore_counter"
#define PFM_ROLE_UNCORE_FIXED_COUNTER "uncore_fixed_counter"

/*
 * The branch stack's registers look the same on every processor. A bit that is
 * set in its select leaves branches out, except for the last.
 */
#define PFM_LBR_NO_KERNEL	 0x001
#define PFM_LBR_NO_USER		 0x002
#define PFM_LBR_NO_CONDITIONAL	 0x004
#define PFM_LBR_NO_DIRECT_CALL	 0x008
#define PFM_LBR_NO_INDIRECT_CALL 0x010
#define PFM_LBR_NO_RETURN	 0x020
#define PFM_LBR_NO_INDIRECT_JUMP 0x040
#define PFM_LBR_NO_DIRECT_JUMP	 0x080
#define PFM_LBR_NO_FAR		 0x100
#define PFM_LBR_CALL_STACK	 0x200 /* a return removes its call */

/* PFM_LBR_CALL_STACK goes with these bits, and with PFM_LBR_NO_KERNEL. */
#define PFM_LBR_CALLS_AND_RETURNS                            \
	(PFM_LBR_NO_CONDITIONAL | PFM_LBR_NO_INDIRECT_JUMP | \
	 PFM_LBR_NO_DIRECT_JUMP | PFM_LBR_NO_FAR)

/* This takes the place of the top bit of a source's address. */
#define PFM_LBR_FROM_MISPREDICTED (1ULL << 63)

/* An entry's information. Cycles are since the entry before, or 0 if unknown. */
#define PFM_LBR_INFO_CYCLES(info)   (0xffff & (info))
#define PFM_LBR_INFO_TYPE(info)	    (0xf & (info) >> 56)
#define PFM_LBR_INFO_HAS_TYPE	    (1ULL << 55)
#define PFM_LBR_INFO_ABORT	    (1ULL << 61)
#define PFM_LBR_INFO_IN_TRANSACTION (1ULL << 62)

/* These are the types. Any other is a far branch. */
#define PFM_LBR_TYPE_CONDITIONAL   0
#define PFM_LBR_TYPE_INDIRECT_JUMP 1
#define PFM_LBR_TYPE_DIRECT_JUMP   2
#define PFM_LBR_TYPE_INDIRECT_CALL 3
#define PFM_LBR_TYPE_DIRECT_CALL   4
#define PFM_LBR_TYPE_RETURN	   5

/*
 * AMD's instruction-based sampling has two units, for fetches and for ops. See
 * Documentation/amd.md. These are the hardware's own bits in their controls.
 */
#define PFM_IBS_FETCH_ENABLE	(1ULL << 48)
#define PFM_IBS_FETCH_RANDOM	(1ULL << 57) /* vary the period by up to 15 */
#define PFM_IBS_FETCH_L3_MISSES (1ULL << 59) /* sample only those */
#define PFM_IBS_OP_L3_MISSES	(1ULL << 16)
#define PFM_IBS_OP_ENABLE	(1ULL << 17)
#define PFM_IBS_OP_COUNT_OPS	(1ULL << 19) /* and not cycles */

/* Without a period in its control, a unit takes that from its counter. */
#define PFM_IBS_PERIOD(period) \
	((0xffffULL & (period) >> 4) | (0x7f00000ULL & (period)))

/*
 * The hardware samples everything. The module adds these bits to both controls,
 * and drops the samples that they leave out.
 */
#define PFM_IBS_KERNEL	 (1ULL << 27) /* keep samples that show the kernel */
#define PFM_IBS_NO_USER	 (1ULL << 28) /* drop those of user mode */
#define PFM_IBS_PHYSICAL (1ULL << 29) /* keep physical addresses */
#define PFM_IBS_BLANKS	 (1ULL << 30) /* a dropped sample leaves one at ip 0 */

/* With any of these, the op unit keeps only the accesses that they name. */
#define PFM_IBS_OP_LOADS	       (1ULL << 48)
#define PFM_IBS_OP_STORES	       (1ULL << 49)
#define PFM_IBS_OP_SLOWER_THAN(cycles) ((0xffffULL & (cycles)) << 32)

/* An op's data_source has the low bits of two of its registers. */
#define PFM_IBS_SOURCE_DATA3(source) (0x3fffff & (source))
#define PFM_IBS_SOURCE_DATA2(source) ((source) >> 22)

/* Version 3 reads and writes the value of a PMC or a PMD with this. */
struct pfarg_pmr {
	uint16_t reg_num;
	uint16_t reg_set;
	uint32_t reg_flags;
	uint64_t reg_value;
};

/* Version 2 writes a PMC with this. */
struct pfarg_pmc {
	uint16_t reg_num;
	uint16_t reg_set;
	uint32_t reg_flags;
	uint64_t reg_value;
	uint64_t reg_reserved2[4];
};

/* Version 2 reads and writes a PMD, with all of its attributes, with this. */
struct pfarg_pmd {
	uint16_t reg_num;
	uint16_t reg_set;
	uint32_t reg_flags;
	uint64_t reg_value;	      /* a period of P is written as -P */
	uint64_t reg_long_reset;      /* loaded by a restart */
	uint64_t reg_short_reset;     /* loaded after any other overflow */
	uint64_t reg_last_reset_val;  /* out: last loaded or written */
	uint64_t reg_ovfl_switch_cnt; /* overflows until the set switches */
	uint64_t reg_reset_pmds[PFM_PMD_BV]; /* reset along with this one */
	uint64_t reg_smpl_pmds[PFM_PMD_BV];  /* recorded in its samples */
	uint64_t reg_smpl_eventid; /* the caller's own; ring samples carry it */
	uint64_t reg_random_mask;
	uint32_t reg_random_seed; /* ignored */
	uint32_t reg_reserved2[7];
};

/*
 * This has the same attributes, under the names and in the order of version 3.
 */
struct pfarg_pmd_attr {
	uint16_t reg_num;
	uint16_t reg_set;
	uint32_t reg_flags;
	uint64_t reg_value;
	uint64_t reg_long_reset;
	uint64_t reg_short_reset;
	uint64_t reg_random_mask;
	uint64_t reg_smpl_pmds[PFM_PMD_BV];
	uint64_t reg_reset_pmds[PFM_PMD_BV];
	uint64_t reg_ovfl_swcnt;
	uint64_t reg_smpl_eventid;
	uint64_t reg_last_value;
	uint64_t reg_reserved[8];
};

/**
 * struct pfarg_timed - a counter's value, with the time that it was counting
 * @reg_num: the PMD
 * @reg_set: its set
 * @reg_epoch: receives a generation number, which is described below
 * @reg_value: receives the value, as any other read gives it
 * @reg_running: receives the duration of its set, in nanoseconds. With
 *	PFM_FL_SEPARABLE, the time that it has counted while its set waited is
 *	added. The time on kinds of core that lack its event is left out
 * @reg_enabled: receives the sum of the durations of all sets, plus the time
 *	that a sharing context has waited for counters
 *
 * The four results are taken at the same instant.
 *
 * If two reads give the same epoch, and that is not 0, the difference of their
 * values is all the events in between. The epoch changes when the counter is
 * written or reset. It is 0 while the counter misses events: when its set is
 * not the active one, when it is masked or waits for its turn, or when the
 * thread is on a CPU whose counters somebody else has taken, or whose kind
 * lacks one of the set's events. It is always 0 for a group's totals, and for a
 * context that has no target.
 */
struct pfarg_timed {
	uint16_t reg_num;
	uint16_t reg_set;
	uint32_t reg_epoch;
	uint64_t reg_value;
	uint64_t reg_running;
	uint64_t reg_enabled;
};

/**
 * struct pfarg_by_kind - what a counter has counted on one kind of core
 * @reg_num: the PMD
 * @reg_set: its set
 * @reg_kind: the kind, as a PFM_KIND_*
 * @reg_value: receives the events on that kind since the PMD was written.
 *	Overflows do not reset this
 * @reg_running: receives that kind's part of pfarg_timed's reg_running
 * @reg_enabled: receives its part of reg_enabled
 */
struct pfarg_by_kind {
	uint16_t reg_num;
	uint16_t reg_set;
	uint32_t reg_kind;
	uint64_t reg_value;
	uint64_t reg_running;
	uint64_t reg_enabled;
};

/**
 * struct pfarg_faults - the page faults that happened in one mode
 * @all: perf's page-faults, which includes those that failed or were retried
 * @minor: its minor-faults
 * @major: its major-faults
 */
struct pfarg_faults {
	uint64_t all;
	uint64_t minor;
	uint64_t major;
};

/**
 * struct pfarg_software - the software events of a context with PFM_FL_SOFTWARE
 * @member: the caller sets this to 0 for the context as a whole, to a member's
 *	id, or to PFM_MEMBER_SELF
 * @reserved: zero
 * @time: perf's task-clock, or for a CPU its cpu-clock, in nanoseconds
 * @switches: its context-switches
 * @migrations: its cpu-migrations
 * @user: the faults in user mode
 * @kernel: the faults in the kernel, at addresses of user mode
 * @reserved2: zero
 *
 * These count whenever the context and the member are started. They need no
 * counter, so they are never estimates.
 */
struct pfarg_software {
	uint32_t member;
	uint32_t reserved;
	uint64_t time;
	uint64_t switches;
	uint64_t migrations;
	struct pfarg_faults user;
	struct pfarg_faults kernel;
	uint64_t reserved2[6];
};

/* Event sets. Times are in nanoseconds. */

#define PFM_SETFL_OVFL_SWITCH 0x01
#define PFM_SETFL_TIME_SWITCH 0x02

#define PFM_MAX_SETS	1024
#define PFM_MIN_TIMEOUT 250000 /* a shorter time-out is raised to this */

/*
 * This defines a set. Its PFM_SETFL_* flags say when the next set takes over.
 */
struct pfarg_setdesc {
	uint16_t set_id;
	uint16_t set_reserved1;
	uint32_t set_flags;
	uint64_t set_timeout;
	uint64_t reserved[6];
};

/* Version 2 reads a set's statistics with this. */
struct pfarg_setinfo {
	uint16_t set_id;
	uint16_t set_reserved1;
	uint32_t set_flags;
	uint64_t set_ovfl_pmds[PFM_PMD_BV]; /* overflowed, not yet reset */
	uint64_t set_runs;
	uint64_t set_timeout; /* time left */
	uint64_t set_act_duration;
	uint64_t set_avail_pmcs[PFM_PMC_BV];
	uint64_t set_avail_pmds[PFM_PMD_BV];
	uint64_t set_reserved3[6];
};

/* Version 3 reads a set's statistics with this. */
struct pfarg_set_info {
	uint16_t set_id;
	uint16_t set_reserved1;
	uint32_t set_reserved2;
	uint64_t set_ovfl_pmds[PFM_PMD_BV];
	uint64_t set_runs;
	uint64_t set_timeout;
	uint64_t set_duration;
	uint64_t set_reserved3[4];
};

/* Messages, which read() returns one at a time */

#define PFM_MSG_OVFL 1
#define PFM_MSG_END  2 /* the target, or a group's last member, has gone */
#define PFM_MSG_RING 3 /* a ring is filling up */

/*
 * As in the original perfmon2, msg_ovfl_pid holds the thread id and
 * msg_ovfl_tid holds the process id.
 */
struct pfarg_ovfl_msg {
	uint32_t msg_type;
	uint32_t msg_ovfl_pid; /* the thread id */
	uint16_t msg_active_set;
	uint16_t msg_ovfl_cpu;
	uint32_t msg_ovfl_tid; /* the process id */
	uint64_t msg_ovfl_ip;
	uint64_t msg_ovfl_pmds[PFM_PMD_BV];
};

union pfarg_msg {
	uint32_t type;
	struct pfarg_ovfl_msg pfm_ovfl_msg;
};

/* Groups. Members have ids from 1 up, in the order in which they joined. */

#define PFM_MEMBER_SELF 0xffffffffu /* the calling thread */

#define PFM_MEMBER_ON	  0x1 /* it counts whenever the group is started */
#define PFM_MEMBER_EXITED 0x2

/**
 * struct pfarg_member - one member of a group
 * @id: its id. If the caller sets @tid to 0, this asks for the first member
 *	with this id or a higher one. PFM_MEMBER_SELF asks for the caller
 * @tid: its thread id. If the caller sets this, it asks for that live thread
 * @pid: its process id
 * @state: PFM_MEMBER_ON, PFM_MEMBER_EXITED
 * @comm: its name
 * @reserved: zero
 */
struct pfarg_member {
	uint32_t id;
	uint32_t tid;
	uint32_t pid;
	uint32_t state;
	char comm[16];
	uint64_t reserved[4];
};

/* These are the operations of PFM_IOC_CONTROL. */
#define PFM_OP_START	    1 /* turn the member on */
#define PFM_OP_STOP	    2 /* turn it off */
#define PFM_OP_RESET	    3 /* zero its counts, and take them off the totals */
#define PFM_OP_LEAVE	    4 /* the same, and remove it from the group */
#define PFM_OP_FORGET	    5 /* free an exited member; the totals keep its counts */
#define PFM_OP_RESET_TOTALS 6 /* zero it and the totals, but no other member */
#define PFM_OP_RESET_ALL    7 /* zero the totals and all members; member is 0 */

struct pfarg_control {
	uint32_t member; /* an id, or PFM_MEMBER_SELF */
	uint32_t op;	 /* PFM_OP_* */
};

/*
 * The "default" sampling format has one buffer. When that is full, the context
 * is masked until it is restarted.
 */

#define PFM_DFL_SMPL_NAME    "default"
#define PFM_DFL_SMPL_VERSION 0x10000

struct pfm_dfl_smpl_arg {
	uint64_t buf_size;
	uint32_t buf_flags;
	uint32_t res1;
	uint64_t reserved[6];
};

struct pfm_dfl_smpl_hdr {
	uint64_t hdr_count;	/* entries */
	uint64_t hdr_cur_offs;	/* where the next one goes */
	uint64_t hdr_overflows; /* times that the buffer has filled */
	uint64_t hdr_buf_size;
	uint64_t hdr_min_buf_space; /* with less left, the buffer is full */
	uint32_t hdr_version;
	uint32_t hdr_buf_flags;
	uint64_t hdr_reserved[10];
};

/* The values of its reg_smpl_pmds follow each entry, in ascending order. */
struct pfm_dfl_smpl_entry {
	uint32_t pid; /* the thread id */
	uint16_t ovfl_pmd;
	uint16_t reserved;
	uint64_t last_reset_val;
	uint64_t ip;
	uint64_t tstamp; /* CLOCK_MONOTONIC, in nanoseconds */
	uint16_t cpu;
	uint16_t set;
	uint32_t tgid;
};

/* The "pebs" sampling format has the records that the processor writes. */

#define PFM_PEBS_SMPL_NAME     "pebs"
#define PFM_PEBS_SMPL_VERSION  0x10000
#define PFM_PEBS_NUM_CNT_RESET 8

struct pfm_pebs_smpl_arg {
	uint64_t buf_size;
	uint64_t cnt_reset[PFM_PEBS_NUM_CNT_RESET];
	uint64_t reserved2[23];
};

/* Entries follow the header directly. */
struct pfm_pebs_smpl_hdr {
	uint64_t overflows;
	uint64_t count;
	uint64_t buf_size;
	uint64_t pebs_size;
	uint32_t version;
	uint32_t entry_size;
	uint64_t reserved2[11];
};

struct pfm_pebs_core_smpl_entry {
	uint64_t eflags, ip, eax, ebx, ecx, edx, esi, edi, ebp, esp;
	uint64_t r8, r9, r10, r11, r12, r13, r14, r15;
};

struct pfm_pebs_nhm_smpl_entry {
	uint64_t eflags, ip, eax, ebx, ecx, edx, esi, edi, ebp, esp;
	uint64_t r8, r9, r10, r11, r12, r13, r14, r15;
	uint64_t ia32_perf_global_status;
	uint64_t daddr;
	uint64_t dsrc_enc;
	uint64_t latency;
};

/* From Haswell on, the instruction's own address follows. */
struct pfm_pebs_exact_smpl_entry {
	struct pfm_pebs_nhm_smpl_entry nhm;
	uint64_t event_ip;
	uint64_t transaction;
	uint64_t tsc; /* 0 on Haswell and Broadwell */
};

/*
 * The "pebs_core" format is Core 2's older one. Where the original had the
 * kernel's addresses in its header, this has offsets into the mapping.
 */

#define PFM_PEBS_CORE_SMPL_NAME	   "pebs_core"
#define PFM_PEBS_CORE_SMPL_VERSION 0x10000

struct pfm_pebs_core_smpl_arg {
	uint64_t cnt_reset;
	uint64_t buf_size;
	uint64_t intr_thres; /* the entries with which the buffer is full */
	uint64_t reserved[6];
};

struct pfm_ds_area_core {
	uint64_t bts_buf_base, bts_index, bts_abs_max, bts_intr_thres;
	uint64_t pebs_buf_base, pebs_index, pebs_abs_max, pebs_intr_thres;
	uint64_t pebs_cnt_reset;
};

struct pfm_pebs_core_smpl_hdr {
	uint64_t overflows;
	uint64_t buf_size;
	uint64_t start_offs; /* from the header's end to the first entry */
	uint32_t version;
	uint32_t reserved1;
	uint64_t reserved2[5];
	struct pfm_ds_area_core ds;
};

/*
 * The "ring" sampling format has a ring for each CPU, or just one in a
 * system-wide context. A full ring does not mask the context, but counts the
 * samples that it loses. This is the only format for groups. The reader maps it
 * shared and writable, because it has to move the tails.
 */

#define PFM_RING_SMPL_NAME    "ring"
#define PFM_RING_SMPL_VERSION 0x10000

#define PFM_RING_CALLCHAIN 0x001 /* record frame-pointer stacks */
#define PFM_RING_STACK	   0x010 /* copy the user's registers and stack */
#define PFM_RING_SYMBOLS   0x020 /* name the eBPF programs in samples */
#define PFM_RING_TASKS	   0x100 /* report forks, names, exits and mappings */
#define PFM_RING_DATA	   0x200 /* with that, mappings of data too */

#define PFM_RING_MIN_SIZE   4096
#define PFM_RING_MAX_FRAMES 127
#define PFM_RING_MAX_STACK  65528

/**
 * struct pfm_ring_smpl_arg - what a context's rings are to be
 * @ring_size: the bytes in each ring of samples, a power of two
 * @flags: PFM_RING_*
 * @stack_size: with PFM_RING_STACK, the most bytes of stack in a sample. It is
 *	a multiple of 8, and at most a quarter of @ring_size
 * @task_ring_size: with PFM_RING_TASKS, the bytes in the task ring, a power of
 *	two
 * @reserved: zero
 */
struct pfm_ring_smpl_arg {
	uint32_t ring_size;
	uint32_t flags;
	uint32_t stack_size;
	uint32_t task_ring_size;
	uint64_t reserved[6];
};

/**
 * struct pfm_ring_smpl_hdr - the start of the mapping
 * @version: PFM_RING_SMPL_VERSION
 * @nr_rings: the number of rings of samples. The task ring, if there is one,
 *	comes after them, and so has this number
 * @ring_size: the bytes in each ring of samples
 * @data_offset: ring n's bytes are at @data_offset + n * @ring_size
 * @map_size: the bytes in the whole mapping
 * @task_ring_size: the bytes in the task ring, or 0 if there is none
 * @watermark: the reader writes this. PFM_MSG_RING is sent when a ring has this
 *	many unread bytes. 0 stands for a quarter of the ring
 * @created: when the context was created, on the clock of the samples. That is
 *	CLOCK_MONOTONIC, without the offset of any time namespace
 * @created_real: the same instant by CLOCK_REALTIME, in nanoseconds
 * @reserved: zero
 *
 * A struct pfm_ring for each ring follows the header.
 */
struct pfm_ring_smpl_hdr {
	uint32_t version;
	uint32_t nr_rings;
	uint32_t ring_size;
	uint32_t data_offset;
	uint64_t map_size;
	uint32_t task_ring_size;
	uint32_t watermark;
	uint64_t created;
	uint64_t created_real;
	uint64_t reserved[2];
};

/*
 * The head and the tail count bytes, and do not wrap at the end of the ring:
 * take them modulo ring_size. Load the head with acquire ordering, and store
 * the tail with release ordering.
 */
struct pfm_ring {
	uint32_t head; /* the kernel writes this */
	uint32_t tail; /* the reader writes this */
	uint64_t lost; /* samples, or tasks' reports, that found no room */
	uint64_t reserved[6];
};

#define PFM_SAMPLE_PAD	   0x1 /* filler to the ring's end: only size is valid */
#define PFM_SAMPLE_KERNEL  0x2	/* ip is in the kernel */
#define PFM_SAMPLE_PRECISE 0x4	/* from PEBS or IBS, with the data_* fields */
#define PFM_SAMPLE_WEIGHT  0x8	/* its counter is paced, so it has a weight */
#define PFM_SAMPLE_STACK   0x10 /* it ends with a struct pfm_ring_stack */
#define PFM_SAMPLE_REPORT  0x20 /* this is no sample, but a struct pfm_report */
#define PFM_SAMPLE_EXACT   0x40 /* precise, and ip is not the next instruction */

/*
 * A sample never wraps round the ring's end. It is followed by 64-bit words:
 * the values of its reg_smpl_pmds in ascending order, then its kernel frames,
 * then its user frames. Frames go from the innermost out, starting with ip. The
 * weight and the stack come last, in that order, if its flags say so.
 *
 * The period is the number of events since the previous sample. The weight is
 * the number that this one stands for in a profile.
 */
struct pfm_ring_sample {
	uint32_t size;	/* in bytes, with what follows: a multiple of 8 */
	uint32_t flags; /* PFM_SAMPLE_* */
	uint32_t pid;
	uint32_t tid;
	uint32_t cpu;
	uint16_t set;
	uint16_t ovfl_pmd;
	uint16_t nr_pmds;
	uint16_t nr_kernel_frames;
	uint16_t nr_user_frames;
	uint16_t instr_latency; /* cycles of a precise access's instruction */
	uint64_t time;		/* CLOCK_MONOTONIC, in nanoseconds */
	uint64_t ip;
	uint64_t period;
	uint64_t eventid;
	uint64_t data_addr;
	uint32_t data_source;
	uint32_t data_latency;
	char comm[16];
};

#define PFM_STACK_REGS 20

/**
 * struct pfm_ring_stack - what it takes to unwind a thread's user stack
 * @word_size: 8 if the thread runs 64-bit code, and otherwise 4
 * @size: how many bytes of its stack follow, from the stack pointer up. It is a
 *	multiple of 8
 * @regs: ax, bx, cx, dx, si, di, bp, sp, ip, flags, cs, ss, and r8 to r15. One
 *	that is not known is 0
 */
struct pfm_ring_stack {
	uint32_t word_size;
	uint32_t size;
	uint64_t regs[PFM_STACK_REGS];
};

/*
 * Reports tell what the addresses and ids in samples stand for. A symbol comes
 * just before the sample that needs it. All other reports go to the task ring.
 */

#define PFM_REPORT_FORK	   1 /* pfm_report_task: a new thread or process */
#define PFM_REPORT_NAME	   2 /* pfm_report_task: a thread's name */
#define PFM_REPORT_EXEC	   3 /* pfm_report_task: a new program, and its name */
#define PFM_REPORT_EXIT	   4 /* pfm_report_task */
#define PFM_REPORT_MAPPING 5 /* pfm_report_mapping */
#define PFM_REPORT_SYMBOL  6 /* pfm_report_symbol */

/* Every report starts with this. Its ids and its time are as in a sample. */
struct pfm_report {
	uint32_t size;	/* in bytes, with what follows: a multiple of 8 */
	uint32_t flags; /* PFM_SAMPLE_REPORT */
	uint32_t pid;
	uint32_t tid;
	uint32_t cpu;
	uint32_t type; /* PFM_REPORT_*; skip one that you do not know */
	uint64_t time;
};

/* At a fork the parent is the thread that forked, and otherwise getppid()'s. */
struct pfm_report_task {
	struct pfm_report report;
	uint32_t parent_pid;
	uint32_t parent_tid;
	char comm[16];
};

#define PFM_BUILD_ID_MAX    20
#define PFM_BUILD_ID_UNREAD (-1)

/**
 * struct pfm_report_mapping - a mapping, which replaces any at its addresses
 * @report: says whose it is
 * @start: its first address
 * @length: its bytes
 * @offset: where in the file it starts
 * @inode: the file's inode, or 0 if there is no file
 * @major: the major number of the file's device
 * @minor: the minor number
 * @generation: the inode's generation
 * @prot: PROT_READ, PROT_WRITE and PROT_EXEC
 * @map_flags: MAP_SHARED or MAP_PRIVATE
 * @build_id_size: the bytes in @build_id, or 0 if the file has none. The module
 *	looks only at a file's first page, and only if that is in memory. When
 *	that is not enough to tell, this is PFM_BUILD_ID_UNREAD
 * @build_id: the file's GNU build id
 * @reserved: zero
 *
 * A name follows, with at least one NUL. It is the file's path, or one of
 * "[vdso]", "[heap]", "[stack]" and the like, "//anon" and "//toolong".
 */
struct pfm_report_mapping {
	struct pfm_report report;
	uint64_t start;
	uint64_t length;
	uint64_t offset;
	uint64_t inode;
	uint32_t major;
	uint32_t minor;
	uint32_t generation;
	uint32_t prot;
	uint32_t map_flags;
	int32_t build_id_size;
	uint8_t build_id[PFM_BUILD_ID_MAX];
	uint32_t reserved;
};

/* This is code that the kernel has generated. Its name follows, as above. */
struct pfm_report_symbol {
	struct pfm_report report;
	uint64_t start;
	uint64_t length;
};

/**
 * struct pfarg_cursor - how far PFM_IOC_REPORT_TASKS has got; it starts zeroed
 * @done: becomes 1 when everything has been reported
 * @task: the module's own
 * @process: the module's own
 * @reserved: zero
 * @address: the module's own
 */
struct pfarg_cursor {
	uint32_t done;
	uint32_t task;
	uint32_t process;
	uint32_t reserved;
	uint64_t address;
};

/* PFM_IOC_PACE takes at most this many samples a second. */
#define PFM_MAX_FREQUENCY 100000

/*
 * A fast read takes no system call. A thread maps one read-only page at
 * PFM_FAST_OFFSET, and arms it by giving PFM_IOC_ARM_FAST a list of counters.
 * That thread, and no other, can then compute each count from the page as
 *
 *	value + ((rdpmc(index) - start) & mask)
 *
 * The result is valid if the page's seq was not 0 before the read, and is the
 * same after it. A forked child sees a page of zeroes.
 */

#define PFM_FAST_OFFSET 0x40000000
#define PFM_FAST_MAX	64

struct pfm_fast_counter {
	uint64_t value;
	uint64_t start;
	uint64_t mask;
	uint32_t index;
	uint32_t reserved;
};

/**
 * struct pfm_fast_page - what a fast read needs
 * @seq: changes whenever the rest does, and is 0 while the rest is not valid
 * @epoch: one reg_epoch (see struct pfarg_timed) for all the page's counters.
 *	It changes when any counter's does, and is 0 while any counter's is 0
 * @limits: the context's PFM_LIMIT_*, when the page was last written
 * @reserved: zero
 * @counters: in the order in which they were armed
 */
struct pfm_fast_page {
	uint32_t seq;
	uint32_t epoch;
	uint32_t limits;
	uint32_t reserved[5];
	struct pfm_fast_counter counters[PFM_FAST_MAX];
};

/**
 * struct pfarg_fast - arm a page, until the next unload, exec or arming
 * @page: address at which the calling thread mapped it
 * @regs: address of the counters, an array of struct pfarg_pmr
 * @count: their number, at most PFM_FAST_MAX
 * @reserved: zero
 */
struct pfarg_fast {
	uint64_t page;
	uint64_t regs;
	uint32_t count;
	uint32_t reserved;
};

/**
 * struct pfarg_setup - the arguments of four ioctls, for PFM_IOC_SETUP
 * @create: the argument of PFM_IOC_CREATE
 * @pmcs: the argument of PFM_IOC_WRITE_PMC_VALUES
 * @pmds: the argument of PFM_IOC_WRITE_PMD_VALUES
 * @load: the argument of PFM_IOC_LOAD
 */
struct pfarg_setup {
	struct pfarg_create create;
	struct pfarg_vec pmcs;
	struct pfarg_vec pmds;
	struct pfarg_load load;
};

/* Who holds the counters */

/* The caller may not see whose the context is, or what it measures. */
#define PFM_HOLDER_HIDDEN 0x80000000u
/* The process that created it has ended, and another may have that id now. */
#define PFM_HOLDER_ENDED 0x40000000u

/* This has room for every PMC, with another value on each kind of core. */
#define PFM_HOLDER_PMCS 64

/**
 * struct pfarg_holder - one of the machine's contexts, and one of its sets
 * @id: its id, which no other context ever has. The caller sets this to ask for
 *	the first context with this id or a higher one
 * @set_index: the caller sets this to ask for the first set (0), the second...
 * @nr_sets: the number of its sets, or 0 if it is not loaded
 * @flags: its PFM_FL_*
 * @state: its PFM_STATE_*, and PFM_HOLDER_*
 * @uid: the user who created it
 * @pid: the process that created it
 * @target: its CPU, or the id of its oldest thread
 * @live: how many threads it is loaded on, or 1 for a CPU
 * @comm: the name which that process had then
 * @set_id: the set's id
 * @nr_pmcs: the number of @pmcs, or 0 if there is no such set
 * @reserved: zero
 * @counters: the PMDs that count in the set, as a bitmap
 * @sampled: those of them that have been given a period
 * @pmcs: the PMCs that have been written in the set. One that is not the same
 *	on all kinds of core has an element for each, with PFM_REGFL_KIND()
 *
 * Ids are those of the caller's namespaces. That of a thread or a process is 0
 * if it has none there, or if the thread has exited.
 *
 * Of a hidden context, the caller learns only the id, PFM_STATE_LOADED, and the
 * flags PFM_FL_SYSTEM_WIDE, PFM_FL_SHARE and PFM_FL_PRIORITY.
 */
struct pfarg_holder {
	uint64_t id;
	uint32_t set_index;
	uint32_t nr_sets;
	uint32_t flags;
	uint32_t state;
	uint32_t uid;
	uint32_t pid;
	uint32_t target;
	uint32_t live;
	char comm[16];
	uint32_t set_id;
	uint32_t nr_pmcs;
	uint64_t reserved[4];
	uint64_t counters[PFM_PMD_BV];
	uint64_t sampled[PFM_PMD_BV];
	struct pfarg_pmr pmcs[PFM_HOLDER_PMCS];
};

/* These bits say who else has, or wants, the core's counters. */
#define PFM_OTHER_PERF	   0x1 /* perf has them, perhaps for the NMI watchdog */
#define PFM_OTHER_FIRMWARE 0x2 /* firmware has some: see unavailable_pmds */
#define PFM_OTHER_PAUSED   0x4 /* the module has paused the NMI watchdog */

/*
 * The ioctls follow. Beside each one that takes a struct pfarg_vec is the type
 * of its elements.
 */

#define PFM_IOC_MAGIC 0xe2

#define PFM_IO(nr)	   _IO(PFM_IOC_MAGIC, nr)
#define PFM_IOR(nr, type)  _IOR(PFM_IOC_MAGIC, nr, type)
#define PFM_IOW(nr, type)  _IOW(PFM_IOC_MAGIC, nr, type)
#define PFM_IOWR(nr, type) _IOWR(PFM_IOC_MAGIC, nr, type)
#define PFM_IOV(nr)	   PFM_IOW(nr, struct pfarg_vec)

#define PFM_IOC_CREATE		 PFM_IOW(0, struct pfarg_create)
#define PFM_IOC_WRITE_PMCS	 PFM_IOV(1) /* pfarg_pmc */
#define PFM_IOC_WRITE_PMDS	 PFM_IOV(2) /* pfarg_pmd */
#define PFM_IOC_READ_PMDS	 PFM_IOV(3) /* pfarg_pmd */
#define PFM_IOC_LOAD		 PFM_IOW(4, struct pfarg_load)
#define PFM_IOC_START		 PFM_IOW(5, struct pfarg_start) /* or NULL */
#define PFM_IOC_STOP		 PFM_IO(6)
#define PFM_IOC_RESTART		 PFM_IO(7)
#define PFM_IOC_CREATE_SETS	 PFM_IOV(8)  /* pfarg_setdesc */
#define PFM_IOC_GETINFO_SETS	 PFM_IOV(9)  /* pfarg_setinfo */
#define PFM_IOC_DELETE_SETS	 PFM_IOV(10) /* pfarg_setdesc */
#define PFM_IOC_UNLOAD		 PFM_IO(11)
#define PFM_IOC_WRITE_PMC_VALUES PFM_IOV(12) /* pfarg_pmr */
#define PFM_IOC_WRITE_PMD_VALUES PFM_IOV(13) /* pfarg_pmr */
#define PFM_IOC_READ_PMD_VALUES	 PFM_IOV(14) /* pfarg_pmr */
#define PFM_IOC_WRITE_PMD_ATTRS	 PFM_IOV(15) /* pfarg_pmd_attr */
#define PFM_IOC_READ_PMD_ATTRS	 PFM_IOV(16) /* pfarg_pmd_attr */
#define PFM_IOC_GET_SET_STATS	 PFM_IOV(17) /* pfarg_set_info */
#define PFM_IOC_GET_REGISTERS	 PFM_IOR(18, struct pfarg_sinfo)
#define PFM_IOC_GET_REASON	 PFM_IOR(19, struct pfarg_reason)
#define PFM_IOC_GET_INFO	 PFM_IOR(20, struct pfarg_info)
#define PFM_IOC_SET_LABEL	 PFM_IOW(21, struct pfarg_label)
#define PFM_IOC_FIND		 PFM_IOW(22, uint32_t) /* a thread id */
#define PFM_IOC_GET_MEMBER	 PFM_IOWR(23, struct pfarg_member)
#define PFM_IOC_CONTROL		 PFM_IOW(24, struct pfarg_control)
#define PFM_IOC_ARM_FAST	 PFM_IOW(25, struct pfarg_fast)
#define PFM_IOC_SET_PERIODS	 PFM_IOV(26) /* pfarg_pmr */
#define PFM_IOC_SETUP		 PFM_IOW(27, struct pfarg_setup)
#define PFM_IOC_READ_TIMED	 PFM_IOV(28) /* pfarg_timed */
#define PFM_IOC_ALLOW_COUNTERS	 PFM_IOV(29) /* pfarg_pmr */
#define PFM_IOC_GET_HOLDER	 PFM_IOWR(30, struct pfarg_holder)
#define PFM_IOC_GET_OTHERS	 PFM_IOR(31, uint32_t) /* PFM_OTHER_* */
#define PFM_IOC_ADD_TARGET	 PFM_IOW(32, uint32_t) /* a thread id */
#define PFM_IOC_PACE		 PFM_IOV(33)	       /* pfarg_pmr */
#define PFM_IOC_REPORT_TASKS	 PFM_IOWR(34, struct pfarg_cursor)
#define PFM_IOC_READ_SOFTWARE	 PFM_IOWR(35, struct pfarg_software)
#define PFM_IOC_SET_CGROUP	 PFM_IOW(36, int32_t) /* a descriptor */
#define PFM_IOC_READ_BY_KIND	 PFM_IOV(37)	      /* pfarg_by_kind */

/* The ioctls are numbered from 0 to this, without a gap. */
#define PFM_IOC_MAXNR _IOC_NR(PFM_IOC_READ_BY_KIND)

#ifndef __KERNEL__
/* perfmon2 programs know the structures by these names. */
typedef struct pfarg_ctx pfarg_ctx_t;
typedef struct pfarg_load pfarg_load_t;
typedef struct pfarg_start pfarg_start_t;
typedef struct pfarg_sinfo pfarg_sinfo_t;
typedef struct pfarg_pmr pfarg_pmr_t;
typedef struct pfarg_pmc pfarg_pmc_t;
typedef struct pfarg_pmd pfarg_pmd_t;
typedef struct pfarg_pmd_attr pfarg_pmd_attr_t;
typedef struct pfarg_setdesc pfarg_setdesc_t;
typedef struct pfarg_setdesc pfarg_set_desc_t;
typedef struct pfarg_setinfo pfarg_setinfo_t;
typedef struct pfarg_set_info pfarg_set_info_t;
typedef struct pfarg_ovfl_msg pfarg_ovfl_msg_t;
typedef union pfarg_msg pfarg_msg_t;
typedef struct pfm_dfl_smpl_arg pfm_dfl_smpl_arg_t;
typedef struct pfm_dfl_smpl_hdr pfm_dfl_smpl_hdr_t;
typedef struct pfm_dfl_smpl_entry pfm_dfl_smpl_entry_t;
typedef struct pfm_pebs_smpl_arg pfm_pebs_smpl_arg_t;
typedef struct pfm_pebs_smpl_hdr pfm_pebs_smpl_hdr_t;
typedef struct pfm_pebs_core_smpl_entry pfm_pebs_core_smpl_entry_t;
typedef struct pfm_pebs_nhm_smpl_entry pfm_pebs_nhm_smpl_entry_t;
#endif

#endif /* _PERFMON_V2_H */
