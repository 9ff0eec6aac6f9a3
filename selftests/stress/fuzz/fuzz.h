/* SPDX-License-Identifier: MIT */
/*
 * A fuzzer of the module's interface. It runs in rounds. In each, a few players
 * (threads, in several processes) take random steps on shared descriptors, and
 * spawn more players. Each step's choices start from a seed of its own, so a
 * replay takes the same steps; how they interleave is up to the machine.
 */
#ifndef FUZZ_H
#define FUZZ_H

#include <errno.h>
#include <stddef.h>
#include <unistd.h>

#include "../../module/support/support.h"

#define PAGE	     4096ul
#define LENGTH(list) (sizeof(list) / sizeof((list)[0]))

/* These descriptors have fixed numbers, so that they are found after an exec. */
enum {
	FD_BOARD = 90,
	FD_ALIVE,	/* This pipe hangs up when the last player has gone. */
	FD_PROGRAM,	/* This is the fuzzer's own file. */
	FD_SETUID,	/* This is a set-uid copy of it. */
	FD_OTHER,	/* This is the fuzzer in the other word size. */
	FD_CGROUP,	/* Players enter and leave this cgroup. */
	FD_SLOTS = 100, /* From here on are the contexts that players share. */
};

#define NR_SLOTS  4
#define NR_SEATS  8
#define NR_IOCTLS (PFM_IOC_MAXNR + 1)

/* This signal ends any sleep, and is harmless during an exec. */
#define POKE	SIGURG
#define POKE_MS 50

#define GROUP_FLAGS                                          \
	(PFM_FL_INHERIT_THREADS | PFM_FL_INHERIT_PROCESSES | \
	 PFM_FL_WHOLE_PROCESS)

/* A run must reach these states to have tested anything. goals.c names them. */
enum goal {
	GOAL_THREAD,
	GOAL_CPU,
	GOAL_UNPRIVILEGED,
	GOAL_MASKED,
	GOAL_BLOCKED,
	GOAL_SET_SWITCH,
	GOAL_INHERITED,
	GOAL_EXEC,
	GOAL_FAST_READ,
	GOAL_BUFFER_SAMPLE,
	GOAL_RING_SAMPLE,
	GOAL_CALL_CHAIN,
	GOAL_STACK,
	GOAL_SOFTWARE,
	GOAL_MOVE,
	GOAL_CGROUP,
	GOAL_WATCHDOG,
	GOAL_WITNESS,
	GOAL_SHARING_WITNESS,
	GOAL_MARKED_WITNESS,
	GOAL_VISIT,
	GOAL_BOTH_KINDS,
	GOAL_FIXED,
	GOAL_PEBS_RECORD,
	GOAL_PRECISE,
	GOAL_DATA_ADDRESS,
	GOAL_LBR,
	GOAL_CALL_STACK,
	GOAL_OFFCORE,
	GOAL_FRONTEND,
	GOAL_TOPDOWN,
	GOAL_UNCORE,
	GOAL_NORTHBRIDGE,
	GOAL_IBS_OP,
	GOAL_IBS_FETCH,
	GOAL_PAIR,
	NR_GOALS
};

/* A run must also see each of the interface's constants of these sorts at work. */
enum sort {
	SEEN_FLAGS,	   /* the PFM_FL_* of started contexts */
	SEEN_LIMITS,	   /* PFM_LIMIT_* */
	SEEN_SAMPLE_FLAGS, /* PFM_SAMPLE_* */
	SEEN_MESSAGES,	   /* a bit for each PFM_MSG_* */
	SEEN_REPORTS,	   /* a bit for each PFM_REPORT_* */
	SEEN_OPS,	   /* a bit for each PFM_OP_* that has succeeded */
	NR_SORTS
};

/*
 * A counter with a short period that also counts the kernel leaves its CPU time
 * for little but interrupts. So most rounds have only one of the two.
 */
enum climate {
	SHORT_PERIODS,
	KERNEL_MODE,
	STORMS, /* These rounds have both, and periods of a few events too. */
};

