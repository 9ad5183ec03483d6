// The invariants that the field table cannot express, because they tie fields or records together. Each kind of record
// has at most one function here, its relation, which the invariant checker calls once the record's own fields pass.
#include "model/validate/relations.h"

#include <stdlib.h>

#include "base/table.h"
#include "base/vector.h"
#include "model/axes.h"
#include "model/schema/array_lengths.h"
#include "model/schema/channel_table.h"
#include "model/schema/enum_names.h"

enum {
    ROLE_COUNT = COUNT_OF(role_enum) - 1,
    MOST_SUBJECTS = 32
};

static int compare_to_attribute(const ingot_attribute *attribute, ingot_semantic semantic, uint32_t set,
                                const char *name) {
    if (attribute->semantic != semantic) return attribute->semantic < semantic ? -1 : 1;
    if (semantic == INGOT_SEMANTIC_CUSTOM) return attribute->name == name ? 0 : strcmp(attribute->name, name);
    return (attribute->set > set) - (attribute->set < set);
}

static const ingot_attribute *search_attributes(const ingot_primitive *primitive, ingot_semantic semantic, uint32_t set,
                                                const char *name) {
    for (uint32_t low = 0, high = primitive->attribute_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = compare_to_attribute(&primitive->attributes[middle], semantic, set, name);
        if (order == 0) return &primitive->attributes[middle];
        if (order < 0) low = middle + 1;
        if (order > 0) high = middle;
    }
    return NULL;
}

// A scalar, a vector or a matrix.
static bool is_gltf_width(uint32_t component_count) {
    return (component_count >= 1 && component_count <= 4) || component_count == 9 || component_count == 16;
}

static bool has_standard_format(const ingot_attribute *attribute) {
    static const uint32_t component_counts[] = {3, 3, 4, 2, 4, 4, 4};
    if (attribute->normalized) return false;
    if (attribute->semantic == INGOT_SEMANTIC_CUSTOM) {
        return attribute->component_type >= INGOT_UINT32 && is_gltf_width(attribute->component_count);
    }
    return attribute->component_count == component_counts[attribute->semantic] &&
           attribute->component_type == (attribute->semantic == INGOT_SEMANTIC_JOINTS ? INGOT_UINT16 : INGOT_FLOAT) &&
           (attribute->set == 0 || attribute->semantic > INGOT_SEMANTIC_TANGENT);
}

static const char *check_attributes_and_aliases(const ingot_primitive *primitive) {
    const void *first[INGOT_SEMANTIC_CUSTOM + 1] = {0};
    uint32_t counts[INGOT_SEMANTIC_CUSTOM + 1] = {0};
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &primitive->attributes[i];
        if (!has_standard_format(attribute)) return "an attribute is not in the format of its semantic";
        if (i && compare_to_attribute(attribute - 1, attribute->semantic, attribute->set, attribute->name) >= 0) {
            return "its attributes are out of order";
        }
        if (attribute->set == 0) first[attribute->semantic] = attribute->data;
        uint32_t set_number = counts[attribute->semantic]++;
        if (attribute->semantic != INGOT_SEMANTIC_JOINTS && attribute->semantic != INGOT_SEMANTIC_WEIGHTS) continue;
        if (set_number >= primitive->influence_set_count) return "an influence set is not listed";
        const ingot_influence_set *set = &primitive->influence_sets[set_number];
        if (attribute->data !=
            (attribute->semantic == INGOT_SEMANTIC_JOINTS ? (const void *)set->joints : set->weights)) {
            return "an influence set differs from its attributes";
        }
    }
    if (counts[INGOT_SEMANTIC_JOINTS] != primitive->influence_set_count ||
        counts[INGOT_SEMANTIC_WEIGHTS] != primitive->influence_set_count) {
        return "an influence set has no attributes";
    }
    const void *aliases[] = {primitive->positions, primitive->normals, primitive->tangents, primitive->uvs,
                             primitive->colors};
    return memcmp((void *)aliases, (void *)first, sizeof aliases) ? "a short cut differs from its attribute" : NULL;
}

