// The step `prune`. It marks what scenes, skins and clips lead to and drops the rest, merges what is equal, and drops
// again. Nodes go only as whole trees, so the hierarchy stays.
//
// Nobody can tell which numbers in an unknown extension are indices, or into which list. So each whole number there
// pins the objects up to it in every list that is long enough, and the JSON stays right without being changed.
#include "process/prune.h"

#include <stdio.h>

#include "ingot/extras.h"
#include "model/derive.h"
#include "process/steps.h"

// An object refers only to those in later lists of these, or to nodes of its own tree.
static const list_id PRUNED_LISTS[] = {LIST_NODES,     LIST_CAMERAS,  LIST_LIGHTS,   LIST_MESHES,
                                       LIST_MATERIALS, LIST_TEXTURES, LIST_SAMPLERS, LIST_IMAGES};

// An index may also be part of a JSON pointer, or be written as 3.0. `only` is the list that it is into, or LIST_MODEL
// if that is unknown.
static void pin_numbers_in(pruner *state, const char *begin, const char *end, list_id only, const char *extension) {
    for (const char *at = begin + 1; at < end; at++) {
        if (*at < '0' || *at > '9' || !strchr(":,[/ \t\r\n", at[-1])) continue;
        uint64_t number = 0;
        for (; *at >= '0' && *at <= '9'; at++) number = MIN(10 * number + (uint64_t)(*at - '0'), UINT32_MAX);
        if (*at == '.' && strspn(at + 1, "0123456789") > strspn(at + 1, "0")) continue;
        for (const list_id *id = PRUNED_LISTS; id < PRUNED_LISTS + COUNT_OF(PRUNED_LISTS); id++) {
            if (only != LIST_MODEL && *id != only) continue;
            if (number < state->pinned[*id] || number >= object_total(&state->lists, *id)) continue;
            state->pinned[*id] = (uint32_t)number + 1;
            state->pinned_by[*id] = extension;
        }
    }
}

static bool is_key(const char *text, const char *quoted_key) {
    return strncmp(text, quoted_key, strlen(quoted_key)) == 0;
}

// The physics extensions are known, so only their references to meshes and nodes pin anything, and not their sizes.
// Returns false for other JSON, and where a nested extension or an escape could hide a reference.
static bool pin_for_physics(pruner *state, ingot_json value, const char *extension) {
    static const char *const known[] = {"KHR_implicit_shapes", "KHR_physics_rigid_bodies", "OMI_physics_body",
                                        "OMI_physics_shape"};
    size_t i = 0;
    while (i < COUNT_OF(known) && strcmp(extension, known[i]) != 0) i++;
    if (i == COUNT_OF(known) || memchr(value.text, '\\', value.size)) return false;
    for (const char *at = value.text, *end = at + value.size; (at = memchr(at, '"', (size_t)(end - at)));) {
        const char *key = at;
        at = strchr(key + 1, '"') + 1;
        if (at[strspn(at, " \t\r\n")] != ':') continue;
        if (is_key(key, "\"extensions\"")) return false;
        bool names_nodes = is_key(key, "\"node\"") || is_key(key, "\"nodes\"") || is_key(key, "\"connectedNode\"");
        if (!names_nodes && !is_key(key, "\"mesh\"")) continue;
        pin_numbers_in(state, at, at + strcspn(at, "\"}"), names_nodes ? LIST_NODES : LIST_MESHES, extension);
    }
    return true;
}

static bool pin_for_extensions(void *context, const visited_field *at) {
    pruner *state = context;
    const char *json = extensions_in(at);
    if (!json) return true;
    for (ingot_json_iterator each = ingot_json_iterate(ingot_extras_find(json, "")); ingot_json_next(&each);) {
        // Its only indices are into its own packets.
        if (ingot_json_string_equals(each.key, "KHR_xmp_json_ld")) continue;
        char *name = NEW_ZEROED(&state->lists.work->scratch, char, each.key.size);
        if (!name) return false;
        (void)ingot_json_read_string(each.key, name, each.key.size);
        if (!pin_for_physics(state, each.value, name))
            pin_numbers_in(state, each.value.text, each.value.text + each.value.size, LIST_MODEL, name);
    }
    return job_pace(state->lists.work, 10 * strlen(json));
}

void ingot__note_pinned(const pruner *state, list_id id, uint32_t count) {
    if (count > 0) NOTE(state->report, REPORT_PRUNE_INCOMPLETE, WHOLE_FILE, count, .detail = state->pinned_by[id]);
}

static uint32_t mark_as_used(void *context, list_id id, uint32_t index) {
    bool **is_used = context;
    if (is_used[id]) is_used[id][index] = true;
    return index;
}

static bool mark_from(const model_lists *lists, bool **is_used, list_id id) {
    for (uint32_t i = 0; i < object_total(lists, id); i++) {
        if ((!is_used[id] || is_used[id][i]) && !ingot__map_indices(lists, id, i, mark_as_used, (void *)is_used))
            return false;
    }
    return true;
}

