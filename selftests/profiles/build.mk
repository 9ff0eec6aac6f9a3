# SPDX-License-Identifier: MIT
$(call test,profiled,profiled.c generated.c,selftest perfmon)
$(call test,plugin_a.so,plugin_a.c,-shared)
$(call test,plugin_b.so,plugin_b.c,-shared)
$(O)/tests/profiled: | $(O)/tests/plugin_a.so $(O)/tests/plugin_b.so
