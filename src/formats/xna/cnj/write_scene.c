// Collects what all Models of a conversion have in common: a bone for each node of the scene, the placements of meshes
// in the source's order, the first three lights, and the statistics for the report.
#include <stdlib.h>

#include "base/vector.h"
#include "formats/xna/cnj/converter.h"

// An instance with its sort keys: its place in the source's node array, and the earliest such place in its group.
typedef struct ranked {
    uint64_t group, rank;
    uint32_t index;
} ranked;

static int compare_ranks(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

bool ingot__cnj_add_bone(cnj_converter *converter, const char *name, const ingot_mat4 *local, uint32_t parent) {
    cnj_bone *bone = APPEND(&converter->work->scratch, &converter->bones, cnj_bone);
    if (bone) *bone = (cnj_bone){name, local, parent};
    return bone && job_pace(converter->work, 200);
}

typedef struct node_state {
    uint32_t depth;
    bool is_hidden;
} node_state;

static bool add_node_bone(cnj_converter *converter, node_state *states, uint32_t index) {
    const ingot_node *node = &converter->model->nodes[index];
    bool is_root = node->parent == INGOT_NONE;
    node_state above = is_root ? (node_state){0} : states[node->parent];
    states[index] = (node_state){above.depth + 1, above.is_hidden || !node->visible};
    uint64_t *counts = converter->counts;
    counts[CNJ_NODES]++;
    counts[CNJ_MAX_NODE_DEPTH] = MAX(counts[CNJ_MAX_NODE_DEPTH], states[index].depth);
    counts[CNJ_CAMERA_NODES] += node->camera != INGOT_NONE;
    counts[CNJ_LIGHT_NODES] += node->light != INGOT_NONE && !states[index].is_hidden;
    converter->hidden_count += states[index].is_hidden && (node->mesh != INGOT_NONE || node->light != INGOT_NONE);
    uint32_t bone = converter->nodes[index].bone = (uint32_t)converter->bones.count;
    const char *name = *node->name ? node->name : ingot__cnj_format(converter, "Node%u", bone);
    return ingot__cnj_add_bone(converter, name, &node->local, is_root ? 0 : converter->nodes[node->parent].bone);
}

static bool add_scene_bones(cnj_converter *converter, node_state *states) {
    static const ingot_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    const ingot_model *model = converter->model;
    const ingot_scene *scene = &model->scenes[model->scene];
    for (uint32_t i = 0; i < model->node_count; i++) {
        converter->nodes[i] = (cnj_node_use){.bone = INGOT_NONE, .joint = INGOT_NONE};
    }
    if (!ingot__cnj_add_bone(converter, "Root", &identity, INGOT_NONE)) return false;
    for (uint32_t r = 0; r < scene->root_count; r++) {
        for (uint32_t i = scene->roots[r]; i < model->nodes[scene->roots[r]].subtree_end; i++) {
            if (!add_node_bone(converter, states, i)) return false;
        }
    }
    return true;
}

static cnj_light convert_light(const ingot_light *light, const ingot_mat4 *world) {
    ingot_vec3 along = light->type == INGOT_LIGHT_DIRECTIONAL ? transform_direction(world, light->forward)
                                                              : vec3_scale(matrix_column(world, 3), -1);
    ingot_vec3 color = vec3_scale(light->color, light->intensity);
    return (cnj_light){light, vec3_normalize(along, (ingot_vec3){0, -1, 0}), vec3_min(color, (ingot_vec3){1, 1, 1}),
                       MAX(color.x, MAX(color.y, color.z))};
}

static void choose_lights(cnj_converter *converter, const node_state *states) {
    const ingot_model *model = converter->model;
    uint64_t *count = &converter->counts[CNJ_IMPORTED_LIGHTS];
    for (uint32_t source = 0; source < model->node_count && *count < CNJ_MAX_LIGHTS; source++) {
        uint32_t index = model->node_from_source[source];
        const ingot_node *node = &model->nodes[index];
        if (node->light == INGOT_NONE || converter->nodes[index].bone == INGOT_NONE || states[index].is_hidden)
            continue;
        converter->lights[(*count)++] = convert_light(&model->lights[node->light], &node->world);
    }
}

// A GPU instance gets a bone of its own below its node's.
static bool place_instance(cnj_converter *converter, const ingot_instance *instance) {
    uint32_t bone = instance->node == INGOT_NONE ? 0 : converter->nodes[instance->node].bone;
    if (instance->instancing != INGOT_NONE) {
        const char *node_name = ((const cnj_bone *)converter->bones.items)[bone].name;
        const char *name = ingot__cnj_format(converter, "%s_%u", ingot__cnj_cut(converter, node_name), instance->copy);
        const ingot_instancing *copies = &converter->model->instancings[instance->instancing];
        if (!ingot__cnj_add_bone(converter, name, &copies->matrices[instance->copy], bone)) return false;
        bone = (uint32_t)converter->bones.count - 1;
    }
    converter->placements[converter->placement_count++] = (cnj_placement){instance, bone};
    return true;
}

// Groups come in the order of their first placements.
static uint32_t rank_instances(const ingot_model *model, ranked *order) {
    uint32_t count = 0;
    for (uint32_t g = 0; g < model->group_count; g++) {
        uint32_t first = count, begin = model->groups[g].first_instance;
        uint64_t lowest = UINT64_MAX;
        for (uint32_t i = begin; i < begin + model->groups[g].instance_count; i++) {
            const ingot_instance *instance = &model->instances[i];
            if (!instance->visible || model->meshes[instance->mesh].primitive_count == 0) continue;
            uint64_t source = instance->node == INGOT_NONE ? 0 : model->nodes[instance->node].source_index;
            order[count] = (ranked){.rank = source << 32 | i, .index = i};
            lowest = MIN(lowest, order[count].rank);
            count++;
        }
        for (uint32_t i = first; i < count; i++) order[i].group = lowest;
    }
    qsort(order, count, sizeof *order, compare_ranks);
    return count;
}

static bool order_placements(cnj_converter *converter) {
    const ingot_model *model = converter->model;
    arena *scratch = &converter->work->scratch;
    ranked *order = NEW(scratch, ranked, model->instance_count);
    bool *is_placed = NEW_ZEROED(scratch, bool, model->mesh_count);
    converter->placements = NEW(scratch, cnj_placement, model->instance_count);
    if (!order || !is_placed || !converter->placements) return false;
    for (uint32_t i = 0; i < model->instance_count; i++) is_placed[model->instances[i].mesh] = true;
    for (uint32_t i = 0; i < model->mesh_count; i++) converter->unplaced_count += !is_placed[i];
    uint32_t count = rank_instances(model, order);
    for (uint32_t i = 0; i < count; i++) {
        if (!place_instance(converter, &model->instances[order[i].index])) return false;
    }
    return count > 0 || FAIL(converter->work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                             "the scene has no visible mesh, and a Model in %s needs one", converter->target->name);
}

bool ingot__cnj_collect_scene(cnj_converter *converter) {
    const ingot_model *model = converter->model;
    node_state *states = NEW(&converter->work->scratch, node_state, model->node_count);
    converter->nodes = NEW(&converter->work->scratch, cnj_node_use, model->node_count);
    if (!states || !converter->nodes || !add_scene_bones(converter, states)) return false;
    converter->counts[CNJ_ANIMATIONS] = model->clip_count;
    if (converter->target->has_lights) choose_lights(converter, states);
    return order_placements(converter) && !converter->failed;
}

static uint64_t count_extras(const ingot_model *model) {
    uint64_t count = (uint64_t)(*model->extras != 0) + (*model->scenes[model->scene].extras != 0);
    for (uint32_t i = 0; i < model->node_count; i++) count += *model->nodes[i].extras != 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) count += *model->meshes[i].extras != 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) count += *model->primitives[i].extras != 0;
    for (uint32_t i = 0; i < model->material_count; i++) count += *model->materials[i].extras != 0;
    for (uint32_t i = 0; i < model->clip_count; i++) count += *model->clips[i].extras != 0;
    return count;
}

