// SPDX-License-Identifier: MIT
/* The twelve calls of version 2: one ioctl each. */
#include "call.h"

int pfm_create_context(pfarg_ctx_t *ctx, const char *fmt, void *arg,
		       size_t size)
{
	if (!ctx)
		return pfm_call_refuse(EFAULT, "the pfarg_ctx_t is NULL");
	return pfm_call_create(ctx->ctx_flags, fmt, arg, size);
}

int pfm_write_pmcs(int fd, pfarg_pmc_t *pmcs, int count)
{
	return pfm_call_wrote_pmcs(
		pfm_call_vec(fd, PFM_IOC_WRITE_PMCS, 0, pmcs, count));
}

int pfm_write_pmds(int fd, pfarg_pmd_t *pmds, int count)
{
	return pfm_call_vec(fd, PFM_IOC_WRITE_PMDS, 0, pmds, count);
}

int pfm_read_pmds(int fd, pfarg_pmd_t *pmds, int count)
{
	return pfm_call_vec(fd, PFM_IOC_READ_PMDS, 0, pmds, count);
}

int pfm_load_context(int fd, pfarg_load_t *load)
{
	return pfm_call(fd, PFM_IOC_LOAD, load);
}

int pfm_start(int fd, pfarg_start_t *start)
{
	return pfm_call(fd, PFM_IOC_START, start);
}

int pfm_stop(int fd)
{
	return pfm_call(fd, PFM_IOC_STOP, 0);
}

int pfm_restart(int fd)
{
	return pfm_call(fd, PFM_IOC_RESTART, 0);
}

int pfm_unload_context(int fd)
{
	return pfm_call(fd, PFM_IOC_UNLOAD, 0);
}

int pfm_create_evtsets(int fd, pfarg_setdesc_t *sets, int count)
{
	return pfm_call_vec(fd, PFM_IOC_CREATE_SETS, 0, sets, count);
}

int pfm_delete_evtsets(int fd, pfarg_setdesc_t *sets, int count)
{
	return pfm_call_vec(fd, PFM_IOC_DELETE_SETS, 0, sets, count);
}

int pfm_getinfo_evtsets(int fd, pfarg_setinfo_t *info, int count)
{
	return pfm_call_vec(fd, PFM_IOC_GETINFO_SETS, 0, info, count);
}
