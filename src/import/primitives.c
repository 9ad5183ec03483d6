// Builds the geometry of one primitive from its streams: positions, indices as a list, the other attributes, morph
// targets, and the normals and tangents that must be generated. Any thread may build any primitive.
#include "import/primitives.h"

#include "base/vector.h"
#include "geometry/topology.h"
#include "import/streams/weights.h"
#include "model/derive.h"
#include "process/steps.h"

typedef struct primitive_builder {
    report_builder *report;
    const importer *import;
    primitive_plan *plan;
    ingot_primitive *primitive;
    stream positions;
    shading_request shading;
    bool weights_are_partial, weights_are_placeholders;
} primitive_builder;

const char *ingot__attribute_name(const doc_attribute *attribute) {
    return attribute->name ? attribute->name
                           : ingot__standard_attribute(NULL, (ingot_semantic)attribute->semantic, 0, NULL).name;
}

stream_use ingot__attribute_use(const doc_attributes *attributes, const doc_attribute *attribute) {
    if (attribute->semantic != INGOT_SEMANTIC_WEIGHTS) return (stream_use)attribute->semantic;
    bool follows_another = attribute > attributes->at && attribute[-1].semantic == INGOT_SEMANTIC_WEIGHTS;
    bool precedes_another =
        attribute + 1 < attributes->at + attributes->count && attribute[1].semantic == INGOT_SEMANTIC_WEIGHTS;
    return follows_another || precedes_another ? USE_SOME_WEIGHTS : USE_WEIGHTS;
}

static place attribute_place(const primitive_builder *state, const char *name) {
    return AT_KEY(name, "/meshes/#/primitives/#/attributes", state->plan->mesh, state->plan->index);
}

static bool refuse_format(const primitive_builder *state, uint32_t accessor, const char *role, const char *type) {
    return FAIL(state->report->work, INGOT_ERROR_INVALID, primitive_place(state->plan),
                "its %s are /accessors/%u, which must be of type %s and a known componentType", role,
                (unsigned)accessor_in_file(state->import->doc, accessor), type);
}

static bool is_empty(const doc_accessor *accessor) {
    return accessor->width > 0 && accessor->count == 0;
}

// Leaves out the points, lines or triangles that have a corner whose position was not finite.
static bool drop_invalid_elements(primitive_builder *state) {
    ingot_primitive *primitive = state->primitive;
    uint32_t *kept = NEW(&state->report->work->result, uint32_t, primitive->index_count);
    if (!kept) return false;
    uint32_t corners = (uint32_t)primitive->topology, count = 0;
    for (const uint32_t *element = primitive->indices; element < primitive->indices + primitive->index_count;
         element += corners) {
        bool is_invalid = false;
        for (uint32_t k = 0; k < corners; k++) is_invalid |= state->positions.is_invalid[element[k]];
        for (uint32_t k = 0; k < corners && !is_invalid; k++) kept[count++] = element[k];
    }
    uint32_t dropped = (primitive->index_count - count) / corners;
    if (dropped > 0) NOTE(state->report, REPORT_POSITIONS_NOT_FINITE, primitive_place(state->plan), .count = dropped);
    primitive->indices = kept;
    primitive->index_count = count;
    return true;
}

static bool refuse_index(const primitive_builder *state, uint32_t index) {
    return FAIL(state->report->work, INGOT_ERROR_INVALID, primitive_place(state->plan),
                "index %u in /accessors/%u is out of range: the primitive has %u vertices", (unsigned)index,
                (unsigned)accessor_in_file(state->import->doc, state->plan->source->indices),
                (unsigned)state->primitive->vertex_count);
}

// Converts each run of indices between restart values on its own, into `listed`, which has room for them as one run.
static bool convert_runs(primitive_builder *state, uint32_t *listed, const stream *given) {
    ingot_primitive *primitive = state->primitive;
    const uint32_t *indices = given->data;
    uint32_t left_over = 0;
    primitive->index_count = 0;
    for (size_t begin = 0, end = 0; begin < given->count; begin = ++end) {
        for (; end < given->count && indices[end] != given->restart; end++) {
            if (indices[end] >= primitive->vertex_count) return refuse_index(state, indices[end]);
        }
        uint32_t count = (uint32_t)(end - begin), length = (uint32_t)ingot__list_length(primitive->source_mode, count);
        ingot__convert_to_list(listed + primitive->index_count, primitive->source_mode, indices + begin, count);
        primitive->index_count += length;
        if (length == 0) left_over += count;
    }
    place where = primitive_place(state->plan);
    if (left_over > 0) NOTE(state->report, REPORT_INDICES_LEFT_OVER, where, .count = left_over);
    if (!state->import->streams.allows_restart) NOTE(state->report, REPORT_PRIMITIVE_RESTARTED, where);
    return true;
}

