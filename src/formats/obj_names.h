// The names in an OBJ and its MTL file, which have no quoting.
#ifndef INGOT_FORMATS_OBJ_NAMES_H
#define INGOT_FORMATS_OBJ_NAMES_H

#include "base/job.h"
#include "ingot/obj.h"

typedef struct obj_name {
    char text[INGOT_OBJ_LONGEST_NAME + 32];
} obj_name;

// One word, in `room`. An empty name becomes the kind and the index, and a long one ends with them.
const char *ingot__obj_name(obj_name *room, const char *name, const char *kind, uint32_t index);

// What the two files must agree on. All is in the job's result.
typedef struct mtl_names {
    const char *file;
    const char **materials;  // No two are the same.
} mtl_names;

bool ingot__name_for_mtl(job *work, mtl_names *names, const ingot_model *model, const char *mtl_name);

#endif
