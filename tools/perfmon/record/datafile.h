/* SPDX-License-Identifier: MIT */
/*
 * Creating the file for a recording, without harming an earlier file of that
 * name. Nothing is replaced until the run has begun.
 */
#ifndef RECORD_DATAFILE_H
#define RECORD_DATAFILE_H

#include <stdbool.h>

/**
 * datafile_open() - open the file to record into, or exit
 * @path: the argument of -o
 *
 * If perfmon exits before datafile_publish(), everything is left as it was.
 *
 * Return: the descriptor.
 */
int datafile_open(const char *path);

/**
 * datafile_publish() - give the file its final name, once the run has begun
 *
 * An earlier file of that name is renamed to NAME.old.
 */
void datafile_publish(void);

/**
 * datafile_is_stream() - find out whether the recording goes to a stream
 *
 * Return: true for "-o -", and for a pipe or a socket.
 */
bool datafile_is_stream(void);

/**
 * datafile_name() - get the name under which the user will find the recording
 *
 * Return: the argument of -o, or a temporary name if that file could not be
 * replaced.
 */
const char *datafile_name(void);

#endif /* RECORD_DATAFILE_H */
