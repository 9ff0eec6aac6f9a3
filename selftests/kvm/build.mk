# SPDX-License-Identifier: MIT
# NAME.c is the test kvm_NAME. They share the module's tests' support.
kvm-support := ../module/support/*.c ../module/support/actor_body.S \
	../units/support/units.c ../units/support/ibs.c support/*.c support/*.S
$(foreach c,$(notdir $(wildcard $(d)/*.c)), \
	$(call test,kvm_$(c:.c=),$(c) $(kvm-support),selftest perfmon))
