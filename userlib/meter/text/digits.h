/* SPDX-License-Identifier: MIT */
/* Writing large numbers, the same in every locale. */
#ifndef METER_DIGITS_H
#define METER_DIGITS_H

#include <stdint.h>

struct digits {
	char text[sizeof("18,446,744,073,709,551,615")];
};

/**
 * format_with_commas() - write a number as "1,234,567"
 * @n: the number
 * @buffer: storage for the text
 *
 * Return: the text, which lies within @buffer.
 */
static inline const char *format_with_commas(uint64_t n, struct digits *buffer)
{
	char *text = buffer->text + sizeof(buffer->text) - 1;

	*text = '\0';
	for (int digits = 0; n || !digits; digits++, n /= 10) {
		if (digits && digits % 3 == 0)
			*--text = ',';
		*--text = (char)('0' + n % 10);
	}
	return text;
}

/**
 * with_commas() - call format_with_commas() with a temporary buffer
 * @n: the number
 *
 * Return: the text, which lasts until the end of the enclosing block.
 */
#define with_commas(n) format_with_commas(n, &(struct digits){ "" })

#endif /* METER_DIGITS_H */
