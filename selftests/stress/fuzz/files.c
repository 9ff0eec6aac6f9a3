// SPDX-License-Identifier: MIT
/*
 * Steps that treat a context as a file, and look into its mappings. Those may
 * have been unmapped or protected: a fault just ends the step.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <x86intrin.h>

#include <perfmon/perfmon_ring.h>

#include "fuzz.h"

static void check_address(uint64_t ip)
{
	if (!board->privileged && is_kernel_address(ip))
		finding("saw the kernel address %#" PRIx64, ip);
}

void step_close(int fd)
{
	close(fd);
}

void step_dup(int fd)
{
	dup2(some_slot(), fd);
}

void step_read(int fd)
{
	pfarg_msg_t *message = scratch(sizeof(*message));
	size_t size = one_in(16) ? below(200) : sizeof(*message);
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };
	void *to = maybe_bad(message);
	ssize_t result;

	if (!one_in(16) && !poll(&pollfd, 1, 0))
		return;
	result = read(fd, to, size);
	if (result < 0)
		return;
	if (result != sizeof(*message) || !message->type ||
	    message->type > PFM_MSG_RING)
		finding("read %zd bytes, of type %u", result, message->type);
	reached(FEAT_MESSAGE, message->type == PFM_MSG_OVFL);
	check_address(message->pfm_ovfl_msg.msg_ovfl_ip);
	if (!one_in(4))
		step_restart(fd);
}

void step_poll(int fd)
{
	struct epoll_event event = { .events = EPOLLIN };
	int epoll = epoll_create1(EPOLL_CLOEXEC);

	epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event);
	if (one_in(8))
		close(fd);
	epoll_wait(epoll, &event, 1, below(2));
	close(epoll);
}

void step_async(int fd)
{
	struct f_owner_ex owner = { F_OWNER_TID, some_player() };

	fcntl(fd, F_SETOWN_EX, &owner);
	fcntl(fd, F_SETSIG, one_in(2) ? 0 : SIGRTMIN);
	fcntl(fd, F_SETFL, (int)one_of(O_ASYNC, O_ASYNC | O_NONBLOCK, 0));
}

static bool map(int fd, size_t size, int protection, int flags, off_t offset)
{
	return mmap(window(fd), size, protection, flags | MAP_FIXED, fd,
		    offset) != MAP_FAILED;
}

/* Mappings outlive the descriptor, and are inherited. */
void step_map(int fd)
{
	size_t size = one_of(1, PAGE, 2 * PAGE, 5 * PAGE, WINDOW_SIZE);
	int protection = PROT_READ | some_flags(PROT_WRITE | PROT_EXEC);
	int flags = one_in(4) ? MAP_PRIVATE : MAP_SHARED;

	flags |= some_flags(MAP_POPULATE | MAP_LOCKED) & ~MAP_ANONYMOUS;
	map(fd, size, protection, flags,
	    one_of(0, 0, 0, PAGE, PFM_FAST_OFFSET, PFM_FAST_OFFSET + PAGE));
}

void step_remap(int fd)
{
	char *at = window(fd) + below(2) * PAGE;
	size_t size = (1 + below(3)) * PAGE;
	size_t new_size = (1 + below(4)) * PAGE;

	switch (below(5)) {
	case 0:
		munmap(at, size);
		break;
	case 1:
		mprotect(at, size, below(8));
		break;
	case 2:
		madvise(at, size,
			one_of(MADV_DONTNEED, MADV_DOFORK, MADV_DONTFORK,
			       MADV_KEEPONFORK, MADV_REMOVE, MADV_PAGEOUT));
		break;
	case 3:
		mremap(at, size, new_size, MREMAP_MAYMOVE | MREMAP_FIXED,
		       window(some_slot()));
		break;
	default:
		munmap(window(fd), WINDOW_SIZE);
	}
}

