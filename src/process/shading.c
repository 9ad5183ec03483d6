// Decides which normals and tangents a primitive needs, has geometry/ make them, and puts them in. Where a vertex needs
// several, it is copied, with all its other attributes and morph deltas.
#include "process/shading.h"

#include "base/vector.h"
#include "geometry/normals.h"
#include "geometry/tangents.h"
#include "model/derive.h"
#include "process/morph_work.h"
#include "process/recorded_options.h"
#include "process/shading_morphs.h"

static bool has_triangles(const ingot_primitive *primitive) {
    return primitive->topology == INGOT_TOPOLOGY_TRIANGLES;
}

// Without UVs, and without corners if it is of points or lines.
static surface surface_of(const ingot_primitive *primitive) {
    return (surface){primitive->indices, primitive->positions, primitive->normals,
                     .corner_count = has_triangles(primitive) ? primitive->index_count : 0,
                     .vertex_count = primitive->vertex_count};
}

// Comes before any work for each vertex. A primitive may use a small part of arrays that thousands of others share.
static bool prepare_vertices(job *work, ingot_primitive *primitive, place where) {
    if (primitive->vertex_count > 2 * (uint64_t)primitive->index_count + 64 &&
        !ingot__primitive_compact(work, primitive)) {
        return false;
    }
    return (uint64_t)primitive->vertex_count + primitive->index_count <= INT32_MAX ||
           FAIL(work, INGOT_ERROR_LIMIT, where,
                "normals and tangents cannot be made for a primitive with 2^31 vertices and indices; split it");
}

static bool put_vectors(job *work, ingot_primitive *primitive, ingot_semantic semantic, const void *vectors) {
    ingot_attribute attribute = ingot__standard_attribute(work, semantic, 0, vectors);
    return attribute.name && ingot__primitive_put_attribute(work, primitive, attribute);
}

static bool remove_tangents(job *work, ingot_primitive *primitive) {
    ingot_attribute *attributes = NEW(&work->result, ingot_attribute, primitive->attribute_count);
    if (!attributes) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        if (primitive->attributes[i].semantic != INGOT_SEMANTIC_TANGENT) attributes[count++] = primitive->attributes[i];
    }
    if (primitive->target_count > 0) {
        ingot_morph_target *targets = ingot__writable_targets(work, primitive);
        if (!targets) return false;
        for (uint32_t i = 0; i < primitive->target_count; i++) {
            if (!ingot__target_put_delta(work, &targets[i], INGOT_SEMANTIC_TANGENT, NULL, NULL, 0)) return false;
        }
    }
    return ingot__primitive_set_attributes(work, primitive, attributes, count);
}

static bool adopt_shading(job *work, ingot_primitive *primitive, const shaded_surface *shaded, ingot_semantic semantic,
                          uint32_t uv_set) {
    if (shaded->keep_groups && !ingot__spend_on_shading_targets(work, primitive, shaded)) return false;
    if (shaded->sources && !ingot__primitive_gather_vertices(work, primitive, shaded->sources, shaded->vertex_count)) {
        return false;
    }
    primitive->indices = shaded->indices;
    if (!put_vectors(work, primitive, semantic, shaded->vectors)) return false;
    return !shaded->keep_groups || ingot__morph_generated_vectors(work, primitive, shaded, semantic, uv_set);
}

static bool generate_normals(report_builder *report, ingot_primitive *primitive, const shading_request *request) {
    job *work = report->work;
    const ingot_load_options *options = request->options;
    if (!prepare_vertices(work, primitive, request->where)) return false;
    surface mesh = surface_of(primitive);
    shaded_surface shaded = {.keep_groups = primitive->target_count > 0};
    float crease_angle = options->crease_angle_is_set ? options->crease_angle : DEFAULT_CREASE_ANGLE;
    bool generated = options->smooth_normals ? ingot__generate_smooth_normals(work, &shaded, &mesh, crease_angle)
                                             : ingot__generate_flat_normals(work, &shaded, &mesh);
    if (!generated || !adopt_shading(work, primitive, &shaded, INGOT_SEMANTIC_NORMAL, 0)) return false;
    primitive->generated |= options->smooth_normals ? INGOT_GENERATED_SMOOTH_NORMALS : INGOT_GENERATED_FLAT_NORMALS;
    NOTE(report, REPORT_NORMALS_GENERATED, request->where, .count = primitive->vertex_count);
    return true;
}

