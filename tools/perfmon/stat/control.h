/* SPDX-License-Identifier: MIT */
/*
 * --control, by which a script or the measured program turns the counting on and off.
 * The protocol is perf's: a request on each line, and "ack" once it has been carried out.
 */
#ifndef STAT_CONTROL_H
#define STAT_CONTROL_H

#include "target/target.h"

/**
 * struct control - the channel
 * @requests: the descriptor to read from
 * @acks: the descriptor to answer on, or -1
 * @pending: the start of a request whose rest has not been read yet
 * @length: the bytes in @pending
 */
struct control {
	int requests;
	int acks;
	char pending[256];
	size_t length;
};

/**
 * control_open() - open the channel, or exit
 * @control: receives it
 * @text: the argument of --control
 * @target: the target, whose target_wait() will be woken by a request
 */
void control_open(struct control *control, const char *text,
		  struct target *target);

/**
 * control_serve() - carry out the requests that have come
 * @control: the channel, which is readable
 * @target: the target, after target_start()
 */
void control_serve(struct control *control, struct target *target);

#endif /* STAT_CONTROL_H */
