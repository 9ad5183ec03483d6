// Decodes an accessor of any format to the format of its use: floats, 32-bit indices or 16-bit joints. A table says
// which formats each use allows. Data that has the right format already is used where it lies.
#include "base/vector.h"
#include "gltf/storage/storage.h"
#include "import/streams/quantized.h"
#include "import/streams/stream_checks.h"

// A bit for each component type, plain and normalised.
#define FORMAT(type, normalized) (1U << (2 * ((type)-INGOT_INT8) + (normalized)))
#define FLOAT32 FORMAT(INGOT_FLOAT, 0)
#define UNSIGNED (FORMAT(INGOT_UINT8, 0) | FORMAT(INGOT_UINT16, 0))
#define SIGNED (FORMAT(INGOT_INT8, 0) | FORMAT(INGOT_INT16, 0))
#define UNORM (UNSIGNED << 1)
#define SNORM (SIGNED << 1)
#define SMALL (UNSIGNED | SIGNED | UNORM | SNORM)
#define ANY_FORMAT (SMALL | FLOAT32 | FORMAT(INGOT_UINT32, 0))
#define TYPE(name) (1U << TYPE_##name)
#define ANY_VECTOR (TYPE(SCALAR) | TYPE(VEC2) | TYPE(VEC3) | TYPE(VEC4))
#define ANY_TYPE (ANY_VECTOR | TYPE(MAT2) | TYPE(MAT3) | TYPE(MAT4))

enum {
    OF_VERTICES = 1,
    OF_INDICES = 2,
    DELTAS = 4,
    NEEDS_BOUNDS = 8,
    FRACTIONS = 16,  // Integers make sense only normalised.
    KEEPS_UINT32 = 32
};

typedef struct use_rules {
    uint32_t types;      // The element types that the specification allows.
    uint32_t resized;    // Others whose meaning is clear. They are cut or padded, and reported.
    uint32_t width;      // The components that the stream has. 0 means those of the accessor.
    uint32_t formats;    // The component types that the specification allows. Others are read too, but reported.
    uint32_t quantized;  // Those that KHR_mesh_quantization adds.
    uint32_t traits;
} use_rules;

