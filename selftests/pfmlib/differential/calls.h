/* SPDX-License-Identifier: MIT */
/* The calls that are compared. Whoever includes this defines CALL(). */
CALL(initialize);
CALL(dispatch_events);
CALL(find_event);
CALL(find_full_event);
CALL(get_cycle_event);
CALL(get_event_code);
CALL(get_event_counters);
CALL(get_event_mask_code);
CALL(get_event_mask_name);
CALL(get_event_name);
CALL(get_full_event_name);
CALL(get_hw_counter_width);
CALL(get_impl_counters);
CALL(get_impl_pmcs);
CALL(get_impl_pmds);
CALL(get_inst_retired_event);
CALL(get_num_counters);
CALL(get_num_event_masks);
CALL(get_num_events);
CALL(get_num_pmcs);
CALL(get_num_pmds);
CALL(get_pmu_name);
CALL(get_pmu_type);
CALL(nhm_is_pebs);
CALL(nhm_is_uncore);
