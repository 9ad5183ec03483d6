// What is written from the tables of commands, to standard output.
#ifndef INGOT_CLI_MANUAL_H
#define INGOT_CLI_MANUAL_H

#include "frame.h"

void manual_print_man_page(void);
void manual_print_markdown(void);
void manual_print_bash_completion(void);
void manual_print_fish_completion(void);

#endif
