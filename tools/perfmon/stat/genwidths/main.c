// SPDX-License-Identifier: MIT
/*
 * This program runs during the build. It prints the table in utf8.c: each range
 * of characters to which wcwidth() gives a width other than one column.
 */
#include <err.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define MAX_CODE_POINT 0x10ffff

/* A character that wcwidth() does not know is assumed to take one column. */
static int width_of(wchar_t character)
{
	int width = wcwidth(character);

	return width < 0 ? 1 : width;
}

int main(void)
{
	if (!setlocale(LC_CTYPE, "C.UTF-8"))
		errx(EXIT_FAILURE,
		     "building perfmon needs the C library's locale C.UTF-8");

	for (wchar_t first = 1, last; first <= MAX_CODE_POINT;
	     first = last + 1) {
		int width = width_of(first);

		last = first;
		while (last < MAX_CODE_POINT && width_of(last + 1) == width)
			last++;
		if (width != 1)
			printf("{ %#x, %#x, %d },\n", (unsigned int)first,
			       (unsigned int)last, width);
	}
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the table");
	return EXIT_SUCCESS;
}
