// SPDX-License-Identifier: MIT
/* The seven calls of version 3. */
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>

#include "call.h"

static int refuse_flags(void)
{
	return pfm_call_refuse(EINVAL, "flags must be 0");
}

static inline int call_sized(int fd, int flags, unsigned long request,
			     void *elements, size_t size, size_t each)
{
	size_t count = size / each;

	if (flags)
		return refuse_flags();
	if (!count || size % each)
		return pfm_call_refuse(
			EINVAL,
			"the size must be that of one or more whole elements, in bytes");
	return pfm_call_vec(fd, request, 0, elements,
			    count < INT_MAX ? (int)count : INT_MAX);
}

int pfm_create(int flags, pfarg_sinfo_t *sif, ...)
{
	const char *fmt = NULL;
	void *arg = NULL;
	size_t size = 0;
	va_list ap;
	int fd;

	va_start(ap, sif);
	if (flags & PFM_FL_SMPL_FMT) {
		fmt = va_arg(ap, const char *);
		arg = va_arg(ap, void *);
		size = va_arg(ap, size_t);
	}
	va_end(ap);

	fd = pfm_call_create(flags, fmt, arg, size);
	if (fd >= 0 && sif && ioctl(fd, PFM_IOC_GET_REGISTERS, sif)) {
		pfm_call_close(fd);
		return pfm_call_refuse(EFAULT,
				       "the pfarg_sinfo_t cannot be written");
	}
	return fd;
}

int pfm_write(int fd, int flags, int type, void *regs, size_t size)
{
	switch (type) {
	case PFM_RW_PMC:
		return pfm_call_wrote_pmcs(
			call_sized(fd, flags, PFM_IOC_WRITE_PMC_VALUES, regs,
				   size, sizeof(pfarg_pmr_t)));
	case PFM_RW_PMD:
		return call_sized(fd, flags, PFM_IOC_WRITE_PMD_VALUES, regs,
				  size, sizeof(pfarg_pmr_t));
	case PFM_RW_PMD_ATTR:
		return call_sized(fd, flags, PFM_IOC_WRITE_PMD_ATTRS, regs,
				  size, sizeof(pfarg_pmd_attr_t));
	default:
		return pfm_call_refuse(
			EINVAL,
			"the type must be PFM_RW_PMC, PFM_RW_PMD or PFM_RW_PMD_ATTR");
	}
}

int pfm_read(int fd, int flags, int type, void *regs, size_t size)
{
	switch (type) {
	case PFM_RW_PMD:
		return call_sized(fd, flags, PFM_IOC_READ_PMD_VALUES, regs,
				  size, sizeof(pfarg_pmr_t));
	case PFM_RW_PMD_ATTR:
		return call_sized(fd, flags, PFM_IOC_READ_PMD_ATTRS, regs, size,
				  sizeof(pfarg_pmd_attr_t));
	default:
		return pfm_call_refuse(
			EINVAL,
			"the type must be PFM_RW_PMD or PFM_RW_PMD_ATTR");
	}
}

int pfm_set_state(int fd, int flags, int state)
{
	if (flags)
		return refuse_flags();

	switch (state) {
	case PFM_ST_START:
		return pfm_call(fd, PFM_IOC_START, NULL);
	case PFM_ST_STOP:
		return pfm_call(fd, PFM_IOC_STOP, NULL);
	case PFM_ST_RESTART:
		return pfm_call(fd, PFM_IOC_RESTART, NULL);
	default:
		return pfm_call_refuse(
			EINVAL,
			"the state must be PFM_ST_START, PFM_ST_STOP or PFM_ST_RESTART");
	}
}

int pfm_attach(int fd, int flags, int target)
{
	pfarg_load_t load = { .load_pid = target };

	if (flags)
		return refuse_flags();
	if (target == PFM_NO_TARGET)
		return pfm_call(fd, PFM_IOC_UNLOAD, NULL);
	return pfm_call(fd, PFM_IOC_LOAD, &load);
}

int pfm_create_sets(int fd, int flags, pfarg_set_desc_t *sets, size_t size)
{
	return call_sized(fd, flags, PFM_IOC_CREATE_SETS, sets, size,
			  sizeof(*sets));
}

int pfm_getinfo_sets(int fd, int flags, pfarg_set_info_t *info, size_t size)
{
	return call_sized(fd, flags, PFM_IOC_GET_SET_STATS, info, size,
			  sizeof(*info));
}
