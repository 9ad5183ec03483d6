// A Model's meshes, and the buffers that their parts share.
//
// XNB has neither morph targets nor inverse bind matrices, so vertices are stored as they stand at rest. A Model then
// draws correctly as loaded, and a game that poses it finds each inverse bind by inverting the bone's absolute matrix.
#include "base/limits.h"
#include "base/vector.h"
#include "formats/xna/xnb/model.h"
#include "ingot/pose.h"
#include "model/derive.h"
#include "pose/morph.h"
#include "process/influences.h"

// The share of a primitive's size by which its joints may disagree at rest without a warning.
#define XNB_BIND_TOLERANCE 1e-3F

// One placement, and its skin if it has one.
typedef struct xnb_placer {
    xnb_model *model;
    const ingot_instance *instance;
    const char *name;
    const float *weights;
    uint32_t skin;
    ingot_mat4 *palette;  // At rest.
    cnj_joint_places joints;
} xnb_placer;

static bool xnb_use_skin(xnb_placer *placer, uint32_t index) {
    if (index == placer->skin || index == INGOT_NONE) return true;
    cnj_converter *converter = placer->model->group->converter;
    const ingot_skin *skin = &converter->model->skins[index];
    uint8_t *places = NEW(&converter->work->scratch, uint8_t, skin->joint_count);
    placer->palette = places ? NEW(&converter->work->scratch, ingot_mat4, skin->joint_count) : NULL;
    if (!placer->palette) return false;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        affine_multiply(&placer->palette[i], &converter->model->nodes[skin->joints[i]].world, &skin->inverse_binds[i]);
        uint32_t bone = placer->model->bone_places[converter->nodes[skin->joints[i]].bone];
        places[i] = (uint8_t)(bone < XNB_MAX_BONES ? bone : 0);  // A later one has no weight.
    }
    placer->skin = index;
    placer->joints = (cnj_joint_places){places, skin->joint_count};
    return true;
}

// `layout` is NULL for indices. No index is as large as a vertex, so the size of an element tells the buffers apart.
static bool xnb_append_to_buffer(xnb_model *model, xnb_range *range, cnj_bytes bytes, const cnj_layout *layout,
                                 uint32_t element_size) {
    job *work = model->group->converter->work;
    xnb_buffer *buffer =
        KEYED_ITEM(&work->scratch, &model->buffers, xnb_buffer, &element_size, sizeof element_size, NULL);
    cnj_bytes *piece = buffer ? APPEND(&work->scratch, &buffer->pieces, cnj_bytes) : NULL;
    if (!piece) return false;
    *piece = bytes;
    range->buffer = (uint32_t)(buffer - (xnb_buffer *)model->buffers.list.items);
    range->first = (uint32_t)(buffer->size / element_size);
    range->count = (uint32_t)(bytes.size / element_size);
    buffer->layout = layout;
    buffer->element_size = element_size;
    buffer->size += bytes.size;
    return job_pace(work, 1000 + 2 * (uint64_t)bytes.size);
}

// XNA's fronts are clockwise, which glTF's already are where they are mirrored.
static bool xnb_add_indices(xnb_model *model, xnb_range *range, const cnj_indexed *indexed, bool is_mirrored) {
    cnj_bytes bytes = indexed->indices;
    size_t size = bytes.size / indexed->primitive.index_count;
    if (!is_mirrored) {
        uint8_t *reversed = NEW_COPY(&model->group->converter->work->scratch, uint8_t, bytes.data, bytes.size);
        if (!reversed) return false;
        for (size_t i = 0; i < bytes.size; i += 3 * size) {
            memcpy(reversed + i + size, bytes.data + i + 2 * size, size);
            memcpy(reversed + i + 2 * size, bytes.data + i + size, size);
        }
        bytes.data = reversed;
    }
    return xnb_append_to_buffer(model, range, bytes, NULL, (uint32_t)size);
}

// The largest distance between the places to which two of a vertex's joints would each move it. It is zero if the skin
// rests in its bind pose, and only then is binding it again without loss.
static float xnb_joint_disagreement(const ingot_primitive *primitive, const ingot_mat4 *palette) {
    double worst = 0;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        influence kept[4];
        ingot_vec3 moved[4];
        ingot__keep_heaviest(kept, 4, primitive, v, HEAVIEST_FIRST);
        for (size_t k = 0; k < 4 && kept[k].weight > 0; k++) {
            uint32_t joint = primitive->joint_map ? primitive->joint_map[kept[k].joint] : kept[k].joint;
            moved[k] = transform_point(&palette[joint], primitive->positions[v]);
            double distance = vec3_length(vec3_subtract(moved[k], moved[0]));
            if (distance > worst) worst = distance;
        }
    }
    return (float)MIN(worst, FLT_MAX);
}

