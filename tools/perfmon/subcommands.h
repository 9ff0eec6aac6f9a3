/* SPDX-License-Identifier: MIT */
/*
 * The entry point of each subcommand. It receives the arguments from the
 * subcommand's own name on, and returns the exit status.
 */
#ifndef SUBCOMMANDS_H
#define SUBCOMMANDS_H

int stat_main(int argc, char **argv);
int record_main(int argc, char **argv);
int list_main(int argc, char **argv);
int merge_main(int argc, char **argv);
int diff_main(int argc, char **argv);
int info_main(int argc, char **argv);
int who_main(int argc, char **argv);
int check_main(int argc, char **argv);

#endif /* SUBCOMMANDS_H */
