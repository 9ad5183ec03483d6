// Reads MSFT_lod where its levels are further index lists over the same vertices, as ingot writes them. They become
// the primitives' `lods`, and the nodes and meshes that carried them are taken out of the document.
//
// No other index may change for that, so those nodes and meshes must be the last of their lists, and of no other use.
// Otherwise the extension stays JSON, and is reported.
#include <float.h>

#include "gltf/extensions.h"
#include "import/channel_targets.h"
#include "import/importer.h"
#include "ingot/extras.h"
#include "ingot/process.h"
#include "model/schema/channel_table.h"
#include "json/members.h"

// The meshes that are the levels of one mesh, ever coarser.
typedef struct mesh_levels {
    uint32_t meshes[INGOT_MAX_LODS];
    uint32_t count;
} mesh_levels;

static bool have_same_accessors(const doc_attributes *a, const doc_attributes *b) {
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++) {
        if (a->at[i].accessor != b->at[i].accessor || a->at[i].semantic != b->at[i].semantic) return false;
    }
    return a->count == b->count;
}

static bool is_level_of(const doc_mesh *level, const doc_mesh *base) {
    for (uint32_t i = 0; level->primitives.count == base->primitives.count && i < base->primitives.count; i++) {
        const doc_primitive *a = level->primitives.at[i], *b = base->primitives.at[i];
        bool is_list = a->mode == INGOT_MODE_TRIANGLES && a->indices != INGOT_NONE;
        if (!have_same_accessors(&a->attributes, &b->attributes) || a->material != b->material || a->mode != b->mode ||
            a->draco || b->draco || (a->indices != b->indices && !is_list))
            return false;
    }
    return level != base && level->primitives.count == base->primitives.count;
}

typedef struct lod_search {
    document *doc;
    mesh_levels *levels;  // For each mesh.
    bool *is_level_node, *is_level_mesh, *is_base_node;
    uint32_t first_node, first_mesh;  // The lowest that are levels.
} lod_search;

// Returns whether the node's levels are of the kind that the model can hold.
static bool find_levels(lod_search *search, const doc_node *node) {
    const document *doc = search->doc;
    ingot_json ids = ingot_extras_find(node->extensions, "/MSFT_lod/ids");
    mesh_levels found = {0};
    uint32_t nodes[INGOT_MAX_LODS];
    if (node->mesh == INGOT_NONE || node->children || ids.type != INGOT_JSON_ARRAY) return false;
    for (ingot_json_iterator each = ingot_json_iterate(ids); ingot_json_next(&each); found.count++) {
        int64_t id = -1;
        if (found.count == INGOT_MAX_LODS || !ingot_json_read_integer(each.value, &id)) return false;
        const doc_node *level = id >= 0 && id < doc->nodes.count ? doc->nodes.at[id] : NULL;
        if (!level || level->mesh == INGOT_NONE || level->children) return false;
        nodes[found.count] = (uint32_t)id;
        found.meshes[found.count] = level->mesh;
    }
    mesh_levels *known = &search->levels[node->mesh];
    if (found.count == 0 || (known->count > 0 && memcmp(known, &found, sizeof found) != 0)) return false;
    for (uint32_t i = 0; known->count == 0 && i < found.count; i++) {
        if (!is_level_of(doc->meshes.at[found.meshes[i]], doc->meshes.at[node->mesh])) return false;
    }
    *known = found;
    for (uint32_t i = 0; i < found.count; i++) {
        search->is_level_node[nodes[i]] = search->is_level_mesh[found.meshes[i]] = true;
        search->first_node = MIN(search->first_node, nodes[i]);
        search->first_mesh = MIN(search->first_mesh, found.meshes[i]);
    }
    return true;
}

static bool are_all_below(const index_list *indices, uint32_t end) {
    for (uint32_t i = 0; indices && i < indices->count; i++) {
        if (indices->values[i] >= end) return false;
    }
    return true;
}