static const use_rules USE_RULES[USE_COUNT] = {
    [USE_POSITIONS] = {TYPE(VEC3), TYPE(VEC2) | TYPE(VEC4), 3, FLOAT32, SMALL, OF_VERTICES | NEEDS_BOUNDS},
    [USE_NORMALS] = {TYPE(VEC3), TYPE(VEC4), 3, FLOAT32, SNORM, OF_VERTICES | FRACTIONS},
    [USE_TANGENTS] = {TYPE(VEC4), TYPE(VEC3), 4, FLOAT32, SNORM, OF_VERTICES | FRACTIONS},
    [USE_TEXCOORDS] = {TYPE(VEC2), ANY_VECTOR, 2, FLOAT32 | UNORM, SMALL, OF_VERTICES},
    [USE_COLORS] = {TYPE(VEC3) | TYPE(VEC4), 0, 4, FLOAT32 | UNORM, 0, OF_VERTICES | FRACTIONS},
    [USE_JOINTS] = {TYPE(VEC4), ANY_VECTOR, 4, UNSIGNED, 0, OF_VERTICES},
    [USE_WEIGHTS] = {TYPE(VEC4), ANY_VECTOR, 4, FLOAT32 | UNORM, 0, OF_VERTICES | FRACTIONS},
    [USE_CUSTOM] = {ANY_TYPE, 0, 0, FLOAT32 | SMALL, 0, OF_VERTICES | KEEPS_UINT32},
    [USE_SOME_WEIGHTS] = {TYPE(VEC4), ANY_VECTOR, 4, FLOAT32 | UNORM, 0, OF_VERTICES | FRACTIONS},
    [USE_POSITION_DELTAS] = {TYPE(VEC3), TYPE(VEC2) | TYPE(VEC4), 3, FLOAT32, SIGNED | SNORM,
                             OF_VERTICES | DELTAS | NEEDS_BOUNDS},
    [USE_COLOR_DELTAS] = {TYPE(VEC3) | TYPE(VEC4), 0, 4, FLOAT32 | UNORM | SNORM, 0, OF_VERTICES | DELTAS | FRACTIONS},
    [USE_DIRECTION_DELTAS] = {TYPE(VEC3), TYPE(VEC4), 3, FLOAT32 | SMALL, 0, OF_VERTICES | DELTAS},
    [USE_TEXCOORD_DELTAS] = {TYPE(VEC2), ANY_VECTOR, 2, FLOAT32 | SMALL, 0, OF_VERTICES | DELTAS},
    [USE_OTHER_DELTAS] = {ANY_TYPE, 0, 0, FLOAT32 | SMALL, 0, OF_VERTICES | DELTAS},
    [USE_INDICES] = {TYPE(SCALAR), 0, 0, UNSIGNED | FORMAT(INGOT_UINT32, 0), 0, OF_INDICES},
    [USE_TIMES] = {TYPE(SCALAR), 0, 0, FLOAT32, 0, NEEDS_BOUNDS},
    [USE_VECTOR_KEYS] = {TYPE(VEC3), 0, 0, FLOAT32, 0, 0},
    [USE_ROTATION_KEYS] = {TYPE(VEC4), 0, 0, FLOAT32 | UNORM | SNORM, 0, FRACTIONS},
    [USE_CUBIC_ROTATION_KEYS] = {TYPE(VEC4), 0, 0, FLOAT32 | UNORM | SNORM, 0, FRACTIONS},
    [USE_WEIGHT_KEYS] = {ANY_VECTOR, 0, 0, FLOAT32 | UNORM | SNORM, 0, FRACTIONS},
    [USE_POINTER_ROTATION_KEYS] = {TYPE(VEC4), 0, 0, ANY_FORMAT, 0, 0},
    [USE_POINTER_CUBIC_ROTATION_KEYS] = {TYPE(VEC4), 0, 0, ANY_FORMAT, 0, 0},
    [USE_POINTER_KEYS] = {ANY_VECTOR, 0, 0, ANY_FORMAT, 0, 0},
    [USE_INSTANCE_DATA] = {ANY_TYPE, 0, 0, ANY_FORMAT, 0, KEEPS_UINT32},
    [USE_INVERSE_BINDS] = {TYPE(MAT4), 0, 0, FLOAT32, 0, 0},
};

// Notes what the specification forbids, but does not stand in the way of reading. Returns whether to normalise.
static bool check_form(const stream_decoder *state, const stream_set *set, const use_rules *rules) {
    const doc_accessor *accessor = state->accessor;
    bool normalized = accessor->normalized;
    if ((rules->traits & FRACTIONS) && !normalized && accessor->component_type < INGOT_UINT32) {
        NOTE(state->report, REPORT_NORMALIZED_ASSUMED, accessor_place(state));
        normalized = true;
    }
    if (!(rules->types >> accessor->type & 1)) NOTE(state->report, REPORT_ACCESSOR_WIDTH, accessor_place(state));
    uint32_t allowed = rules->formats | (set->allows_quantization ? rules->quantized : 0);
    if (!(allowed & FORMAT(accessor->component_type, normalized)))
        NOTE(state->report, REPORT_ACCESSOR_FORMAT, accessor_place(state));
    if ((rules->traits & NEEDS_BOUNDS) && !(accessor->min && accessor->max))
        NOTE(state->report, REPORT_BOUNDS_MISSING, accessor_place(state));
    if (accessor->view == INGOT_NONE) return normalized;

    const doc_view *view = set->doc->views.at[accessor->view];
    bool is_of_vertices = rules->traits & OF_VERTICES;
    if (is_of_vertices && (accessor->offset | accessor->stride) % 4 != 0)
        NOTE(state->report, REPORT_ACCESSOR_UNALIGNED, accessor_place(state));
    bool suits = is_of_vertices
                     ? view->target != TARGET_INDICES
                     : view->stride == 0 && !((rules->traits & OF_INDICES) && view->target == TARGET_VERTICES);
    if (!suits && state->use != USE_INSTANCE_DATA)
        NOTE(state->report, REPORT_VIEW_LAYOUT, AT("/bufferViews/#", accessor->view));
    return normalized;
}

