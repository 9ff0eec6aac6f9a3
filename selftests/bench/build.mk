# SPDX-License-Identifier: MIT
$(call example,perfmon-bench,*.c,selftest pfm3)
