// Turns arrays into accessors, each in the smallest format that its role allows and that holds it exactly. Arrays of
// one role and format share a buffer view, which keeps the JSON short and gives the compressor long runs.
//
// Equal arrays are found by their stored bytes, so the file does not depend on which of them happen to share memory.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/vector.h"
#include "gltf/write/exporter.h"
#include "model/derive.h"

// A compressed view that has grown this long is closed, so that several threads can encode and decode a large model.
#define COMPRESSED_VIEW_SIZE THRESHOLD(1U << 20, 256U)

typedef struct role_rules {
    uint32_t target;
    uint32_t forms;       // Those of glTF itself.
    uint32_t compressed;  // Those that the two extensions add.
    bool needs_bounds;
} role_rules;

#define FRACTION_FORMS (FORM_UNORM8 | FORM_UNORM16)
#define DIRECTION_FORMS (FORM_OCTAHEDRAL | FORM_UNIT_SNORM)
#define COORDINATE_FORMS (FORM_INT16 | FORM_UINT16 | FORM_UNORM16 | FORM_SNORM16 | FORM_EXPONENTIAL)

static const role_rules ROLE_RULES[ARRAY_ROLE_COUNT] = {
    [ROLE_POSITIONS] = {TARGET_VERTICES, 0, COORDINATE_FORMS, true},
    [ROLE_NORMALS] = {TARGET_VERTICES, 0, DIRECTION_FORMS, false},
    [ROLE_TANGENTS] = {TARGET_VERTICES, 0, DIRECTION_FORMS, false},
    [ROLE_UVS] = {TARGET_VERTICES, FORM_UNORM16, COORDINATE_FORMS, false},
    [ROLE_COLORS] = {TARGET_VERTICES, FRACTION_FORMS, FORM_EXPONENTIAL, false},
    [ROLE_JOINTS] = {.target = TARGET_VERTICES},
    [ROLE_WEIGHTS] = {TARGET_VERTICES, FRACTION_FORMS, FORM_EXPONENTIAL, false},
    [ROLE_CUSTOM] = {TARGET_VERTICES, 0, FORM_EXPONENTIAL, false},
    [ROLE_POSITION_DELTAS] = {TARGET_VERTICES, 0, FORM_EXPONENTIAL, true},
    [ROLE_OTHER_DELTAS] = {TARGET_VERTICES, 0, FORM_EXPONENTIAL, false},
    [ROLE_SPARSE_VALUES] = {.compressed = FORM_EXPONENTIAL},
    [ROLE_TRIANGLES] = {.target = TARGET_INDICES},
    [ROLE_INDICES] = {.target = TARGET_INDICES},
    [ROLE_INSTANCE_DATA] = {.compressed = FORM_EXPONENTIAL},
    [ROLE_TIMES] = {.needs_bounds = true},
    [ROLE_TRANSLATION_KEYS] = {.compressed = FORM_EXPONENTIAL},
    [ROLE_ROTATION_KEYS] = {0, FORM_SNORM16, FORM_QUATERNION, false},
    [ROLE_SCALE_KEYS] = {.compressed = FORM_EXPONENTIAL},
    [ROLE_WEIGHT_KEYS] = {0, FRACTION_FORMS, FORM_EXPONENTIAL, false},
    [ROLE_OTHER_KEYS] = {.compressed = FORM_EXPONENTIAL},
    [ROLE_VISIBILITY_KEYS] = {.forms = FORM_UINT8},
};

static meshopt_mode mode_of_role(array_role role) {
    if (role == ROLE_TRIANGLES) return MESHOPT_TRIANGLES;
    return role == ROLE_INDICES || role == ROLE_SPARSE_INDICES ? MESHOPT_INDICES : MESHOPT_ATTRIBUTES;
}

