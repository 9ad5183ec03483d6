// Compresses a model's arrays. They are cut into pieces, which are encoded in parallel. An array that has not shrunk
// stays in the section of data, to be used in place; the pieces of the others are put in the order of their methods.
#include "artifact/array_plans.h"
#include "codec/triangle_lists.h"

enum {
    // These shape the file, so they are the same in a stress build.
    SHORTEST_PACKED_ARRAY = 48,  // Bytes.
    ELEMENTS_IN_A_PIECE = 3 << 14,
    PIECE_OVERHEAD = 8,  // About what its row of the table takes.

    PACKED_BYTES_IN_A_TASK = THRESHOLD(1 << 17, 1)
};

typedef struct planned_piece {
    uint32_t array;  // The number of its blob.
    piece_method method;
    element_array elements;
    uint32_t base;  // For triangles: one past the highest index of the pieces before.
    coded_elements coded;
} planned_piece;

typedef struct array_packer {
    blob_set *arrays;
    const array_plan *plans;
    list pieces;
    list task_ends;          // Of size_t: places in `pieces`.
    uint32_t *first_pieces;  // For each blob: its first row in the table.
} array_packer;

static size_t piece_head_size(piece_method method) {
    return method >= PIECE_OF_FLAT_NORMALS ? sizeof(prediction_head) : method == PIECE_OF_COPIES ? sizeof(uint32_t) : 0;
}

static bool may_be_triangles(array_spec spec) {
    return spec.type == INGOT_UINT32 && spec.rule == RULE_BELOW && spec.value_count % 3 == 0;
}

// Columns decode faster, so triangles must be clearly smaller.
static bool try_as_triangles(job *work, planned_piece *piece) {
    uint32_t count = piece->elements.count * piece->elements.width;
    uint32_t *indices = ingot__job_workspace(work, 2 * sizeof *indices * (uint64_t)count + triangle_list_bound(count));
    if (!indices) return false;
    for (uint32_t i = 0; i < count; i++) indices[i] = ((const uint32_t *)piece->elements.data)[i] - piece->base;
    uint8_t *start = (uint8_t *)(indices + 2 * (size_t)count);
    size_t size = (size_t)(ingot__encode_triangle_list(start, indices, count, indices + count) - start);
    if (size + size / 8 >= piece->coded.size) return true;
    piece->method = PIECE_OF_TRIANGLES;
    piece->elements.count = count;
    piece->coded = (coded_elements){
        {ELEMENTS_OF_WORDS, 1, (int32_t)piece->base}, NEW_COPY(&work->scratch, uint8_t, start, size), size};
    return piece->coded.bytes != NULL;
}

// Quantized tangents take two bytes a vertex, and generating them would make opening several times slower.
static bool try_as_predicted(job *work, planned_piece *piece, const prediction *guess) {
    bool is_costly = guess->method == PIECE_OF_TANGENTS || guess->method == PIECE_OF_SMOOTH_NORMALS;
    element_format format = piece->coded.format;
    if (!can_be_predicted(format) || (is_costly && format.form != ELEMENTS_OF_WORDS) ||
        !ingot__prediction_is_sound(work, guess))
        return true;
    element_array elements = piece->elements;
    float *values = ingot__block_allocate(&work->scratch, sizeof(float) * (uint64_t)elements.count * elements.width);
    elements.prediction = values;
    coded_elements coded;
    if (!values || !ingot__predict(work, values, guess) || !ingot__encode_elements(work, &coded, &elements))
        return false;
    ingot__block_release(&work->scratch, values);
    if (coded.size + sizeof(prediction_head) >= piece->coded.size - piece->coded.size / 4) return true;
    piece->method = guess->method;
    piece->coded = coded;
    return true;
}