/* All processes share the board. Its layout is the same in both word sizes. */
struct board {
	uint32_t calls[2]; /* by 32-bit and by 64-bit players */
	uint32_t granted[NR_IOCTLS];
	uint32_t goals[NR_GOALS];
	uint32_t seen[NR_SORTS];
	uint32_t findings;
	uint32_t miscounts; /* by the witnesses */
	uint32_t trace;	    /* Every step and call is to be printed. */
	uint32_t cpus;

	/* The rest describes the current round. */
	uint32_t system_wide; /* So many contexts in 8 are system-wide. */
	uint32_t sharing;     /* So many contexts in 8 share. */
	uint32_t climate;     /* This is an enum climate. */
	uint32_t privileged;  /* Some players are root. */
	uint32_t watchdog;    /* The NMI watchdog was on at the start. */
	uint32_t over;
	uint32_t steps;	       /* The players have begun so many. */
	uint32_t unguarded;    /* So many have no timer yet to POKE them. */
	pid_t seats[NR_SEATS]; /* Players find each other here. */
	pid_t witnesses[2];    /* The second one shares. */
};

extern struct board *board;

static inline void count(uint32_t *counter)
{
	__atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

static inline void reached(enum goal goal, bool condition)
{
	if (condition)
		count(&board->goals[goal]);
}

static inline void saw(enum sort sort, uint32_t bits)
{
	__atomic_fetch_or(&board->seen[sort], bits, __ATOMIC_RELAXED);
}

static inline uint64_t calls_made(void)
{
	return (uint64_t)__atomic_load_n(&board->calls[0], __ATOMIC_RELAXED) +
	       __atomic_load_n(&board->calls[1], __ATOMIC_RELAXED);
}

static inline bool round_is_over(void)
{
	return __atomic_load_n(&board->over, __ATOMIC_RELAXED);
}

/* goals.c */

/* Returns whether the run has reached all that this machine allows. */
bool went_everywhere(void);
void list_goals(void);

/* choose.c: each thread has its own sequence of random numbers. */
void learn_registers(void);
void choose_from(uint64_t seed);
uint64_t any_bits(void);
unsigned int below(unsigned int n);
#define one_in(n) (!below(n))
#define one_of(...)                                      \
	({                                               \
		const uint64_t list[] = { __VA_ARGS__ }; \
		list[below(LENGTH(list))];               \
	})

/* While a thread is careful, it makes no slip, so its calls mostly succeed. */
void be_careful(bool on);
bool slips(unsigned int once_in);

bool wants_kernel_mode(void);
uint32_t some_flags(uint32_t known);
uint32_t some_context_flags(void);
uint32_t some_sharing(void);
uint32_t some_kinds(void);
uint64_t some_value(void);
uint64_t some_period(void);
uint64_t some_long_period(void);
uint64_t some_period_for(unsigned int pmd);
uint64_t some_timeout(void);
void some_pmds(uint64_t bitmap[PFM_PMD_BV]);
uint64_t some_control(unsigned int pmc);
uint16_t some_pmc(void);
uint16_t some_pmd(void);
uint16_t some_set(void);
uint32_t some_member(void);
pid_t some_player(void);
uint32_t some_target(void);
uint32_t some_cpu(void);

/* Half of the time, some_slot() returns the one that the thread last favoured. */
int some_slot(void);
void favour_slot(int fd);

/* call.c */
void finding(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool is_root(void);

/* scratch() returns zeroed memory for an argument, right before a hole. */
void set_up_scratch(void);
void *scratch(size_t size);

/* This is where the calling thread keeps its mapping of a descriptor. */
char *window(int fd);
#define WINDOW_SIZE (64 * PAGE)

/* These make an ioctl, and check its result against the manual. */
int call(int fd, unsigned long request, void *arg);
int call_array(int fd, unsigned long request, const void *array,
	       unsigned int length, uint32_t member);

/* Unlike call_array(), this never spoils its argument. */
int call_plainly(int fd, unsigned long request, void *array,
		 unsigned int length);

/* Now and then, these spoil what they are given. */
void *maybe_bad(void *address);
void maybe_garble(void *bytes, size_t size);

/* A step acts on the slot @fd, or fills it. */
typedef void step_t(int fd);

/* contexts.c */
enum format {
	NO_FORMAT,
	DEFAULT,
	RING,
	PEBS,
	PEBS_CORE,
	UNKNOWN_FORMAT
};

enum format some_format(uint32_t flags);
int open_device(void);
bool create_context(int fd, uint32_t flags, enum format format);
void put_in_slot(int fd, int slot);
step_t step_create, step_set_up, step_find, step_load, step_start, step_stop;
step_t step_restart, step_unload, step_info, step_label, step_member;
step_t step_control, step_unknown;
bool get_info(int fd, struct pfarg_info *info);

/* sessions.c */

#define MAX_UNITS 2 /* in one session */

/**
 * struct proof - PMDs that start from 0, and so show whether a unit has worked
 * @goal: what has been reached if any of them has changed
 * @first: the first of them
 * @count: their number
 */
struct proof {
	enum goal goal;
	uint16_t first, count;
};

/**
 * struct session - a context that one step takes from its creation to its results
 * @fd: its descriptor
 * @flags: its PFM_FL_*
 * @format: its sampling format
 * @set: the set that has the units, and that is started first
 * @needs_time: its periods are long, so it needs more work than others
 * @proofs: what to read afterwards
 * @nr_proofs: the number of those
 */
struct session {
	int fd;
	uint32_t flags;
	enum format format;
	uint16_t set;
	bool needs_time;
	struct proof proofs[MAX_UNITS];
	unsigned int nr_proofs;
};

step_t step_session, step_private_session, step_visit, profile_the_exec;

/* registers.c */
step_t step_write_pmcs, step_write_pmds, step_read_pmds, step_read_timed;
step_t step_create_sets, step_delete_sets, step_describe_sets, step_allow;

/* These write a register of the session's set, and return whether that worked. */
bool put_pmc(const struct session *s, uint16_t reg, uint64_t value,
	     uint32_t flags);
bool put_zero(const struct session *s, uint16_t reg);

/* This gives a counter periods. @sampled is a bitmap for its samples, or NULL. */
bool put_periods(const struct session *s, uint16_t reg,
		 const uint64_t *sampled);

/* This makes some sets, with events and periods, and chooses @s->set. */
void program_counters(struct session *s);

/* units.c */
step_t step_unit;
void learn_units(void);
void program_units(struct session *s);
void check_units(const struct session *s);

/* Returns false if @goal needs a unit that this processor lacks. */
bool has_unit_for(enum goal goal);

/* profiles.c */
step_t step_pace, step_add_target, step_report_tasks, step_map_code;
void describe_rings(struct pfm_ring_smpl_arg *arg);

/* samples.c */
step_t step_consume;
void check_address(uint64_t address);

/* This checks every record, so nobody else may have used the context. */
void consume_private(int fd);

/* software.c */
step_t step_read_software, step_set_cgroup, step_move;

/* holders.c */
step_t step_holders;

/* files.c */
step_t step_close, step_dup, step_read, step_poll, step_async, step_map;
step_t step_remap, step_fast;
bool map_window(int fd, size_t size, int protection, int flags, off_t offset);

/* work.c */
step_t step_work, step_migrate;
void compute(void);
void move_to_cpu(pid_t tid, unsigned int cpu);
void run_a_child(void);

/* bursts.c */
step_t step_burst;

/* player.c */
void prepare_process(void);
void fill_slots(void);
void play(uint64_t seed, unsigned int steps) __attribute__((noreturn));
void drop_root(void);

/* This is play(), for a player that has been counted in board->unguarded. */
void play_unguarded(uint64_t seed, unsigned int steps)
	__attribute__((noreturn));

/* witness.c: each returns when the round is over. */
void witness(void);
void sharing_witness(void);

/* disturb.c */
void disturb_machine(void); /* It returns when the round is over. */
void start_watchdog(void);
void check_watchdog(void);

#endif /* FUZZ_H */
