# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# What the guest's suites share. Sourced.

# shellcheck source=selftests/tap.sh
. /checks/tap.sh
# shellcheck source=selftests/clients/guest/company.sh
. /checks/company.sh
set -o noglob
PATH=/opt/$ARCH/tests:$PATH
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

# try CASE COMMAND...: check it in each company, if it is selected. Show its
# figures, and keep its last output.
try() {
	title=$1 label=${1%% *}
	shift
	selected "$label" || return 0
	for company in $COMPANIES; do
		: >/tmp/figures
		check "$company: $title" "$@"
		sed 's/^/#   /' /tmp/figures
		mv /tmp/output "/out/${label%/*}-${label#*/}.$company"
	done
}

# ends STATUS COMMAND...: run it, and keep its output for expect.
ends() {
	status=$1
	shift
	accompany KILL 3600 "$@" >/tmp/output 2>/tmp/errors
	set -- $?
	cat /tmp/errors >>/tmp/output
	same "$1" "$status" || ! tail -n 30 /tmp/output || return
	company_saw 1
}

runs() {
	ends 0 "$@"
}

# judge FILE AWK [NAME=VALUE]...: with expect.awk's functions.
judge() {
	file=$1 program=$2
	shift 2
	awk -v COMPANY="$company" "$library $program END { exit wrong > 0 }" "$@" "$file" >>/tmp/figures ||
		! tail -n 30 "$file"
}

# expect AWK [NAME=VALUE]...: judge the last output.
expect() {
	judge /tmp/output "$@"
}

# says TEXT: the last output has it.
says() {
	grep -qF -- "$1" /tmp/output || ! { tail -n 30 /tmp/output && echo "...lacks: $1"; }
}
