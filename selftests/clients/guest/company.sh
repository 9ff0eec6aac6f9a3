# SPDX-License-Identifier: MIT
# shellcheck shell=sh disable=SC2016,SC2154
#
# The perfmon command, which measures while a client does. $company says how.
# Sourced.

# The default frequency would give a sample every few thousand instructions at
# the guest's slow clock. This is a period that even the shortest client outlasts.
record_period=100003

# accompany SIGNAL SECONDS [as-user] COMMAND...: run it in its company, for so long
# at most. An ordinary user's client is measured by that user, except with -a.
# record stays on CPU 0, where a system-wide client sees it as a steady load.
accompany() {
	limit="timeout -s $1 $2" user=''
	shift 2
	[ "$1" = as-user ] && user=$1 && shift
	rm -f /tmp/report /tmp/perf.data
	case $company in
	alone) prefix=$user ;;
	stat) prefix="$user perfmon stat --csv -o /tmp/report --" ;;
	record)
		prefix="$user taskset -c 0 perfmon record -c $record_period -o /tmp/perf.data"
		prefix="$prefix -- taskset -c 0,1"
		;;
	stat-a) prefix="perfmon stat -a --csv -o /tmp/report -- $user" ;;
	esac
	# shellcheck disable=SC2086
	$limit $prefix "$@"
}

# company_saw INSTRUCTIONS: the last client ran that many or more. Its company
# measured them, or else measured something and says that it had to wait.
company_saw() {
	case $company in
	stat*) stat_saw "$1" ;;
	record) record_saw "$1" ;;
	esac
}

# The command line may have commas, so the event's field is found by its name.
stat_saw() {
	judge /tmp/report '
		sub(/.*,,,,,instructions(:u)?,/, "") {
			split($0, field, ",")
			raw = field[2]; share = field[3]
		}
		END {
			within("share of stat", share, 0, 1)
			within("instructions in stat", raw, share < 1 ? 1 : least, 1e15)
		}' least="$1"
}

# A cycle is at least an instruction. Each thread may be a sample short.
record_saw() {
	same "$(head -c 8 /tmp/perf.data)" PERFILE2 || return
	judge /tmp/errors '
		/^perfmon: .*other measurements had the counters/ { waited = 1 }
		/^perfmon: wrote/ { gsub(/,/, ""); samples = $3 }
		END {
			all = int(0.9 * least / period)
			within("samples in record" (waited ? ", which waited" : ""), samples,
			       waited || !all ? 1 : all, 1e9)
		}' least="$1" period=$record_period
}
