// SPDX-License-Identifier: GPL-2.0-only
/*
 * The overflow interrupt. Its handler stays for the life of the module, since
 * an NMI can arrive after the last context has gone.
 */
#include <asm/apic.h>
#include <asm/nmi.h>

#include "x86.h"

/* Intel masks the entry as it delivers: SDM, "Local Vector Table". */
void pfm_x86_unmask_nmi(void)
{
	/* apic_write() goes through a static call that is not exported. */
	apic->write(APIC_LVTPC, APIC_DM_NMI);
}

static int handle_nmi(unsigned int type, struct pt_regs *regs)
{
	return pfm_interrupt(regs) ? NMI_HANDLED : NMI_DONE;
}

int __init pfm_x86_nmi_init(void)
{
	return register_nmi_handler(NMI_LOCAL, handle_nmi, 0, KBUILD_MODNAME);
}

void pfm_x86_nmi_exit(void)
{
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
