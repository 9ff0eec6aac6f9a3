/* SPDX-License-Identifier: MIT */
/* Writing results to a reader that may be slow, or may have stopped reading. */
#ifndef TARGET_STREAM_H
#define TARGET_STREAM_H

#include <stdbool.h>
#include <stddef.h>

/**
 * stream_write() - write all of some bytes, or say on stderr why not
 * @fd: the descriptor
 * @name: what to call it in that message
 * @bytes: the bytes
 * @size: their number
 *
 * It gives up on a reader that has stalled, as signals_before_write() describes.
 *
 * Return: whether all were written.
 */
bool stream_write(int fd, const char *name, const char *bytes, size_t size);

#endif /* TARGET_STREAM_H */
