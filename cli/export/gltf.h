// The glTF side of `ingot export`. Both return the exit status.
#ifndef INGOT_CLI_EXPORT_GLTF_H
#define INGOT_CLI_EXPORT_GLTF_H

#include "cli.h"

int export_gltf_file(const cli_call *call, const char *source, const char *path);
// Each model below `source` goes to the same place below `target`. `extension` is ".glb" or ".gltf".
int export_gltf_folder(const cli_call *call, const char *source, const char *target, const char *extension);

#endif
