// SPDX-License-Identifier: MIT
/* Who holds the counters: the list of contexts, and who may see what in it. */
#include <linux/capability.h>
#include <linux/userfaultfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <perfmon/perfmon_share.h>

#include "support/machine.h"
#include "support/case.h"

#define PASSES 300

/* The module must ignore all but the id and the index, so the rest is all ones. */
static int ask(int fd, uint64_t id, uint32_t index, struct pfarg_holder *holder)
{
	memset(holder, 0xff, sizeof(*holder));
	holder->id = id;
	holder->set_index = index;
	return pfm_get_holder(fd, holder);
}

/* Ids only grow, so the last context is the newest, whoever else has some. */
static struct pfarg_holder newest(void)
{
	struct pfarg_holder holder, last = { 0 };
	int fd = open_perfmon();

	for (uint64_t id = 0; !ask(fd, id, 0, &holder); id = holder.id + 1)
		last = holder;
	close(fd);
	return last;
}

static bool is_hidden(struct pfarg_holder holder, uint32_t flags,
		      uint32_t state)
{
	struct pfarg_holder expected = {
		.id = holder.id,
		.flags = flags,
		.state = state | PFM_HOLDER_HIDDEN,
	};

	return !memcmp(&holder, &expected, sizeof(holder));
}

static uint32_t others(void)
{
	uint32_t bits = ~0u;
	int fd = open_perfmon();

	must(pfm_get_others(fd, &bits));
	close(fd);
	return bits & ~PFM_OTHER_FIRMWARE;
}

CASE(a_context_is_described)
{
	/* The module decides on the interrupt, and P6's PMC1 has no enable bit. */
	uint64_t module_bits =
		SELECT_INTERRUPT |
		(this_pmu()->family == PMU_P6 ? SELECT_ENABLE : 0);
	struct pfarg_holder holder;
	struct actor *target;
	int fd;

	drop_privilege();
	target = sleeper(ACTOR_THREAD);
	must(prctl(PR_SET_NAME, "creator"));
	fd = counting_context(PFM_FL_SHARE);
	must(prctl(PR_SET_NAME, "renamed"));
	holder = newest();
	EXPECT_EQ(holder.flags, PFM_FL_SHARE);
	EXPECT_EQ(holder.state, 0);
	EXPECT_EQ(holder.uid, TEST_UID);
	EXPECT_EQ(holder.pid, (uint32_t)getpid());
	EXPECT_STREQ(holder.comm, "creator");
	EXPECT_EQ(holder.nr_sets + holder.nr_pmcs + holder.live, 0);

	set_period(fd, 0, PMD_BRANCHES, PERIOD, 0);
	start_on(fd, target->tid);
	holder = newest();
	EXPECT_EQ(holder.state, PFM_STATE_LOADED | PFM_STATE_STARTED);
	EXPECT_EQ(holder.target, (uint32_t)target->tid);
	EXPECT_EQ(holder.live, 1);
	EXPECT_EQ(holder.nr_sets, 1);
	EXPECT_EQ(holder.counters[0], 1 << PMD_INSNS | 1 << PMD_BRANCHES);
	EXPECT_TRUE(has_only_register(holder.sampled, PMD_BRANCHES));
	ASSERT_EQ(holder.nr_pmcs, 2);
	EXPECT_EQ(holder.pmcs[1].reg_num, PMD_BRANCHES);
	EXPECT_EQ(holder.pmcs[1].reg_value & ~module_bits,
		  event_select(EVENT_BRANCHES) & ~module_bits);
	for (size_t i = 0; i < ARRAY_SIZE(holder.reserved); i++)
		EXPECT_EQ(holder.reserved[i], 0);
}

CASE(sets_are_asked_for_by_their_index)
{
	int fd = counting_context(0);
	struct pfarg_holder holder;
	uint64_t id = newest().id;

	create_set(fd, 700, 0, 0);
	count_event(fd, 700, 0, EVENT_CYCLES);
	load_on(fd, gettid());
	must(ask(fd, id, 1, &holder));
	EXPECT_EQ(holder.nr_sets, 2);
	EXPECT_EQ(holder.set_id, 700);
	EXPECT_EQ(holder.nr_pmcs, 1);
	EXPECT_TRUE(has_only_register(holder.counters, 0));

	must(ask(fd, id, 2, &holder));
	EXPECT_EQ(holder.nr_pmcs + holder.counters[0], 0);
	must(ask(fd, id, UINT32_MAX, &holder));
	EXPECT_EQ(holder.id, id);
	EXPECT_EQ(holder.nr_pmcs + holder.counters[0], 0);
}

