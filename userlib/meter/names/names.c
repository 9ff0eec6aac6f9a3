// SPDX-License-Identifier: MIT
/* Find an event in perf's tables, on whichever kinds of core the processor has. */
#include <inttypes.h>
#include <string.h>

#include "../../pfmlib/encoder/refuse.h"
#include "../../pfmlib/pmu/pmu.h"
#include "names.h"
#include "row.h"

/* A row's "Unit" names a kind of core if it starts with this. */
#define KIND_PREFIX "cpu_"
#define BIG_CORE    "cpu_core"
#define SMALL_CORE  "cpu_atom"

static struct meter_tables *tables_of(struct pfmlib_names *names)
{
	return &((struct meter_names *)names)->tables;
}

const char *meter_other_unit(const json_t *rows)
{
	const char *unit = meter_field(json_array_get(rows, 0), "Unit");

	if (!unit || !strcmp(unit, "cpu") ||
	    !strncmp(unit, KIND_PREFIX, strlen(KIND_PREFIX)))
		return NULL;
	return unit;
}

/* A row that names no kind of core is for any. */
static const json_t *row_for(const json_t *rows, const char *kind)
{
	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);
		const char *unit = meter_field(row, "Unit");

		if (!unit || !strcmp(unit, "cpu") || !strcmp(unit, kind))
			return row;
	}
	return NULL;
}

/* The encoder refuses this too, but cannot say which raw code to use instead. */
static pfm_err_t kinds_differ(const struct pfm_event_spec *spec,
			      const struct pfm_event_spec *big,
			      const struct pfm_event_spec *small)
{
	struct pfmlib_text codes = { 0 };

	if (big)
		pfmlib_add(&codes, "r%04" PRIx64 " on the big cores", big->raw);
	if (small)
		pfmlib_add(&codes, "%sr%04" PRIx64 " on the small cores",
			   big ? " and " : "", small->raw);
	return pfmlib_refuse(
		spec, PFMLIB_ERR_NOTSUPP,
		"it is %s%s, and a thread may move between the kinds; count the raw code on CPUs of one kind, as in: LIBPFM_FORCE_PMU=ix86arch perfmon stat -C 0",
		big && small ? "" : "only ", codes.s);
}

static pfm_err_t read_hybrid(const json_t *rows, struct pfm_event_spec *spec)
{
	const json_t *big_row = row_for(rows, BIG_CORE);
	const json_t *small_row = row_for(rows, SMALL_CORE);
	struct pfm_event_spec big = *spec, small = *spec;
	pfm_err_t err = PFMLIB_SUCCESS;

	if (!big_row && !small_row)
		return PFMLIB_ERR_NOTFOUND;
	if (big_row)
		err = meter_read_row(big_row, &big);
	if (!err && small_row)
		err = meter_read_row(small_row, &small);
	if (err)
		return err;

	if (!big_row || !small_row || big.raw != small.raw)
		return kinds_differ(spec, big_row ? &big : NULL,
				    small_row ? &small : NULL);
	*spec = big;
	if (small.pmds)
		spec->pmds = (big.pmds ?: UINT64_MAX) & small.pmds;
	return PFMLIB_SUCCESS;
}

/* If a hybrid's small cores are turned off, it is left with the big ones' events. */
static pfm_err_t find(struct pfmlib_names *names, struct pfmlib_word name,
		      struct pfm_event_spec *spec)
{
	const json_t *row;
	json_t *rows;
	pfm_err_t err = meter_tables_find(tables_of(names), name, &rows);

	if (err)
		return err;
	if (pfmlib_pmu.cpu.hybrid)
		return read_hybrid(rows, spec);
	row = row_for(rows, BIG_CORE);
	return row ? meter_read_row(row, spec) : PFMLIB_ERR_NOTFOUND;
}

static pfm_err_t explain(struct pfmlib_names *names,
			 struct pfmlib_nearest *nearest,
			 struct pfmlib_text *hint)
{
	struct meter_tables *tables = tables_of(names);
	struct pfmlib_word name = nearest->wanted;
	pfm_err_t err = meter_tables_load(tables);
	const char *key, *unit;
	json_t *rows;

	if (err)
		return err;
	*hint = tables->why_not;
	unit = meter_other_unit(meter_tables_get(tables->events, name));
	if (unit)
		return pfmlib_fail(
			PFMLIB_ERR_NOTSUPP,
			"%.*s: it is counted by the unit %s, which perfmon does not drive; \"perfmon stat\" can count it through perf_event",
			pfmlib_shown(name), name.start, unit);
	if (meter_tables_get(tables->metrics, name))
		return pfmlib_fail(
			PFMLIB_ERR_NOTSUPP,
			"%.*s is a metric, and no event; \"perfmon stat -M\" takes it",
			pfmlib_shown(name), name.start);

	json_object_foreach(tables->events, key, rows)
		if (row_for(rows, BIG_CORE))
			pfmlib_consider(nearest, key);
	return PFMLIB_SUCCESS;
}

void meter_names_init(struct meter_names *names)
{
	*names = (struct meter_names){ .names = { find, explain } };
}
