// Makes the pieces of a compressed artifact. The whole table is checked and held to the limits first. The pieces are
// then made in stages, a method at a time, and those of one stage in parallel.
#include "artifact/predict.h"
#include "artifact/split_vertices.h"
#include "base/limits.h"
#include "codec/triangle_lists.h"

enum {
    UNPACKED_BYTES_IN_A_TASK = THRESHOLD(1 << 17, 1),
    UNPACKED_BYTES_WORTH_THREADS = THRESHOLD(1 << 20, 0),
    GENERATING_COSTS_MORE = 8  // About so many times as much as decoding.
};

// Some pieces in a row.
typedef struct piece_run {
    size_t first, end;
    const uint8_t *bytes;
    uint64_t offset;  // In the unpacked memory.
    uint32_t stage;
} piece_run;

typedef struct array_unpacker {
    const section *table, *bytes;
    array_region made;  // The file's own data, and the pieces of the stages before this one.
    uint8_t *memory;
    const piece_run *runs;  // From this stage's first on.
    vertex_split *splits;   // One for each piece of split triangles.
    size_t first_split, split_count;
} array_unpacker;

static piece_entry piece_at(const array_unpacker *state, size_t number) {
    piece_entry entry;
    memcpy(&entry, state->table->bytes + number * sizeof entry, sizeof entry);
    return entry;
}

static bool refuse_piece(job *work) {
    return ingot__refuse_malformed(work, "a compressed array cannot be decoded");
}

static bool unpack_piece_elements(job *work, column_reader *in, void *to, uint32_t count, const piece_entry *entry) {
    code_column *columns = ingot__job_workspace(work, (WIDEST_ELEMENT + 4) * sizeof *columns);
    if (!columns) return false;
    bool is_predicted = entry->method >= PIECE_OF_FLAT_NORMALS;
    return ingot__decode_elements(in, to, count, entry->format, is_predicted, columns) || refuse_piece(work);
}

static bool unpack_copies(job *work, const array_unpacker *state, column_reader *in, void *to,
                          const piece_entry *entry) {
    uint32_t number;
    if (!take_bytes(in, &number, sizeof number) || number - state->first_split >= state->split_count)
        return refuse_piece(work);
    const vertex_split *split = &state->splits[number - state->first_split];
    if (split->vertex_count != entry->count) return refuse_piece(work);
    if (!unpack_piece_elements(work, in, to, split->source_count, entry)) return false;
    ingot__copy_from_sources(to, element_bytes(entry->format), split);
    return true;
}

static bool unpack_predicted(job *work, const array_unpacker *state, column_reader *in, void *to,
                             const piece_entry *entry) {
    prediction plan = {(piece_method)entry->method, .count = entry->count};
    if (!take_bytes(in, &plan.head, sizeof plan.head)) return refuse_piece(work);
    for (prediction_input input = 0; input < PREDICTION_INPUT_COUNT; input++) {
        if (plan.head.offsets[input] == NO_ARRAY) continue;
        const void *values = plan.inputs[input] = array_at_offset(&state->made, plan.head.offsets[input]);
        if (!values || !region_holds(&state->made, values, array_bytes(ingot__prediction_input_spec(&plan, input))))
            return ingot__refuse_malformed(work, "an array is generated from one that is not there");
    }
    if (!ingot__prediction_is_sound(work, &plan))
        return ingot__refuse_malformed(work, "an array cannot be generated from those that it names");
    return ingot__predict(work, to, &plan) && unpack_piece_elements(work, in, to, entry->count, entry);
}

static bool unpack_piece(job *work, const array_unpacker *state, column_reader *in, void *to, size_t number) {
    piece_entry entry = piece_at(state, number);
    switch (entry.method) {
    case PIECE_OF_COLUMNS: return unpack_piece_elements(work, in, to, entry.count, &entry);
    case PIECE_OF_TRIANGLES:
        return ingot__decode_triangle_list(in, to, entry.count, (uint32_t)entry.format.parameter) || refuse_piece(work);
    case PIECE_OF_SPLIT_TRIANGLES:
        return ingot__decode_split_triangles(work, in, &state->splits[number - state->first_split], to, entry.count);
    case PIECE_OF_COPIES: return unpack_copies(work, state, in, to, &entry);
    default: return unpack_predicted(work, state, in, to, &entry);
    }
}

