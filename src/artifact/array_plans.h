// How each array of a compressed artifact is to be made. Any array can be stored by itself. Those of a primitive whose
// normals or tangents were generated can instead be made from each other.
#ifndef INGOT_ARTIFACT_ARRAY_PLANS_H
#define INGOT_ARTIFACT_ARRAY_PLANS_H

#include "artifact/predict.h"
#include "artifact/split_vertices.h"

// All zero for an array that is stored by itself. The writer may fall back to that from a prediction.
typedef struct array_plan {
    piece_method method;
    piece_method first_use;     // The earliest method of any array that is made from this one; 0 if there is none.
    bool is_split_tried;        // For indices, which many primitives may share.
    const vertex_split *split;  // For split triangles and copies.
    uint32_t split_triangles;   // For copies: the number of that blob.
    const prediction *guess;    // Its offsets are numbers of blobs.
} array_plan;

// One for each of the blobs, which are all of the model's arrays; NULL on failure.
const array_plan *ingot__plan_arrays(job *work, blob_set *arrays, const ingot_model *model,
                                     const char *recorded_options);

#endif
