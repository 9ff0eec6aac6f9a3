/* SPDX-License-Identifier: MIT */
/* What to try in place of an event that has been refused. */
#ifndef EVENTS_ADVICE_H
#define EVENTS_ADVICE_H

#include <pfmlib/base/text.h>

/**
 * advice_for() - get advice about an event that the library has refused
 * @text: the event
 *
 * Return: a sentence to print after the library's reason.
 */
const char *advice_for(struct pfmlib_word text);

#endif /* EVENTS_ADVICE_H */
