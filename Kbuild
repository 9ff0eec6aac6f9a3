# SPDX-License-Identifier: GPL-2.0-only
obj-m := perfmon.o

perfmon-y := $(addprefix kernel/, \
	access.o attach.o block.o claim.o context.o counters.o device.o fast.o \
	format_default.o format_ring.o group.o inherit.o \
	interrupt.o main.o member.o message.o overflow.o read.o \
	records.o registers.o sampling.o sets.o setup.o switch.o sysfs.o \
	task.o user.o)

perfmon-y += $(addprefix kernel/arch/x86/, \
	claim.o detect.o general.o nmi.o rdpmc.o stack.o \
	amd.o intel.o nehalem.o p6.o \
	format_pebs.o lbr.o offcore.o pebs.o shared.o uncore.o units.o)

perfmon-y += $(addprefix kernel/base/, \
	headroom.o quota.o reason.o settings.o threads.o)

perfmon-$(if $(PERFMON_KUNIT),y) += $(addprefix kernel/tests/, \
	buffers.o carry.o fixture.o queue.o registers.o sets.o states.o)

ccflags-y := -I$(src)/uapi -I$(src)/kernel -I$(src)/kernel/arch/x86/include
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

# Stable kernels took this change too, so the version number does not tell.
ccflags-y += $(shell grep -sqw register_syscore_ops $(objtree)/Module.symvers \
	&& echo -DPFM_HAVE_SYSCORE_OPS)
ccflags-y += $(if $(wildcard $(srctree)/include/linux/sched/exec_state.h), \
	-DPFM_HAVE_EXEC_STATE)