static const char *check_delta(const ingot_primitive *primitive, const ingot_morph_delta *delta) {
    const ingot_attribute *moved = search_attributes(primitive, delta->semantic, delta->set, delta->name);
    if (!moved) return "a morph delta has no attribute";
    if (delta->component_count != (delta->semantic == INGOT_SEMANTIC_TANGENT ? 3 : moved->component_count)) {
        return "a morph delta is not in the format of its attribute";
    }
    bool fits = delta->count && (delta->vertices ? delta->vertices[delta->count - 1] < primitive->vertex_count
                                                 : delta->count == primitive->vertex_count);
    return fits ? NULL : "a morph delta does not fit the vertices";
}

// The material may not have been checked yet, so a list of slots that is too long must not cost time.
static bool has_uv_sets(const ingot_primitive *primitive, const ingot_material *material) {
    for (uint32_t i = 0; i < MIN(material->slot_count, ROLE_COUNT); i++) {
        uint32_t set = material->slots[i].uv_set;
        if (set ? !search_attributes(primitive, INGOT_SEMANTIC_TEXCOORD, set, "") : !primitive->uvs) return false;
    }
    return true;
}

static const char *check_materials_fit(const ingot_model *model, const ingot_primitive *primitive) {
    bool covered = has_uv_sets(primitive, &model->materials[primitive->material]);
    for (uint32_t i = 0; i < primitive->variant_mapping_count; i++) {
        const ingot_variant_mapping *mapping = &primitive->variant_mappings[i];
        if (i && mapping[-1].variant >= mapping->variant) return "its variants do not ascend";
        covered = covered && has_uv_sets(primitive, &model->materials[mapping->material]);
    }
    return covered ? NULL : "it lacks a UV set that its material samples";
}

static const char *check_index_counts(const ingot_primitive *primitive) {
    uint32_t finer = primitive->index_count;
    if (!finer || finer % primitive->topology) return "its indices make no whole number of elements";
    for (uint32_t i = 0; i < primitive->lod_count; i++) {
        uint32_t count = primitive->lods[i].index_count;
        if (!count || count % primitive->topology || count > finer) return "a level of detail is not a coarser list";
        finer = count;
    }
    return NULL;
}

static const char *primitive_relation(const checked_record *at) {
    const ingot_primitive *primitive = at->record;
    if (!primitive->positions) return "it has no positions";
    if (primitive->topology == INGOT_TOPOLOGY_TRIANGLES && !primitive->normals) return "its triangles have no normals";
    if (primitive->target_count != ((const ingot_mesh *)at->owner)->target_count) {
        return "it has not as many morph targets as its mesh";
    }
    const char *fault = check_index_counts(primitive);
    if (!fault) fault = check_attributes_and_aliases(primitive);
    if (!fault) fault = check_materials_fit(at->check->model, primitive);
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        const ingot_morph_target *target = &primitive->targets[t];
        for (uint32_t d = 0; d < target->delta_count && !fault; d++) fault = check_delta(primitive, &target->deltas[d]);
    }
    if (fault) return fault;
    if (!primitive->influence_set_count && primitive->skin_joint_count) return "it needs joints, but has no influences";
    if (primitive->influence_set_count < 2) return NULL;
    array_check sums = {primitive->influence_sets, float_array(primitive->vertex_count, 1, RULE_WEIGHTS),
                        primitive->influence_set_count, "influence_sets", &at->where};
    return ingot__check_array(at->check->work, at->check->pending, &sums) ? NULL : "";
}

static const char *check_skin_fits(const validator *check, uint32_t mesh, uint32_t skin) {
    bool fits = mesh == INGOT_NONE || skin == INGOT_NONE ||
                check->mesh_joint_counts[mesh] <= check->model->skins[skin].joint_count;
    return fits ? NULL : "its skin has fewer joints than its mesh needs";
}

