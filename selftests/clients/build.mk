# SPDX-License-Identifier: MIT
$(call test,client-workload,workload.S)
$(O)/tests/client-workload: private override LDFLAGS += -static -nostdlib

$(call test,client-hurry.so,hurry.c)
$(O)/tests/client-hurry.so: private override LDFLAGS += -shared