static void mark_whole_trees(const ingot_model *model, bool *is_used) {
    for (uint32_t root = 0; root < model->node_count; root = model->nodes[root].subtree_end) {
        size_t size = model->nodes[root].subtree_end - root;
        if (memchr(is_used + root, true, size)) memset(is_used + root, true, size);
    }
}

// Returns how many were not in use.
static uint32_t mark_pinned(const pruner *state, list_id id, bool *is_used) {
    const ingot_model *model = state->lists.model;
    uint32_t unused = 0;
    if (id == LIST_NODES) mark_whole_trees(model, is_used);
    for (uint32_t i = 0; i < state->pinned[id]; i++) {
        bool *flag = &is_used[id == LIST_NODES ? model->node_from_source[i] : i];
        unused += !*flag;
        *flag = true;
    }
    if (id == LIST_NODES) mark_whole_trees(model, is_used);
    return unused;
}

static bool scene_places_a_mesh(const ingot_model *model) {
    const ingot_scene *scene = &model->scenes[model->scene];
    for (uint32_t r = 0; r < scene->root_count; r++) {
        for (uint32_t i = scene->roots[r]; i < model->nodes[scene->roots[r]].subtree_end; i++) {
            if (model->nodes[i].mesh != INGOT_NONE) return true;
        }
    }
    return false;
}

// A collider of a physics extension may take its geometry from a node that is in no scene.
static void mark_geometry_nodes(const ingot_model *model, bool *is_used) {
    static const char *const pointers[] = {"/KHR_physics_rigid_bodies/collider/geometry/node",
                                           "/KHR_physics_rigid_bodies/trigger/geometry/node"};
    for (uint32_t i = 0; i < model->node_count; i++) {
        for (size_t k = 0; *model->nodes[i].extensions && k < COUNT_OF(pointers); k++) {
            double source = ingot_extras_number(model->nodes[i].extensions, pointers[k], -1);
            if (source >= 0 && source < model->node_count) is_used[model->node_from_source[(uint32_t)source]] = true;
        }
    }
}

static bool mark_node_parts(const model_lists *lists, bool **is_used) {
    const ingot_model *model = lists->model;
    bool *instancings = is_used[LIST_INSTANCINGS] = NEW(&lists->work->scratch, bool, model->instancing_count);
    bool *colliders = is_used[LIST_COLLIDERS] = NEW(&lists->work->scratch, bool, model->collider_count);
    if (!instancings || !colliders) return false;
    for (uint32_t i = 0; i < model->instancing_count; i++)
        instancings[i] = is_used[LIST_NODES][model->instancings[i].node];
    for (uint32_t i = 0; i < model->collider_count; i++) colliders[i] = is_used[LIST_NODES][model->colliders[i].node];
    return mark_from(lists, is_used, LIST_COLLIDERS);
}

// `code` says why the objects are unused.
static bool drop_unused_objects(const pruner *state, report_code code) {
    const model_lists *lists = &state->lists;
    bool *is_used[LIST_COUNT] = {0};
    // Where the scene places no mesh, the model shows them all. A file without any is a library of materials.
    bool shows_all = !scene_places_a_mesh(lists->model);
    for (const list_id *id = PRUNED_LISTS; id < PRUNED_LISTS + COUNT_OF(PRUNED_LISTS); id++) {
        is_used[*id] = NEW(&lists->work->scratch, bool, object_total(lists, *id));
        if (!is_used[*id]) return false;
        bool stays = *id == LIST_MATERIALS ? lists->model->mesh_count == 0
                                           : shows_all && (*id == LIST_NODES || *id == LIST_MESHES);
        memset(is_used[*id], stays, object_total(lists, *id));
    }
    if (!mark_from(lists, is_used, LIST_SCENES) || !mark_from(lists, is_used, LIST_SKINS) ||
        !mark_from(lists, is_used, LIST_CLIPS))
        return false;
    for (const list_id *id = PRUNED_LISTS; id < PRUNED_LISTS + COUNT_OF(PRUNED_LISTS); id++) {
        if (*id == LIST_NODES) mark_geometry_nodes(lists->model, is_used[*id]);
        uint32_t spared = mark_pinned(state, *id, is_used[*id]), dropped = 0;
        if (code == REPORT_UNUSED_DROPPED) ingot__note_pinned(state, *id, spared);
        if (!mark_from(lists, is_used, *id)) return false;
        if (*id == LIST_NODES && !mark_node_parts(lists, is_used)) return false;
        for (uint32_t i = 0; i < object_total(lists, *id); i++) dropped += !is_used[*id][i];
        char detail[32];
        (void)snprintf(detail, sizeof detail, "%s: %u", lists->fields[*id]->name, (unsigned)dropped);
        if (dropped > 0) NOTE(state->report, code, WHOLE_FILE, dropped, .detail = detail);
    }
    return ingot__keep_objects(lists, is_used);
}

// The vertex attributes that a material reads, of those that can go.
typedef struct attribute_needs {
    uint64_t uv_set_count;
    bool tangents;
} attribute_needs;

#define ALL_ATTRIBUTES ((attribute_needs){UINT64_MAX, true})

