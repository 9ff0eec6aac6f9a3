/* SPDX-License-Identifier: MIT */
/* Finding the place of a recording, without harm to what is there already. */
#ifndef RECORD_DATAFILE_H
#define RECORD_DATAFILE_H

/* Return: a descriptor to record into. Our exit undoes this, unless published. */
int datafile_open(const char *path);

/* The run has begun: give the file its name. An earlier one becomes NAME.old. */
void datafile_publish(void);

/* Its name, which is another if the earlier file could not be moved. */
const char *datafile_name(void);

#endif /* RECORD_DATAFILE_H */
