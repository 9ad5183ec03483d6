// The mesh entries of one Model: one for each primitive of each placement, and one for each of its variants.
#include "formats/xna/cnj/converter.h"

// Where an entry stands among the others.
typedef struct entry_place {
    const cnj_placement *placement;
    uint32_t number;     // In the names of its files.
    bool repeats_files;  // The copies of a GPU instance all refer to the files of the first.
} entry_place;

void ingot__cnj_note_vertices(cnj_group *group, const ingot_primitive *primitive, const cnj_effect *effect,
                              const cnj_packing *packing, const char *subject) {
    const uint32_t *uv_sets = effect->uv_sets;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &primitive->attributes[i];
        ingot_semantic semantic = attribute->semantic;
        uint32_t set = attribute->set;
        CNJ_NOTE(group, UV_SETS, semantic == INGOT_SEMANTIC_TEXCOORD && set != uv_sets[0] && set != uv_sets[1],
                 .subject = subject, .detail = attribute->name);
        CNJ_NOTE(group, COLOR_SETS, semantic == INGOT_SEMANTIC_COLOR && set > 0, .subject = subject);
        CNJ_NOTE(group, CUSTOM_ATTRIBUTES, semantic == INGOT_SEMANTIC_CUSTOM, .subject = subject,
                 .detail = attribute->name);
    }
    const cnj_layout *layout = effect->layout;
    bool made_normals = primitive->generated & (INGOT_GENERATED_FLAT_NORMALS | INGOT_GENERATED_SMOOTH_NORMALS);
    bool made_tangents = primitive->generated & INGOT_GENERATED_TANGENTS;
    CNJ_NOTE(group, LAYOUT_LIMIT, !layout->normal, .subject = subject);
    CNJ_NOTE(group, NORMALS_GENERATED, layout->normal && made_normals, .subject = subject);
    CNJ_NOTE(group, NORMAL_DROPPED, !layout->normal && primitive->normals && !made_normals, .subject = subject);
    CNJ_NOTE(group, TANGENT_DROPPED, !layout->tangent && primitive->tangents && !made_tangents, .subject = subject);
    CNJ_NOTE(group, COLORS_CLAMPED, packing->clamps_colors, .subject = subject);
    CNJ_NOTE(group, INFLUENCES, packing->lost_weight > 0 ? primitive->influence_set_count - 1 : 0, .subject = subject,
             .worst = packing->lost_weight);
}

static void note_topology(cnj_group *group, const cnj_entry *entry, const char *subject) {
    static const char *const modes[] = {[INGOT_MODE_LINE_LOOP] = "LINE_LOOP",
                                        [INGOT_MODE_TRIANGLE_STRIP] = "TRIANGLE_STRIP",
                                        [INGOT_MODE_TRIANGLE_FAN] = "TRIANGLE_FAN"};
    const char *mode = modes[entry->primitive->source_mode];
    CNJ_NOTE(group, TOPOLOGY, mode != NULL, .subject = subject, .detail = mode);
}

static void note_morphs(cnj_group *group, const cnj_entry *entry, const cnj_packing *packing, const char *subject) {
    const ingot_primitive *primitive = entry->primitive;
    CNJ_NOTE(group, MORPHED_FLAT_NORMALS, cnj_has_flat_morphs(primitive), .subject = subject);
    CNJ_NOTE(group, MORPH_SUMMARY, primitive->target_count, .subject = subject);
    CNJ_NOTE(group, MORPH_TANGENTS, packing->lacks_morph_tangents ? primitive->target_count : 0, .subject = subject);
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        for (uint32_t i = 0; i < primitive->targets[t].delta_count; i++) {
            const ingot_morph_delta *delta = &primitive->targets[t].deltas[i];
            CNJ_NOTE(group, MORPH_ATTRIBUTES, delta->semantic > INGOT_SEMANTIC_TANGENT, .subject = subject,
                     .detail = delta->name);
        }
    }
}

