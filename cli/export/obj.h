// ingot export, to OBJ.
#ifndef INGOT_CLI_EXPORT_OBJ_H
#define INGOT_CLI_EXPORT_OBJ_H

#include "cli.h"

// `path` ends in ".obj". Returns the exit status.
int export_obj(const cli_call *call, const char *source, const char *path);

#endif
