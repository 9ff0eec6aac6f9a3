// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Just enough of an x86 decoder to tell which events an instruction causes.
 * QEMU has already accepted the instruction, so fetching it cannot fault.
 */
#include "qemu/osdep.h"
#include "live.h"
#include "exec/cpu_ldst.h"

#define TWO_BYTE 0x100 /* an opcode that follows 0x0f */

struct modrm {
	bool memory;
	unsigned int reg;
};

static struct modrm fetch_modrm(CPUX86State *env, target_ulong pc)
{
	uint8_t byte = cpu_ldub_code(env, pc);

	return (struct modrm){ byte >> 6 != 3, extract32(byte, 3, 3) };
}

static struct insn branch(enum source kind)
{
	return (struct insn){ .branch = true, .kind = kind };
}

static struct insn memory(bool loads, bool stores)
{
	return (struct insn){ .loads = loads, .stores = stores };
}

static struct insn string(bool rep, bool loads, bool stores)
{
	return (struct insn){ .repeated = rep,
			      .loads = loads,
			      .stores = stores };
}

static struct insn group5(struct modrm modrm, bool lock)
{
	switch (modrm.reg) {
	case 2:
		return branch(SRC_CALL_INDIRECT);
	case 4:
		return branch(SRC_JUMP_INDIRECT);
	case 3:
	case 5:
		return branch(SRC_FAR);
	default:
		return memory(lock, lock);
	}
}

/* With a memory operand, which values of ModRM's reg field are stores. */
static bool x87_stores(unsigned int opcode, unsigned int reg)
{
	static const uint8_t stores[8] = {
		[1] = 0xcc, [3] = 0x8e, [5] = 0xce, [7] = 0xce
	};

	return stores[opcode & 7] & BIT(reg);
}

static struct insn classify(CPUX86State *env, unsigned int opcode,
			    target_ulong next, bool lock, bool rep)
{
	struct modrm modrm;
	bool stores;

	switch (opcode) {
	case 0x70 ... 0x7f: /* jcc */
	case 0xe0 ... 0xe3: /* loop, jcxz */
	case TWO_BYTE + 0x80 ... TWO_BYTE + 0x8f:
		return branch(SRC_COND_TAKEN);
	case 0xe8:
		return branch(SRC_CALL);
	case 0xe9:
	case 0xeb:
		return branch(SRC_JUMP);
	case 0xc2:
	case 0xc3:
		return branch(SRC_RETURN);
	case 0x9a:				  /* call */
	case 0xca ... 0xcb:			  /* ret */
	case 0xcf:				  /* iret */
	case 0xea:				  /* jmp */
	case TWO_BYTE + 0x05:			  /* syscall */
	case TWO_BYTE + 0x07:			  /* sysret */
	case TWO_BYTE + 0x34 ... TWO_BYTE + 0x35: /* sysenter, sysexit */
	case TWO_BYTE + 0xaa:			  /* rsm */
		return branch(SRC_FAR);
	case 0xff:
		return group5(fetch_modrm(env, next), lock);
	case 0xa4 ... 0xa5: /* movs */
		return string(rep, true, true);
	case 0x6c ... 0x6d: /* ins */
	case 0xaa ... 0xab: /* stos */
		return string(rep, false, true);
	case 0x6e ... 0x6f: /* outs */
	case 0xa6 ... 0xa7: /* cmps */
	case 0xac ... 0xaf: /* lods, scas */
		return string(rep, true, false);
	case 0x86 ... 0x87:   /* xchg */
	case TWO_BYTE + 0xc7: /* cmpxchg8b */
		modrm = fetch_modrm(env, next);
		return memory(modrm.memory, modrm.memory);
	case 0xd8 ... 0xdf:
		modrm = fetch_modrm(env, next);
		stores = x87_stores(opcode, modrm.reg);
		return memory(modrm.memory && !stores, modrm.memory && stores);
	case TWO_BYTE + 0xae: /* fxsave, fxrstor, xsave, xrstor, xsaveopt */
		modrm = fetch_modrm(env, next);
		return memory(modrm.memory && (BIT(modrm.reg) & 0x22),
			      modrm.memory && (BIT(modrm.reg) & 0x51));
	default:
		return memory(lock, lock);
	}
}

struct insn insn_decode(CPUX86State *env, target_ulong pc, bool code64)
{
	bool lock = false, rep = false;

	for (;;) {
		unsigned int byte = cpu_ldub_code(env, pc++);

		switch (byte) {
		case 0xf0:
			lock = true;
			continue;
		case 0xf2 ... 0xf3:
			rep = true;
			continue;
		case 0x26: /* segment and size overrides */
		case 0x2e:
		case 0x36:
		case 0x3e:
		case 0x64 ... 0x67:
			continue;
		case 0x40 ... 0x4f: /* REX */
			if (code64)
				continue;
			break;
		case 0x0f:
			byte = TWO_BYTE + cpu_ldub_code(env, pc++);
			break;
		}
		return classify(env, byte, pc, lock, rep);
	}
}
