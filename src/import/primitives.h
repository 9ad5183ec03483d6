// Builds one primitive from its streams, for meshes.c.
#ifndef INGOT_IMPORT_PRIMITIVES_H
#define INGOT_IMPORT_PRIMITIVES_H

#include "import/importer.h"

typedef struct primitive_plan {
    const doc_primitive *source;
    uint32_t mesh, index;
    uint32_t target_count;    // Its mesh's.
    uint32_t tangent_uv_set;  // INGOT_NONE if no tangents are wanted.
    uint32_t duplicate_of;    // An earlier primitive with the very same geometry, or INGOT_NONE.
    float radius;             // Once it is built: of its vertices, about the middle of its bounds.
    bool needs_tangents;      // A material of it, or the caller, has a use for them.
} primitive_plan;

static inline place primitive_place(const primitive_plan *plan) {
    return AT("/meshes/#/primitives/#", plan->mesh, plan->index);
}

// The accessor of its positions, which come first, or INGOT_NONE.
static inline uint32_t positions_of(const doc_primitive *source) {
    bool has_any = source->attributes.count > 0 && source->attributes.at[0].semantic == INGOT_SEMANTIC_POSITION;
    return has_any ? source->attributes.at[0].accessor : INGOT_NONE;
}

// The stream that an attribute or a morph delta needs. Planning and building both ask here, so that they agree.
stream_use ingot__attribute_use(const doc_attributes *attributes, const doc_attribute *attribute);
stream_use ingot__delta_use(const doc_attribute *delta);

// Builds all of a primitive but its extras and materials. One that is to be left out gets no indices.
bool ingot__build_geometry(report_builder *report, const importer *import, ingot_primitive *primitive,
                           primitive_plan *plan);

// morph_targets.c, for a primitive that has its attributes.
bool ingot__build_morph_targets(report_builder *report, const importer *import, ingot_primitive *primitive,
                                const primitive_plan *plan);

// primitive_materials.c. Sets `tangent_uv_set` and `needs_tangents` from the primitive's materials.
void ingot__plan_tangents(importer *import, primitive_plan *plan);
// Sets the materials and variants of built primitives, and gives each the UV sets that those sample.
bool ingot__assign_materials(importer *import, ingot_primitive *primitives);

#endif
