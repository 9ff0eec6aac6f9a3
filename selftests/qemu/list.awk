# SPDX-License-Identifier: MIT
#
# Print a tests.list with one test to a line: no comments, no continued lines,
# and each @word replaced by its definition.

sub(/\\$/, "") { held = held $0; next }
{ $0 = held $0; held = "" }
/^[ \t]*(#|$)/ { next }

{
	text = ""
	while (match($0, /@[a-z_]+/)) {
		word = substr($0, RSTART, RLENGTH)
		text = text substr($0, 1, RSTART - 1) (word in words ? words[word] : word)
		$0 = substr($0, RSTART + RLENGTH)
	}
	$0 = text $0
}

$2 == "=" {
	word = $1
	sub(/^[^=]*=/, "")
	gsub(/[ \t]/, "")
	words[word] = $0
	next
}

{
	count = split($1, names, ",")
	sub(/^[ \t]*[^ \t]+/, "")
	for (i = 1; i <= count; i++)
		print names[i] $0
}