static bool encode_piece(job *work, planned_piece *piece, const array_plan *plan) {
    element_array elements = piece->elements;
    if (plan->split) piece->method = plan->method;
    if (plan->method == PIECE_OF_SPLIT_TRIANGLES)
        return ingot__encode_split_triangles(work, &piece->coded, plan->split, elements.data, elements.count);
    if (plan->method == PIECE_OF_COPIES) {
        size_t size = elements.width * component_bytes(elements.spec.type);
        elements.data = ingot__elements_of_sources(work, plan->split, elements.data, size);
        elements.count = plan->split->source_count;
        return elements.data && ingot__encode_elements(work, &piece->coded, &elements);
    }
    if (!ingot__encode_elements(work, &piece->coded, &elements)) return false;
    if (plan->guess) return try_as_predicted(work, piece, plan->guess);
    return !may_be_triangles(elements.spec) || try_as_triangles(work, piece);
}

static bool encode_pieces(job *work, void *context, size_t task) {
    const array_packer *state = context;
    const size_t *ends = state->task_ends.items;
    for (size_t i = task > 0 ? ends[task - 1] : 0; i < ends[task]; i++) {
        planned_piece *piece = (planned_piece *)state->pieces.items + i;
        if (!encode_piece(work, piece, &state->plans[piece->array])) return false;
    }
    return true;
}

static uint32_t width_of_array(const blob *array, const array_plan *plan) {
    if (plan->method == PIECE_OF_SPLIT_TRIANGLES) return 1;
    if (plan->method == PIECE_OF_COPIES) return (uint32_t)(array->spec.value_count / plan->split->vertex_count);
    return plan->guess ? predicted_width(plan->method) : ingot__guess_element_width(array->data, array->spec);
}

// An array that is made from others, or that splits vertices, stays whole.
static bool cut_array(job *work, array_packer *state, uint32_t number) {
    const blob *array = blob_at(state->arrays, number);
    const array_plan *plan = &state->plans[number];
    if (!plan->split && (array->is_encoded || array->size < SHORTEST_PACKED_ARRAY)) return true;
    uint32_t width = width_of_array(array, plan), base = 0;
    uint64_t count = array->spec.value_count / width, longest = plan->method ? count : ELEMENTS_IN_A_PIECE;
    for (uint64_t first = 0; first < count; first += longest) {
        const void *data = (const uint8_t *)array->data + first * width * component_bytes(array->spec.type);
        uint32_t length = (uint32_t)MIN(longest, count - first);
        planned_piece *piece = APPEND(&work->scratch, &state->pieces, planned_piece);
        if (!piece) return false;
        *piece = (planned_piece){number, PIECE_OF_COLUMNS, {data, length, width, array->spec, NULL}, .base = base};
        for (size_t i = 0; first + length < count && may_be_triangles(array->spec) && i < (size_t)length * width; i++)
            base = MAX(base, ((const uint32_t *)data)[i] + 1);
    }
    return job_pace(work, 2000);
}

static bool cut_arrays(job *work, array_packer *state) {
    for (uint32_t i = 0; i < state->arrays->blobs.count; i++) {
        if (!cut_array(work, state, i)) return false;
    }
    const planned_piece *pieces = state->pieces.items;
    uint64_t size = 0;
    for (size_t i = 0; i < state->pieces.count; i++) {
        size += sizeof(float) * (uint64_t)pieces[i].elements.count * pieces[i].elements.width;
        if (size < PACKED_BYTES_IN_A_TASK && i + 1 < state->pieces.count) continue;
        size_t *end = APPEND(&work->scratch, &state->task_ends, size_t);
        if (!end) return false;
        *end = i + 1;
        size = 0;
    }
    return true;
}

// An array's pieces lie in a row, so they share a method: triangles, if any of them is better so.
static bool agree_on_method(job *work, planned_piece *pieces, size_t count) {
    bool agree = true;
    for (size_t i = 1; i < count; i++) agree &= pieces[i].method == pieces[0].method;
    for (planned_piece *piece = pieces; !agree && piece < pieces + count; piece++) {
        if (piece->method == PIECE_OF_TRIANGLES) continue;
        piece->coded.size = SIZE_MAX;
        if (!try_as_triangles(work, piece)) return false;
    }
    return true;
}

