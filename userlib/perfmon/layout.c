// SPDX-License-Identifier: MIT
/* The ABI's layouts, asserted in the build for each word size. */
#include <stddef.h>

#include <perfmon/perfmon_pebs_core_smpl.h>
#include <perfmon/perfmon_v2.h>

#define SIZE(tag, size) _Static_assert(sizeof(struct tag) == (size), #tag)
#define AT(tag, field, offset) \
	_Static_assert(offsetof(struct tag, field) == (offset), #tag "." #field)

_Static_assert(sizeof(union pfarg_msg) == 64, "pfarg_msg");

SIZE(pfarg_ctx, 64);
AT(pfarg_ctx, ctx_reserved3, 8);

SIZE(pfarg_create, 24);
AT(pfarg_create, fmt_arg_size, 4);
AT(pfarg_create, fmt_name, 8);
AT(pfarg_create, fmt_arg, 16);

SIZE(pfarg_load, 32);
AT(pfarg_load, load_set, 4);

SIZE(pfarg_start, 32);

SIZE(pfarg_sinfo, 112);
AT(pfarg_sinfo, sif_avail_pmds, 40);

SIZE(pfarg_info, 192);
AT(pfarg_info, members, 16);
AT(pfarg_info, missed, 32);
AT(pfarg_info, label, 64);

SIZE(pfarg_reason, 192);

SIZE(pfarg_vec, 16);
AT(pfarg_vec, count, 8);
AT(pfarg_vec, member, 12);

SIZE(pfarg_pmr, 16);
AT(pfarg_pmr, reg_set, 2);
AT(pfarg_pmr, reg_flags, 4);
AT(pfarg_pmr, reg_value, 8);

SIZE(pfarg_pmc, 48);
AT(pfarg_pmc, reg_set, 2);
AT(pfarg_pmc, reg_flags, 4);
AT(pfarg_pmc, reg_value, 8);

SIZE(pfarg_pmd, 176);
AT(pfarg_pmd, reg_set, 2);
AT(pfarg_pmd, reg_flags, 4);
AT(pfarg_pmd, reg_value, 8);
AT(pfarg_pmd, reg_long_reset, 16);
AT(pfarg_pmd, reg_short_reset, 24);
AT(pfarg_pmd, reg_last_reset_val, 32);
AT(pfarg_pmd, reg_ovfl_switch_cnt, 40);
AT(pfarg_pmd, reg_reset_pmds, 48);
AT(pfarg_pmd, reg_smpl_pmds, 88);
AT(pfarg_pmd, reg_smpl_eventid, 128);
AT(pfarg_pmd, reg_random_mask, 136);
AT(pfarg_pmd, reg_random_seed, 144);

SIZE(pfarg_pmd_attr, 208);
AT(pfarg_pmd_attr, reg_set, 2);
AT(pfarg_pmd_attr, reg_flags, 4);
AT(pfarg_pmd_attr, reg_value, 8);
AT(pfarg_pmd_attr, reg_long_reset, 16);
AT(pfarg_pmd_attr, reg_short_reset, 24);
AT(pfarg_pmd_attr, reg_random_mask, 32);
AT(pfarg_pmd_attr, reg_smpl_pmds, 40);
AT(pfarg_pmd_attr, reg_reset_pmds, 80);
AT(pfarg_pmd_attr, reg_ovfl_swcnt, 120);
AT(pfarg_pmd_attr, reg_smpl_eventid, 128);
AT(pfarg_pmd_attr, reg_last_value, 136);

SIZE(pfarg_setdesc, 64);
AT(pfarg_setdesc, set_flags, 4);
AT(pfarg_setdesc, set_timeout, 8);

SIZE(pfarg_setinfo, 200);
AT(pfarg_setinfo, set_flags, 4);
AT(pfarg_setinfo, set_ovfl_pmds, 8);
AT(pfarg_setinfo, set_runs, 48);
AT(pfarg_setinfo, set_timeout, 56);
AT(pfarg_setinfo, set_act_duration, 64);
AT(pfarg_setinfo, set_avail_pmcs, 72);
AT(pfarg_setinfo, set_avail_pmds, 112);

SIZE(pfarg_timed, 32);
AT(pfarg_timed, reg_epoch, 4);
AT(pfarg_timed, reg_value, 8);
AT(pfarg_timed, reg_running, 16);
AT(pfarg_timed, reg_enabled, 24);

SIZE(pfarg_by_kind, 32);
AT(pfarg_by_kind, reg_kind, 4);
AT(pfarg_by_kind, reg_value, 8);

SIZE(pfarg_set_info, 104);
AT(pfarg_set_info, set_ovfl_pmds, 8);
AT(pfarg_set_info, set_runs, 48);
AT(pfarg_set_info, set_timeout, 56);
AT(pfarg_set_info, set_duration, 64);

SIZE(pfarg_ovfl_msg, 64);
AT(pfarg_ovfl_msg, msg_ovfl_pid, 4);
AT(pfarg_ovfl_msg, msg_active_set, 8);
AT(pfarg_ovfl_msg, msg_ovfl_cpu, 10);
AT(pfarg_ovfl_msg, msg_ovfl_tid, 12);
AT(pfarg_ovfl_msg, msg_ovfl_ip, 16);
AT(pfarg_ovfl_msg, msg_ovfl_pmds, 24);

SIZE(pfarg_member, 64);
AT(pfarg_member, comm, 16);

SIZE(pfarg_control, 8);

SIZE(pfarg_fast, 24);
AT(pfarg_fast, regs, 8);
AT(pfarg_fast, count, 16);

SIZE(pfarg_setup, 88);
AT(pfarg_setup, pmcs, 24);
AT(pfarg_setup, pmds, 40);
AT(pfarg_setup, load, 56);

SIZE(pfm_dfl_smpl_arg, 64);
AT(pfm_dfl_smpl_arg, buf_flags, 8);

SIZE(pfm_dfl_smpl_hdr, 128);
AT(pfm_dfl_smpl_hdr, hdr_cur_offs, 8);
AT(pfm_dfl_smpl_hdr, hdr_overflows, 16);
AT(pfm_dfl_smpl_hdr, hdr_buf_size, 24);
AT(pfm_dfl_smpl_hdr, hdr_min_buf_space, 32);
AT(pfm_dfl_smpl_hdr, hdr_version, 40);
AT(pfm_dfl_smpl_hdr, hdr_buf_flags, 44);

SIZE(pfm_dfl_smpl_entry, 40);
AT(pfm_dfl_smpl_entry, ovfl_pmd, 4);
AT(pfm_dfl_smpl_entry, last_reset_val, 8);
AT(pfm_dfl_smpl_entry, ip, 16);
AT(pfm_dfl_smpl_entry, tstamp, 24);
AT(pfm_dfl_smpl_entry, cpu, 32);
AT(pfm_dfl_smpl_entry, set, 34);
AT(pfm_dfl_smpl_entry, tgid, 36);

SIZE(pfm_pebs_smpl_arg, 256);
AT(pfm_pebs_smpl_arg, cnt_reset, 8);

SIZE(pfm_pebs_smpl_hdr, 128);
AT(pfm_pebs_smpl_hdr, count, 8);
AT(pfm_pebs_smpl_hdr, buf_size, 16);
AT(pfm_pebs_smpl_hdr, pebs_size, 24);
AT(pfm_pebs_smpl_hdr, version, 32);
AT(pfm_pebs_smpl_hdr, entry_size, 36);

SIZE(pfm_pebs_core_smpl_entry, 144);
AT(pfm_pebs_core_smpl_entry, ip, 8);

SIZE(pfm_pebs_nhm_smpl_entry, 176);
AT(pfm_pebs_nhm_smpl_entry, ia32_perf_global_status, 144);
AT(pfm_pebs_nhm_smpl_entry, daddr, 152);
AT(pfm_pebs_nhm_smpl_entry, dsrc_enc, 160);
AT(pfm_pebs_nhm_smpl_entry, latency, 168);

SIZE(pfm_pebs_exact_smpl_entry, 200);
AT(pfm_pebs_exact_smpl_entry, event_ip, 176);

SIZE(pfm_pebs_core_smpl_arg, 72);
SIZE(pfm_pebs_core_smpl_hdr, 144);
AT(pfm_pebs_core_smpl_hdr, version, 24);
AT(pfm_pebs_core_smpl_hdr, ds, 72);
_Static_assert(offsetof(pfm_pebs_core_smpl_hdr_t, start_offs) == 16 &&
		       offsetof(pfm_pebs_core_smpl_hdr_t, ds) == 72,
	       "pfm_pebs_core_smpl_hdr_t");

SIZE(pfm_ring_smpl_arg, 64);
AT(pfm_ring_smpl_arg, flags, 4);

SIZE(pfm_ring_smpl_hdr, 64);
AT(pfm_ring_smpl_hdr, map_size, 16);

SIZE(pfm_ring, 64);
AT(pfm_ring, lost, 8);

SIZE(pfm_ring_sample, 96);
AT(pfm_ring_sample, time, 32);
AT(pfm_ring_sample, data_addr, 64);
AT(pfm_ring_sample, comm, 80);

SIZE(pfm_fast_counter, 32);
AT(pfm_fast_counter, index, 24);

SIZE(pfm_fast_page, 2080);
AT(pfm_fast_page, epoch, 4);
AT(pfm_fast_page, limits, 8);
AT(pfm_fast_page, counters, 32);

SIZE(pfarg_software, 128);
AT(pfarg_software, time, 8);
AT(pfarg_software, user, 32);
AT(pfarg_software, kernel, 56);

SIZE(pfarg_holder, 1200);
AT(pfarg_holder, comm, 40);
AT(pfarg_holder, counters, 96);
AT(pfarg_holder, pmcs, 176);
