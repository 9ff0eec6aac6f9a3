// SPDX-License-Identifier: GPL-2.0-only
/*
 * The order depends only on the number of the turn, which the clock gives, and
 * on who is there. Nothing is remembered, so it does not matter how often a
 * thread sleeps or migrates, and nobody gains by making new contexts.
 */
#include <linux/hash.h>

#include "cpu/turns.h"

/*
 * Return which of @count comes first in a turn. Each does so once in a round of
 * @count turns. Every round starts with another one, so that a program with a
 * rhythm of its own does not always meet the same.
 */
static unsigned int leader(u32 turn, unsigned int count)
{
	return (turn % count + hash_32(turn / count, 16)) % count;
}

/**
 * pfm_order_turn() - work out the order of the contexts for one turn
 * @turn: the turn's number
 * @users: the user of each context. One user's contexts are next to each other
 * @count: the number of contexts, at most PFM_MAX_BOUND
 * @order: receives their indices, with the first to be served first
 *
 * Each user's first context comes before anybody's second, and so on. A user's
 * contexts rotate once in a round, so each in turn is first of all.
 */
void pfm_order_turn(u32 turn, const kuid_t *users, unsigned int count,
		    u8 *order)
{
	u8 starts[PFM_MAX_BOUND + 1];
	unsigned int nr_users = 0, done = 0;

	for (unsigned int i = 0; i < count; i++)
		if (!i || !uid_eq(users[i], users[i - 1]))
			starts[nr_users++] = i;
	starts[nr_users] = count;

	for (unsigned int depth = 0; done < count; depth++) {
		unsigned int first = leader(turn, nr_users);

		for (unsigned int n = 0; n < nr_users; n++) {
			unsigned int user = (first + n) % nr_users;
			unsigned int size = starts[user + 1] - starts[user];

			if (depth < size)
				order[done++] = starts[user] +
						(leader(turn / nr_users, size) +
						 depth) %
							size;
		}
	}
}
