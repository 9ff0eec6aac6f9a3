// SPDX-License-Identifier: MIT
/* The two plug-ins differ only in this name, so each fits where the other was. */
void plugin_a(unsigned long turns)
{
	asm volatile("1: dec %0; jnz 1b" : "+r"(turns));
}
