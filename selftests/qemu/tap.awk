# SPDX-License-Identifier: MIT
#
# Judge one test by its TAP output and by the variable "status", its exit status.
# A skip is a failure, unless its line matches the pattern in "skips".
# Print "PASSED FAILED SKIPPED", then a line for each failure and skip.

function fail(why)
{
	failed++
	notes = notes "FAIL " why "\n"
}

function skip(why)
{
	if (skips == "" || why !~ skips)
		return fail("unexpected skip: " why)
	skipped++
	notes = notes "SKIP " why "\n"
}

/^1\.\.[0-9]+/ {
	plans++
	plan = substr($1, 4) + 0
	if (!plan && toupper($0) ~ /# *SKIP/)
		skip($0)
}
/^Bail out!/ { fail($0) }
/^(not )?ok( |$)/ { seen++ }
/^not ok( |$)/ { fail($0) }
/^ok( |$)/ {
	if (toupper($0) ~ /# *SKIP/)
		skip($0)
	else
		passed++
}

END {
	KSFT_SKIP = 4
	if (status == "")
		fail(NR ? "never finished" : "never ran")
	else if (status == 124 || status == 137)
		fail("timed out, or was killed")
	else if (status && !failed && !(status == KSFT_SKIP && skipped))
		fail("exit status " status)
	else if (plans != 1)
		fail(plans ? "more than one plan" : "no plan")
	else if (seen != plan)
		fail("planned " plan " results, and gave " seen + 0)
	else if (!seen && !skipped && !failed)
		fail("no results")
	printf "%d %d %d\n%s", passed, failed, skipped, notes
}