static void consume_buffer(const pfm_dfl_smpl_hdr_t *buffer)
{
	const pfm_dfl_smpl_entry_t *first = (const void *)(buffer + 1);

	if (buffer->hdr_version != PFM_DFL_SMPL_VERSION)
		return;
	if (buffer->hdr_cur_offs > buffer->hdr_buf_size)
		finding("a buffer has overrun");
	reached(FEAT_BUFFER_SAMPLE, buffer->hdr_count);
	check_address(first->ip);
}

static void consume_records(const pfm_pebs_smpl_hdr_t *hdr)
{
	const pfm_pebs_nhm_smpl_entry_t *first = (const void *)(hdr + 1);

	if (hdr->count * sizeof(*first) > hdr->pebs_size)
		finding("a PEBS buffer has overrun");
	reached(FEAT_PEBS, hdr->count);
	check_address(first->ip);
	check_address(first->daddr);
}

/* A ring's first byte always starts a sample, whatever its tail was set to. */
static void consume_ring(struct pfm_ring_smpl_hdr *hdr, int fd)
{
	struct pfm_ring *ring = (struct pfm_ring *)(hdr + 1);
	uint32_t tail = one_in(8) ? some_value() : 0;
	unsigned int n = below(board->cpus) % hdr->nr_rings;
	const struct pfm_ring_sample *first =
		(void *)((char *)hdr + hdr->data_offset + n * hdr->ring_size);

	if (hdr->map_size > WINDOW_SIZE ||
	    !map(fd, hdr->map_size, PROT_READ | PROT_WRITE, MAP_SHARED, 0) ||
	    hdr->version != PFM_RING_SMPL_VERSION ||
	    (char *)(first + 1) > (char *)hdr + hdr->map_size)
		return;
	if (hdr->task_ring_size) {
		reached(FEAT_REPORT, ring[hdr->nr_rings].head);
		ring[hdr->nr_rings].tail = ring[hdr->nr_rings].head + tail;
	}
	ring[n].tail = ring[n].head + tail;
	hdr->watermark = one_of(0, 0, 1, UINT32_MAX);
	if (first->flags & PFM_SAMPLE_REPORT) {
		if (!board->privileged)
			finding("saw a symbol of the kernel's");
		return;
	}
	reached(FEAT_RING_SAMPLE, first->size);
	reached(FEAT_WEIGHT, first->flags & PFM_SAMPLE_WEIGHT);
	reached(FEAT_STACK, first->flags & PFM_SAMPLE_STACK);
	check_address(first->ip);
	if (first->nr_kernel_frames && !board->privileged)
		finding("saw the kernel's stack");
}

void step_consume(int fd)
{
	struct pfm_ring_smpl_hdr *hdr = (void *)window(fd);
	const pfm_pebs_smpl_hdr_t *pebs = (void *)hdr;

	if (!map(fd, PAGE, PROT_READ, MAP_SHARED, 0))
		return;
	if (hdr->version == PFM_RING_SMPL_VERSION && hdr->nr_rings)
		consume_ring(hdr, fd);
	else if (pebs->version == PFM_PEBS_SMPL_VERSION &&
		 pebs->entry_size == sizeof(pfm_pebs_nhm_smpl_entry_t))
		consume_records(pebs);
	else
		consume_buffer((void *)hdr);
}

void step_fast(int fd)
{
	volatile struct pfm_fast_page *page = (void *)window(fd);
	struct pfarg_pmr *regs = scratch(2 * sizeof(*regs));
	struct pfarg_fast fast = {
		.page = (uintptr_t)page + one_in(32) * 8,
		.regs = (uintptr_t)maybe_bad(regs),
		.count = one_in(16) ? one_of(0, 3, PFM_FAST_MAX + 1) : 1,
	};

	if (one_in(4)) {
		regs->reg_num = some_pmd();
		regs->reg_set = some_set();
	}
	if (!one_in(8))
		map(fd, PAGE, PROT_READ, MAP_SHARED, PFM_FAST_OFFSET);
	if (call(fd, PFM_IOC_ARM_FAST, maybe_bad(&fast)) || !page->seq)
		return;
	__rdpmc(page->counters[0].index);
	reached(FEAT_FAST_READ, true);
}