// The values in their own type: the file's if they are tight there, else in the result if they are to stay, else in
// the workspace. `*own` is set if they were copied.
static const void *tight_values(job *work, const doc_accessor *accessor, bool are_final, void **own) {
    if (accessor_is_tight(accessor)) return accessor->data;
    uint64_t size = (uint64_t)accessor->count * element_size(accessor);
    *own = are_final ? NEW(&work->result, uint8_t, size) : ingot__job_workspace(work, size);
    if (*own) ingot__accessor_gather(*own, accessor);
    return *own;
}

// Reads an index or a joint from any component type. A negative or fractional value gives UINT32_MAX, which is out of
// range for every use.
static uint32_t whole_number_at(const ingot_accessor *values, size_t index) {
    if (values->component_type == INGOT_UINT32) return ((const uint32_t *)values->data)[index];
    float value = 0;
    const uint8_t *component = (const uint8_t *)values->data + index * component_size(values->component_type);
    ingot_accessor_read_floats(&value, &(ingot_accessor){component, 1, 1, values->component_type, false});
    return value >= 0 && value < 4e9F && value == floorf(value) ? (uint32_t)value : UINT32_MAX;
}

static bool decode_indices(const stream_decoder *state, const ingot_accessor *values) {
    job *work = state->report->work;
    const uint32_t *indices = values->data;
    index_range range;
    if (values->component_type == INGOT_UINT32) {
        range = state->scanned ? state->scanned->indices : kernels_of(work)->measure_indices(indices, values->count);
    } else {
        uint32_t *wide = NEW(&work->result, uint32_t, values->count);
        if (!wide) return false;
        if (values->component_type == INGOT_UINT16) {
            range = kernels_of(work)->widen_indices(wide, values->data, values->count);
        } else {
            bool is_bytes = values->component_type == INGOT_UINT8;
            for (size_t i = 0; i < values->count; i++)
                wide[i] = is_bytes ? ((const uint8_t *)values->data)[i] : whole_number_at(values, i);
            range = kernels_of(work)->measure_indices(wide, values->count);
        }
        indices = wide;
    }
    uint32_t restart = UINT32_MAX >> (32 - 8 * component_size(values->component_type));
    if (range.max == restart && values->component_type != INGOT_FLOAT) state->result->restart = restart;
    // Writers differ on whether a restart value counts towards the declared maximum.
    if (has_checkable_bounds(state->accessor) && !state->result->restart)
        ingot__compare_bounds(state, &(float){(float)range.min}, &(float){(float)range.max});
    state->result->data = indices;
    state->result->highest = range.max;
    return true;
}

// At -O2, gcc vectorises only a loop whose count is a known multiple of the vector's width.
enum {
    JOINT_BLOCK = 16
};

static void widen_joints(uint16_t *restrict joints, const uint8_t *restrict bytes, size_t count) {
    size_t in_blocks = count - count % JOINT_BLOCK;
    for (size_t i = 0; i < in_blocks; i++) joints[i] = bytes[i];
    for (size_t i = in_blocks; i < count; i++) joints[i] = bytes[i];
}

static uint16_t highest_joint(const uint16_t *joints, size_t count) {
    size_t in_blocks = count - count % JOINT_BLOCK;
    uint16_t columns[JOINT_BLOCK] = {0}, highest = 0;
    for (size_t i = 0; i < in_blocks; i += JOINT_BLOCK) {
        for (size_t k = 0; k < JOINT_BLOCK; k++) columns[k] = MAX(columns[k], joints[i + k]);
    }
    for (size_t k = 0; k < JOINT_BLOCK; k++) highest = MAX(highest, columns[k]);
    for (size_t i = in_blocks; i < count; i++) highest = MAX(highest, joints[i]);
    return highest;
}