static bool add_sidecar(cnj_group *group, const entry_place *at, const cnj_entry *entry, const char *kind,
                        cnj_bytes bytes, const char **file) {
    cnj_converter *converter = group->converter;
    *file =
        entry->variant == INGOT_NONE
            ? ingot__cnj_format(converter, "%s_mesh%u_%s.bin", group->name, at->number, kind)
            : ingot__cnj_format(converter, "%s_mesh%u_variant%u_%s.bin", group->name, at->number, entry->variant, kind);
    return at->repeats_files || ingot__cnj_add_file(group, *file, INGOT_CNJ_SIDECAR, bytes);
}

// Completes an entry with all that depends on its material.
static bool add_entry(cnj_group *group, const entry_place *at, cnj_entry entry, uint32_t material) {
    cnj_converter *converter = group->converter;
    const char *subject = entry.name;
    if (entry.variant != INGOT_NONE) subject = ingot__cnj_format(converter, "%s variant %u", entry.name, entry.variant);
    cnj_packing packing;
    if (!ingot__cnj_choose_effect(group, &entry.effect, entry.primitive, material, subject) ||
        !ingot__cnj_pack(group, entry.primitive, &entry.effect, &packing) ||
        !add_sidecar(group, at, &entry, "verts", packing.vertices, &entry.vertices_file) ||
        (packing.morphs.data && !add_sidecar(group, at, &entry, "morph", packing.morphs, &entry.morph_file))) {
        return false;
    }
    entry.vertices = packing.vertices;
    ingot__cnj_note_vertices(group, entry.primitive, &entry.effect, &packing, subject);
    note_topology(group, &entry, subject);
    note_morphs(group, &entry, &packing, subject);
    cnj_entry *added = APPEND(&converter->work->scratch, &group->entries, cnj_entry);
    if (added) *added = entry;
    return added && job_pace(converter->work, 2000 + 20 * (uint64_t)entry.primitive->target_count);
}

static const char *name_entry(cnj_group *group, const ingot_mesh *mesh, const ingot_primitive *primitive,
                              uint32_t number) {
    if (!*mesh->name) return ingot__cnj_format(group->converter, "mesh%u", number);
    if (mesh->primitive_count == 1) return ingot__cnj_safe_name(group, mesh->name);
    const char *name = ingot__cnj_cut(group->converter, mesh->name);
    return ingot__cnj_safe_name(group, ingot__cnj_format(group->converter, "%s_%u", name, primitive->source_index));
}

static bool add_primitive_entry(cnj_group *group, const entry_place *at, const ingot_primitive *primitive) {
    cnj_converter *converter = group->converter;
    const ingot_instance *instance = at->placement->instance;
    const ingot_mesh *mesh = &converter->model->meshes[instance->mesh];
    bool is_skinned = group->skin != INGOT_NONE && primitive->influence_set_count > 0;
    // All parts of a mesh share the bone of the first, so a rigid part of a skinned mesh must stand alone.
    bool is_part = mesh->primitive_count > 1 && (is_skinned || group->skin == INGOT_NONE);
    cnj_entry entry = {.name = name_entry(group, mesh, primitive, at->number),
                       .primitive = primitive,
                       .bone = is_skinned ? 0 : at->placement->bone,
                       .part_of = is_part ? (uint32_t)(at->placement - group->placements) : INGOT_NONE,
                       .variant_of = INGOT_NONE,
                       .variant = INGOT_NONE,
                       .weights = mesh->weights};
    if (instance->node != INGOT_NONE) {
        entry.weights = converter->model->nodes[instance->node].weights;
        entry.weight_track = converter->nodes[instance->node].weight_track;
    }
    cnj_indexed indexed;
    if (!ingot__cnj_index(converter, primitive, &indexed) ||
        !add_sidecar(group, at, &entry, "idx", indexed.indices, &entry.indices_file)) {
        return false;
    }
    entry.topology = indexed.topology;
    uint32_t base = (uint32_t)group->entries.count;
    if (!add_entry(group, at, entry, primitive->material)) return false;
    if (converter->target->is_binary) return true;  // Only CNJ has variants.
    entry.variant_of = base;
    entry.part_of = INGOT_NONE;
    for (uint32_t i = 0; i < primitive->variant_mapping_count; i++) {
        entry.variant = primitive->variant_mappings[i].variant;
        if (!add_entry(group, at, entry, primitive->variant_mappings[i].material)) return false;
    }
    return true;
}

