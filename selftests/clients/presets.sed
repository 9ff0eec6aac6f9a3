# SPDX-License-Identifier: MIT
#
# For PAPI 7.0.0's src/papi_events.csv. PAPI finds a processor's presets by the
# name that libpfm gives it. For those after Westmere it lists only libpfm4's
# short names, so add libpfm3's. It has no presets for Zen 4, which gets Zen 3's.
/^CPU,skl$/a CPU,Intel Skylake
/^CPU,amd64_fam19h_zen3$/a CPU,AMD64 Fam19h Zen4

# PAPI crashes on a preset whose event it cannot find. libpfm3 refuses offcore
# response on Skylake. libpfm-3's names have no modifiers.
/^CPU,skl$/,/^CPU,icx$/{/OFFCORE_RESPONSE_0\|:c=/d}
