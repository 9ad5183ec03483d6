// Flat normals, for the layouts that have none and for entries whose faces stay flat as they morph.
#include "base/vector.h"
#include "formats/xna/cnj/reader.h"
#include "geometry/normals.h"
#include "model/derive.h"

// Gives the target the deltas that turn each face's normal into that of the moved face. No two corners share a vertex.
static bool add_face_normal_deltas(job *work, const ingot_primitive *primitive, ingot_morph_target *target) {
    const ingot_morph_delta *moves = ingot_target_delta(target, INGOT_SEMANTIC_POSITION, 0);
    *target = (ingot_morph_target){0};
    if (!moves) return true;
    ingot_vec3 *turns = NEW_ZEROED(&work->result, ingot_vec3, primitive->vertex_count);
    ingot_morph_delta *deltas = NEW(&work->result, ingot_morph_delta, 2);
    if (!turns || !deltas) return false;
    for (size_t corner = 0; corner < primitive->index_count; corner += 3) {
        const uint32_t *face = primitive->indices + corner;
        ingot_vec3 moved[3];
        for (size_t i = 0; i < 3; i++) {
            moved[i] = vec3_add(primitive->positions[face[i]], ((const ingot_vec3 *)moves->values)[face[i]]);
        }
        ingot_vec3 across = vec3_cross(vec3_subtract(moved[1], moved[0]), vec3_subtract(moved[2], moved[0]));
        ingot_vec3 before = primitive->normals[face[0]];
        turns[face[0]] = turns[face[1]] = turns[face[2]] = vec3_subtract(vec3_normalize(across, before), before);
    }
    deltas[0] = deltas[1] = *moves;
    deltas[1].name = ingot_primitive_attribute(primitive, INGOT_SEMANTIC_NORMAL, 0)->name;
    deltas[1].semantic = INGOT_SEMANTIC_NORMAL;
    deltas[1].values = (const float *)turns;
    *target = (ingot_morph_target){deltas, .delta_count = 2};
    return true;
}

static bool make_flat(job *work, ingot_primitive *primitive) {
    surface mesh = {primitive->indices, primitive->positions, .corner_count = primitive->index_count,
                    .vertex_count = primitive->vertex_count};
    shaded_surface shaded = {.keep_groups = primitive->target_count > 0};
    if (!ingot__generate_flat_normals(work, &shaded, &mesh) ||
        (shaded.sources && !ingot__primitive_gather_vertices(work, primitive, shaded.sources, shaded.vertex_count))) {
        return false;
    }
    primitive->indices = shaded.indices;
    primitive->generated = INGOT_GENERATED_FLAT_NORMALS;
    ingot_attribute normals = ingot__standard_attribute(work, INGOT_SEMANTIC_NORMAL, 0, shaded.vectors);
    if (!normals.name || !ingot__primitive_put_attribute(work, primitive, normals)) return false;
    if (primitive->target_count == 0) return true;
    // Other entries may share the targets.
    ingot_morph_target *targets =
        NEW_COPY(&work->result, ingot_morph_target, primitive->targets, primitive->target_count);
    primitive->targets = targets;
    for (uint32_t t = 0; targets && t < primitive->target_count; t++) {
        if (!add_face_normal_deltas(work, primitive, &targets[t])) return false;
    }
    return targets != NULL;
}

bool ingot__cnj_finish_geometry(cnj_reader *reader, ingot_primitive *primitive) {
    if (primitive->topology == INGOT_TOPOLOGY_TRIANGLES && (!primitive->normals || primitive->generated)) {
        place where = AT_POINTER("/meshes");
        if (!primitive->normals) NOTE(&reader->builder->report, REPORT_NORMALS_GENERATED, where);
        uint32_t vertex_count = primitive->vertex_count;
        if (!make_flat(reader->work, primitive)) return false;
        reader->vertex_count += primitive->vertex_count - vertex_count;
        if (!CHECK_LIMIT(reader->work, &reader->builder->limits, vertices, reader->vertex_count, where)) return false;
    }
    ingot__primitive_measure(primitive);
    return true;
}
