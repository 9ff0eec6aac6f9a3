# SPDX-License-Identifier: MIT
$(call test,model_counting,counting.c perf.c workload.c)
