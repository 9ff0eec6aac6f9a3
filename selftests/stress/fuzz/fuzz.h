/* SPDX-License-Identifier: MIT */
/*
 * A fuzzer of the module's interface. It runs in rounds. In each, a few players
 * (threads, in several processes) take random steps on shared descriptors, and
 * spawn more players. A step's choices follow from its player's seed alone, so
 * a replay makes the same calls; how they interleave is up to the machine.
 */
#ifndef FUZZ_H
#define FUZZ_H

#include <errno.h>
#include <stddef.h>
#include <unistd.h>

#include "../../module/support/support.h"

#define PAGE	     4096ul
#define LENGTH(list) (sizeof(list) / sizeof((list)[0]))

/* Descriptors at fixed numbers, so that they are found again after an exec. */
enum {
	FD_BOARD = 90,
	FD_ALIVE,   /* a pipe, which hangs up when the last player has gone */
	FD_PROGRAM, /* this one, */
	FD_SETUID,  /* a set-uid copy, */
	FD_OTHER,   /* and the other word size's */
	FD_CGROUP,  /* the directory of one that players enter and leave */
	FD_SLOTS = 100,
};

#define NR_SLOTS   4
#define NR_SEATS   8
#define NR_IOCTLS  (_IOC_NR(PFM_IOC_SET_CGROUP) + 1)
#define POKE	   SIGURG /* ends any sleep, and is harmless during an exec */
#define POKE_MS	   200
#define PLAYER_UID TEST_UID

/* States that a run must reach to have tested anything. */
enum feat {
	FEAT_THREAD,
	FEAT_CPU,
	FEAT_MASKED,
	FEAT_MESSAGE,
	FEAT_BUFFER_SAMPLE,
	FEAT_RING_SAMPLE,
	FEAT_WEIGHT,
	FEAT_STACK,
	FEAT_REPORT,
	FEAT_SET_SWITCH,
	FEAT_INHERITED,
	FEAT_FAST_READ,
	FEAT_EXEC,
	FEAT_UNPRIVILEGED,
	FEAT_WITNESS,
	FEAT_SHARING_WITNESS,
	FEAT_MARKED_WITNESS,
	FEAT_VISIT,
	FEAT_WAITED,
	FEAT_SOFTWARE,
	FEAT_MOVE,
	FEAT_PEBS,
	FEAT_LBR,
	FEAT_OFFCORE,
	FEAT_UNCORE,
	FEAT_IBS,
	NR_FEATS
};

/* What everybody shares. The layout is the same in both word sizes. */
struct board {
	uint32_t calls[2]; /* by 32-bit and by 64-bit players */
	uint32_t granted[NR_IOCTLS];
	uint32_t feats[NR_FEATS];
	uint32_t findings;
	uint32_t miscounts; /* by the witnesses */
	uint32_t trace;
	uint32_t cpus;

	/* This round's */
	uint32_t system_wide; /* contexts in 8 */
	uint32_t sharing;     /* contexts in 8 */
	uint32_t privileged;  /* whether any player is */
	uint32_t over;
	pid_t seats[NR_SEATS]; /* players, for others to pick on */
	pid_t witnesses[2];    /* the second one shares */
};

extern struct board *board;

static inline void count(uint32_t *counter)
{
	__atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

static inline void reached(enum feat feat, bool condition)
{
	if (condition)
		count(&board->feats[feat]);
}

static inline bool round_is_over(void)
{
	return __atomic_load_n(&board->over, __ATOMIC_RELAXED);
}

/* choose.c: each thread has its own sequence. */
void choose_from(uint64_t seed);
uint64_t any_bits(void);
unsigned int below(unsigned int n);
#define one_in(n) (!below(n))
#define one_of(...)                                      \
	({                                               \
		const uint64_t list[] = { __VA_ARGS__ }; \
		list[below(LENGTH(list))];               \
	})

uint32_t some_flags(uint32_t known);
uint32_t some_sharing(void);
uint64_t some_value(void);
uint64_t some_period(void);
void some_pmds(uint64_t bitmap[PFM_PMD_BV]);
uint64_t some_control(unsigned int pmc);
uint16_t some_pmc(void);
uint16_t some_pmd(void);
uint16_t some_set(void);
uint32_t some_member(void);
pid_t some_player(void);
uint32_t some_target(void);
int some_slot(void);
void favour_slot(int fd); /* the thread's latest load */
void learn_registers(void);

/* call.c */
void finding(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool is_root(void);

/* Memory for arguments, right before a hole, and where to keep mappings. */
void set_up_scratch(void);
void *scratch(size_t size);
char *window(int fd);
#define WINDOW_SIZE (64 * PAGE)

/* An ioctl, whose result is checked against the manual. */
int call(int fd, unsigned long request, void *arg);
int call_array(int fd, unsigned long request, const void *array,
	       unsigned int length, uint32_t member);
/* Now and then, these spoil what they are given. */
void *maybe_bad(void *address);
void maybe_garble(void *bytes, size_t size);

/* The steps. Each acts on the descriptor @fd, or from it. */
typedef void step_t(int fd);

/* contexts.c */
step_t step_create, step_find, step_session, step_load, step_start, step_stop;
step_t step_restart, step_unload, step_info, step_label, step_member;
step_t step_control, step_unknown, step_visit;

/* profiles.c */
step_t step_pace, step_add_target, step_report_tasks, step_map_code;
void describe_rings(struct pfm_ring_smpl_arg *arg);

/* software.c */
step_t step_read_software, step_set_cgroup, step_move;

/* holders.c */
step_t step_holders;

/* registers.c */
step_t step_write_pmcs, step_write_pmds, step_read_pmds, step_create_sets;
step_t step_delete_sets, step_describe_sets, step_allow, program_counters;
void put_pmc(int fd, uint16_t set, uint16_t reg, uint64_t value,
	     uint32_t flags);
/* @sampled is a bitmap of PMDs that its samples must hold, or NULL. */
void put_pmd(int fd, uint16_t set, uint16_t reg, const uint64_t *sampled);

/* units.c: Nehalem's. Each needs several registers to agree. */
void program_unit(int fd, bool system_wide, bool pebs);
step_t check_unit;

/* Whether this processor has the unit that @feat needs, if it needs one. */
bool can_reach(enum feat feat);

/* files.c */
step_t step_close, step_dup, step_read, step_poll, step_async, step_map;
step_t step_remap, step_consume, step_fast;

/* player.c */
void prepare_process(void);
void fill_slots(void);
void play(uint64_t seed, unsigned int steps) __attribute__((noreturn));
void drop_root(void);

/* bystanders.c: each returns when the round is over. */
void witness(void);
void sharing_witness(void);
void disturb_machine(void);

#endif /* FUZZ_H */