static bool choose_arrays_to_pack(job *work, const array_packer *state) {
    planned_piece *pieces = state->pieces.items;
    state->arrays->size = 0;
    for (size_t number = 0, first = 0, end = 0; number < state->arrays->blobs.count; number++, first = end) {
        blob *array = blob_at(state->arrays, number);
        while (end < state->pieces.count && pieces[end].array == number) end++;
        if (end > first && !agree_on_method(work, pieces + first, end - first)) return false;
        array->offset = UNPACKED_ARRAYS;
        array->stored_size = 0;
        for (size_t i = first; i < end; i++)
            array->stored_size += piece_head_size(pieces[i].method) + pieces[i].coded.size;
        bool gains = end > first && array->stored_size + PIECE_OVERHEAD < array->size - array->size / 32;
        if (!gains && !state->plans[number].split) ingot__place_blob(state->arrays, array);
    }
    return true;
}

static bool append_piece(job *work, packed_arrays *packed, const array_packer *state, const planned_piece *piece) {
    const array_plan *plan = &state->plans[piece->array];
    size_t head_size = piece_head_size(piece->method), size = head_size + piece->coded.size;
    piece_entry *entry = APPEND(&work->scratch, &packed->entries, piece_entry);
    if (!entry || !ingot__list_reserve(&work->scratch, &packed->bytes, packed->bytes.count + size, 1)) return false;
    *entry = (piece_entry){piece->method, (uint32_t)size, piece->elements.count, piece->coded.format};
    uint8_t *to = (uint8_t *)packed->bytes.items + packed->bytes.count;
    packed->bytes.count += size;
    if (piece->method == PIECE_OF_COPIES) memcpy(to, &state->first_pieces[plan->split_triangles], head_size);
    if (piece->method >= PIECE_OF_FLAT_NORMALS) {
        prediction_head head = plan->guess->head;
        for (uint64_t *offset = head.offsets; offset < head.offsets + PREDICTION_INPUT_COUNT; offset++) {
            if (*offset != NO_ARRAY) *offset = blob_at(state->arrays, (size_t)*offset)->offset;
        }
        memcpy(to, &head, head_size);
    }
    memcpy(to + head_size, piece->coded.bytes, piece->coded.size);
    return true;
}

static bool lay_out_pieces(job *work, packed_arrays *packed, const array_packer *state) {
    const planned_piece *pieces = state->pieces.items;
    uint64_t offset = UNPACKED_ARRAYS;
    for (piece_method method = 0; method < PIECE_METHOD_COUNT; method++) {
        for (size_t i = 0; i < state->pieces.count; i++) {
            blob *array = blob_at(state->arrays, pieces[i].array);
            if (pieces[i].method != method || array->offset < UNPACKED_ARRAYS) continue;
            if (i == 0 || pieces[i - 1].array != pieces[i].array) {
                array->offset = offset;
                state->first_pieces[pieces[i].array] = (uint32_t)packed->entries.count;
            }
            if (!append_piece(work, packed, state, &pieces[i])) return false;
            offset += unpacked_piece_size((const piece_entry *)packed->entries.items + packed->entries.count - 1);
        }
    }
    return true;
}

bool ingot__pack_arrays(job *work, packed_arrays *packed, blob_set *arrays, const ingot_model *model,
                        const char *recorded_options) {
    array_packer state = {arrays, .plans = ingot__plan_arrays(work, arrays, model, recorded_options)};
    state.first_pieces = state.plans ? NEW(&work->scratch, uint32_t, arrays->blobs.count) : NULL;
    return state.first_pieces && cut_arrays(work, &state) &&
           ingot__parallel(work, state.task_ends.count, encode_pieces, &state) && choose_arrays_to_pack(work, &state) &&
           lay_out_pieces(work, packed, &state);
}