// Indices take 16 bits and joints 8 where they fit. The highest 16-bit index is kept for restarting a strip.
static bool narrow_indices_or_joints(job *work, stored_array *stored, const ingot_accessor *values) {
    size_t count = (size_t)values->count * values->component_count;
    bool are_joints = values->component_type == INGOT_UINT16;
    const uint16_t *joints = values->data;
    const uint32_t *indices = values->data;
    uint32_t highest = 0;
    for (size_t i = 0; are_joints && i < count; i++) highest = MAX(highest, joints[i]);
    for (size_t i = 0; !are_joints && i < count; i++) highest = MAX(highest, indices[i]);
    if (highest >= (are_joints ? UINT8_MAX + 1U : UINT16_MAX)) return true;
    void *narrow = arena_allocate(&work->result, count, are_joints ? 1 : 2);
    if (!narrow) return false;
    for (size_t i = 0; are_joints && i < count; i++) ((uint8_t *)narrow)[i] = (uint8_t)joints[i];
    for (size_t i = 0; !are_joints && i < count; i++) ((uint16_t *)narrow)[i] = (uint16_t)indices[i];
    *stored = (stored_array){narrow, stored->stride / 2, .type = are_joints ? INGOT_UINT8 : INGOT_UINT16};
    return true;
}

static bool store_array(exporter *out, stored_array *stored, array_role role, const ingot_accessor *values) {
    const role_rules *rules = &ROLE_RULES[role];
    if (values->component_type != INGOT_FLOAT) {
        uint32_t stride = values->component_count * (uint32_t)ingot__component_size(values->component_type);
        *stored = (stored_array){values->data, stride, values->component_type, values->normalized, MESHOPT_FILTER_NONE};
        bool narrows = role == ROLE_JOINTS || mode_of_role(role) != MESHOPT_ATTRIBUTES;
        return !narrows || narrow_indices_or_joints(out->work, stored, values);
    }
    uint32_t forms =
        rules->forms | (out->options->compress ? rules->compressed : 0) | (rules->target ? FORM_PADDED : 0);
    if (!ingot__find_exact_form(out->work, stored, values->data, values->count, values->component_count, forms))
        return false;
    bool is_core_uv = role == ROLE_UVS && stored->type == INGOT_UINT16 && stored->normalized;
    if (role <= ROLE_UVS && stored->type != INGOT_FLOAT && !is_core_uv)
        require_extension(out, ID_KHR_mesh_quantization);
    return true;
}

// Appends an array to the open view of its role and format, and gives that view and the offset in it.
static bool place_array(exporter *out, uint32_t *view, uint64_t *offset, array_role role, const stored_array *stored,
                        uint32_t count) {
    const uint32_t key[] = {role, stored->stride, stored->type, stored->filter}, target = ROLE_RULES[role].target;
    uint32_t *open = ingot__table_entry(&out->work->scratch, &out->open_views, key, sizeof key);
    if (!open) return false;
    planned_view *planned = *open == INGOT_NONE ? NULL : object_at(out, IN_VIEWS, *open);
    meshopt_mode mode = mode_of_role(role);
    if (!planned || (out->options->compress && planned->content.size >= COMPRESSED_VIEW_SIZE)) {
        *open = object_count(out, IN_VIEWS);
        // The attribute codec takes elements that are no multiple of four bytes as plain words.
        uint32_t stride = mode == MESHOPT_ATTRIBUTES && stored->stride % 4 ? 4 : stored->stride;
        planned =
            ADD_OBJECT(out, &out->objects[IN_VIEWS], planned_view,
                       .view = {.stride = target == TARGET_VERTICES ? stored->stride : INGOT_NONE, .target = target},
                       .part = role >= ROLE_TIMES ? PART_KEYS : PART_GEOMETRY,
                       .stream = {.stride = stride, .mode = mode, .filter = stored->filter});
        if (!planned) return false;
    }
    *view = *open;
    *offset = planned->content.size;
    ingot__add_piece(out, &planned->content, stored->data, (size_t)count * stored->stride);
    if (mode == MESHOPT_ATTRIBUTES) ingot__pad_pieces(out, &planned->content, 4);
    return true;
}