static bool unpack_run(job *work, void *context, size_t index) {
    const array_unpacker *state = context;
    const piece_run *run = &state->runs[index];
    column_reader in = {run->bytes, state->bytes->bytes + state->bytes->size, work->vectors};
    uint8_t *to = state->memory + run->offset;
    for (size_t number = run->first; number < run->end; number++) {
        piece_entry entry = piece_at(state, number);
        const uint8_t *end = in.next + entry.size;
        if (!unpack_piece(work, state, &in, to, number)) return false;
        if (in.next != end) return refuse_piece(work);
        // A forged record could point into the padding.
        size_t size = entry.count * element_bytes(entry.format), padded = (size_t)unpacked_piece_size(&entry);
        memset(to + size, 0, padded - size);
        to += padded;
        if (!job_pace(work, size)) return false;
    }
    return true;
}

static bool piece_is_sound(const piece_entry *entry) {
    element_format format = entry->format;
    if (entry->method >= PIECE_METHOD_COUNT || !ingot__element_format_is_sound(format)) return false;
    if (entry->method == PIECE_OF_TRIANGLES || entry->method == PIECE_OF_SPLIT_TRIANGLES)
        return format.form == ELEMENTS_OF_WORDS && format.width == 1 && entry->count / 3 <= entry->size;
    if (entry->method >= PIECE_OF_FLAT_NORMALS &&
        !(can_be_predicted(format) && format.width == predicted_width((piece_method)entry->method)))
        return false;
    return entry->method == PIECE_OF_COPIES || entry->count / COLUMN_BLOCK * code_count(format) <= entry->size;
}

// Ends with a run that is empty, and whose offset is the size of all.
static bool divide_into_runs(job *work, array_unpacker *state, list *runs, const ingot_limits *limits) {
    piece_run next = {.bytes = state->bytes->bytes}, *run = NULL;
    uint64_t bytes_left = state->bytes->size, value_count = 0;
    for (uint32_t method = 0; next.first < state->table->entry.count; next.first++) {
        piece_entry entry = piece_at(state, next.first);
        if (!piece_is_sound(&entry) || entry.method < method || entry.size > bytes_left)
            return ingot__refuse_malformed(work, "its table of compressed arrays makes no sense");
        method = entry.method;
        if (method == PIECE_OF_SPLIT_TRIANGLES && state->split_count++ == 0) state->first_split = next.first;
        // The first three methods need no other piece.
        next.stage = MAX(method, (uint32_t)PIECE_OF_SPLIT_TRIANGLES);
        if (!run || run->stage != next.stage || next.offset - run->offset >= UNPACKED_BYTES_IN_A_TASK) {
            if (!(run = APPEND(&work->scratch, runs, piece_run))) return false;
            *run = next;
        }
        run->end = next.first + 1;
        next.bytes += entry.size;
        bytes_left -= entry.size;
        next.offset = saturating_add(next.offset, unpacked_piece_size(&entry));
        value_count = saturating_add(value_count, (uint64_t)entry.count * entry.format.width);
    }
    next.stage = PIECE_METHOD_COUNT;
    if (!(run = APPEND(&work->scratch, runs, piece_run))) return false;
    *run = next;
    return CHECK_LIMIT(work, limits, decoded_values, value_count, WHOLE_FILE);
}

bool ingot__unpack_arrays(job *work, array_region *region, const artifact *file, const ingot_limits *limits) {
    array_unpacker state = {ingot__artifact_section(file, SECTION_PIECES),
                            ingot__artifact_section(file, SECTION_PIECE_BYTES), .made = *region};
    if (state.table->entry.count && state.table->entry.record_size != sizeof(piece_entry))
        return ingot__refuse_malformed(work, "a section's records are of the wrong size or number");
    list all = {0};
    if (!divide_into_runs(work, &state, &all, limits)) return false;
    const piece_run *last = (const piece_run *)all.items + all.count - 1;
    state.made.unpacked = state.memory = NEW(&work->result, uint8_t, last->offset);
    state.splits = state.memory ? NEW(&work->scratch, vertex_split, state.split_count) : NULL;
    if (!state.splits) return false;
    for (const piece_run *end = all.items; end < last;) {
        for (state.runs = end; end->stage == state.runs->stage;) end++;
        uint64_t cost = end->offset - state.runs->offset;
        if (state.runs->stage >= PIECE_OF_FLAT_NORMALS) cost *= GENERATING_COSTS_MORE;
        if (!parallel_if(cost > UNPACKED_BYTES_WORTH_THREADS, work, (size_t)(end - state.runs), unpack_run, &state))
            return false;
        state.made.unpacked_size = (size_t)end->offset;
    }
    *region = state.made;
    return true;
}