// Replaces the positions and normals in the primitive's short cuts.
static bool xnb_pose_at_rest(job *work, ingot_primitive *primitive, const ingot_placement *rest) {
    if (!ingot__spend_morph_work(work, ingot__morphing_work(primitive, rest->weights))) return false;
    ingot_vec3 *vectors = NEW(&work->scratch, ingot_vec3, 2 * (uint64_t)primitive->vertex_count);
    if (!vectors) return false;
    ingot_vertices posed = {vectors, vectors + primitive->vertex_count, NULL};
    ingot_deform(&posed, primitive, rest);
    primitive->positions = posed.positions;
    primitive->normals = posed.normals;
    return true;
}

// Likewise the colours, which become sRGB and premultiplied as a texture's do.
static bool xnb_encode_colors(cnj_converter *converter, ingot_primitive *primitive, const ingot_material *material,
                              cnj_packing *packing) {
    ingot_vec4 *colors = NEW(&converter->work->scratch, ingot_vec4, primitive->vertex_count);
    if (!colors) return false;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        ingot_vec4 c = primitive->colors[v];
        packing->clamps_colors |= MIN(MIN(c.x, c.y), MIN(c.z, c.w)) < 0 || MAX(MAX(c.x, c.y), MAX(c.z, c.w)) > 1;
        float alpha = material->alpha_mode == INGOT_ALPHA_BLEND ? MIN(MAX(c.w, 0), 1) : 1;
        ingot_vec3 rgb = vec3_scale(ingot__xnb_color(converter, (ingot_vec3){c.x, c.y, c.z}), alpha);
        colors[v] = (ingot_vec4){rgb.x, rgb.y, rgb.z, alpha};
    }
    primitive->colors = colors;
    return true;
}

static bool xnb_add_vertices(const xnb_placer *placer, xnb_range *range, const ingot_primitive *source,
                             const cnj_effect *maps, const ingot_placement *rest) {
    cnj_group *group = placer->model->group;
    cnj_converter *converter = group->converter;
    ingot_primitive primitive = *source;
    cnj_packing packing = {0};
    if ((rest->palette || rest->weights) && !xnb_pose_at_rest(converter->work, &primitive, rest)) return false;
    if (primitive.colors && !xnb_encode_colors(converter, &primitive, maps->material, &packing)) return false;
    if (!ingot__cnj_pack_vertices(converter, &packing, &primitive, maps, placer->joints)) return false;
    range->bounds = EMPTY_BOX;
    for (size_t i = 0; i < primitive.index_count; i++)
        range->bounds = box_with_point(range->bounds, primitive.positions[primitive.indices[i]]);
    ingot__cnj_note_vertices(group, &primitive, maps, &packing, placer->name);
    CNJ_NOTE(group, MORPHS, primitive.target_count, .subject = placer->name);
    float apart = rest->palette ? xnb_joint_disagreement(source, rest->palette) : 0;
    CNJ_NOTE(group, REBOUND,
             apart > XNB_BIND_TOLERANCE * vec3_length(vec3_subtract(range->bounds.max, range->bounds.min)),
             .subject = placer->name, .worst = apart);
    return xnb_append_to_buffer(placer->model, range, packing.vertices, maps->layout, maps->layout->stride);
}

static bool xnb_is_mirrored(const xnb_placer *placer, const ingot_primitive *primitive) {
    const ingot_instance *instance = placer->instance;
    if (xnb_is_skinned(instance, primitive)) return ingot__skinning_mirrors(primitive, placer->palette);
    if (instance->skin == INGOT_NONE) return instance->mirrored;
    return matrix_mirrors(&placer->model->group->converter->model->nodes[instance->node].world);
}

