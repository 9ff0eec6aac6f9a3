/* SPDX-License-Identifier: MIT */
/*
 * The perfmon2 calls, versions 2 and 3. They work on the same descriptors and
 * need no initialisation. Each returns 0 (or a descriptor), or -1 with errno
 * set; pfm_reason() then says why. All are safe in signal handlers.
 */
#ifndef PERFMON_PERFMON_H
#define PERFMON_PERFMON_H

#include <stdint.h>
#include <sys/types.h>

#include "perfmon_v2.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int os_err_t;

/* This is the number of words in a bitmap of @n registers. */
#define PFM_BVSIZE(n) (((n) + PFM_BPL - 1) / PFM_BPL)

/**
 * pfm_reason() - why this thread's last failed call was refused
 *
 * Return: one line of text, valid until this thread's next failure.
 */
const char *pfm_reason(void);

/**
 * pfm_get_info() - a context's state, and the limits that have applied to it
 * @fd: the context
 * @info: filled in
 */
os_err_t pfm_get_info(int fd, struct pfarg_info *info);

/**
 * pfm_find_registers() - ask the module which registers have a role
 * @role: one of the PFM_ROLE_* strings
 * @regs: receives the first @max register numbers, in ascending order
 * @max: the room in @regs; if it is 0, @regs may be NULL
 *
 * The role tells whether the numbers are those of PMCs or of PMDs. The call
 * needs no context and no privilege. It reads a file in sysfs, so keep the
 * answer, which does not change while the module is loaded.
 *
 * Return: how many registers have the role, which may be 0 or more than @max.
 */
int pfm_find_registers(const char *role, uint16_t *regs, unsigned int max);

/**
 * pfm_why_unavailable() - ask why the module does not drive a unit
 * @role: the role of one of the unit's registers, as a PFM_ROLE_* string
 * @reason: receives one line, cut to fit. PFM_REASON_MAX bytes hold any
 * @size: the room in @reason
 *
 * Return: the length of @reason. It is 0 if the unit works, and may be 0 for one
 * that this type of processor never has.
 */
int pfm_why_unavailable(const char *role, char *reason, size_t size);

/**
 * struct pfm_kind - one kind of core
 * @name: perf's name for it: "cpu_core", "cpu_atom" or "cpu_lowpower" on a hybrid
 *	processor, and "cpu" on any other
 * @core: on Intel, its design, such as "golden_cove" or "unknown"; otherwise ""
 * @pebs_format: the format of its precise samples, or -1 if it has none
 * @reserved: zero
 * @precise_pmds: bit n is set if PMDn can be precise
 */
struct pfm_kind {
	char name[32];
	char core[32];
	int32_t pebs_format;
	uint32_t reserved;
	uint64_t precise_pmds;
};

/**
 * pfm_get_kind() - describe one kind of core
 * @kind: a PFM_KIND_*. They count up from 0, which every processor has
 * @info: filled in
 *
 * This call and the next two read sysfs, and fail with ENOENT after the last kind.
 */
os_err_t pfm_get_kind(unsigned int kind, struct pfm_kind *info);

/**
 * pfm_find_kind_cpus() - list the CPUs of one kind of core
 * @kind: the kind
 * @cpus: receives the first @max numbers, in ascending order
 * @max: the room in @cpus; if it is 0, @cpus may be NULL
 *
 * Return: how many have been online since the module was loaded.
 */
int pfm_find_kind_cpus(unsigned int kind, uint16_t *cpus, unsigned int max);

/**
 * pfm_find_kind_registers() - list one kind of core's registers that have a role
 * @kind: the kind
 * @role: as for pfm_find_registers(), which lists only those that all kinds have
 * @regs: likewise
 * @max: likewise
 *
 * Return: as pfm_find_registers().
 */
int pfm_find_kind_registers(unsigned int kind, const char *role, uint16_t *regs,
			    unsigned int max);

/**
 * pfm_setup() - create, program and load a context, in one system call
 * @fd: any other context, which is left alone
 * @flags: PFM_FL_*
 * @pmcs: control registers of set 0
 * @nr_pmcs: how many
 * @pmds: data registers of set 0
 * @nr_pmds: how many
 * @target: a thread id or CPU number
 *
 * Return: the descriptor of the new context, which is stopped.
 */
os_err_t pfm_setup(int fd, int flags, const pfarg_pmr_t *pmcs, int nr_pmcs,
		   const pfarg_pmr_t *pmds, int nr_pmds, int target);

/* The calls of version 2 follow. Each @count is a number of elements. */

/**
 * pfm_create_context() - make an unloaded context that holds set 0
 * @ctx: its PFM_FL_* flags
 * @fmt: the name of a sampling format, or NULL for no buffer
 * @arg: the format's argument
 * @size: the size of @arg in bytes
 *
 * Return: the context's descriptor, which stays open across exec.
 */
os_err_t pfm_create_context(pfarg_ctx_t *ctx, const char *fmt, void *arg,
			    size_t size);

/**
 * pfm_write_pmcs() - program control registers, in order
 * @fd: the context
 * @pmcs: numbers, sets and values; reserved bits take their defaults
 * @count: how many
 */
os_err_t pfm_write_pmcs(int fd, pfarg_pmc_t *pmcs, int count);

