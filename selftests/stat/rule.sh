# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# What the model's rule makes of a loop's slots. Sourced.

# The slots in a cycle of CPU 0, and of a hybrid's CPU 1.
# shellcheck disable=SC2034
case $PERFMON_CPU in
zen | sapphire-rapids) width=6 ;;
alder-lake) width=6 small_width=5 ;;
lunar-lake) width=8 small_width=8 ;;
*) width=4 ;;
esac

# ruled_shares SLACK [WIDTH INSTRUCTIONS LOADS BRANCHES]...: the least and the most per cent of
# retiring, bad speculation, front end and back end, for all that work together.
ruled_shares() {
	echo "$@" | awk '{
		for (n = 2; n < NF; n += 4) {
			w = $n; i = $(n + 1); l = $(n + 2); b = $(n + 3)
			share[1] += i; share[2] += b; share[3] += b * (w - 1)
			share[4] += i * (w - 1) + l * w
			slots += w * (i + l + b)
		}
		for (n = 1; n <= 4; n++)
			print 100 * share[n] / slots - $1, 100 * share[n] / slots + $1
	}'
}

# values NAME...: the values of those metrics in our CSV on stdin, on one line.
values() {
	awk -F, -v names="$*" '$1 ~ /^total_metric/ { value[$8] = $13 }
		END { for (n = 1; n <= split(names, name, " "); n++) printf "%s ", value[name[n]] }'
}

# add_up_to TOTAL VALUES
add_up_to() {
	between "$(echo "$2" | awk '{ for (n = 1; n <= NF; n++) sum += $n; printf "%f", sum }')" \
		"$(awk "BEGIN { printf \"%f\", $1 - 0.0001 }")" "$(awk "BEGIN { printf \"%f\", $1 + 0.0001 }")"
}

level_1='tma_retiring tma_bad_speculation tma_frontend_bound tma_backend_bound'