// The bounds are of the numbers as they are stored. `has_zeros` is for a sparse accessor that leaves elements out.
static void measure_accessor(exporter *out, doc_accessor *accessor, const ingot_accessor *values, bool has_zeros) {
    const float *floats = values->data;
    size_t width = values->component_count;
    float min[3], max[3];
    assert(width <= 3 && (has_zeros || values->count > 0));
    for (size_t k = 0; k < width; k++) {
        float low = has_zeros ? 0 : floats[k], high = low;
        for (size_t i = 0; i < values->count; i++) {
            low = MIN(low, floats[i * width + k]);
            high = MAX(high, floats[i * width + k]);
        }
        float one = accessor->component_type == INGOT_INT16 ? INT16_MAX : UINT16_MAX;
        min[k] = accessor->normalized ? roundf(low * one) : low;
        max[k] = accessor->normalized ? roundf(high * one) : high;
    }
    accessor->min = ingot__float_list(out, min, (uint32_t)width);
    accessor->max = ingot__float_list(out, max, (uint32_t)width);
}

// An array, or with `vertices` the entries of a sparse one of `length` elements.
typedef struct accessor_request {
    array_role role;
    ingot_accessor values;
    const uint32_t *vertices;
    uint32_t length;
    stored_array stored;  // Set once the request is known to be a new one.
} accessor_request;

static bool place_sparse(exporter *out, doc_accessor *accessor, const accessor_request *request) {
    uint32_t count = request->values.count;
    doc_sparse *sparse = accessor->sparse = NEW_ZEROED(&out->work->scratch, doc_sparse, 1);
    stored_array indices;
    if (!sparse || !store_array(out, &indices, ROLE_SPARSE_INDICES,
                                &(ingot_accessor){request->vertices, count, 1, INGOT_UINT32, false}))
        return false;
    sparse->count = count;
    sparse->index_type = indices.type;
    return place_array(out, &sparse->index_view, &sparse->index_offset, ROLE_SPARSE_INDICES, &indices, count) &&
           place_array(out, &sparse->value_view, &sparse->value_offset, ROLE_SPARSE_VALUES, &request->stored, count);
}

static bool create_accessor(exporter *out, const accessor_request *request) {
    const ingot_accessor *values = &request->values;
    uint32_t width = values->component_count;
    doc_accessor *accessor = ADD_OBJECT(out, &out->objects[IN_ACCESSORS], doc_accessor, .offset = UINT64_MAX,
                                        .view = INGOT_NONE, .count = request->length, .component_type = INGOT_FLOAT);
    if (!accessor) return false;
    accessor->type = width == 16 ? TYPE_MAT4 : width == 9 ? TYPE_MAT3 : TYPE_SCALAR + width - 1;
    if (request->vertices) {
        if (!place_sparse(out, accessor, request)) return false;
    } else if (values->count > 0) {
        if (!place_array(out, &accessor->view, &accessor->offset, request->role, &request->stored, values->count))
            return false;
        if (accessor->offset == 0) accessor->offset = UINT64_MAX;
        accessor->component_type = request->stored.type;
        accessor->normalized = request->stored.normalized;
    }
    if (ROLE_RULES[request->role].needs_bounds)
        measure_accessor(out, accessor, values, values->count < request->length);
    return true;
}

// The table's entry for a request, whose arrays are named by `identity`: their addresses or their hashes.
static uint32_t *accessor_entry(exporter *out, table *known, const accessor_request *request,
                                const uint64_t identity[2]) {
    const ingot_accessor *values = &request->values;
    const uint64_t key[] = {identity[0], identity[1], (uint64_t)values->count << 32 | request->length,
                            (uint64_t)request->role << 40 | (uint64_t)values->component_type << 16 |
                                values->component_count << 1 | values->normalized};
    return ingot__table_entry(&out->work->scratch, known, key, sizeof key);
}

