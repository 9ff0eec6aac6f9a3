/* SPDX-License-Identifier: MIT */
/* Sharing a selection's entries out among cgroups, and giving them counters. */
#ifndef STAT_SCOPES_H
#define STAT_SCOPES_H

#include "stat/options.h"
#include "stat/selection.h"

/**
 * scopes_make() - give each entry a scope, and each scope its events; or exit
 * @selection: the selection, which has all its entries
 * @o: the options
 *
 * As in perf, one cgroup is for all entries. Of several, each is for the entry in the
 * same position, and an empty name stands for no cgroup.
 */
void scopes_make(struct selection *selection, const struct stat_options *o);

#endif /* STAT_SCOPES_H */
