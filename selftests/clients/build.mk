# SPDX-License-Identifier: MIT
$(call test,client-workload,workload.S)
$(O)/tests/client-workload: private override LDFLAGS += -static -nostdlib

# smpl_amd64_ibs takes a fetch's address for a control, and prints no more of the
# sample unless that has bit 18.
$(call test,client-walker,walker.S)
$(O)/tests/client-walker: private override LDFLAGS += -static -nostdlib -Wl,-Ttext=0x440000

$(call test,client-hurry.so,hurry.c)
$(O)/tests/client-hurry.so: private override LDFLAGS += -shared
