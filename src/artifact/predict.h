// Makes again, from a primitive's other arrays, the normals and tangents that an import generated. A file stores only
// how the real ones differ, which is by nothing unless a later step has changed the primitive.
//
// Files depend on every bit that this gives, and so on the generators in geometry/. The fixtures pin them.
#ifndef INGOT_ARTIFACT_PREDICT_H
#define INGOT_ARTIFACT_PREDICT_H

#include "artifact/pieces.h"

typedef enum prediction_input {
    INPUT_INDICES,
    INPUT_POSITIONS,
    INPUT_NORMALS,
    INPUT_UVS,
    INPUT_MOVES,            // A morph target's position deltas.
    INPUT_MOVED_VERTICES,   // Those that they are for. Absent if they are for all, like the next.
    INPUT_TURNED_VERTICES,  // Those that the normal deltas are for.
    PREDICTION_INPUT_COUNT
} prediction_input;

// Laid out as on disk.
typedef struct prediction_head {
    uint32_t index_count, vertex_count, move_count;
    float crease_angle;
    uint32_t reverses_winding, unused;         // The first is the flag of ingot_space.
    uint64_t offsets[PREDICTION_INPUT_COUNT];  // NO_ARRAY for those that are absent.
} prediction_head;

_Static_assert(sizeof(prediction_head) == 80, "The format is frozen.");

typedef struct prediction {
    piece_method method;
    uint32_t count;  // Of the elements to make.
    prediction_head head;
    const void *inputs[PREDICTION_INPUT_COUNT];  // NULL where absent.
} prediction;

static inline uint32_t predicted_width(piece_method method) {
    return method == PIECE_OF_TANGENTS ? 4 : 3;
}

array_spec ingot__prediction_input_spec(const prediction *plan, prediction_input input);

// Whether it has the inputs that its method needs, their values are safe to work on, and the work is in proportion to
// the result. Each input must be as long as its spec says.
bool ingot__prediction_is_sound(const job *work, const prediction *plan);

// For a sound one. The values are finite. Uses the job's workspace.
bool ingot__predict(job *work, float *values, const prediction *plan);

#endif
