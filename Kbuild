# SPDX-License-Identifier: GPL-2.0-only
obj-m := perfmon.o

# The layers are listed from the top down. See Documentation/architecture.md.
perfmon-y += $(addprefix kernel/api/, \
	array.o buffer.o control.o create.o device.o elements.o fast.o \
	holders.o main.o messages.o read.o roles.o sysfs.o)

perfmon-y += $(addprefix kernel/context/, \
	access.o cgroup.o claim.o context.o control.o creator.o events.o \
	existing.o fast.o find.o group.o holders.o inherit.o load.o loans.o \
	mappings.o member.o mmap_probe.o optional_probes.o paces.o \
	pmc_decode.o pmcs.o pmds.o program.o read.o records.o reporter.o \
	reports.o reservations.o resources.o session.o sets.o software.o \
	task.o tracepoints.o unload.o watchdog.o)

perfmon-y += $(addprefix kernel/cpu/, \
	available.o bind.o blocking.o cgroup.o counters.o handover.o hotplug.o \
	interrupt.o kinds.o lookup.o merge.o nmi_source.o notes.o obstacles.o \
	overflow.o owner.o pace.o placement.o plan.o poll.o reset.o set.o \
	software.o state.o switch.o timers.o turns.o units.o)

perfmon-y += $(addprefix kernel/output/, \
	blocker.o buffer.o build_id.o fast_page.o format_default.o \
	format_ring.o mapping.o messages.o ring.o symbols.o)

perfmon-y += kernel/pmu.o

perfmon-y += $(addprefix kernel/arch/x86/, \
	amd.o amd_pair.o claim.o cores.o detect.o errata.o frontend.o \
	general.o ibs.o ibs_control.o ibs_detect.o ibs_msr.o ibs_nmi.o \
	ibs_period.o ibs_sample.o intel.o intel_events.o intel_shape.o kvm.o \
	lbr.o lbr_detect.o lbr_entry.o msr.o nehalem.o nmi.o northbridge.o \
	offcore.o p6.o pebs.o pebs_detect.o pebs_format.o pebs_record.o \
	pebs_store.o qualifier.o rdpmc.o stack.o topdown.o uncore.o)

perfmon-y += $(addprefix kernel/base/, \
	headroom.o quota.o reason.o settings.o threads.o)

perfmon-$(if $(PERFMON_KUNIT),y) += $(addprefix kernel/tests/, \
	buffers.o build_id.o carry.o fixture.o ibs.o ibs_period.o lbr.o nmis.o \
	notes.o obstacles.o pace.o placement.o queue.o registers.o sets.o \
	states.o unit.o)

ccflags-y := -I$(src)/uapi -I$(src)/kernel -I$(src)/kernel/arch/x86/include
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

features := $(shell $(CONFIG_SHELL) $(src)/kernel/base/probe.sh $(srctree))
ccflags-y += $(features)

# Stop here, because an #error would be lost among the compiler's other errors.
ifeq ($(filter -DPFM_HAVE_SWITCH_PREV_STATE,$(features)),)
$(error this kernel is too old for perfmon: its sched_switch tracepoint lacks \
	the argument prev_state. Use Linux 6.1 or later, or RHEL 9.2 or later)
endif