static bool can_remove_levels(const lod_search *search) {
    const document *doc = search->doc;
    uint32_t end = search->first_node;
    bool can_remove = end < doc->nodes.count;
    for (uint32_t i = search->first_mesh; i < doc->meshes.count; i++) can_remove &= search->is_level_mesh[i];
    for (uint32_t i = end; i < doc->nodes.count; i++)
        can_remove &= search->is_level_node[i] && !search->is_base_node[i];
    for (uint32_t i = 0; i < end; i++) {
        const doc_node *node = doc->nodes.at[i];
        can_remove &=
            are_all_below(node->children, end) && (node->mesh == INGOT_NONE || node->mesh < search->first_mesh);
    }
    for (uint32_t i = 0; i < doc->scenes.count; i++) can_remove &= are_all_below(doc->scenes.at[i]->nodes, end);
    for (uint32_t i = 0; i < doc->skins.count; i++) {
        const doc_skin *skin = doc->skins.at[i];
        can_remove &= are_all_below(skin->joints, end) && (skin->skeleton == INGOT_NONE || skin->skeleton < end);
    }
    return can_remove;
}

static bool keep_all_but_lod(void *context, const ingot_json_iterator *member, bool *is_kept) {
    (void)context;
    *is_kept = !ingot_json_string_equals(member->key, "MSFT_lod");
    return true;
}

static bool remove_lod_member(job *work, doc_node *node) {
    return ingot__filter_members(work, &node->extensions, keep_all_but_lod, NULL);
}

// The channels of the removed nodes repeat those of the nodes that they stood in for.
static void remove_levels(const lod_search *search) {
    document *doc = search->doc;
    for (uint32_t a = 0; a < doc->animations.count; a++) {
        doc_animation *animation = doc->animations.at[a];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < animation->channels.count; i++) {
            ingot_channel target;
            bool is_removed = ingot__parse_channel_target(&target, animation->channels.at[i]) &&
                              ingot__properties[target.property].owner == OWNER_NODE &&
                              target.object >= search->first_node && target.object < doc->nodes.count;
            if (!is_removed) animation->channels.at[kept++] = animation->channels.at[i];
        }
        animation->channels.count = kept;
    }
    doc->nodes.count = search->first_node;
    doc->meshes.count = search->first_mesh;
}

static void note_unread_levels(importer *import, const char *extensions, place where) {
    if (ingot_extras_find(extensions, "/MSFT_lod").type == INGOT_JSON_ABSENT) return;
    if (ingot__caller_claims(import->builder->options, "MSFT_lod", strlen("MSFT_lod"))) return;
    ingot__note_that(import->report, FINDING(REPORT_EXTENSION_UNSUPPORTED, where, .detail = "MSFT_lod"),
                     "MSFT_lod is read only where the levels share the full mesh's vertices and come last in the "
                     "file. Only the most detailed level is placed, and the JSON is kept.");
}

// The removed meshes are still in the document's array, beyond its count.
static const doc_primitive *level_primitive(const importer *import, uint32_t mesh, uint32_t level, uint32_t index) {
    return import->doc->meshes.at[import->mesh_levels[mesh].meshes[level]]->primitives.at[index];
}

// A primitive with fewer levels than its mesh repeats the indices of the level before.
static bool has_level(const importer *import, uint32_t mesh, uint32_t level, uint32_t index) {
    const doc_primitive *finer = level == 0 ? import->doc->meshes.at[mesh]->primitives.at[index]
                                            : level_primitive(import, mesh, level - 1, index);
    const doc_primitive *own = level_primitive(import, mesh, level, index);
    return own->indices != finer->indices && own->indices != INGOT_NONE;
}

static bool plan_level_indices(importer *import) {
    for (uint32_t m = 0; m < import->doc->meshes.count; m++) {
        for (uint32_t level = 0; level < import->mesh_levels[m].count; level++) {
            for (uint32_t p = 0; p < import->doc->meshes.at[m]->primitives.count; p++) {
                if (has_level(import, m, level, p) &&
                    !ingot__streams_plan(&import->streams, level_primitive(import, m, level, p)->indices, USE_INDICES))
                    return false;
            }
        }
    }
    return true;
}

