# SPDX-License-Identifier: MIT
#
# usage: awk -f compare.awk PERF OURS
#
# PERF is from "perf list --details", and OURS from names-encode. Print a line for
# each event on which they differ, and then a summary.

# The numbers are too wide for awk to print, so they are compared as digits.
function hex(text,    digits, n) {
	text = tolower(text)
	if (sub(/^0x/, "", text)) {
		sub(/^0+/, "", text)
		return text == "" ? "0" : text
	}
	for (n = text + 0; n >= 16; n = int(n / 16))
		digits = sprintf("%x", n % 16) digits
	return sprintf("%x", n) digits
}

function number(text,    n, i) {
	text = hex(text)
	for (i = 1; i <= length(text); i++)
		n = n * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
	return n
}

# The fields lie where /sys/devices/cpu/format says.
function read_terms(name, list,    terms, pair, term, i, event, umask, n) {
	split(list, terms, ",")
	for (i in terms) {
		split(terms[i], pair, "=")
		term[pair[1]] = pair[2]
	}
	event = number(term["event"])
	n = event % 256 + int(event / 256) * 2 ^ 32
	umask = number(term["umask"])
	n += umask % 256 * 2 ^ 8 + int(umask / 256) * 2 ^ 40 + number(term["eq"]) * 2 ^ 36
	n += number(term["edge"]) * 2 ^ 18 + number(term["any"]) * 2 ^ 21
	n += number(term["inv"]) * 2 ^ 23 + number(term["cmask"]) * 2 ^ 24
	selector[name] = hex(sprintf("%.0f", n))
	extra[name] = hex(term["offcore_rsp"] term["frontend"])
	# perf leaves out a threshold of 0, which Nehalem's and Westmere's tables have.
	if (name ~ /latency_above_threshold_0\/$/ && !("ldlat" in term))
		term["ldlat"] = 0
	# The least threshold that the hardware takes is 3, and no load is faster.
	ldlat[name] = "ldlat" in term ? hex(number(term["ldlat"]) < 3 ? 3 : term["ldlat"]) : "0"
}

# Tell whether this is one of the exceptions that Documentation/events.md lists.
function is_exception(name, reason,    code) {
	code = selector[name]
	if (reason ~ /has no value for that/)
		return code == "1b7" && extra[name] == "0"
	# On Nehalem and Westmere, perf refuses the generic name of this one too.
	return reason ~ /CPUID says/ && code == "13c"
}

# This line is from "perf stat -vv", and follows the terms of its event.
NR == FNR && /^  . bp_addr, config1/ {
	if (extra["cpu/" name "/"] != "0")
		extra["cpu/" name "/"] = hex($NF)
	next
}
NR == FNR && /^  [^ ]/ { name = $1 }
# A long encoding goes on in the next line.
NR == FNR && /^ +cpu[a-z_]*\/[^ ]*, *$/ {
	start = $1
	getline
	$0 = " " start $1
}
NR == FNR && /^ +(cpu(_[a-z]+)?|default_core)\/[^ ]*\/ *$/ {
	split($1, parts, "/")
	read_terms((parts[1] ~ /^cpu_/ ? parts[1] : "cpu") "/" name "/", parts[2])
}
NR == FNR { next }

!($1 in selector) { print "perf does not list " $1; next }
$2 == "refused" && is_exception($1, $0) { refused++; exceptions = exceptions " " $1; next }
$2 " " $3 " " $4 == selector[$1] " " extra[$1] " " ldlat[$1] { same++; next }
{ print $0 ", but perf has " selector[$1] " " extra[$1] " " ldlat[$1] }

END { print same + refused " events: " same + 0 " as in perf, " refused + 0 " refused" exceptions }