static bool generate_tangents(report_builder *report, ingot_primitive *primitive, const shading_request *request) {
    job *work = report->work;
    if (!prepare_vertices(work, primitive, request->where)) return false;
    surface mesh = surface_of(primitive);
    mesh.uvs = ingot_primitive_attribute(primitive, INGOT_SEMANTIC_TEXCOORD, request->tangent_uv_set)->data;
    shaded_surface shaded = {.keep_groups = primitive->target_count > 0};
    if (!ingot__generate_tangents(work, &shaded, &mesh)) return false;
    if (!adopt_shading(work, primitive, &shaded, INGOT_SEMANTIC_TANGENT, request->tangent_uv_set)) return false;
    primitive->generated |= INGOT_GENERATED_TANGENTS;
    NOTE(report, REPORT_TANGENTS_GENERATED, request->where, .count = primitive->vertex_count);
    return true;
}

static bool is_zero(const float *vector) {
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

static void note_rebuilt(report_builder *report, const ingot_primitive *primitive, const shading_request *request,
                         ingot_semantic semantic) {
    const ingot_attribute *attribute = ingot_primitive_attribute(primitive, semantic, 0);
    uint64_t count = 0;
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        count += is_zero((const float *)attribute->data + vertex * attribute->component_count);
    }
    bool is_unused = semantic == INGOT_SEMANTIC_TANGENT && request->tangents_are_unused;
    report_code code = is_unused ? REPORT_UNUSED_TANGENTS_REPAIRED : REPORT_VECTORS_REBUILT;
    NOTE(report, request->is_placeholder ? REPORT_PLACEHOLDER_REPAIRED : code, request->where, .count = count,
         .detail = attribute->name);
}

static bool rebuild_normals(report_builder *report, ingot_primitive *primitive, const shading_request *request) {
    job *work = report->work;
    if (!prepare_vertices(work, primitive, request->where)) return false;
    note_rebuilt(report, primitive, request, INGOT_SEMANTIC_NORMAL);
    surface mesh = surface_of(primitive);
    ingot_vec3 *normals = NEW_COPY(&work->result, ingot_vec3, primitive->normals, primitive->vertex_count);
    return normals && ingot__rebuild_zero_normals(work, normals, &mesh) &&
           put_vectors(work, primitive, INGOT_SEMANTIC_NORMAL, normals);
}

// Fills the zeros in `tangents`, which then become the primitive's. No vertex is split for them.
static bool fill_zero_tangents(job *work, ingot_primitive *primitive, ingot_vec4 *tangents, uint32_t uv_set) {
    const ingot_attribute *uvs = ingot_primitive_attribute(primitive, INGOT_SEMANTIC_TEXCOORD, uv_set);
    surface mesh = surface_of(primitive);
    mesh.uvs = uvs ? uvs->data : primitive->uvs;
    shaded_surface shaded = {0};
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        if (!is_zero(&tangents[vertex].x)) continue;
        if (!mesh.uvs || mesh.corner_count == 0) {
            ingot_vec3 any = ingot__across_normal((ingot_vec3){1, 0, 0}, primitive->normals[vertex]);
            tangents[vertex] = (ingot_vec4){any.x, any.y, any.z, tangents[vertex].w < 0 ? -1.0F : 1.0F};
            continue;
        }
        if (!shaded.vectors && !ingot__generate_tangents(work, &shaded, &mesh)) return false;
        tangents[vertex] = ((const ingot_vec4 *)shaded.vectors)[vertex];
    }
    return put_vectors(work, primitive, INGOT_SEMANTIC_TANGENT, tangents);
}

