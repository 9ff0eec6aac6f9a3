# SPDX-License-Identifier: MIT
# shellcheck shell=sh disable=SC2016,SC2154
#
# smpl_amd64_ibs, on walker.S. Its labels for the PMDs are those of an older numbering,
# so these checks go by the numbers.

# An iteration of the walker is one fetch, and takes 8 cycles: 2 for its load, 1 for
# its store. The units count the kernel too, whose share grows with NS, and a period
# that ends there leaves no sample. Chance decides how many do, so the walk is long.
walker='
	BEGIN {
		WALKS = 256000000; WALK_CYCLES = 8; SIZE = 65536; STRIDE = 64
		PERIOD = hex("ffff0"); VALID = hex("40000"); LOAD = 1; STORE = 2
		BRANCH = hex("20") # in the upper half of its register
		AT_LOAD = hex(ENVIRON["at_load"]); AT_STORE = hex(ENVIRON["at_store"])
		AT_LAST = hex(ENVIRON["at_last"])
		SOURCE = hex(ENVIRON["at_source"]); COPY = hex(ENVIRON["at_copy"])
	}
	function value() { return hex(substr($2, 2)) }
	function has(bit) { return int(hex(substr($2, length($2) - 7)) / bit) % 2 }
	function samples_of(events) {
		near("samples", n + 0, events / PERIOD, 1.5 + events / PERIOD * NS / 400)
		is("samples in the summary", summary, n)
	}
	/^entry/ { n++; ip = after("IIP"); within("address", ip, AT_LOAD, AT_LAST) }
	/^(entry|PMD)/ { is("kernel addresses", $0 ~ /0xffff/, 0) }
	/^[0-9]+ samples \(/ { summary = $1 }'

# ibs_runs OPTION: sample the walker, which waits while a full buffer is read.
ibs_runs() {
	runs as-user "$bin/smpl_amd64_ibs" --ovfl-block "$1" client-walker
}

case_ibs_op() {
	ibs_runs --ibsop || return
	expect "$walker"'
		/^PMD9 / { is("the valid bit of the control", has(VALID), 1) }
		/^PMD10 / { is("address of the op, less that of the sample", value() - ip, 0) }
		/^PMD11 / { is("the branch bit fits the address", (hex(substr($2, 4, 8)) >= BRANCH) == (ip == AT_LAST), 1) }
		/^PMD13 / {
			is("the load bit fits the address", has(LOAD) == (ip == AT_LOAD), 1)
			is("the store bit fits the address", has(STORE) == (ip == AT_STORE), 1)
		}
		/^PMD14 / && ip != AT_LOAD && ip != AT_STORE { is("data address of another op", value(), 0) }
		/^PMD14 / && (ip == AT_LOAD || ip == AT_STORE) {
			offset = value() - (ip == AT_LOAD ? SOURCE : COPY)
			within("offset in the array", offset, 0, SIZE - 1)
			is("offset from a stride", offset % STRIDE, 0)
			loads += ip == AT_LOAD; stores += ip == AT_STORE
		}
		/^PMD15 / { is("physical address", value(), 0); whole++ }
		END {
			samples_of(WALKS * WALK_CYCLES)
			is("samples with every register", whole, n)
			# The samples are a random draw. These margins are six standard deviations.
			near("loads", loads + 0, n * 2 / WALK_CYCLES, n * 0.06)
			near("stores", stores + 0, n / WALK_CYCLES, n * 0.045)
		}'
}

case_ibs_fetch() {
	ibs_runs --ibsfetch || return
	expect "$walker"'
		/^PMD7 / { is("address of the fetch", value(), AT_LOAD) }
		/^PMD8 / { is("physical address", value(), 0); whole++ }
		END { samples_of(WALKS); is("samples with every register", whole, n) }'
}

# This takes PMC5 for the control and PMD7 for the counter. Family 0x10 has no PMC5. On
# Zen that is a selector, in which the program's value asks for kernel mode.
case_ibs_native() {
	ends 1 as-user "$bin/smpl_amd64_ibs" --ibsop-native client-walker &&
		says 'error errno' &&
		ends 1 "$bin/smpl_amd64_ibs" --ibsop-native client-walker &&
		says 'error errno 22'
}

# Version 3 writes a pfarg_pmr_t where it promises a pfarg_pmd_attr_t.
case_ibs_v3() {
	for option in --ibsop --ibsfetch; do
		ends 1 as-user "$bin/smpl_amd64_ibs" $option client-walker &&
			says 'pfm_write(PMD) error errno 22' || return
	done
}

try_ibs() {
	case $PERFMON_CPU/$version in
	k10/v2 | zen/v2)
		for name in op fetch native; do
			try v2/smpl_amd64_ibs_$name case_ibs_$name
		done
		;;
	k10/v3 | zen/v3) try v3/smpl_amd64_ibs case_ibs_v3 ;;
	k8/*) try "$version/smpl_amd64_ibs" foreign smpl_amd64_ibs 'not possible on this host' ;;
	*) try "$version/smpl_amd64_ibs" foreign smpl_amd64_ibs 'not running on an AMD64' ;;
	esac
}
