# SPDX-License-Identifier: MIT
$(foreach name,counting registers nehalem units options hybrid cores errata fp pair rapl,\
	$(call test,model_$(name),$(name).c msr.c perf.c workload.c))
ifeq ($(ARCH),x86_64)
$(foreach name,pebs memory records lbr lbr_registers lbr_amd qualifiers,\
	$(call test,model_$(name),$(name).c msr.c perf.c workload.c))
$(foreach name,op fetch registers errata,\
	$(call test,model_ibs_$(name),ibs_$(name).c ibs.c msr.c perf.c workload.c))
endif
$(foreach name,topdown metrics,\
	$(call test,model_$(name),$(name).c msr.c perf.c turns.c workload.c))
$(call test,model_flags,flags.c)
$(call test,model_amd,amd.c ibs.c msr.c perf.c workload.c \
	../../../kvm/support/vm.c ../../../kvm/support/vm_code.S)
