# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# What the project's scripts share. Sourced, not run.

set -euo pipefail
shopt -s inherit_errexit

# The checkout, and the cache that all checkouts share.
top=$(realpath "${BASH_SOURCE[0]%/*}/..")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/perfmon
# shellcheck disable=SC2034
readonly top cache

# Progress goes to stderr: stdout is for a script's result.
note() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	note "$@"
	exit 2
}

# Print the comment that heads the running script.
usage() {
	sed -n '4,/^$/s/^# \?//p' "$0"
}

# Quote the arguments for any POSIX shell.
quote() {
	printf "'%s' " "${@//\'/\'\\\'\'}"
}

# Print a short hash of stdin, to key a cache entry by its inputs.
digest() {
	sha256sum | cut -c1-12
}

# logged FILE COMMAND...: keep COMMAND's output in FILE, and show its end if
# COMMAND fails.
logged() {
	local log=$1

	shift
	"$@" >"$log" 2>&1 && return
	tail -n 40 "$log" >&2
	die "$1 failed; its whole output is in $log"
}

# cached DIR COMMAND...: unless DIR is complete, empty it and run COMMAND in it.
# Concurrent callers wait for the first, and an interrupted one leaves nothing
# that a later one trusts.
cached() {
	local dir=$1

	shift
	[[ -e $dir.done && -d $dir ]] && return
	mkdir -p "${dir%/*}"
	(
		flock 9
		[[ -e $dir.done && -d $dir ]] && exit
		rm -rf "$dir" "$dir.done"
		mkdir "$dir"
		cd "$dir"
		"$@" >&2
		touch "$dir.done"
	) 9>"$dir.lock"
}

# look_up_cpu NAME: set usual_kernel, tables and cpu_string from the line that
# describes this processor of the test machine.
look_up_cpu() {
	local cpus=$top/selftests/qemu/model/cpus

	# shellcheck disable=SC2034
	read -r _ usual_kernel tables cpu_string < <(awk -v cpu="$1" '$1 == cpu' "$cpus") ||
		die "unknown CPU '$1': choose from $(awk '/^[^#]/ { print $1 }' "$cpus" | xargs)"
}