static bool build_indices(primitive_builder *state) {
    report_builder *report = state->report;
    const importer *import = state->import;
    ingot_primitive *primitive = state->primitive;
    uint32_t accessor = state->plan->source->indices;
    place where = primitive_place(state->plan);
    stream given = {.data = import->sequential_indices, .count = primitive->vertex_count};
    if (accessor == INGOT_NONE) {
        primitive->generated |= INGOT_GENERATED_INDICES;
    } else {
        if (!ingot__stream_get(report, &import->streams, &given, accessor, USE_INDICES)) return false;
        if (!given.data && !is_empty(import->doc->accessors.at[accessor]))
            return refuse_format(state, accessor, "indices", "SCALAR");
    }

    // Without an extension, the restart value is a vertex if there are that many.
    ingot_mode mode = primitive->source_mode;
    bool restarts = given.restart && !mode_is_list(mode) &&
                    (import->streams.allows_restart || given.restart >= primitive->vertex_count);
    if (!restarts && given.highest >= primitive->vertex_count) return refuse_index(state, given.highest);
    if (!restarts && given.restart)
        NOTE(report, REPORT_RESTART_INDEX, AT("/accessors/#", accessor_in_file(import->doc, accessor)));
    uint64_t length = ingot__list_length(mode, given.count);
    if (length >= INGOT_NONE)
        return FAIL(report->work, INGOT_ERROR_LIMIT, where,
                    "as a list it has more indices than 32 bits can count; split it");
    primitive->indices = given.data;
    primitive->index_count = (uint32_t)length;
    if (length < given.count) NOTE(report, REPORT_INDICES_LEFT_OVER, where, .count = given.count - length);
    if (length > 0 && !mode_is_list(mode)) {
        uint32_t *listed = NEW(&report->work->result, uint32_t, length);
        if (!listed) return false;
        if (!restarts) ingot__convert_to_list(listed, mode, given.data, given.count);
        if (restarts && !convert_runs(state, listed, &given)) return false;
        primitive->indices = listed;
        NOTE(report, REPORT_TOPOLOGY_CONVERTED, where);
    }
    return !state->positions.is_invalid || length == 0 || drop_invalid_elements(state);
}

static void set_primitive_bounds(primitive_builder *state) {
    ingot_primitive *primitive = state->primitive;
    primitive->bounds = state->positions.bounds;
    state->plan->radius = state->positions.radius;
    if (primitive->index_count >= primitive->vertex_count && !state->positions.is_invalid) return;

    // The primitive uses only some of the vertices, and the others may be far away, so only its own are measured.
    const ingot_vec3 *positions = state->positions.data;
    ingot_box bounds = EMPTY_BOX;
    for (uint32_t i = 0; i < primitive->index_count; i++)
        bounds = box_with_point(bounds, positions[primitive->indices[i]]);
    float farthest = 0;
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        ingot_vec3 offset = vec3_subtract(positions[primitive->indices[i]], box_center(bounds));
        farthest = MAX(farthest, vec3_dot(offset, offset));
    }
    primitive->bounds = bounds;
    state->plan->radius = sqrtf(farthest);
}

// A custom name must start with an underscore or have an extension's prefix, and sets must be numbered without gaps.
static void check_name(const primitive_builder *state, const doc_attribute *attribute) {
    assert(attribute > state->plan->source->attributes.at);  // POSITION comes first.
    bool is_allowed = attribute->semantic == INGOT_SEMANTIC_CUSTOM
                          ? attribute->name[0] == '_' || strchr(attribute->name, ':')
                          : attribute[-1].semantic == attribute->semantic && attribute[-1].set + 1 == attribute->set;
    if (!is_allowed)
        NOTE(state->report, REPORT_ATTRIBUTE_NAME, attribute_place(state, attribute->name), .detail = attribute->name);
}

// Leaves `*count` as it is if the attribute cannot be used.
static bool import_attribute(primitive_builder *state, ingot_attribute *attributes, uint32_t *count,
                             const doc_attribute *source) {
    ingot_primitive *primitive = state->primitive;
    stream_use use = ingot__attribute_use(&state->plan->source->attributes, source);
    stream decoded;
    const stream *values = use == USE_POSITIONS ? &state->positions : &decoded;
    if (use != USE_POSITIONS &&
        !ingot__stream_get(state->report, &state->import->streams, &decoded, source->accessor, use))
        return false;
    const char *name = ingot__attribute_name(source);
    if (source->name) check_name(state, source);
    if (!values->data || values->count < primitive->vertex_count) {
        ingot__note_that(state->report, FINDING(REPORT_ATTRIBUTE_DROPPED, attribute_place(state, name), .detail = name),
                         "%.100s has %u usable elements for %u vertices, and was left out.", name,
                         (unsigned)values->count, (unsigned)primitive->vertex_count);
        return true;
    }
    if (values->count > primitive->vertex_count)
        NOTE(state->report, REPORT_ATTRIBUTE_TRIMMED, attribute_place(state, name), .detail = name);
    attributes[(*count)++] = (ingot_attribute){name,        values->data,           (ingot_semantic)source->semantic,
                                               source->set, values->component_type, values->width,
                                               false};

    if (use == USE_JOINTS) primitive->skin_joint_count = MAX(primitive->skin_joint_count, values->highest + 1);
    state->weights_are_partial |= use == USE_SOME_WEIGHTS;
    state->weights_are_placeholders |= use == USE_SOME_WEIGHTS && values->is_placeholder;
    state->shading.has_zero_normals |= use == USE_NORMALS && values->has_zero_vectors;
    state->shading.has_zero_tangents |= use == USE_TANGENTS && values->has_zero_vectors;
    state->shading.is_placeholder |= values->has_zero_vectors && values->is_placeholder;
    return true;
}