CASE(a_group_has_its_oldest_thread)
{
	int fd = counting_context(PFM_FL_INHERIT_THREADS);
	struct actor *first;

	load_on(fd, gettid());
	first = sleeper(ACTOR_THREAD);
	sleeper(ACTOR_THREAD);
	EXPECT_EQ(newest().live, 3);
	EXPECT_EQ(newest().target, (uint32_t)gettid());
	finish(first, 0);
	EXPECT_TRUE(eventually(newest().live == 2));
}

CASE(another_users_context_is_hidden)
{
	const uint32_t public = PFM_FL_SHARE | PFM_FL_PRIORITY;
	int fd;

	must(prctl(PR_SET_KEEPCAPS, 1));
	become_user(OTHER_UID);
	fd = counting_context(public | PFM_FL_INHERIT_THREADS);
	start_on(fd, gettid());
	EXPECT_EQ(newest().uid, OTHER_UID);

	use_capabilities(1ull << CAP_SETUID);
	must(setresuid(TEST_UID, TEST_UID, TEST_UID));
	use_capabilities(0);
	EXPECT_TRUE(is_hidden(newest(), public, PFM_STATE_LOADED));
	use_capabilities(1ull << CAP_PERFMON);
	EXPECT_EQ(newest().uid, OTHER_UID);
	EXPECT_EQ(newest().nr_pmcs, 2);
}

CASE(so_is_ones_own_if_it_had_the_capability)
{
	int fd = counting_context(PFM_FL_SYSTEM_WIDE);

	load_on(fd, nth_cpu(1));
	EXPECT_EQ(newest().target, (uint32_t)nth_cpu(1));
	use_capabilities(0);
	EXPECT_TRUE(is_hidden(newest(), PFM_FL_SYSTEM_WIDE, PFM_STATE_LOADED));
}

/* Only a descriptor that is opened with the capability can make use of it. */
CASE(or_if_it_was_loaded_with_the_capability)
{
	int fd;

	use_capabilities(0);
	load_on(counting_context(PFM_FL_PERSIST), gettid());
	EXPECT_EQ(newest().state, PFM_STATE_LOADED);
	use_capabilities(1ull << CAP_PERFMON);
	fd = must(pfm_find_context(gettid()));
	must(pfm_unload_context(fd));
	load_on(fd, gettid());
	use_capabilities(0);
	EXPECT_TRUE(is_hidden(newest(), 0, PFM_STATE_LOADED));
}

CASE(a_creator_that_has_ended_is_marked)
{
	int fd = open_perfmon();

	if (fork_and_wait()) {
		struct pfarg_create create = { 0 };

		must(ioctl(fd, PFM_IOC_CREATE, &create));
		_exit(!!newest().state);
	}
	EXPECT_EQ(newest().state, PFM_HOLDER_ENDED);
}

CASE(a_user_namespace_has_its_own_ids_and_no_capability)
{
	struct pfarg_holder holder;
	uint64_t roots;
	char map[32];

	new_context(0);
	roots = newest().id;
	drop_privilege();
	self_context();
	must(unshare(CLONE_NEWUSER));
	snprintf(map, sizeof(map), "0 %d 1", TEST_UID);
	must(write_file("/proc/self/uid_map", map));

	EXPECT_EQ(newest().state, PFM_STATE_LOADED);
	EXPECT_EQ(newest().uid, 0);
	must(ask(open_perfmon(), roots, 0, &holder));
	EXPECT_TRUE(is_hidden(holder, 0, 0));
}

CASE(a_pid_namespace_has_its_own_ids)
{
	struct pfarg_holder *seen = shared_memory(2 * sizeof(*seen));
	pid_t inner;

	self_context();
	must(unshare(CLONE_NEWPID));
	inner = must(fork());
	if (!inner) {
		seen[0] = newest();
		self_context();
		seen[1] = newest();
		pause();
	}
	ASSERT_TRUE(
		eventually(__atomic_load_n(&seen[1].live, __ATOMIC_RELAXED)));
	await_sleep(inner);
	EXPECT_EQ(seen[0].live, 1);
	EXPECT_EQ(seen[0].pid, 0);
	EXPECT_EQ(seen[0].target, 0);
	EXPECT_EQ(seen[1].pid, 1);
	EXPECT_EQ(seen[1].target, 1);
	EXPECT_EQ(newest().pid, (uint32_t)inner);
	EXPECT_EQ(newest().target, (uint32_t)inner);
	kill_and_reap(inner);
}

