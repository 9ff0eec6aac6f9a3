# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# What the guest's two suites share. Sourced.

# shellcheck source=selftests/tap.sh
. /checks/tap.sh
set -o noglob
patterns=$* library=$(cat /checks/expect.awk)

# selected CASE: it matches no -PATTERN, and a PATTERN if there is any.
selected() {
	plain='' matched=''
	for pattern in $patterns; do
		# shellcheck disable=SC2254
		case -$1 in $pattern) [ "${pattern#-}" = "$pattern" ] || return 1 ;; esac
		[ "${pattern#-}" = "$pattern" ] && plain=1
		# shellcheck disable=SC2254
		case $1 in $pattern) matched=1 ;; esac
	done
	[ "$matched" ] || [ ! "$plain" ]
}

# try CASE COMMAND...: check it, if it is selected. Show its figures, and keep
# its last output.
try() {
	label=${1%% *}
	selected "$label" || return 0
	: >/tmp/figures
	check "$@"
	sed 's/^/#   /' /tmp/figures
	mv /tmp/output "/out/${label%/*}-${label#*/}"
}

# ends STATUS COMMAND...: run it, and keep its output for expect.
ends() {
	status=$1
	shift
	timeout -s KILL 3600 "$@" >/tmp/output 2>/tmp/errors
	set -- $?
	cat /tmp/errors >>/tmp/output
	same "$1" "$status" || ! tail -n 30 /tmp/output
}

runs() {
	ends 0 "$@"
}

# expect AWK [NAME=VALUE]...: judge the last output, with expect.awk's functions.
expect() {
	program=$1
	shift
	awk "$library $program END { exit wrong > 0 }" "$@" /tmp/output >>/tmp/figures ||
		! tail -n 30 /tmp/output
}

# says TEXT: the last output has it.
says() {
	grep -qF -- "$1" /tmp/output || ! { tail -n 30 /tmp/output && echo "...lacks: $1"; }
}