bool ingot__plan_lods(importer *import) {
    document *doc = import->doc;
    if (!has_extension(doc, ID_MSFT_lod)) return true;
    arena *scratch = &import->work->scratch;
    lod_search search = {doc,
                         NEW_ZEROED(scratch, mesh_levels, doc->meshes.count),
                         NEW_ZEROED(scratch, bool, doc->nodes.count),
                         NEW_ZEROED(scratch, bool, doc->meshes.count),
                         NEW_ZEROED(scratch, bool, doc->nodes.count),
                         doc->nodes.count,
                         doc->meshes.count};
    if (!search.levels || !search.is_level_node || !search.is_level_mesh || !search.is_base_node) return false;
    // A caller that claims the extension reads it from the JSON.
    bool is_claimed = ingot__caller_claims(import->builder->options, "MSFT_lod", strlen("MSFT_lod"));
    for (uint32_t i = 0; !is_claimed && i < doc->nodes.count; i++) {
        search.is_base_node[i] = find_levels(&search, doc->nodes.at[i]);
        if (!job_pace(import->work, 100)) return false;
    }
    if (can_remove_levels(&search)) {
        remove_levels(&search);
        import->mesh_levels = search.levels;
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        if (import->mesh_levels && search.is_base_node[i] && !remove_lod_member(import->work, doc->nodes.at[i]))
            return false;
        note_unread_levels(import, doc->nodes.at[i]->extensions, AT("/nodes/#/extensions/MSFT_lod", i));
    }
    for (uint32_t i = 0; i < doc->materials.count; i++)
        note_unread_levels(import, doc->materials.at[i]->values.extensions, AT("/materials/#/extensions/MSFT_lod", i));
    return !import->mesh_levels || plan_level_indices(import);
}

static bool import_primitive_lods(importer *import, ingot_primitive *primitive, uint32_t mesh) {
    uint32_t index = primitive->source_index, finer = primitive->index_count;
    const doc_primitive *source = import->doc->meshes.at[mesh]->primitives.at[index];
    bool has_own_vertices =
        (primitive->generated & ~(uint32_t)INGOT_GENERATED_INDICES) == 0 &&
        primitive->vertex_count == import->doc->accessors.at[source->attributes.at[0].accessor]->count;
    ingot_lod *lods = NEW(&import->work->result, ingot_lod, import->mesh_levels[mesh].count);
    for (uint32_t level = 0; lods && level < import->mesh_levels[mesh].count; level++) {
        if (!has_level(import, mesh, level, index)) continue;
        const doc_primitive *own = level_primitive(import, mesh, level, index);
        stream indices;
        if (!ingot__stream_get(import->report, &import->streams, &indices, own->indices, USE_INDICES)) return false;
        if (!has_own_vertices || !indices.data || indices.count % 3 || indices.count > finer ||
            indices.highest >= primitive->vertex_count) {
            ingot__note_that(import->report, FINDING(REPORT_LODS_DROPPED, AT("/meshes/#/primitives/#", mesh, index)),
                             "A level of MSFT_lod was left out: %s.",
                             has_own_vertices ? "it is no coarser list of the primitive's vertices"
                                              : "normals or tangents were generated, which split the vertices");
            continue;
        }
        double error = ingot_extras_number(own->extras, "/lodError", 0);
        lods[primitive->lod_count++] =
            (ingot_lod){indices.data, finer = indices.count, error > 0 ? (float)MIN(error, (double)FLT_MAX) : 0};
        primitive->lods = lods;
    }
    return lods != NULL;
}

bool ingot__import_lods(importer *import) {
    for (uint32_t m = 0; import->mesh_levels && m < import->model->mesh_count; m++) {
        const ingot_mesh *mesh = &import->model->meshes[m];
        for (uint32_t p = 0; import->mesh_levels[m].count > 0 && p < mesh->primitive_count; p++) {
            if (!import_primitive_lods(import, WRITABLE(ingot_primitive, mesh->primitives) + p, m)) return false;
        }
    }
    return true;
}