// The compressor may start a triangle at any corner, so lists are compared with each turned to its lowest.
static const uint32_t *turned_triangles(job *work, const uint32_t *indices, size_t count) {
    uint32_t *turned = ingot__job_workspace(work, (uint64_t)count * sizeof *turned);
    for (size_t i = 0; turned && i < count; i += 3) {
        const uint32_t corners[] = {indices[i], indices[i + 1], indices[i + 2], indices[i], indices[i + 1]};
        size_t first = 0;
        for (size_t k = 1; k < 3; k++) {
            if (corners[k] < corners[first] || (corners[k] == corners[first] && corners[k + 1] < corners[first + 1]))
                first = k;
        }
        memcpy(turned + i, corners + first, 3 * sizeof *turned);
    }
    return turned;
}

// Stores the request's values, and hashes what a reader will get.
static bool store_and_hash(exporter *out, uint64_t identity[2], accessor_request *request) {
    const ingot_accessor *values = &request->values;
    const stored_array *stored = &request->stored;
    array_role role = request->vertices ? ROLE_SPARSE_VALUES : request->role;
    if (values->count > 0 && !store_array(out, &request->stored, role, values)) return false;
    const void *bytes = stored->data;
    size_t size = (size_t)values->count * stored->stride;
    if (role == ROLE_TRIANGLES && out->options->compress) {
        size = values->count * sizeof(uint32_t);
        if (!(bytes = turned_triangles(out->work, values->data, values->count))) return false;
    }
    uint64_t seed = (uint64_t)stored->type << 8 | (uint64_t)stored->filter << 1 | stored->normalized;
    if (request->vertices) seed = XXH3_64bits_withSeed(request->vertices, values->count * sizeof(uint32_t), seed);
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
    identity[0] = hash.low64;
    identity[1] = hash.high64;
    return job_pace(out->work, size);
}

static bool find_or_create_accessor(exporter *out, uint32_t *index, accessor_request *request) {
    const ingot_accessor *values = &request->values;
    const uint64_t addresses[] = {(uintptr_t)values->data, (uintptr_t)request->vertices};
    uint32_t *by_address = accessor_entry(out, &out->accessor_by_address, request, addresses);
    if (!by_address) return false;
    if (*by_address == INGOT_NONE) {
        uint64_t hash[2];
        if (!store_and_hash(out, hash, request)) return false;
        uint32_t *by_content = accessor_entry(out, &out->accessor_by_content, request, hash);
        if (!by_content) return false;
        if (*by_content == INGOT_NONE) {
            *by_content = object_count(out, IN_ACCESSORS);
            if (!create_accessor(out, request)) return false;
        }
        *by_address = *by_content;
    }
    *index = *by_address;
    return true;
}

static uint32_t request_accessor(exporter *out, accessor_request request) {
    uint32_t index = INGOT_NONE;
    if (!out->failed && !find_or_create_accessor(out, &index, &request)) out->failed = true;
    return index;
}

uint32_t ingot__add_accessor_of(exporter *out, array_role role, ingot_accessor values) {
    assert(values.count > 0);
    return request_accessor(out, (accessor_request){role, values, .length = values.count});
}

uint32_t ingot__add_deltas(exporter *out, const ingot_attribute *moved, const ingot_morph_delta *delta,
                           uint32_t vertex_count) {
    array_role role = moved->semantic == INGOT_SEMANTIC_POSITION ? ROLE_POSITION_DELTAS : ROLE_OTHER_DELTAS;
    uint32_t width = moved->semantic == INGOT_SEMANTIC_TANGENT ? 3 : moved->component_count;
    ingot_accessor values = {delta ? delta->values : NULL, delta ? delta->count : 0, width, INGOT_FLOAT, false};
    return request_accessor(out,
                            (accessor_request){role, values, delta ? delta->vertices : NULL, .length = vertex_count});
}

uint32_t ingot__add_plain_view(exporter *out, const void *data, size_t size, data_part part) {
    planned_view *view =
        ADD_OBJECT(out, &out->objects[IN_VIEWS], planned_view, .view.stride = INGOT_NONE, .part = part);
    if (view) ingot__add_piece(out, &view->content, data, size);
    return object_count(out, IN_VIEWS) - 1;
}