static bool decode_joints(const stream_decoder *state, const ingot_accessor *values) {
    size_t count = 4 * (size_t)values->count;
    const uint16_t *joints = values->data;
    if (values->component_type != INGOT_UINT16) {
        uint16_t *converted = NEW(&state->report->work->result, uint16_t, count);
        if (!converted) return false;
        bool is_bytes = values->component_type == INGOT_UINT8;
        if (is_bytes) widen_joints(converted, values->data, count);
        for (size_t i = 0; !is_bytes && i < count; i++) {
            uint32_t joint = whole_number_at(values, i);
            converted[i] = (uint16_t)joint;
            if (joint <= UINT16_MAX) continue;
            return FAIL(state->report->work, INGOT_ERROR_INVALID, accessor_place(state),
                        "vertex %zu has a joint that is not a whole number from 0 to 65535", i / 4);
        }
        joints = converted;
    }
    state->result->data = joints;
    state->result->highest = highest_joint(joints, count);
    return true;
}

// Cuts each element to the stream's width, or pads it with zeros, in its own component type. Returns the copy.
static void *resize_elements(const stream_decoder *state, ingot_accessor *values) {
    size_t size = component_size(values->component_type), width = state->result->width;
    uint8_t *resized = ingot__arena_zeroed(&state->report->work->result, values->count, width * size);
    for (size_t i = 0; resized && i < values->count; i++) {
        memcpy(resized + i * width * size, (const uint8_t *)values->data + i * values->component_count * size,
               MIN(width, values->component_count) * size);
    }
    values->data = resized;
    values->component_count = (uint32_t)width;
    return resized;
}

// Converts to floats. Colours and tangents of three components get their fourth here.
static bool decode_floats(stream_decoder *state, const ingot_accessor *values, void *own) {
    stream *result = state->result;
    if (values->component_type == INGOT_FLOAT && values->component_count == result->width) {
        result->data = values->data;
        state->own = own;
        return ingot__repair_floats(state);
    }
    float *floats = NEW(&state->report->work->result, float, (uint64_t)values->count * result->width);
    if (!floats) return false;
    ingot_accessor_read_floats(floats, values);
    for (size_t i = values->count; values->component_count != result->width && i-- > 0;) {
        memmove(floats + 4 * i, floats + 3 * i, 3 * sizeof(float));
        floats[4 * i + 3] = state->use == USE_COLORS || state->use == USE_TANGENTS ? 1 : 0;
    }
    result->data = state->own = floats;
    return ingot__repair_floats(state);
}

// Whether small integers only have to become floats, with nothing to check or change in their own type.
static bool is_simply_quantized(const stream_decoder *state, const doc_accessor *source) {
    return source->component_type < INGOT_UINT32 && state->result->component_type == INGOT_FLOAT && source->data &&
           !source->sparse && source->type <= TYPE_VEC4 && source->width == state->result->width &&
           !has_checkable_bounds(state->accessor);
}

// Converts as many elements as it can from where they lie, and gathers only the rest.
static bool dequantize_stream(stream_decoder *state, const doc_accessor *source, bool normalized) {
    job *work = state->report->work;
    float *floats = NEW(&work->result, float, (uint64_t)source->count * source->width);
    if (!floats) return false;
    doc_accessor rest = *source;
    size_t done = ingot__dequantize_start(work, floats, source, normalized);
    if (done < source->count) {
        rest.data += done * source->stride;
        rest.count -= (uint32_t)done;
        ingot_accessor values = {tight_values(work, &rest, false, &(void *){NULL}), rest.count, rest.width,
                                 (ingot_component_type)rest.component_type, normalized};
        if (!values.data) return false;
        ingot_accessor_read_floats(floats + done * source->width, &values);
    }
    state->result->data = state->own = floats;
    return ingot__repair_floats(state);
}

// Turns sparse deltas over zeros into an accessor of their entries alone.
static bool keep_sparse(const stream_decoder *state, doc_accessor *entries) {
    const doc_sparse *sparse = state->accessor->sparse;
    uint32_t *vertices = NEW(&state->report->work->result, uint32_t, sparse->count);
    if (!vertices) return false;
    const doc_sparse given = *sparse;
    for (size_t i = 0; i < given.count; i++) vertices[i] = index_at(given.indices, i, given.index_type);
    state->result->vertices = vertices;
    *entries = *state->accessor;
    entries->sparse = NULL;
    entries->data = sparse->values;
    entries->count = sparse->count;
    entries->stride = (uint32_t)element_size(entries);
    return true;
}

