// Who made a model, and under what licence, where its file says so.
#ifndef INGOT_CLI_INFO_CREDITS_H
#define INGOT_CLI_INFO_CREDITS_H

#include "cli.h"

// Each is empty where the file is silent. Several names are parted by commas.
typedef struct model_credits {
    char *author, *license;
} model_credits;

// Safe on any thread.
model_credits find_credits(const ingot_model *model);
void free_credits(model_credits *credits);

#endif
