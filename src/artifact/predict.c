// Calls the generators of geometry/ on a primitive whose vertices are split already.
#include "artifact/predict.h"

#include "base/vector.h"
#include "geometry/normals.h"
#include "geometry/tangents.h"
#include "model/kernels/kernels.h"
#include "model/schema/array_lengths.h"

// The most indices and vertices for each element that is made. So a small file cannot ask for much work.
enum {
    INPUTS_FOR_A_VECTOR = 8,
    INPUTS_FOR_A_DELTA = 32
};

array_spec ingot__prediction_input_spec(const prediction *plan, prediction_input input) {
    const prediction_head *head = &plan->head;
    switch (input) {
    case INPUT_INDICES: return indices_below(head->index_count, head->vertex_count);
    case INPUT_UVS: return float_array(head->vertex_count, 2, RULE_FINITE);
    case INPUT_MOVES: return float_array(head->move_count, 3, RULE_FINITE);
    case INPUT_MOVED_VERTICES: return indices_below(head->move_count, head->vertex_count);
    case INPUT_TURNED_VERTICES: return indices_below(plan->count, head->vertex_count);
    default: return float_array(head->vertex_count, 3, RULE_FINITE);
    }
}

static bool has_needed_inputs(const prediction *plan) {
    const prediction_head *head = &plan->head;
    const void *const *inputs = plan->inputs;
    if (!inputs[INPUT_INDICES] || !inputs[INPUT_POSITIONS]) return false;
    if (plan->method != PIECE_OF_NORMAL_DELTAS) {
        return plan->count == head->vertex_count &&
               (plan->method != PIECE_OF_TANGENTS || (inputs[INPUT_NORMALS] && inputs[INPUT_UVS]));
    }
    return inputs[INPUT_NORMALS] && inputs[INPUT_MOVES] &&
           (inputs[INPUT_MOVED_VERTICES] || head->move_count == head->vertex_count) &&
           (inputs[INPUT_TURNED_VERTICES] || plan->count == head->vertex_count);
}

bool ingot__prediction_is_sound(const job *work, const prediction *plan) {
    const prediction_head *head = &plan->head;
    uint64_t ratio = plan->method == PIECE_OF_NORMAL_DELTAS ? INPUTS_FOR_A_DELTA : INPUTS_FOR_A_VECTOR;
    if (MAX(head->index_count, head->vertex_count) > ratio * plan->count || head->move_count > head->vertex_count ||
        (uint64_t)head->index_count + head->vertex_count > INT32_MAX || head->index_count % 3 ||
        !(head->crease_angle >= 0) || !has_needed_inputs(plan))
        return false;
    for (prediction_input input = 0; input < PREDICTION_INPUT_COUNT; input++) {
        const void *values = plan->inputs[input];
        array_spec spec = ingot__prediction_input_spec(plan, input);
        size_t count = (size_t)spec.value_count;
        if (!values) continue;
        if (count == 0) return false;
        if (spec.type == INGOT_FLOAT ? !kernels_of(work)->are_finite(values, count)
                                     : kernels_of(work)->measure_indices(values, count).max >= spec.limit)
            return false;
    }
    return true;
}

// A generator leaves its vectors in the job's result and much in scratch memory, so both are private for the while.
static bool generate_vectors(job *work, float *values, const prediction *plan, const surface *mesh) {
    private_scratch own = {0};
    arena result = work->result;
    ingot__scratch_enter(work, &own);
    work->result = work->scratch;
    shaded_surface shaded = {0};
    bool is_made = plan->method == PIECE_OF_TANGENTS
                       ? ingot__generate_tangents(work, &shaded, mesh)
                       : ingot__generate_smooth_normals(work, &shaded, mesh, plan->head.crease_angle);
    if (is_made) memcpy(values, shaded.vectors, sizeof(float) * plan->count * predicted_width(plan->method));
    work->result = result;
    ingot__scratch_leave(work, &own);
    ingot__pool_release(&own.memory);
    return is_made;
}

static bool predict_normal_deltas(job *work, ingot_vec3 *values, const prediction *plan, surface mesh) {
    ingot_vec3 *positions = ingot__job_workspace(work, 2 * sizeof *positions * (uint64_t)mesh.vertex_count);
    if (!positions) return false;
    ingot_vec3 *deltas = memset(positions + mesh.vertex_count, 0, mesh.vertex_count * sizeof *deltas);
    const ingot_vec3 *moves = plan->inputs[INPUT_MOVES];
    const uint32_t *moved = plan->inputs[INPUT_MOVED_VERTICES], *turned = plan->inputs[INPUT_TURNED_VERTICES];
    memcpy(positions, mesh.positions, mesh.vertex_count * sizeof *positions);
    for (uint32_t i = 0; i < plan->head.move_count; i++) {
        uint32_t vertex = moved ? moved[i] : i;
        ingot_vec3 position = vec3_add(mesh.positions[vertex], moves[i]);
        if (vec3_is_finite(position)) positions[vertex] = position;
    }
    mesh.positions = positions;
    (void)ingot__facet_deltas(deltas, &mesh);
    for (uint32_t i = 0; i < plan->count; i++) values[i] = deltas[turned ? turned[i] : i];
    return true;
}

static bool predict_over(job *work, float *values, const prediction *plan, const uint32_t *indices) {
    const void *const *inputs = plan->inputs;
    surface mesh = {indices,           inputs[INPUT_POSITIONS], inputs[INPUT_NORMALS],
                    inputs[INPUT_UVS], plan->head.index_count,  plan->head.vertex_count};
    if (!job_pace(work, 15 * (uint64_t)mesh.corner_count)) return false;
    if (plan->method == PIECE_OF_NORMAL_DELTAS) return predict_normal_deltas(work, (ingot_vec3 *)values, plan, mesh);
    if (plan->method != PIECE_OF_FLAT_NORMALS) return generate_vectors(work, values, plan, &mesh);
    return ingot__rebuild_zero_normals(work, memset(values, 0, plan->count * sizeof(ingot_vec3)), &mesh);
}

bool ingot__predict(job *work, float *values, const prediction *plan) {
    const uint32_t *indices = plan->inputs[INPUT_INDICES];
    if (!plan->head.reverses_winding) return predict_over(work, values, plan, indices);
    uint32_t *turned = ingot__block_allocate(&work->scratch, (uint64_t)plan->head.index_count * sizeof *turned);
    if (!turned) return false;
    for (size_t i = 0; i < plan->head.index_count; i += 3)
        memcpy(turned + i, (uint32_t[]){indices[i], indices[i + 2], indices[i + 1]}, 3 * sizeof *turned);
    bool is_made = predict_over(work, values, plan, turned);
    ingot__block_release(&work->scratch, turned);
    return is_made;
}