void ingot__cnj_note_instancing(cnj_group *group, const ingot_instance *instance, const char *subject) {
    if (instance->instancing == INGOT_NONE || instance->copy > 0) return;
    const ingot_instancing *copies = &group->converter->model->instancings[instance->instancing];
    for (uint32_t i = 0; i < copies->attribute_count; i++) {
        CNJ_NOTE(group, CUSTOM_ATTRIBUTES, 1, .subject = subject, .detail = copies->attributes[i].name);
    }
}

static void note_placement(cnj_group *group, const ingot_instance *instance) {
    const ingot_model *model = group->converter->model;
    if (instance->node == INGOT_NONE) return;
    const char *name = *model->nodes[instance->node].name ? model->nodes[instance->node].name : "<unnamed>";
    name = ingot__cnj_cut(group->converter, name);
    uint32_t track_count = group->converter->nodes[instance->node].weight_track_count;
    CNJ_NOTE(group, MIRRORED, instance->mirrored, .subject = name);
    CNJ_NOTE(group, MORPH_TRACKS, track_count ? track_count - 1 : 0, .subject = name);
    ingot__cnj_note_instancing(group, instance, name);
}

static bool count_mesh(cnj_group *group, table *uses, uint32_t index) {
    cnj_converter *converter = group->converter;
    const ingot_mesh *mesh = &converter->model->meshes[index];
    uint32_t *earlier_uses = ingot__table_entry(&converter->work->scratch, uses, &index, sizeof index);
    if (!earlier_uses) return false;
    *earlier_uses = *earlier_uses == INGOT_NONE ? 0 : *earlier_uses + 1;
    group->counts[CNJ_MESH_INSTANCES]++;
    group->counts[CNJ_DISTINCT_MESHES] += *earlier_uses == 0;
    group->counts[CNJ_SHARED_MESHES] += *earlier_uses == 1;
    group->counts[CNJ_PRIMITIVES] += mesh->primitive_count;
    return mesh->target_count <= CNJ_MAX_COUNT || FAIL(converter->work, INGOT_ERROR_UNSUPPORTED, AT("/meshes/#", index),
                                                       "%s holds %d morph targets in a mesh, but this one has %u",
                                                       converter->target->name, CNJ_MAX_COUNT, mesh->target_count);
}

bool ingot__cnj_add_entries(cnj_group *group) {
    cnj_converter *converter = group->converter;
    table uses = {0};
    entry_place at = {0};
    for (uint32_t i = 0; i < group->placement_count; i++) {
        at.placement = &group->placements[i];
        const ingot_instance *instance = at.placement->instance;
        const ingot_mesh *mesh = &converter->model->meshes[instance->mesh];
        float done = (float)(at.placement - converter->placements) / (float)converter->placement_count;
        if (!ingot__job_progress(converter->work, done) || !count_mesh(group, &uses, instance->mesh)) return false;
        note_placement(group, instance);
        at.repeats_files = instance->instancing != INGOT_NONE && instance->copy > 0;
        if (at.repeats_files) at.number -= mesh->primitive_count;
        for (uint32_t p = 0; p < mesh->primitive_count; p++, at.number++) {
            if (!add_primitive_entry(group, &at, &mesh->primitives[p])) return false;
        }
    }
    return true;
}
