// SPDX-License-Identifier: MIT
/* The fast read: mapping and arming the page, and what to do without it. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fast.h"

/* Handles are shared by threads and signal handlers, so this copies @regs. */
static int read_by_ioctl(const struct pfm_fast *fast, uint64_t *values,
			 unsigned int count)
{
	pfarg_pmr_t regs[PFM_FAST_MAX];

	memcpy(regs, fast->regs, count * sizeof(*regs));
	if (pfm_call_vec(fast->fd, PFM_IOC_READ_PMD_VALUES, fast->member, regs,
			 count))
		return -1;
	for (unsigned int n = 0; n < count; n++)
		values[n] = regs[n].reg_value;
	return 0;
}

/*
 * A switch or an overflow has come in the middle of a read, or RDPMC is not for
 * this caller. Trying just once more keeps a read finite at any sampling rate.
 */
int __pfm_fast_retry(const struct pfm_fast *fast, uint64_t *values,
		     unsigned int count)
{
	uint32_t seq = pfm_fast_usable(fast);

	if (count > fast->count)
		return pfm_call_refuse(
			EINVAL,
			"the count is more than pfm_fast_open() was given");
	if (!seq)
		return read_by_ioctl(fast, values, count);

	__pfm_fast_barrier();
	for (unsigned int n = 0; n < count; n++)
		values[n] = __pfm_fast_counter(fast, n);
	__pfm_fast_barrier();
	return fast->page.seq == seq ? 0 : read_by_ioctl(fast, values, count);
}

static int arm(struct pfm_fast *fast)
{
	struct pfarg_member self = { .id = PFM_MEMBER_SELF };
	struct pfarg_fast arg = {
		.page = (uintptr_t)&fast->page,
		.regs = (uintptr_t)fast->regs,
		.count = fast->count,
	};
	uint64_t values[PFM_FAST_MAX];
	struct pfarg_info info;

	if (pfm_get_info(fast->fd, &info))
		return -1;
	if (info.flags & (PFM_FL_INHERIT_THREADS | PFM_FL_INHERIT_PROCESSES |
			  PFM_FL_WHOLE_PROCESS)) {
		if (pfm_call(fast->fd, PFM_IOC_GET_MEMBER, &self))
			return -1;
		fast->member = self.id;
	}

	if (mmap(&fast->page, sizeof(fast->page), PROT_READ,
		 MAP_SHARED | MAP_FIXED, fast->fd,
		 PFM_FAST_OFFSET) == MAP_FAILED)
		return pfm_call_refuse(errno, "the fast page cannot be mapped");
	if (!pfm_call(fast->fd, PFM_IOC_ARM_FAST, &arg))
		return 0;

	/* Without RDPMC the page stays zero, and each read takes the ioctl. */
	if (errno == EOPNOTSUPP)
		return read_by_ioctl(fast, values, fast->count);
	return -1;
}

struct pfm_fast *pfm_fast_open(int fd, const pfarg_pmr_t *pmds,
			       unsigned int count)
{
	struct pfm_fast *fast;

	if (!count || count > PFM_FAST_MAX) {
		pfm_call_refuse(count ? E2BIG : EINVAL,
				"a fast read takes from 1 to 64 counters");
		return NULL;
	}
	if (!pmds) {
		pfm_call_refuse(EFAULT, "the array of counters is NULL");
		return NULL;
	}
	fast = mmap(NULL, sizeof(*fast), PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (fast == MAP_FAILED) {
		pfm_call_refuse(errno, "there is no memory for the handle");
		return NULL;
	}

	fast->fd = fd;
	fast->tid = gettid();
	fast->count = count;
	for (unsigned int n = 0; n < count; n++) {
		fast->regs[n].reg_num = pmds[n].reg_num;
		fast->regs[n].reg_set = pmds[n].reg_set;
		fast->reader[n + 1] = __pfm_fast_thread();
	}
	if (arm(fast)) {
		pfm_fast_close(fast);
		return NULL;
	}
	return fast;
}

void pfm_fast_close(struct pfm_fast *fast)
{
	if (fast)
		munmap(fast, sizeof(*fast));
}