// The default material stands for one that the engine will choose.
static attribute_needs *find_attribute_needs(const pruner *state) {
    const ingot_model *model = state->lists.model;
    attribute_needs *needs = NEW_ZEROED(&state->lists.work->scratch, attribute_needs, model->material_count);
    for (uint32_t m = 0; needs && m < model->material_count; m++) {
        const ingot_material *material = &model->materials[m];
        needs[m].tangents = material->features & INGOT_FEATURE_ANISOTROPY;
        needs[m].uv_set_count = needs[m].tangents;
        for (uint32_t s = 0; s < material->slot_count; s++) {
            const ingot_texture_slot *slot = &material->slots[s];
            needs[m].uv_set_count = MAX(needs[m].uv_set_count, (uint64_t)slot->uv_set + 1);
            needs[m].tangents |= ingot_texture_role_at(slot->role)->is_normal_map;
        }
        if (m < state->pinned[LIST_MATERIALS] || m == model->default_material || *material->extensions)
            needs[m] = ALL_ATTRIBUTES;
    }
    return needs;
}

static bool is_needed(attribute_needs needs, ingot_semantic semantic, uint32_t set) {
    return semantic == INGOT_SEMANTIC_TEXCOORD ? set < needs.uv_set_count
                                               : semantic != INGOT_SEMANTIC_TANGENT || needs.tangents;
}

static bool keep_needed_deltas(job *work, ingot_primitive *primitive, attribute_needs needs) {
    ingot_morph_target *targets =
        NEW_COPY(&work->result, ingot_morph_target, primitive->targets, primitive->target_count);
    for (uint32_t t = 0; targets && t < primitive->target_count; t++) {
        const ingot_morph_target *old = &primitive->targets[t];
        ingot_morph_delta *deltas = NEW(&work->result, ingot_morph_delta, old->delta_count);
        if (!deltas || !job_pace(work, 50)) return false;
        targets[t] = (ingot_morph_target){deltas, 0, old->bounds};
        for (uint32_t d = 0; d < old->delta_count; d++) {
            if (is_needed(needs, old->deltas[d].semantic, old->deltas[d].set))
                deltas[targets[t].delta_count++] = old->deltas[d];
        }
    }
    primitive->targets = targets;
    return targets != NULL;
}

static bool drop_unread_attributes(const pruner *state, ingot_primitive *primitive, const attribute_needs *by_material,
                                   place where) {
    job *work = state->lists.work;
    attribute_needs needs = *primitive->extensions ? ALL_ATTRIBUTES : by_material[primitive->material];
    for (uint32_t i = 0; i < primitive->variant_mapping_count; i++) {
        attribute_needs other = by_material[primitive->variant_mappings[i].material];
        needs = (attribute_needs){MAX(needs.uv_set_count, other.uv_set_count), needs.tangents || other.tangents};
    }
    // No material needed these, so the caller asked for them.
    if (!needs.tangents && primitive->generated & INGOT_GENERATED_TANGENTS)
        needs = (attribute_needs){MAX(needs.uv_set_count, 1), true};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < primitive->attribute_count; i++)
        kept += is_needed(needs, primitive->attributes[i].semantic, primitive->attributes[i].set);
    if (kept == primitive->attribute_count) return job_pace(work, 20 + primitive->variant_mapping_count);

    ingot_attribute *attributes = NEW(&work->result, ingot_attribute, kept), *next = attributes;
    if (!attributes) return false;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *each = &primitive->attributes[i];
        if (is_needed(needs, each->semantic, each->set)) {
            *next++ = *each;
        } else {
            NOTE(state->report, REPORT_ATTRIBUTES_PRUNED, where, .detail = each->name);
        }
    }
    return ingot__primitive_set_attributes(work, primitive, attributes, kept) &&
           keep_needed_deltas(work, primitive, needs);
}

static bool prune_attributes(const pruner *state) {
    const ingot_model *model = state->lists.model;
    const attribute_needs *needs = find_attribute_needs(state);
    for (uint32_t m = 0; needs && m < model->mesh_count; m++) {
        for (uint32_t i = 0; i < model->meshes[m].primitive_count; i++) {
            ingot_primitive *primitive = WRITABLE(ingot_primitive, model->meshes[m].primitives) + i;
            place where = AT("/meshes/#/primitives/#", m, primitive->source_index);
            if (!drop_unread_attributes(state, primitive, needs, where)) return false;
        }
    }
    return needs != NULL;
}

bool ingot__prune(model_builder *builder, bool keeps_attributes) {
    pruner state = {.report = &builder->report};
    ingot__model_lists_start(&state.lists, builder);
    if (!ingot__job_stage(builder->work, "prune")) return false;
    if (!ingot__visit_fields(&state.lists, LIST_MODEL, 0, pin_for_extensions, &state)) return false;
    if (!keeps_attributes && !prune_attributes(&state)) return false;
    if (!drop_unused_objects(&state, REPORT_UNUSED_DROPPED)) return false;
    return ingot__merge_equal_objects(&state) && drop_unused_objects(&state, REPORT_DUPLICATES_MERGED);
}
