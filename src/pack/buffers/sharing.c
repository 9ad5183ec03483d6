// Finds the primitives whose packed vertices would be equal, and the index lists that they have in common. Arrays are
// told by their addresses. What is baked into vertices counts too: texture transforms, and tangent signs for mirrors.
#include "ingot/pose.h"
#include "model/derive.h"
#include "pack/buffers/plan.h"

typedef struct sharing {
    buffer_plan *plan;
    bool *moves_its_uvs;  // For each material; NULL unless transforms are baked.
    bool *is_mirrored;    // For each primitive; likewise.
} sharing;

static bool find_moving_uvs(sharing *state) {
    const ingot_model *model = state->plan->model;
    state->moves_its_uvs = NEW_ZEROED(&state->plan->work->scratch, bool, model->material_count);
    for (uint32_t c = 0; state->moves_its_uvs && c < model->clip_count; c++) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            const ingot_channel *channel = &model->clips[c].channels[i];
            if (channel->property >= INGOT_PROPERTY_MATERIAL_UV_OFFSET &&
                channel->property <= INGOT_PROPERTY_MATERIAL_UV_SCALE)
                state->moves_its_uvs[channel->object] = true;
        }
    }
    return state->moves_its_uvs != NULL;
}

// Under a skin the joints decide, for each primitive by itself, so that takes a pose.
static bool find_mirrored_primitives(sharing *state) {
    job *work = state->plan->work;
    const ingot_model *model = state->plan->model;
    state->is_mirrored = NEW_ZEROED(&work->scratch, bool, model->primitive_count);
    if (!state->is_mirrored) return false;
    ingot_pose *pose = model->skin_count ? ingot_pose_create(model, &work->root->host.allocator, work->error) : NULL;
    bool goes_on = pose || !model->skin_count;
    for (uint32_t i = 0; goes_on && i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        const ingot_mesh *mesh = &model->meshes[instance->mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            const ingot_primitive *each = &mesh->primitives[p];
            bool mirrors =
                instance->skin == INGOT_NONE ? instance->mirrored : ingot_pose_placement(pose, i, each).mirrored;
            state->is_mirrored[each - model->primitives] |= mirrors && each->topology == INGOT_TOPOLOGY_TRIANGLES;
        }
        goes_on = job_pace(work, 50 * (uint64_t)mesh->primitive_count);
    }
    ingot_pose_free(pose);
    return goes_on;
}

static bool have_one_transform(const ingot_texture_slot *a, const ingot_texture_slot *b) {
    return a->offset.x == b->offset.x && a->offset.y == b->offset.y && a->scale.x == b->scale.x &&
           a->scale.y == b->scale.y && a->rotation == b->rotation;
}

// Finds the slot whose transform all the primitive's materials use on a UV set; NULL if that changes nothing. Returns
// NULL, or why no one transform can be baked.
static const char *find_common_transform(const sharing *state, const ingot_texture_slot **common,
                                         const ingot_primitive *primitive, uint32_t set) {
    *common = NULL;
    for (uint32_t m = 0; m <= primitive->variant_mapping_count; m++) {
        uint32_t index = m == 0 ? primitive->material : primitive->variant_mappings[m - 1].material;
        const ingot_material *material = &state->plan->model->materials[index];
        if (state->moves_its_uvs[index]) return "a clip animates them";
        for (uint32_t i = 0; i < material->slot_count; i++) {
            const ingot_texture_slot *slot = &material->slots[i];
            if (slot->uv_set != set) continue;
            if (*common && !have_one_transform(*common, slot)) return "textures on one UV set have different ones";
            *common = slot;
        }
    }
    if (*common && have_one_transform(*common, &(ingot_texture_slot){.scale = {1, 1}})) *common = NULL;
    for (uint32_t t = 0; *common && t < primitive->target_count; t++) {
        if (ingot_target_delta(&primitive->targets[t], INGOT_SEMANTIC_TEXCOORD, set))
            return "a morph target moves the UVs";
    }
    return NULL;
}

// Either all of a primitive's transforms are baked or none is, so that a shader needs one flag. Returns which.
static bool choose_baked_slots(const sharing *state, const ingot_texture_slot **slots, const ingot_primitive *primitive,
                               place where) {
    const ingot_vertex_layout *layout = &state->plan->layout;
    for (uint32_t i = 0; i < layout->element_count; i++) {
        slots[i] = NULL;
        if (layout->elements[i].semantic != INGOT_SEMANTIC_TEXCOORD) continue;
        const char *obstacle = find_common_transform(state, &slots[i], primitive, layout->elements[i].set);
        if (!obstacle) continue;
        NOTE(&state->plan->report, REPORT_TRANSFORMS_NOT_BAKED, where, .detail = obstacle);
        return false;
    }
    return true;
}

