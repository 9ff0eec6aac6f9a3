// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "record/options.h"
#include "target/options.h"
#include "util/base.h"
#include "util/cli.h"

#define MAX_RING_SIZE	   (256 << 20)
#define DEFAULT_STACK_SIZE 8192

static const char help[] =
	"usage: perfmon record [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"       perfmon record [OPTION]... -p PID | -t TID | -a | -C LIST [[--] COMMAND]\n"
	"\n"
	"Sample COMMAND, with its threads and children, into a file that \"perf report\",\n"
	"\"perf annotate\" and \"perf script\" read.\n"
	"\n"
	"  -e, --event LIST       the events, as in \"perfmon stat\" (default: cycles)\n"
	"  -c, --count PERIOD     take a sample every PERIOD events, such as 100k or 1M\n"
	"  -F, --freq HZ          or HZ samples a second of CPU time (default: 4000)\n"
	"  -g                     add the callers, by frame pointers\n"
	"      --call-graph HOW   the same with fp; or by a copy of the stack, with dwarf\n"
	"                         or dwarf,BYTES. That works on distributions' programs\n"
	"  -b, --branch-any       add the last 16 branches (Nehalem, Westmere)\n"
	"      --precise          sample without skid, by PEBS (Nehalem, Westmere)\n"
	"      --mem              sample loads, with address, source and latency (same)\n"
	"  -d, --data             add data addresses, for the events that have them\n" TARGET_HELP
	"  -D, --delay MS         begin to sample that many milliseconds after the start\n"
	"  -k, --clockid mono     the clock of the samples, which is the only one\n"
	"  -o, --output FILE      default: perf.data. An earlier one becomes FILE.old.\n"
	"                         - is a stream on stdout\n"
	"  -m, --mmap-pages N     each CPU's buffer: pages, or a size such as 512K\n"
	"  -N, --no-buildid-cache do not keep copies of the sampled programs in ~/.debug\n"
	"      --no-ptrace        do not trace the target, which is always so\n"
	"      --dry-run          only show each event's counter, and the registers\n"
	"  -q, --quiet            print warnings only\n"
	"  -h, --help\n";

enum {
	OPT_CALL_GRAPH = 256,
	OPT_PRECISE,
	OPT_MEM,
	OPT_NO_PTRACE,
	OPT_DRY_RUN,
};

static const char letters[] = "+e:c:F:gbdD:k:o:m:Nqh" TARGET_LETTERS;

