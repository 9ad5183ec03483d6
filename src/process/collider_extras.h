// The convention by which a node's extras ask for a collider.
#ifndef INGOT_PROCESS_COLLIDER_EXTRAS_H
#define INGOT_PROCESS_COLLIDER_EXTRAS_H

#include "ingot/extras.h"
#include "model/builder.h"

typedef struct collider_request {
    ingot_collider collider;  // Without its measures.
    float size;               // As ingot__given_collider_size has it.
    bool collision_only;      // The meshes that it is made from are not drawn.
} collider_request;

// Appends a collider_request for each node that has a shape or the navmesh mark, by ascending node.
bool ingot__read_collider_requests(model_builder *builder, list *requests);

// Half the side of a node's box, or the radius of its sphere, in the file's units; or 0 if its shape is to be fitted.
// `extras` are that node's.
float ingot__given_collider_size(const ingot_model *model, uint32_t index, ingot_json extras);

// Warns of the value of a key that the node's extras have. `advice` finishes the sentence.
void ingot__note_collider_fault(report_builder *report, const ingot_node *node, const char *key, const char *advice);

#endif