/**
 * pfm_write_pmds() - set data registers and their attributes, in order
 * @fd: the context
 * @pmds: numbers, sets, values and attributes
 * @count: how many
 */
os_err_t pfm_write_pmds(int fd, pfarg_pmd_t *pmds, int count);

/**
 * pfm_read_pmds() - read data registers; for a group, its totals
 * @fd: the context
 * @pmds: numbers and sets; receives reg_value, reg_last_reset_val and
 *	reg_ovfl_switch_cnt
 * @count: how many
 */
os_err_t pfm_read_pmds(int fd, pfarg_pmd_t *pmds, int count);

/**
 * pfm_load_context() - bind a context to a thread or a CPU, stopped
 * @fd: the context
 * @load: the target, which may be running, and the first set
 */
os_err_t pfm_load_context(int fd, pfarg_load_t *load);

/**
 * pfm_start() - start counting
 * @fd: the context
 * @start: the set to switch to, or NULL to keep the active one
 */
os_err_t pfm_start(int fd, pfarg_start_t *start);

/**
 * pfm_stop() - stop counting
 * @fd: the context
 */
os_err_t pfm_stop(int fd);

/**
 * pfm_restart() - answer a notification: empty the buffer, reset and unmask
 * @fd: the context
 */
os_err_t pfm_restart(int fd);

/**
 * pfm_unload_context() - stop and leave the target, keeping the counts
 * @fd: the context
 */
os_err_t pfm_unload_context(int fd);

/**
 * pfm_create_evtsets() - create or redefine event sets
 * @fd: an unloaded context
 * @sets: ids, switch flags and time-outs
 * @count: how many
 */
os_err_t pfm_create_evtsets(int fd, pfarg_setdesc_t *sets, int count);

/**
 * pfm_delete_evtsets() - remove event sets
 * @fd: an unloaded context
 * @sets: their ids
 * @count: how many
 */
os_err_t pfm_delete_evtsets(int fd, pfarg_setdesc_t *sets, int count);

/**
 * pfm_getinfo_evtsets() - statistics of sets, and the available registers
 * @fd: the context
 * @info: ids; the rest is filled in
 * @count: how many
 */
os_err_t pfm_getinfo_evtsets(int fd, pfarg_setinfo_t *info, int count);

/**
 * pfm_self_start() - start counting, in the active set
 * @fd: the context
 */
static inline os_err_t pfm_self_start(int fd)
{
	return pfm_start(fd, 0);
}

/**
 * pfm_self_stop() - stop counting, as pfm_stop() does
 * @fd: the context
 */
static inline os_err_t pfm_self_stop(int fd)
{
	return pfm_stop(fd);
}

/*
 * The calls of version 3 follow. Each @size is in bytes, and @flags is 0 except
 * in pfm_create().
 */

/*
 * These say what pfm_write() and pfm_read() act on, and the type of an element.
 */
#define PFM_RW_PMD	1 /* pfarg_pmr_t */
#define PFM_RW_PMC	2 /* pfarg_pmr_t */
#define PFM_RW_PMD_ATTR 3 /* pfarg_pmd_attr_t */

/* These say what pfm_set_state() is to do. */
#define PFM_ST_START   0x1
#define PFM_ST_STOP    0x2
#define PFM_ST_RESTART 0x3

/**
 * pfm_create() - make an unloaded context that holds set 0
 * @flags: PFM_FL_*
 * @sif: receives the available registers, unless NULL
 * @...: with PFM_FL_SMPL_FMT, the last three arguments of pfm_create_context()
 *
 * Return: the context's descriptor.
 */
os_err_t pfm_create(int flags, pfarg_sinfo_t *sif, ...);

/**
 * pfm_write() - write registers, in order
 * @fd: the context
 * @flags: 0
 * @type: PFM_RW_*; PFM_RW_PMD leaves the attributes as they are
 * @regs: the elements
 * @size: their total size
 */
os_err_t pfm_write(int fd, int flags, int type, void *regs, size_t size);

/**
 * pfm_read() - read data registers
 * @fd: the context
 * @flags: 0
 * @type: PFM_RW_PMD or PFM_RW_PMD_ATTR
 * @regs: the elements
 * @size: their total size
 */
os_err_t pfm_read(int fd, int flags, int type, void *regs, size_t size);

/**
 * pfm_set_state() - start, stop or restart
 * @fd: the context
 * @flags: 0
 * @state: PFM_ST_*
 */
os_err_t pfm_set_state(int fd, int flags, int state);

/**
 * pfm_attach() - load with set 0, or unload
 * @fd: the context
 * @flags: 0
 * @target: a thread id or CPU number, or PFM_NO_TARGET
 */
os_err_t pfm_attach(int fd, int flags, int target);

/**
 * pfm_create_sets() - create or redefine event sets
 * @fd: an unloaded context
 * @flags: 0
 * @sets: ids, switch flags and time-outs
 * @size: their total size
 */
os_err_t pfm_create_sets(int fd, int flags, pfarg_set_desc_t *sets,
			 size_t size);

/**
 * pfm_getinfo_sets() - statistics of sets
 * @fd: the context
 * @flags: 0
 * @info: ids; the rest is filled in
 * @size: their total size
 */
os_err_t pfm_getinfo_sets(int fd, int flags, pfarg_set_info_t *info,
			  size_t size);

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_PERFMON_H */
