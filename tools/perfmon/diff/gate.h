/* SPDX-License-Identifier: MIT */
/* The gate of --fail-above: its limit, and its verdict on all changes together. */
#ifndef DIFF_GATE_H
#define DIFF_GATE_H

#include "diff/compare.h"

/**
 * struct gate - a gate, and what came of it
 * @limit: the largest rise that passes, in LIMIT_PARTS
 * @verdict: the verdict on the comparison, which is NOT_JUDGED without a gate
 * @summary: a sentence that explains @verdict, and is harmless on a terminal
 */
struct gate {
	uint64_t limit;
	enum verdict verdict;
	char *summary;
};

/**
 * gate_limit() - parse the argument of --fail-above, or exit
 * @text: a number of per cent, with or without the sign
 *
 * Return: the limit, in LIMIT_PARTS.
 */
uint64_t gate_limit(const char *text);

/**
 * gate_judge() - give each change its verdict, and then the comparison
 * @gate: has the limit, and receives the rest
 * @comparison: the comparison
 */
void gate_judge(struct gate *gate, struct comparison *comparison);

#endif /* DIFF_GATE_H */
