// One group as a CNB Model of schema 1. write.c fills in its tables from CNJ's entries, and chunks.c lays them out.
#ifndef INGOT_FORMATS_XNA_CNB_MODEL_H
#define INGOT_FORMATS_XNA_CNB_MODEL_H

#include "formats/xna/cnb/container.h"

enum {
    CNB_MATERIAL_SIZE = 368
};

typedef struct cnb_material {
    uint8_t bytes[CNB_MATERIAL_SIZE];
} cnb_material;

// In the records below, a name is an index into the Model's strings.

typedef struct cnb_part {
    const cnj_entry *entry;
    cnj_indexed indexed;
    uint32_t name, material;
} cnb_part;

typedef struct cnb_mesh {
    uint32_t name, bone, first_part, part_count;
} cnb_mesh;

typedef struct cnb_clip {
    uint32_t name;
    cnj_bound_clip bound;
} cnb_clip;

typedef struct cnb_camera {
    const char *name;  // The chunk of cameras holds its own strings.
    const ingot_node *node;
    uint32_t bone;
} cnb_camera;

typedef struct cnb_model {
    cnj_group *group;
    keyed_list strings, textures;  // Of const char *, without repeats.
    keyed_list materials;          // Likewise of cnb_material.
    uint32_t *bone_names;
    list parts, meshes, clips, cameras;
} cnb_model;

// material.c. Gives the index of an effect's record among the Model's materials; INGOT_NONE on failure.
uint32_t ingot__cnb_add_material(cnb_model *model, const cnj_effect *effect);

// write.c. The index of a text in `texts`, which it joins if it is new; INGOT_NONE on failure.
uint32_t ingot__cnb_intern(cnb_model *model, keyed_list *texts, const char *text);

// chunks.c. `context` is a cnb_model.
void ingot__cnb_put_model(cnb_file *file, const void *context);

#endif
