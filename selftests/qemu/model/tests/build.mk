# SPDX-License-Identifier: MIT
model-support := machine.c msr.c perf.c workload.c

$(foreach name,counting registers nehalem units options hybrid cores errata fp pair rapl,\
	$(call test,model_$(name),$(name).c $(model-support)))
ifeq ($(ARCH),x86_64)
$(foreach name,pebs memory records lbr lbr_registers lbr_amd qualifiers,\
	$(call test,model_$(name),$(name).c $(model-support)))
$(foreach name,op fetch registers errata,\
	$(call test,model_ibs_$(name),ibs_$(name).c ibs.c $(model-support)))
$(call test,model_nested,nested.c $(model-support))
endif
$(foreach name,topdown metrics,\
	$(call test,model_$(name),$(name).c turns.c $(model-support)))
$(call test,model_flags,flags.c)
$(call test,model_amd,amd.c ibs.c $(model-support) \
	../../../kvm/support/vm.c ../../../kvm/support/vm_code.S)
