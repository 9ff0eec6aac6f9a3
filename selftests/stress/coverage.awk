# SPDX-License-Identifier: MIT
#
# Merge gcov's listings, whose lines read COUNT:NUMBER:TEXT. A line of a file
# under "prefix" has run if it ran in any of them.

BEGIN { FS = ":" }

$2 + 0 == 0 && $3 == "Source" {
	file = index($4, prefix) == 1 ? substr($4, length(prefix) + 1) : ""
}

file && $2 + 0 && $1 !~ /-/ {
	line = file ":" $2 + 0
	if (!(line in text))
		lines[file]++
	text[line] = substr($0, length($1 $2) + 3)
	if ($1 + 0 && !ran[line]++)
		covered[file]++
}

END {
	format = "%-36s %5d of %5d %6.1f%%\n"
	for (file in lines) {
		printf format, file, covered[file], lines[file],
			100 * covered[file] / lines[file] | "sort"
		all += lines[file]
		all_covered += covered[file]
	}
	close("sort")
	for (line in text)
		if (!ran[line])
			print line ":" text[line] | "sort -t: -k1,1 -k2,2n >'" missed "'"
	printf format, "all lines", all_covered, all, 100 * all_covered / all
	exit 100 * all_covered < target * all
}
