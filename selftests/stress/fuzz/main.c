// SPDX-License-Identifier: MIT
/* The fuzzer's referee: starts each round, keeps it moving, and judges it. */
#include <fcntl.h>
#include <getopt.h>
#include <grp.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "../machine.h"
#include "fuzz.h"
#include "kselftest.h"

#define NR_PLAYERS    3
#define NR_STEPS      500
#define SEARCH_ROUNDS 100	   /* by which it must have been everywhere */
#define ROUND_TIME    (60000 * MS) /* after which the players are told to end */
#define HANG_TIME     (300000 * MS) /* after which they must have */

static const char usage[] =
	"usage: stress_fuzz [OPTION]...\n"
	"  --seed N       the first round's (default 1); each round has the next\n"
	"  --rounds N     play at least N rounds (default 1),\n"
	"  --seconds N    for at least this long,\n"
	"  --calls N      until N ioctls have been made,\n"
	"  --everywhere   and until every state and ioctl has been reached\n"
	"  --other FILE   this program in the other word size, to exec\n"
	"  --replay N     play only round N, and print every step\n";

static const char *const feat_names[NR_FEATS] = {
	[FEAT_THREAD] = "loads on threads",
	[FEAT_CPU] = "loads on CPUs",
	[FEAT_MASKED] = "masked contexts",
	[FEAT_MESSAGE] = "overflow messages",
	[FEAT_BUFFER_SAMPLE] = "buffers with samples",
	[FEAT_RING_SAMPLE] = "rings with samples",
	[FEAT_WEIGHT] = "paced samples",
	[FEAT_STACK] = "samples with stacks",
	[FEAT_REPORT] = "task rings with reports",
	[FEAT_SET_SWITCH] = "sets that took turns",
	[FEAT_INHERITED] = "groups that grew",
	[FEAT_FAST_READ] = "fast reads",
	[FEAT_EXEC] = "execs",
	[FEAT_UNPRIVILEGED] = "loads without privilege",
	[FEAT_WITNESS] = "counts by the witness",
	[FEAT_SHARING_WITNESS] = "whole counts by the sharing witness",
	[FEAT_MARKED_WITNESS] = "marked counts by the sharing witness",
	[FEAT_VISIT] = "loads on a witness",
	[FEAT_WAITED] = "contexts that waited for counters",
	[FEAT_SOFTWARE] = "reads of software events",
	[FEAT_MOVE] = "moves between cgroups",
	[FEAT_PEBS] = "buffers with PEBS records",
	[FEAT_LBR] = "stacks with branches",
	[FEAT_OFFCORE] = "offcore counts",
	[FEAT_UNCORE] = "uncore counts",
	[FEAT_IBS] = "samples of IBS",
};

static struct {
	uint64_t seed, rounds, seconds, calls;
	const char *other;
	bool replay, everywhere;
} options = { .seed = 1, .rounds = 1 };

struct board *board;

static void map_board(void)
{
	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED,
		     FD_BOARD, 0);
	must(board == MAP_FAILED ? -1 : 0);
	learn_registers();
}

static void move_fd(int from, int to)
{
	must(dup2(must(from), to));
	close(from);
}

/* A player has called exec. */
static void resume(const char *role)
{
	char *end;
	uint64_t seed = strtoull(role, &end, 10);

	map_board();
	prepare_process();
	reached(FEAT_EXEC, true);
	play(seed, atoi(end + 1));
}

static void set_up(void)
{
	struct stat device;

	move_fd(memfd_create("board", 0), FD_BOARD);
	must(ftruncate(FD_BOARD, sizeof(*board)));
	map_board();
	board->trace = options.replay;
	board->cpus = nr_cpus();
	move_fd(open("/proc/self/exe", O_RDONLY), FD_PROGRAM);
	move_fd(setuid_copy(FD_PROGRAM), FD_SETUID);
	move_fd(open(options.other ?: "/proc/self/exe", O_RDONLY), FD_OTHER);
	move_fd(new_cgroup(), FD_CGROUP);

	must(stat(PFM_DEVICE, &device));
	must(setgroups(1, &device.st_gid));
	must(prctl(PR_SET_CHILD_SUBREAPER, 1));
}