void ingot__cnj_note_scene(cnj_group *group) {
    const cnj_converter *converter = group->converter;
    const uint64_t *counts = converter->counts;
    CNJ_NOTE(group, LIGHTS_DROPPED, counts[CNJ_LIGHT_NODES] - counts[CNJ_IMPORTED_LIGHTS],
             .message = converter->target->has_lights ? NULL : "Lights were left out. Their nodes remain as bones.");
    for (size_t i = 0; i < counts[CNJ_IMPORTED_LIGHTS]; i++) {
        const cnj_light *light = &converter->lights[i];
        CNJ_NOTE(group, POINT_LIGHTS, light->source->type == INGOT_LIGHT_POINT);
        CNJ_NOTE(group, SPOT_LIGHTS, light->source->type == INGOT_LIGHT_SPOT);
        CNJ_NOTE(group, LIGHT_CLAMPED, light->brightest > 1, .worst = light->brightest);
        CNJ_NOTE(group, LIGHT_RANGE, light->source->range > 0);
        CNJ_NOTE(group, SPOT_CONE, light->source->type == INGOT_LIGHT_SPOT);
    }
    CNJ_NOTE(group, CAMERAS, converter->target->has_cameras ? 0 : counts[CNJ_CAMERA_NODES]);
    CNJ_NOTE(group, VARIANTS, converter->target->is_binary ? converter->model->variant_count : 0);
    CNJ_NOTE(group, SCENES, converter->model->scene_count - 1);
    CNJ_NOTE(group, MESHES, converter->unplaced_count);
    CNJ_NOTE(group, HIDDEN, converter->hidden_count);
    CNJ_NOTE(group, EXTRAS, count_extras(converter->model));
}