/* Another process opens and closes contexts, which lie between the lasting ones. */
CASE(a_listing_misses_no_context_while_others_come_and_go)
{
	unsigned long *rounds = shared_memory(sizeof(*rounds));
	int fd = new_context(0), lasting = 1;
	pid_t churner = must(fork());

	while (!churner) {
		int fleeting = counting_context(PFM_FL_SHARE);

		create_set(fleeting, 1, 0, 0);
		load_on(fleeting, gettid());
		must(pfm_unload_context(fleeting));
		load_on(fleeting, gettid());
		close(fleeting);
		__atomic_add_fetch(rounds, 1, __ATOMIC_RELAXED);
	}
	for (unsigned long pass = 0;
	     pass < PASSES ||
	     __atomic_load_n(rounds, __ATOMIC_RELAXED) < PASSES;
	     pass++) {
		struct pfarg_holder holder;
		int seen = 0;

		if (pass < PASSES && pass % 30 == 0)
			lasting += new_context(0) >= 0;
		for (uint64_t id = 0; !ask(fd, id, pass % 2, &holder);
		     id = holder.id + 1) {
			ASSERT_GE(holder.id, id);
			seen += holder.pid == (uint32_t)getpid();
			if (holder.pid == (uint32_t)churner)
				ASSERT_EQ(holder.nr_sets,
					  holder.state & PFM_STATE_LOADED ? 2 :
									    0);
		}
		ASSERT_EQ(errno, ENOENT);
		ASSERT_EQ(seen, lasting);
	}
	kill_and_reap(churner);
}

CASE(an_id_is_never_used_again)
{
	int fd = new_context(0);
	uint64_t id = newest().id;

	close(fd);
	new_context(0);
	EXPECT_GT(newest().id, id);
}

CASE(bad_arguments)
{
	struct pfarg_holder holder, *page;
	int fd = open_perfmon();
	uint32_t bits;

	new_context(0);
	EXPECT_REFUSED(ask(fd, UINT64_MAX, 0, &holder), ENOENT, "context");
	EXPECT_REFUSED(ask(fd, newest().id + 1, 0, &holder), ENOENT, "context");
	EXPECT_REFUSED(pfm_get_holder(fd, NULL), EFAULT, "");
	EXPECT_REFUSED(pfm_get_others(fd, NULL), EFAULT, "");
	page = mmap(NULL, sizeof(*page), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS,
		    -1, 0);
	EXPECT_REFUSED(pfm_get_holder(fd, page), EFAULT, "");
	EXPECT_REFUSED(ask(-1, 0, 0, &holder), EBADF, "descriptor");
	EXPECT_REFUSED(pfm_get_others(-1, &bits), EBADF, "descriptor");
}

struct stalled {
	int fd;
	pfarg_pmc_t *pmc;
};

static void *write_from_missing_page(void *arg)
{
	const struct stalled *call = arg;

	pfm_write_pmcs(call->fd, call->pmc, 1);
	return NULL;
}

/* The page fault of a call's argument goes unanswered until the list is done. */
CASE(a_holder_that_is_stalled_in_a_call_does_not_block_the_list)
{
	struct uffdio_register range = { .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	int faults = syscall(SYS_userfaultfd, 0);
	struct stalled call;
	struct uffd_msg fault;
	pthread_t thread;

	if (faults < 0 && errno == ENOSYS)
		SKIP(return, "the kernel has no userfaultfd");
	call.fd = self_context();
	call.pmc = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE,
			MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	range.range.start = (uintptr_t)call.pmc;
	range.range.len = getpagesize();
	must(ioctl(faults, UFFDIO_API, &api));
	must(ioctl(faults, UFFDIO_REGISTER, &range));
	ASSERT_EQ(pthread_create(&thread, NULL, write_from_missing_page, &call),
		  0);
	must(read(faults, &fault, sizeof(fault)));

	EXPECT_EQ(newest().nr_pmcs, 2);
	EXPECT_EQ(others() & PFM_OTHER_PERF, 0);
	close(faults);
	pthread_join(thread, NULL);
}

/* Asking takes nothing from perf, which can open an event after each question. */
CASE(perf_is_reported_while_it_has_the_counters)
{
	struct pfarg_holder holder;
	int fd = open_perfmon(), perf;

	if (others() & PFM_OTHER_PAUSED || read_number(WATCHDOG_SYSCTL, ""))
		SKIP(return, "the NMI watchdog is one of perf's users");
	EXPECT_TRUE(eventually(ask(fd, 0, 0, &holder) && !others()));
	perf = must(perf_instructions(0, -1));
	EXPECT_EQ(others(), PFM_OTHER_PERF);
	EXPECT_REFUSED(ask(fd, 0, 0, &holder), ENOENT, "context");
	close(perf);
	EXPECT_EQ(others(), 0);
	new_context(0);
	EXPECT_EQ(others(), 0);
}

TEST_HARNESS_MAIN