static bool rebuild_tangents(report_builder *report, ingot_primitive *primitive, const shading_request *request) {
    job *work = report->work;
    if (!prepare_vertices(work, primitive, request->where)) return false;
    note_rebuilt(report, primitive, request, INGOT_SEMANTIC_TANGENT);
    ingot_vec4 *tangents = NEW_COPY(&work->result, ingot_vec4, primitive->tangents, primitive->vertex_count);
    return tangents && fill_zero_tangents(work, primitive, tangents, request->tangent_uv_set);
}

// _TANGENT or _BINORMAL, which exporters wrote before glTF had tangents; NULL unless it holds vectors.
static const ingot_attribute *legacy_vectors(const ingot_primitive *primitive, const char *name) {
    const ingot_attribute *attribute = ingot_primitive_named_attribute(primitive, name);
    if (!attribute || attribute->component_type != INGOT_FLOAT) return NULL;
    return attribute->component_count == 3 || attribute->component_count == 4 ? attribute : NULL;
}

static ingot_vec3 legacy_direction(const ingot_attribute *attribute, size_t vertex) {
    const float *v = (const float *)attribute->data + vertex * attribute->component_count;
    return vec3_normalize((ingot_vec3){v[0], v[1], v[2]}, (ingot_vec3){0, 0, 0});
}

static bool convert_legacy_deltas(job *work, ingot_primitive *primitive) {
    ingot_morph_target *targets = ingot__writable_targets(work, primitive);
    if (!targets) return false;
    for (ingot_morph_target *target = targets; target < targets + primitive->target_count; target++) {
        const ingot_morph_delta *delta = target->deltas, *end = delta + target->delta_count;
        while (delta < end && (delta->component_count != 3 || strcmp(delta->name, "_TANGENT") != 0)) delta++;
        if (delta == end) continue;
        if (!ingot__target_put_delta(work, target, INGOT_SEMANTIC_TANGENT, delta->vertices, delta->values,
                                     delta->count)) {
            return false;
        }
    }
    return true;
}

static bool convert_legacy_tangents(report_builder *report, ingot_primitive *primitive,
                                    const shading_request *request) {
    job *work = report->work;
    if (!prepare_vertices(work, primitive, request->where)) return false;
    const ingot_attribute *old_tangents = legacy_vectors(primitive, "_TANGENT");
    const ingot_attribute *binormals = legacy_vectors(primitive, "_BINORMAL");
    ingot_vec4 *tangents = NEW(&work->result, ingot_vec4, primitive->vertex_count);
    if (!tangents) return false;
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        ingot_vec3 t = legacy_direction(old_tangents, vertex);
        float side = vec3_dot(vec3_cross(primitive->normals[vertex], t), legacy_direction(binormals, vertex));
        tangents[vertex] = (ingot_vec4){t.x, t.y, t.z, side < 0 ? -1.0F : 1.0F};
    }
    NOTE(report, REPORT_LEGACY_TANGENTS, request->where, .count = primitive->vertex_count);
    return fill_zero_tangents(work, primitive, tangents, request->tangent_uv_set) &&
           (primitive->target_count == 0 || convert_legacy_deltas(work, primitive));
}

static bool complete_normals(report_builder *report, ingot_primitive *primitive, const shading_request *request) {
    if (primitive->normals) return !request->has_zero_normals || rebuild_normals(report, primitive, request);
    if (primitive->tangents) {
        NOTE(report, REPORT_TANGENTS_DISCARDED, request->where);
        if (!remove_tangents(report->work, primitive)) return false;
    }
    return !has_triangles(primitive) || generate_normals(report, primitive, request);
}

bool ingot__complete_shading(report_builder *report, ingot_primitive *primitive, const shading_request *request) {
    bool has_own_normals = primitive->normals != NULL;
    if (!complete_normals(report, primitive, request)) return false;
    if (primitive->tangents) return !request->has_zero_tangents || rebuild_tangents(report, primitive, request);
    if (has_own_normals && legacy_vectors(primitive, "_TANGENT") && legacy_vectors(primitive, "_BINORMAL")) {
        return convert_legacy_tangents(report, primitive, request);
    }
    return !request->wants_tangents || !has_triangles(primitive) || generate_tangents(report, primitive, request);
}
