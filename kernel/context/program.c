// SPDX-License-Identifier: GPL-2.0-only
/*
 * A program holds a set's PMCs, and what follows from them: which counters run,
 * and which units. That is worked out at each write, so that a start finds it
 * ready.
 */
#include "context/program.h"

static void use_memory(struct pfm_program *program, u64 *memory)
{
	program->pmcs = memory;
	program->written = (unsigned long *)(memory + pfm_pmu.nr_pmcs);
}

/* Set up a zeroed program, in pfm_program_size() bytes of zeroed @memory. */
void pfm_program_init(struct pfm_program *program, unsigned int kind,
		      u64 *memory)
{
	unsigned int n;

	program->kind = kind;
	use_memory(program, memory);
	pfm_for_each_bit(n, pfm_pmu.core_pmcs)
		memory[n] = pfm_pmu.pmcs[n].dfl;
}

/* Make @program one in which no PMC has been written. */
void pfm_program_reset(struct pfm_program *program)
{
	unsigned int kind = program->kind;
	u64 *memory = program->pmcs;

	memset(memory, 0, pfm_program_size());
	*program = (struct pfm_program){};
	pfm_program_init(program, kind, memory);
}

/* Make a copy of a program, in pfm_program_size() bytes of @memory. */
void pfm_program_copy(struct pfm_program *to, u64 *memory,
		      const struct pfm_program *from)
{
	*to = *from;
	memcpy(memory, from->pmcs, pfm_program_size());
	use_memory(to, memory);
}

/*
 * Give an available PMC a value that has been checked. The program is not
 * running.
 */
void pfm_program_write(struct pfm_program *program, unsigned int pmc, u64 value)
{
	const struct pfm_unit *unit = pfm_pmu.pmcs[pmc].unit;
	unsigned int u;

	program->pmcs[pmc] = value;
	__set_bit(pmc, program->written);
	program->written_units |= unlikely(unit) ? pfm_unit_bit(unit) :
						   pfm_pmu.watchers[(u8)value];

	program->unit_counters = 0;
	program->units = 0;
	static_call(pfm_pmu_prepare)(program);
	pfm_for_each_bit(u, program->written_units)
		if (pfm_pmu.units[u].prepare(program))
			program->units |= BIT(u);
}

/* Ask each unit that @program uses whether it may be loaded. This may sleep. */
int pfm_program_check(const struct pfm_program *program, struct pfm_reason *why)
{
	unsigned int u;

	pfm_for_each_bit(u, program->units) {
		const struct pfm_unit *unit = &pfm_pmu.units[u];
		int error = unit->check ? unit->check(program, why) : 0;

		if (error)
			return error;
	}
	return 0;
}