// Checks a node's first child and its next sibling. From the first node on, that covers the whole order.
static bool is_in_preorder(const ingot_node *nodes, uint32_t count, uint32_t index) {
    uint32_t parent = nodes[index].parent, end = nodes[index].subtree_end;
    if (parent != INGOT_NONE && parent >= index) return false;
    uint32_t parent_end = parent == INGOT_NONE ? count : nodes[parent].subtree_end;
    if (end <= index || end > parent_end || end > count) return false;
    if (end > index + 1 && nodes[index + 1].parent != index) return false;
    return end == parent_end || (end < count && nodes[end].parent == parent);
}

static const char *node_relation(const checked_record *at) {
    const ingot_model *model = at->check->model;
    const ingot_node *node = at->record;
    if (!is_in_preorder(model->nodes, model->node_count, at->where.index))
        return "the nodes are not in depth-first order";
    if (model->node_from_source[node->source_index] != at->where.index) return "node_from_source does not lead to it";
    ingot_quat rotation = node->transform.rotation;
    if (fabsf(quat_dot(rotation, rotation) - 1) > 2 * UNIT_TOLERANCE) return "its rotation is not of length 1";
    return check_skin_fits(at->check, node->mesh, node->skin);
}

static int compare_with_group(const void *instance, const void *group) {
    uint32_t index = *(const uint32_t *)instance, first = ((const ingot_group *)group)->first_instance;
    return (index > first) - (index < first);
}

static const char *instance_relation(const checked_record *at) {
    const ingot_model *model = at->check->model;
    const ingot_instance *instance = at->record;
    if (at->where.index && instance[-1].skin != instance->skin &&
        !bsearch(&at->where.index, model->groups, model->group_count, sizeof *model->groups, compare_with_group)) {
        return "its skin is not its group's";
    }
    if (instance->node != INGOT_NONE && model->nodes[instance->node].mesh != instance->mesh) {
        return "its mesh is not its node's";
    }
    const ingot_instancing *copies =
        instance->instancing == INGOT_NONE ? NULL : &model->instancings[instance->instancing];
    if (copies ? instance->copy >= copies->count || copies->node != instance->node : instance->copy != INGOT_NONE) {
        return "it is no copy of its instancing";
    }
    return check_skin_fits(at->check, instance->mesh, instance->skin);
}

static const char *copy_attribute_relation(const checked_record *at) {
    const ingot_attribute *it = at->record;
    return it->semantic == INGOT_SEMANTIC_CUSTOM && has_standard_format(it) ? NULL : "it is no custom attribute";
}

static const char *slot_relation(const checked_record *at) {
    const ingot_texture_slot *it = at->record;
    const ingot_model *model = at->check->model;
    if (at->where.index && it[-1].role >= it->role) return "the roles do not ascend";
    const ingot_texture *texture = &model->textures[it->texture];
    if (it->image != texture->image || it->sampler != texture->sampler) return "it differs from its texture";
    ingot_image_status status = it->image == INGOT_NONE ? INGOT_IMAGE_MISSING : model->images[it->image].status;
    return it->status == status ? NULL : "its status is not its image's";
}

static const char *image_relation(const checked_record *at) {
    const ingot_image *it = at->record;
    return it->status == INGOT_IMAGE_OK && !it->size ? "it is called good, but has no bytes" : NULL;
}

static const char *collider_relation(const checked_record *at) {
    const ingot_collider *it = at->record;
    if (at->where.index && it[-1].node > it->node) return "the colliders' nodes do not ascend";
    // An artifact of release 1 leaves the mesh to the node.
    bool has_mesh = it->mesh != INGOT_NONE ||
                    (it->type == INGOT_SHAPE_MESH && at->check->model->nodes[it->node].mesh != INGOT_NONE);
    if (has_mesh != (it->type == INGOT_SHAPE_MESH || it->type == INGOT_SHAPE_CONVEX))
        return has_mesh ? "its shape takes no mesh" : "it has no mesh";
    return it->axis < 3 ? NULL : "its axis is none of the three";
}

static const char *accessor_relation(const checked_record *at) {
    const ingot_accessor *it = at->record;
    return it->count == 0 || is_gltf_width(it->component_count) ? NULL : "it has no type of glTF's";
}

