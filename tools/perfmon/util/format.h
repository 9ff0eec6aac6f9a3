/* SPDX-License-Identifier: MIT */
/* Formatting numbers, paragraphs and command lines, the same in every locale. */
#ifndef UTIL_FORMAT_H
#define UTIL_FORMAT_H

#include <stdint.h>
#include <stdio.h>

#include <meter/text/digits.h>
#include <pfmlib/base/text.h>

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

/**
 * insert_commas() - write a number that may have a sign and decimals as "-1,234.56"
 * @number: the number, without commas
 *
 * Return: the text, which the caller frees.
 */
char *insert_commas(const char *number);

/**
 * word_copy() - make a string of a word
 * @word: the word
 *
 * Return: the string, which the caller frees.
 */
char *word_copy(struct pfmlib_word word);

/**
 * lower_case() - make a string of a word, with its ASCII letters in lower case
 * @word: the word
 *
 * Return: the string, which the caller frees.
 */
char *lower_case(struct pfmlib_word word);

#endif /* UTIL_FORMAT_H */