static bool has_partner(const ingot_attribute *attributes, uint32_t count, const ingot_attribute *attribute) {
    if (attribute->semantic != INGOT_SEMANTIC_JOINTS && attribute->semantic != INGOT_SEMANTIC_WEIGHTS) return true;
    ingot_semantic other =
        attribute->semantic == INGOT_SEMANTIC_JOINTS ? INGOT_SEMANTIC_WEIGHTS : INGOT_SEMANTIC_JOINTS;
    return ingot_primitive_attribute(&(ingot_primitive){.attributes = attributes, .attribute_count = count}, other,
                                     attribute->set);
}

// Joints are no use without their weights, nor weights without their joints.
static uint32_t drop_unpaired(const primitive_builder *state, ingot_attribute *attributes, uint32_t count) {
    for (uint32_t i = count; i-- > 0;) {
        if (has_partner(attributes, count, &attributes[i])) continue;
        const char *name = attributes[i].name;
        ingot__note_that(state->report, FINDING(REPORT_ATTRIBUTE_DROPPED, attribute_place(state, name), .detail = name),
                         "%s lacks the other half of its set of joints and weights, and was left out.", name);
        memmove(&attributes[i], &attributes[i + 1], (--count - i) * sizeof *attributes);
    }
    return count;
}

static bool build_attributes(primitive_builder *state) {
    job *work = state->report->work;
    ingot_primitive *primitive = state->primitive;
    const doc_attributes *given = &state->plan->source->attributes;
    ingot_attribute *attributes = NEW(&work->result, ingot_attribute, given->count);
    if (!attributes) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < given->count; i++) {
        if (!import_attribute(state, attributes, &count, &given->at[i])) return false;
    }
    if (!ingot__primitive_set_attributes(work, primitive, attributes, drop_unpaired(state, attributes, count)))
        return false;
    if (primitive->influence_set_count == 0) primitive->skin_joint_count = 0;
    return true;
}

static bool complete_shading(primitive_builder *state) {
    // If the primitive lacks the wanted UV set, its highest will stand in for it. Without UVs it gets no tangents.
    const ingot_primitive *primitive = state->primitive;
    uint32_t wanted = state->plan->tangent_uv_set;
    for (uint32_t i = 0; wanted != INGOT_NONE && i < primitive->attribute_count; i++) {
        if (primitive->attributes[i].semantic != INGOT_SEMANTIC_TEXCOORD) continue;
        state->shading.wants_tangents = true;
        state->shading.tangent_uv_set = primitive->attributes[i].set;
        if (primitive->attributes[i].set == wanted) break;
    }
    return ingot__complete_shading(state->report, state->primitive, &state->shading);
}

bool ingot__build_geometry(report_builder *report, const importer *import, ingot_primitive *primitive,
                           primitive_plan *plan) {
    const doc_primitive *source = plan->source;
    place where = primitive_place(plan);
    *primitive = (ingot_primitive){.source_mode = (ingot_mode)source->mode,
                                   .topology = ingot__topology_of((ingot_mode)source->mode)};

    // Positions give the number of vertices.
    uint32_t positions = positions_of(source);
    if (positions == INGOT_NONE) {
        NOTE(report, REPORT_NO_POSITIONS, where);
        return true;
    }
    primitive_builder state = {
        report, import, plan, primitive,
        .shading = {.options = import->builder->options, .where = where, .tangents_are_unused = !plan->needs_tangents}};
    if (!ingot__stream_get(report, &import->streams, &state.positions, positions, USE_POSITIONS)) return false;
    if (!state.positions.data && !is_empty(import->doc->accessors.at[positions]))
        return refuse_format(&state, positions, "positions", "VEC3");
    primitive->vertex_count = state.positions.count;
    if (keeps_accessors(import)) primitive->source_vertices = import->sequential_indices;

    // Indices become a list of points, lines or triangles.
    if (primitive->vertex_count > 0 && !build_indices(&state)) return false;
    if (primitive->index_count == 0) {
        NOTE(report, REPORT_PRIMITIVE_EMPTY, where);
        return true;
    }
    set_primitive_bounds(&state);

    // The other attributes, and the morph targets that move them.
    if (!build_attributes(&state)) return false;
    if (plan->target_count > 0 && !ingot__build_morph_targets(report, import, primitive, plan)) return false;

    // What needs several attributes at once: weights in more than one set, and generated normals and tangents.
    if (state.weights_are_partial && primitive->influence_set_count > 0 &&
        !ingot__normalize_weight_sets(report, primitive, state.weights_are_placeholders, where)) {
        return false;
    }
    if (primitive->influence_set_count > 0 && !ingot__check_influences(report, primitive, where)) return false;
    return complete_shading(&state);
}