static const char *entry_relation(const checked_record *at) {
    const ingot_report_entry *it = at->record;
    if (it->subject_count > MOST_SUBJECTS) return "it has too many subjects";
    bool among_warnings = at->where.index < at->check->model->report.warning_count;
    return among_warnings == (it->severity == INGOT_SEVERITY_WARNING) ? NULL : "the warnings do not come first";
}

static const char *channel_relation(const checked_record *at) {
    const ingot_channel *it = at->record;
    if (it->key_count < (it->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 2U : 1U)) return "it has too few keys";
    uint32_t size = ingot__channel_width(at->check->model, it);
    if (!size) return "its target does not exist";
    return size == it->component_count ? NULL : "its values do not fit its target";
}

static const char *clip_relation(const checked_record *at) {
    const ingot_clip *clip = at->record;
    if (clip->start > clip->end) return "it ends before it starts";
    // Looks for a repeated target with a hash set of channel indices, open-addressed and at most half full.
    unsigned bits = 2;
    while (1ULL << bits < 2ULL * clip->channel_count) bits++;
    uint32_t *slots = ingot__job_workspace(at->check->work, (uint64_t)sizeof *slots << bits);
    if (!slots) return "";
    memset(slots, 0xff, sizeof *slots << bits);
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ingot_channel *channel = &clip->channels[i];
        uint64_t key = (uint64_t)channel->element << 37 ^ (uint64_t)channel->object << 5 ^ channel->property;
        size_t slot = first_slot_for(key, slots, bits);
        for (; slots[slot] != INGOT_NONE; slot = (slot + 1) & (((size_t)1 << bits) - 1)) {
            const ingot_channel *other = &clip->channels[slots[slot]];
            if (other->object == channel->object && other->property == channel->property &&
                other->element == channel->element) {
                return "two of its channels have one target";
            }
        }
        slots[slot] = i;
    }
    return NULL;
}

// That the rest of a group has the skin of its first instance is checked with the instances.
static bool groups_partition_instances(const ingot_model *model) {
    uint32_t next = 0;
    for (uint32_t g = 0; g < model->group_count; g++) {
        const ingot_group *group = &model->groups[g];
        if (group->first_instance != next || !group->instance_count || (g && group->skin == INGOT_NONE)) return false;
        if (group->instance_count > model->instance_count - next) return false;
        if (model->instances[next].skin != group->skin) return false;
        next += group->instance_count;
    }
    return next == model->instance_count;
}

static bool meshes_partition_primitives(const ingot_model *model) {
    uint32_t next = 0;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ingot_mesh *mesh = &model->meshes[m];
        if (mesh->primitive_count > model->primitive_count - next) return false;
        if (mesh->primitive_count && mesh->primitives != model->primitives + next) return false;
        next += mesh->primitive_count;
    }
    return next == model->primitive_count;
}

static const char *model_relation(const checked_record *at) {
    const ingot_model *model = at->check->model;
    if (model->scene_count && model->scene >= model->scene_count) return "the chosen scene does not exist";
    if (!model->scene_count && model->node_count) return "there are nodes, but no scene";
    if (model->report.warning_count > model->report.entry_count) return "the report has more warnings than entries";
    if (!has_three_axes(&model->space)) return "its space names an axis twice";
    if (!(model->space.unit_scale > 0)) return "its unit scale is not positive";
    if (!meshes_partition_primitives(model)) return "the meshes do not partition the primitives";
    return groups_partition_instances(model) ? NULL : "the groups do not partition the instances by skin";
}

const relation ingot__relations[LIST_COUNT] = {
    [LIST_MODEL] = model_relation,          [LIST_REPORT_ENTRIES] = entry_relation,
    [LIST_PRIMITIVES] = primitive_relation, [LIST_NODES] = node_relation,
    [LIST_INSTANCES] = instance_relation,   [LIST_INSTANCING_ATTRIBUTES] = copy_attribute_relation,
    [LIST_SLOTS] = slot_relation,           [LIST_IMAGES] = image_relation,
    [LIST_CLIPS] = clip_relation,           [LIST_CHANNELS] = channel_relation,
    [LIST_COLLIDERS] = collider_relation,   [LIST_ACCESSORS] = accessor_relation,
};