static ingot_component_type type_for(const doc_accessor *accessor, stream_use use) {
    if (use == USE_JOINTS) return INGOT_UINT16;
    return use == USE_INDICES || ((USE_RULES[use].traits & KEEPS_UINT32) && accessor->component_type == INGOT_UINT32)
               ? INGOT_UINT32
               : INGOT_FLOAT;
}

bool ingot__stream_decode(report_builder *report, const stream_set *set, stream *result, uint32_t accessor,
                          stream_use use) {
    const doc_accessor *source = set->doc->accessors.at[accessor];
    const use_rules *rules = &USE_RULES[use];
    stream_decoder state = {report, source, accessor_in_file(set->doc, accessor), use, .result = result};
    state.tangents_are_unused = use == USE_TANGENTS && !set->tangents_needed[accessor];
    if (set->scan->by_accessor.count > 0) state.scanned = ingot__early_result(set->scan, accessor, use);
    *result = (stream){.is_placeholder = !source->data && !source->sparse};
    if (source->width == 0 || !((rules->types | rules->resized) >> source->type & 1) || source->count == 0) return true;
    bool normalized = check_form(&state, set, rules);
    result->width = rules->width ? rules->width : source->width;
    result->component_type = type_for(source, use);

    // Morph deltas over zeros stay sparse.
    doc_accessor entries;
    if ((rules->traits & DELTAS) && !source->data) {
        if (!source->sparse) return true;
        if (source->sparse->is_ordered && source->type <= TYPE_VEC4) {
            if (!keep_sparse(&state, &entries)) return false;
            source = &entries;
        }
    }

    result->count = source->count;
    if (is_simply_quantized(&state, source)) return dequantize_stream(&state, source, normalized);

    // Gather the values into a tight array, and convert that to the format of the use.
    void *own = NULL;
    bool is_final = source->component_type == (uint32_t)result->component_type && source->width == result->width;
    ingot_accessor values = {tight_values(report->work, source, is_final, &own), source->count, source->width,
                             (ingot_component_type)source->component_type, normalized};
    if (!values.data) return false;
    if (use == USE_INDICES) return decode_indices(&state, &values);
    // Float positions are measured anyway, and compared then.
    if (has_checkable_bounds(state.accessor) && !(use == USE_POSITIONS && is_final)) {
        ingot__check_declared_bounds(&state, &values, source->count < state.accessor->count);
    }
    bool gets_fourth = use == USE_COLORS || use == USE_COLOR_DELTAS || use == USE_TANGENTS;
    if (values.component_count != result->width && !gets_fourth && !(own = resize_elements(&state, &values)))
        return false;
    if (use == USE_JOINTS) return decode_joints(&state, &values);
    if (result->component_type == INGOT_FLOAT) return decode_floats(&state, &values, own);
    result->data = values.data;
    return true;
}

bool ingot__check_unused_accessor(report_builder *report, const document *doc, uint32_t accessor) {
    const doc_accessor *source = doc->accessors.at[accessor];
    if (source->count == 0 || (source->component_type != INGOT_FLOAT && !has_checkable_bounds(source))) return true;
    stream_decoder state = {.report = report, .accessor = source, .index = accessor};
    ingot_accessor values = {tight_values(report->work, source, false, &(void *){NULL}), source->count, source->width,
                             (ingot_component_type)source->component_type, false};
    if (!values.data) return false;
    if (source->component_type == INGOT_FLOAT &&
        !kernels_of(report->work)->are_finite(values.data, (size_t)source->count * source->width)) {
        NOTE(report, REPORT_DATA_NOT_FINITE, accessor_place(&state));
    }
    if (has_checkable_bounds(source)) ingot__check_declared_bounds(&state, &values, false);
    return true;
}