static const struct option options[] = {
	{ "event", required_argument, NULL, 'e' },
	{ "count", required_argument, NULL, 'c' },
	{ "freq", required_argument, NULL, 'F' },
	{ "call-graph", required_argument, NULL, OPT_CALL_GRAPH },
	{ "branch-any", no_argument, NULL, 'b' },
	{ "precise", no_argument, NULL, OPT_PRECISE },
	{ "mem", no_argument, NULL, OPT_MEM },
	{ "data", no_argument, NULL, 'd' },
	{ "pid", required_argument, NULL, 'p' },
	{ "tid", required_argument, NULL, 't' },
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "cpu", required_argument, NULL, 'C' },
	{ "delay", required_argument, NULL, 'D' },
	{ "clockid", required_argument, NULL, 'k' },
	{ "output", required_argument, NULL, 'o' },
	{ "mmap-pages", required_argument, NULL, 'm' },
	{ "no-buildid-cache", no_argument, NULL, 'N' },
	{ "no-ptrace", no_argument, NULL, OPT_NO_PTRACE },
	{ "dry-run", no_argument, NULL, OPT_DRY_RUN },
	{ "quiet", no_argument, NULL, 'q' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const struct absent absent[] = {
	{ "--all-user --all-kernel", "end each event in :u, or in :k" },
	{ "-j --branch-filter", "-b records every kind of branch" },
	{ "-W --weight", "--mem records the latency of loads" },
	{ "-P --period -T --timestamp --sample-cpu --sample-identifier --buildid-all "
	  "--buildid-mmap",
	  "leave it out, as every recording has that" },
	{ "--group",
	  "put the events in braces, as in -e '{cycles,instructions}'" },
	{ "-v --verbose", "--dry-run shows the events' registers" },
	{ "-z --compression-level", "pipe \"-o -\" into zstd" },
	{ "-s --stat -n --no-samples --running-time",
	  "\"perfmon stat --per-thread\" has the counts" },
	{ "--aio --affinity --threads --mmap-flush --no-buffering -r --realtime "
	  "--proc-map-timeout --num-thread-synthesize --strict-freq --no-bpf-event "
	  "--per-thread",
	  "leave it out; if samples are lost, raise -m" },
	{ "-B --no-buildid -G --cgroup -I --intr-regs -i --no-inherit -R --raw-samples "
	  "-S --snapshot -u --uid --all-cgroups --aux-sample --code-page-size --control "
	  "--data-page-size --debuginfod --exclude-perf --filter --kcore "
	  "--kernel-callchains --max-size --namespaces --off-cpu --overwrite --phys-data "
	  "--switch-events --switch-max-files --switch-output --switch-output-event "
	  "--synth --tail-synthesize --timestamp-boundary --timestamp-filename "
	  "--transaction --user-callchains --user-regs --vmlinux --clang-opt --clang-path",
	  USE_PERF("record") },
	{},
};

/* Return: whether the first @length bytes of @text are @word, but for blanks. */
static bool is_word(const char *text, size_t length, const char *word)
{
	size_t end = strspn(text, BLANKS) + strlen(word);

	return !strncasecmp(text + strspn(text, BLANKS), word, strlen(word)) &&
	       end + strspn(text + end, BLANKS) == length;
}

/* As in perf, the argument of -m is rounded up to a power of two. */
static uint32_t parse_size(const char *text)
{
	uint32_t wanted = cli_size("-m", text, MAX_RING_SIZE);
	uint32_t size = PFM_RING_MIN_SIZE;

	while (size < wanted)
		size *= 2;
	return size;
}

/* As in perf, the last --call-graph holds, and -g does not undo it. */
static void parse_call_graph(struct recording *recording, const char *text)
{
	const char *comma = strchr(text, ',');

	recording->fields |= PERF_SAMPLE_CALLCHAIN | STACK_FIELDS;
	if (is_word(text, strlen(text), "fp")) {
		recording->fields &= ~STACK_FIELDS;
		recording->stack_size = 0;
	} else if (!is_word(text, strcspn(text, ","), "dwarf")) {
		die("--call-graph takes fp, dwarf or dwarf,BYTES, not \"%s\"",
		    text);
	} else if (comma) {
		uint32_t size = cli_number("--call-graph dwarf", comma + 1, 1,
					   PFM_RING_MAX_STACK);

		recording->stack_size = roundup(size, sizeof(uint64_t));
	} else {
		recording->stack_size = DEFAULT_STACK_SIZE;
	}
}

static void check_clock(const char *text)
{
	static const char *const names[] = { "mono", "monotonic",
					     "clock_monotonic", "1" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (is_word(text, strlen(text), names[i]))
			return;
	die("-k takes only mono, not \"%s\": the module stamps samples by CLOCK_MONOTONIC",
	    text);
}

static void take_sample_option(struct record_options *o, int option)
{
	struct recording *recording = &o->recording;

	switch (option) {
	case 'e':
		events_add(&recording->events, optarg);
		break;
	case 'c':
		o->period = cli_amount("-c", optarg, INT64_MAX);
		break;
	case 'F':
		o->frequency = strcasecmp(optarg, "max") ?
				       cli_amount("-F", optarg, MAX_FREQUENCY) :
				       MAX_FREQUENCY;
		break;
	case 'g':
		recording->fields |= PERF_SAMPLE_CALLCHAIN;
		break;
	case OPT_CALL_GRAPH:
		parse_call_graph(recording, optarg);
		break;
	case 'b':
		recording->events.branches = true;
		recording->fields |= PERF_SAMPLE_BRANCH_STACK;
		break;
	case 'd':
		recording->fields |= DATA_FIELDS;
		break;
	case OPT_PRECISE:
		o->precise = true;
		break;
	case OPT_MEM:
		o->mem = true;
		break;
	case 'k':
		check_clock(optarg);
		break;
	default:
		target_parse_option(&o->target, option, optarg);
	}
}

static void take_option(struct record_options *o, int option)
{
	if (option != OPT_CALL_GRAPH)
		cli_once(options, option, "eptCk");
	switch (option) {
	case 'D':
		o->target.delay =
			cli_number("-D", optarg, 0, INT32_MAX) * NSEC_PER_MSEC;
		break;
	case 'o':
		o->path = optarg;
		break;
	case 'm':
		o->ring_size = parse_size(optarg);
		break;
	case 'N':
		o->no_cache = true;
		break;
	case OPT_NO_PTRACE:
		break;
	case OPT_DRY_RUN:
		o->dry_run = true;
		break;
	case 'q':
		o->quiet = true;
		break;
	default:
		take_sample_option(o, option);
	}
}

void record_parse_options(struct record_options *o, int argc, char **argv)
{
	int option;

	o->path = "perf.data";
	o->target.one_context = true;
	o->recording.argv = argv;
	o->recording.fields = BASIC_FIELDS;
	cli_set_absent(absent);
	while ((option = cli_option(argc, argv, letters, options, help)) >= 0)
		take_option(o, option);
	if (!o->dry_run)
		target_resolve(&o->target, argv + optind);
}