static pid_t start_bystander(void (*body)(void))
{
	uint64_t seed = any_bits();
	pid_t pid = must(fork());

	if (pid)
		return pid;
	choose_from(seed);
	body();
	_exit(0);
}

/* Forks the players, which share whatever the first of them has set up. */
static void start_players(void)
{
	must(setpgid(0, 0));
	prepare_process();
	if (!board->privileged)
		drop_root();
	fill_slots();

	for (int i = 1; i < NR_PLAYERS; i++) {
		uint64_t seed = any_bits();
		bool humble = one_in(3);

		if (must(fork()))
			continue;
		if (humble)
			drop_root();
		play(seed, NR_STEPS);
	}
	play(any_bits(), NR_STEPS);
}

static void hang(uint64_t seed)
{
	ksft_print_msg("round %" PRIu64 " hangs\n", seed);
	write_file("/proc/sysrq-trigger", "8");
	write_file("/proc/sysrq-trigger", "t");
	ksft_exit_fail_msg("the kernel's log has every stack\n");
}

/* Wakes the players that have stopped, or that wait for a restart in exec. */
static void nudge(pid_t players, unsigned int turn)
{
	if (turn % 16 == 15)
		kill(-players, SIGSTOP);
	kill(-players, SIGCONT);
}

static void follow_round(uint64_t seed, pid_t players, struct pollfd *alive)
{
	unsigned int fatal = one_in(4) ? below(16) : UINT32_MAX;
	uint64_t start = now();

	for (unsigned int turn = 0; !poll(alive, 1, POKE_MS); turn++) {
		nudge(players, turn);
		if (turn == fatal && !options.replay)
			kill(-players, SIGKILL);
		if (now() - start > ROUND_TIME && !options.replay)
			board->over = true;
		if (now() - start > HANG_TIME)
			hang(seed);
	}
}

/* The referee has adopted everybody. Only SIGKILL or a stray signal may kill. */
static void reap_round(uint64_t seed)
{
	uint64_t deadline = now() + HANG_TIME;
	int status;
	pid_t pid;

	board->over = true;
	while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) >= 0) {
		if (!pid && !nap(deadline))
			hang(seed);
		if (pid && status && status != SIGKILL && status != SIGIO &&
		    status != SIGRTMIN)
			finding("process %d ended with status %#x", pid,
				status);
	}
}

static void play_round(uint64_t seed)
{
	struct pollfd alive = {};
	int ends[2];
	pid_t players;

	choose_from(seed);
	memset(board->seats, 0, sizeof(board->seats));
	board->over = false;
	board->privileged = !one_in(4);
	board->system_wide = board->privileged ? one_of(0, 0, 2, 8) : 0;
	board->sharing = one_of(0, 4, 6, 8);
	board->witnesses[0] = start_bystander(witness);
	board->witnesses[1] = start_bystander(sharing_witness);
	if (one_in(6) && board->cpus > 1)
		start_bystander(disturb_machine);

	must(pipe(ends));
	move_fd(ends[1], FD_ALIVE);
	players = must(fork());
	if (!players)
		start_players();
	close(FD_ALIVE);
	alive.fd = ends[0];
	follow_round(seed, players, &alive);
	close(ends[0]);
	reap_round(seed);

	if (!eventually(module_is_unused()))
		finding("the module holds on to something");
}

static uint64_t calls_made(void)
{
	return (uint64_t)board->calls[0] + board->calls[1];
}

static bool went_everywhere(void)
{
	bool all = board->calls[0] || !options.other;

	for (int i = 0; i < NR_FEATS; i++)
		all &= board->feats[i] > 0 || !can_reach(i);
	for (unsigned int nr = 0; nr < NR_IOCTLS; nr++)
		all &= board->granted[nr] > 0;
	return all;
}

