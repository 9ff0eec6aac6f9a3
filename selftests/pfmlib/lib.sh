# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# What the scripts here share. Sourced.

# shellcheck source=scripts/lib.sh
. "${BASH_SOURCE[0]%/*}/../../scripts/lib.sh"
# shellcheck source=selftests/tap.sh
. "$top/selftests/tap.sh"

# show DESCRIPTION COMMAND...: as check, but a success keeps its figures too.
show() {
	local description=$1 status=0

	shift
	"$@" 2>&1 | sed 's/^\(# \)\?/# /' || status=$?
	check "$description" same "$status" 0
}
