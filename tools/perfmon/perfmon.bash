# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# bash completion for perfmon(1). The options come from its --help.

# Complete the last event of a list, which follows a comma or a brace.
_perfmon_events() {
	local last=${cur##*[,\{]} name
	# Up to its last colon, the event stays in the case that it was typed in.
	local typed=${last%"${last##*:}"}
	local before=${cur%"$last"}$typed

	while read -r name; do
		# Offer an event's unit masks only after its colon.
		[[ $name == *:* && $last != *:* ]] && continue
		[[ ${name,,} == "${last,,}"* ]] && COMPREPLY+=("$before${name:${#typed}}")
	done < <("$1" list --names 2>/dev/null)
	__ltrim_colon_completions "$cur"
}

# Complete the last metric or group of a list.
_perfmon_metrics() {
	mapfile -t COMPREPLY < <(compgen -P "${cur%"${cur##*,}"}" \
		-W "$("$1" list --names metric metricgroup 2>/dev/null)" -- "${cur##*,}")
}

# Complete the last branch filter of a list.
_perfmon_filters() {
	mapfile -t COMPREPLY < <(compgen -P "${cur%"${cur##*,}"}" -W 'any any_call any_ret call
		ind_call ind_jmp cond stack abort_tx in_tx no_tx u k save_type no_flags no_cycles
		hw_index' -- "${cur##*,}")
}

_perfmon_options() {
	mapfile -t COMPREPLY < <(compgen -W "$("$1" "$2" --help 2>/dev/null |
		grep -E '^ {2,6}-' | grep -oE -- '(^ +-.,| --[a-z-]+)' | tr -d ,)" -- "$cur")
}

# Print the index in COMP_WORDS at which the measured command starts.
_perfmon_command_index() {
	local i

	for ((i = 2; i <= COMP_CWORD; i++)); do
		case ${COMP_WORDS[i]} in
		--) ((i < COMP_CWORD)) && echo $((i + 1)) && return ;;
		-[epCIroxcFmtDkMG] | -[aAdjgbqNiv][epCIroxcFmtDkMG] | --event | --pid | --cpu | \
			--interval-print | --repeat | --output | --field-separator | \
			--count | --freq | --call-graph | --mmap-pages | --tid | --delay | \
			--clockid | --metrics | --cgroup | --control | --timeout | --pre | --post | \
			--interval-count | --log-fd | --csv-separator | --td-level | \
			--branch-filter | --type | --ldlat | --cputype | --pmu-filter)
			[[ ${COMP_WORDS[i + 1]-} == = ]] || ((i++))
			;;
		# For stat, -j stands for JSON, and has no argument.
		-j) [[ ${COMP_WORDS[1]} == stat ]] || ((i++)) ;;
		# The shell splits words at these, and what follows is their rest.
		: | =) ((i++)) ;;
		-*) ;;
		*) echo "$i" && return ;;
		esac
	done
}

_perfmon() {
	# shellcheck disable=SC2034
	local cur prev words cword split index

	_init_completion -s -n : || return
	if ((cword == 1)) || [[ ${words[1]} == help ]]; then
		mapfile -t COMPREPLY < <(compgen -W \
			'stat record list merge diff info who check help --help --version' -- "$cur")
		return
	fi
	if [[ ${words[1]} == stat || ${words[1]} == record ]]; then
		index=$(_perfmon_command_index)
		if [[ $index ]]; then
			_command_offset "$index"
			return
		fi
	fi

	[[ ${words[1]}$prev != record-j ]] || prev=--branch-filter
	case $prev in
	--branch-filter) _perfmon_filters ;;
	-e | -[aAdjgbq]e | --event) _perfmon_events "$1" ;;
	-M | -[aAdjv]M | --metrics) _perfmon_metrics "$1" ;;
	-p | -[aAdjgbq]p | --pid) _pids ;;
	-o | -[aAdjgbq]o | --output) _filedir ;;
	--call-graph) mapfile -t COMPREPLY < <(compgen -W 'fp dwarf lbr' -- "$cur") ;;
	--type) mapfile -t COMPREPLY < <(compgen -W 'load store' -- "$cur") ;;
	--cputype | --pmu-filter) mapfile -t COMPREPLY < <(compgen -W 'core atom lowpower' -- "$cur") ;;
	-k | --clockid) COMPREPLY=(mono) ;;
	*)
		if [[ $cur == -* ]]; then
			_perfmon_options "$1" "${words[1]}"
		elif [[ ${words[1]} == list ]]; then
			_perfmon_events "$1"
		elif [[ ${words[1]} == merge || ${words[1]} == diff ]]; then
			_filedir json
		fi
		;;
	esac
	return 0
}

complete -F _perfmon perfmon
