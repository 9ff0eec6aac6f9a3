/* SPDX-License-Identifier: MIT */
/* Which changes the gate judges, and how. Documentation/diff.md gives the rules. */
#ifndef DIFF_JUDGE_H
#define DIFF_JUDGE_H

#include "diff/compare.h"

/**
 * judge_changes() - give each change its verdict, and the reason for it
 * @comparison: the comparison
 * @limit: the largest rise that passes, in LIMIT_PARTS
 */
void judge_changes(struct comparison *comparison, uint64_t limit);

#endif /* DIFF_JUDGE_H */