static bool xnb_add_part(const xnb_placer *placer, const ingot_primitive *primitive) {
    xnb_model *model = placer->model;
    cnj_converter *converter = model->group->converter;
    arena *scratch = &converter->work->scratch;
    bool is_skinned = xnb_is_skinned(placer->instance, primitive), is_new;
    xnb_part part = {.effect = ingot__xnb_add_effect(model, primitive, is_skinned)};
    cnj_indexed indexed;
    if (part.effect == INGOT_NONE || !ingot__cnj_index(converter, primitive, &indexed)) return false;

    const cnj_effect *maps = &((const xnb_effect *)model->effects.list.items)[part.effect].maps;
    ingot_placement rest = {IDENTITY_MATRIX, is_skinned ? placer->palette : NULL, .weights = placer->weights};
    uintptr_t vertex_key[] = {(uintptr_t)primitive, (uintptr_t)rest.palette, (uintptr_t)rest.weights};
    xnb_range *range = KEYED_ITEM(scratch, &model->vertex_ranges, xnb_range, vertex_key, sizeof vertex_key, &is_new);
    if (!range || (is_new && !xnb_add_vertices(placer, range, &indexed.primitive, maps, &rest))) return false;
    part.vertices = *range;

    bool is_mirrored = xnb_is_mirrored(placer, primitive);
    uintptr_t index_key[] = {(uintptr_t)primitive, is_mirrored};
    range = KEYED_ITEM(scratch, &model->index_ranges, xnb_range, index_key, sizeof index_key, &is_new);
    if (!range || (is_new && !xnb_add_indices(model, range, &indexed, is_mirrored))) return false;
    part.indices = *range;

    xnb_part *added = APPEND(scratch, &model->parts, xnb_part);
    if (added) *added = part;
    return added && job_pace(converter->work, 500);
}

// A mesh of the placement's skinned primitives, or of its others, if it has any.
static bool xnb_add_mesh(const xnb_placer *placer, uint32_t bone, bool is_skinned) {
    xnb_model *model = placer->model;
    const ingot_mesh *source = &model->group->converter->model->meshes[placer->instance->mesh];
    xnb_mesh mesh = {placer->name, source->sphere, model->bone_places[bone], (uint32_t)model->parts.count, 0};
    ingot_box bounds = EMPTY_BOX;
    for (uint32_t p = 0; p < source->primitive_count; p++) {
        const ingot_primitive *primitive = &source->primitives[p];
        if (xnb_is_skinned(placer->instance, primitive) != is_skinned) continue;
        CNJ_NOTE(model->group, NOT_TRIANGLES, primitive->topology != INGOT_TOPOLOGY_TRIANGLES, .subject = placer->name);
        if (primitive->topology != INGOT_TOPOLOGY_TRIANGLES) continue;
        if (!xnb_add_part(placer, primitive)) return false;
        bounds = box_union(bounds,
                           ((const xnb_part *)model->parts.items)[mesh.first_part + mesh.part_count++].vertices.bounds);
    }
    if (mesh.part_count == 0) return true;
    if (is_skinned || placer->weights) {
        mesh.sphere.center = box_center(bounds);
        mesh.sphere.radius = ingot__safe_radius(vec3_length(
            vec3_max(vec3_subtract(bounds.max, mesh.sphere.center), vec3_subtract(mesh.sphere.center, bounds.min))));
    }
    xnb_mesh *added = APPEND(&model->group->converter->work->scratch, &model->meshes, xnb_mesh);
    if (added) *added = mesh;
    return added != NULL;
}

// NULL if they are all zero, so that such placements share their vertices.
static const float *xnb_rest_weights(const ingot_mesh *mesh, const ingot_node *node) {
    const float *weights = node ? node->weights : mesh->weights;
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        if (weights[i] != 0) return weights;
    }
    return NULL;
}

bool ingot__xnb_add_meshes(xnb_model *model) {
    cnj_group *group = model->group;
    cnj_converter *converter = group->converter;
    xnb_placer placer = {model, .skin = INGOT_NONE};
    for (const cnj_placement *at = group->placements; at < group->placements + group->placement_count; at++) {
        const ingot_instance *instance = placer.instance = at->instance;
        const ingot_mesh *mesh = &converter->model->meshes[instance->mesh];
        const ingot_node *node = instance->node == INGOT_NONE ? NULL : &converter->model->nodes[instance->node];
        // XNA's own pipeline names a mesh as it does the bone.
        bool has_bones_name = (node && *node->name) || !*mesh->name;
        placer.name =
            has_bones_name ? model->bones[model->bone_places[at->bone]].name : ingot__cnj_safe_name(group, mesh->name);
        placer.weights = xnb_rest_weights(mesh, node);
        ingot__cnj_note_instancing(group, instance, placer.name);
        float done = (float)(at - converter->placements) / (float)converter->placement_count;
        if (!ingot__job_progress(converter->work, done) || !xnb_use_skin(&placer, instance->skin)) return false;
        // The joints alone place a skinned mesh, so it hangs on the root.
        if (!xnb_add_mesh(&placer, 0, true) || !xnb_add_mesh(&placer, at->bone, false)) return false;
    }
    return true;
}