static bool is_enough(uint64_t rounds, uint64_t end)
{
	if (rounds < options.rounds || now() < end ||
	    calls_made() < options.calls)
		return false;
	return !options.everywhere || rounds >= SEARCH_ROUNDS ||
	       went_everywhere();
}

static uint64_t play_rounds(void)
{
	uint64_t end = now() + options.seconds * 1000 * MS, rounds = 0;
	char line[64];

	while (!is_enough(rounds, end)) {
		uint64_t seed = options.seed + (options.replay ? 0 : rounds);

		rounds++;
		/* After a crash, the log says which round to replay. */
		snprintf(line, sizeof(line), "<4>round %" PRIu64 "\n", seed);
		write_file("/dev/kmsg", line);
		play_round(seed);
		if (board->findings || board->miscounts) {
			ksft_print_msg("to see it again: --replay %" PRIu64
				       "\n",
				       seed);
			break;
		}
	}
	return rounds;
}

static void list_feats(void)
{
	for (int i = 0; i < NR_FEATS; i++)
		if (can_reach(i))
			ksft_print_msg("%9u %s\n", board->feats[i],
				       feat_names[i]);
	for (unsigned int nr = 0; nr < NR_IOCTLS; nr++)
		if (!board->granted[nr])
			ksft_print_msg("ioctl %u never succeeded\n", nr);
}

static void __attribute__((noreturn))
refuse(const char *format, const char *word)
{
	fprintf(stderr, format, word);
	fputs(usage, stderr);
	exit(2);
}

static uint64_t parse_number(const char *text)
{
	char *end;
	uint64_t value = strtoull(text, &end, 0);

	if (end == text || *end || strchr(text, '-'))
		refuse("'%s' is not a whole number\n", text);
	return value;
}

static void parse_options(int argc, char **argv)
{
	static const struct option known[] = {
		{ "seed", required_argument, NULL, 's' },
		{ "rounds", required_argument, NULL, 'r' },
		{ "seconds", required_argument, NULL, 't' },
		{ "calls", required_argument, NULL, 'c' },
		{ "everywhere", no_argument, NULL, 'e' },
		{ "other", required_argument, NULL, 'o' },
		{ "replay", required_argument, NULL, 'R' },
		{ "play", required_argument, NULL, 'p' },
		{},
	};
	int option;

	while ((option = getopt_long(argc, argv, "", known, NULL)) != -1) {
		switch (option) {
		case 'R':
			options.replay = true;
			/* fall through */
		case 's':
			options.seed = parse_number(optarg);
			break;
		case 'r':
			options.rounds = parse_number(optarg);
			break;
		case 't':
			options.seconds = parse_number(optarg);
			break;
		case 'c':
			options.calls = parse_number(optarg);
			break;
		case 'e':
			options.everywhere = true;
			break;
		case 'o':
			options.other = optarg;
			break;
		case 'p':
			resume(optarg);
			break;
		default:
			refuse("%s", "");
		}
	}
	if (optind < argc)
		refuse("'%s' is not an option\n", argv[optind]);
}

int main(int argc, char **argv)
{
	uint64_t start = now(), rounds;

	parse_options(argc, argv);
	set_up();
	ksft_print_header();
	ksft_set_plan(2 + options.everywhere);
	rounds = play_rounds();

	ksft_print_msg("%" PRIu64 " calls (%u by 32-bit programs) in %" PRIu64
		       " s, rounds %" PRIu64 " to %" PRIu64 "\n",
		       calls_made(), board->calls[0],
		       (uint64_t)((now() - start) / (1000 * MS)), options.seed,
		       options.seed + rounds - 1);
	list_feats();
	ksft_test_result(!board->findings, "every answer was by the manual\n");
	ksft_test_result(!board->miscounts, "the witnesses counted exactly\n");
	if (options.everywhere)
		ksft_test_result(went_everywhere(),
				 "it reached every state and ioctl\n");
	ksft_finished();
}
