/* SPDX-License-Identifier: MIT */
/* Formatting numbers, paragraphs and command lines, the same in every locale. */
#ifndef UTIL_FORMAT_H
#define UTIL_FORMAT_H

#include <stdint.h>
#include <stdio.h>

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
const char *format_with_commas(uint64_t n, struct digits *buffer);

/**
 * with_commas() - call format_with_commas() with a temporary buffer
 * @n: the number
 *
 * Return: the text, which lasts until the end of the enclosing block.
 */
#define with_commas(n) format_with_commas(n, &(struct digits){ "" })

/**
 * print_wrapped() - print a paragraph in lines that fit an 80-column terminal
 * @text: the paragraph
 * @indent: the number of spaces before each line
 * @out: the stream to print on
 */
void print_wrapped(const char *text, int indent, FILE *out);

/**
 * shell_quote() - join words into a line that a shell would split the same way
 * @argv: the words, which end with NULL
 *
 * Return: the line, which the caller frees.
 */
char *shell_quote(char *const *argv);

#endif /* UTIL_FORMAT_H */