// Takes a group with `primitive`, `where` and what is to be baked. Returns the equal one's number; INGOT_NONE on
// failure.
static uint32_t find_group(buffer_plan *plan, vertex_group wanted) {
    const ingot_primitive *primitive = wanted.primitive;
    uint64_t key[2 + 5 * INGOT_MAX_VERTEX_ELEMENTS], *next = key;
    *next++ = (uintptr_t)primitive->positions;
    *next++ = 2ULL * primitive->vertex_count + wanted.flips_tangents;
    for (uint32_t i = 0; i < plan->layout.element_count; i++) {
        const ingot_attribute *attribute = ingot__element_attribute(primitive, &plan->layout.elements[i]);
        const ingot_texture_slot *slot = wanted.baked_slots ? wanted.baked_slots[i] : NULL;
        *next++ = attribute ? (uintptr_t)attribute->data : 0;
        *next++ = attribute ? (uint64_t)attribute->component_count << 32 | 2U * attribute->component_type | !!slot : 0;
        if (!slot) continue;
        *next++ = load_u64(&slot->offset);
        *next++ = load_u64(&slot->scale);
        *next++ = load_u32(&slot->rotation);
    }
    arena *scratch = &plan->work->scratch;
    bool is_new;
    vertex_group *group =
        KEYED_ITEM(scratch, &plan->groups, vertex_group, key, (size_t)(next - key) * sizeof *key, &is_new);
    if (group && is_new) {
        *group = wanted;
        group->first_list = group->last_list = INGOT_NONE;
        if (wanted.baked_slots) {
            group->baked_slots = NEW_COPY(scratch, const ingot_texture_slot *, (const void *)wanted.baked_slots,
                                          plan->layout.element_count);
            if (!group->baked_slots) return INGOT_NONE;
        }
    }
    return group ? (uint32_t)(group - group_at(plan, 0)) : INGOT_NONE;
}

static const uint32_t *indices_of_meshlets(job *work, const ingot_meshlet_set *set) {
    uint32_t *indices = NEW(&work->scratch, uint32_t, set->index_count);
    for (uint32_t m = 0; indices && m < set->meshlet_count; m++) {
        ingot_meshlet meshlet = set->meshlets[m];
        for (uint32_t i = meshlet.first_index; i < meshlet.first_index + 3 * meshlet.triangle_count; i++)
            indices[i] = set->vertices[meshlet.first_vertex + set->indices[i]];
    }
    return job_pace(work, set->index_count) ? indices : NULL;
}

// Adds a level whose list is yet to be found.
static bool add_drawn_level(buffer_plan *plan, drawn_level level) {
    const ingot_primitive *primitive = &plan->model->primitives[level.primitive];
    const ingot_meshlet_set *set = ingot_find_meshlets(plan->model, level.primitive, level.level);
    ingot_lod own = primitive_level(primitive, level.level);
    const uint64_t key[] = {(uint64_t)level.group << 32 | own.index_count,
                            2ULL * primitive->topology + (level.level > 0),
                            (uintptr_t)own.indices,
                            set ? set->meshlet_count : 0,
                            set ? (uintptr_t)set->meshlets : 0,
                            set ? (uintptr_t)set->bounds : 0,
                            set ? (uintptr_t)set->vertices : 0,
                            set ? (uintptr_t)set->indices : 0};
    bool is_new;
    corner_list *found = KEYED_ITEM(&plan->work->scratch, &plan->lists, corner_list, key, sizeof key, &is_new);
    drawn_level *added = found ? APPEND(&plan->work->scratch, &plan->levels, drawn_level) : NULL;
    if (!added) return false;
    *added = level;
    added->list = (uint32_t)(found - corner_list_at(plan, 0));
    if (!is_new) return true;
    vertex_group *group = group_at(plan, level.group);
    *(group->first_list == INGOT_NONE ? &group->first_list : &corner_list_at(plan, group->last_list)->next) =
        added->list;
    group->last_list = added->list;
    *found = (corner_list){set ? indices_of_meshlets(plan->work, set) : own.indices,
                           own.index_count,
                           primitive->topology,
                           set,
                           .is_coarse = level.level > 0,
                           .next = INGOT_NONE};
    return found->indices != NULL;
}

static bool stores_tangents(const ingot_vertex_layout *layout, const ingot_primitive *primitive) {
    for (uint32_t i = 0; primitive->tangents && i < layout->element_count; i++) {
        if (layout->elements[i].semantic == INGOT_SEMANTIC_TANGENT) return true;
    }
    return false;
}

static bool share_primitive(const sharing *state, uint32_t mesh, const ingot_primitive *primitive) {
    buffer_plan *plan = state->plan;
    uint32_t index = (uint32_t)(primitive - plan->model->primitives);
    vertex_group wanted = {primitive, .where = AT("/meshes/#/primitives/#", mesh, primitive->source_index)};
    const ingot_texture_slot *slots[INGOT_MAX_VERTEX_ELEMENTS];
    if (state->moves_its_uvs && choose_baked_slots(state, slots, primitive, wanted.where)) wanted.baked_slots = slots;
    uint32_t sides = state->is_mirrored && state->is_mirrored[index] ? 2 : 1;
    for (uint32_t side = 0; side < sides; side++) {
        wanted.flips_tangents = side && stores_tangents(&plan->layout, primitive);
        drawn_level level = {index, .mesh = mesh, .group = find_group(plan, wanted)};
        level.flags = (side ? INGOT_DRAW_MIRRORED : 0U) | (wanted.baked_slots ? INGOT_DRAW_UVS_BAKED : 0U);
        if (level.group == INGOT_NONE) return false;
        for (; level.level <= primitive->lod_count; level.level++) {
            if (!add_drawn_level(plan, level)) return false;
        }
    }
    return job_pace(plan->work, 300 + 50 * ((uint64_t)primitive->variant_mapping_count + primitive->target_count));
}

bool ingot__find_shared_arrays(buffer_plan *plan) {
    const ingot_model *model = plan->model;
    sharing state = {.plan = plan};
    if (plan->options->bake_texture_transforms && !find_moving_uvs(&state)) return false;
    if (plan->options->bake_mirrors && !find_mirrored_primitives(&state)) return false;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t i = 0; i < model->meshes[m].primitive_count; i++) {
            if (!share_primitive(&state, m, &model->meshes[m].primitives[i])) return false;
        }
    }
    return true;
}
