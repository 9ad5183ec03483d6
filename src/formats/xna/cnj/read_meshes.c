// Mesh entries become primitives, the meshes that they are parts of, the nodes that place those, and variants.
#include <stdlib.h>
#include <string.h>

#include "formats/xna/cnj/reader.h"
#include "model/derive.h"

typedef struct mesh_entry {
    const cnj_field *field;
    const char *name;
    cnj_geometry_format format;
    int64_t bone, part_of, variant_of, variant;
    ingot_primitive primitive;
    const float *weights;
    ingot_channel weight_track;
} mesh_entry;

typedef struct mesh_reader {
    cnj_reader *reader;
    uint32_t *primitive_of_entry;  // INGOT_NONE for a variant's entry.
    list *mappings;                // For each primitive.
    table mapped_variants;
    mesh_entry first_part;  // Of the last mesh.
    uint32_t node;          // That places it.
} mesh_reader;

static bool read_layout(cnj_reader *reader, const cnj_field *entry, const cnj_layout **found) {
    int64_t stride = 16;
    const char *effect = ingot__cnj.effects[CNJ_BASIC_EFFECT];
    if (!ingot__cnj_integer(entry, "vertexStride", INT64_MIN, INT64_MAX, &stride) ||
        !ingot__cnj_string(entry, "effect", &effect)) {
        return false;
    }
    const cnj_layout *layout;
    for (uint32_t i = 0; (layout = ingot__cnj_layout_at(i)) && layout->stride != stride; i++) continue;
    if (!layout) {
        cnj_field field = ingot__cnj_member(entry, "vertexStride");
        return CNJ_INVALID(&field, "no vertex layout has the stride %lld", (long long)stride);
    }
    *found = layout;
    if (strcmp(effect, ingot__cnj.effects[layout->effect_type]) == 0) return true;
    for (size_t i = 0; i < CNJ_EFFECT_COUNT; i++) {
        if (strcmp(effect, ingot__cnj.effects[i]) != 0) continue;
        cnj_field field = ingot__cnj_member(entry, "effect");
        return CNJ_INVALID(&field, "%s does not fit the stride %u, which is for %s", effect, layout->stride,
                           ingot__cnj.effects[layout->effect_type]);
    }
    ingot__note_that(&reader->builder->report,
                     FINDING(REPORT_VALUE_UNKNOWN, AT("/meshes/#/effect", (uint32_t)entry->index), .detail = effect),
                     "The effect is an asset of the game's own. %s stands in.",
                     ingot__cnj.effects[layout->effect_type]);
    return true;
}

static bool read_entry(cnj_reader *reader, const cnj_field *field, mesh_entry *entry) {
    *entry = (mesh_entry){field, "mesh", .part_of = -1, .variant_of = -1, .variant = -1};
    cnj_geometry_format *format = &entry->format;
    int64_t last_bone = reader->bone_count > 1 ? reader->bone_count - 1 : INT32_MAX;
    if (!ingot__cnj_require(field, "vertices") || !ingot__cnj_require(field, "indices") ||
        !ingot__cnj_string(field, "name", &entry->name) || !read_layout(reader, field, &format->layout) ||
        !ingot__cnj_integer(field, "parentBone", 0, last_bone, &entry->bone) ||
        !ingot__cnj_integer(field, "partOfMesh", -1, INT32_MAX, &entry->part_of) ||
        !ingot__cnj_integer(field, "variantOf", -1, (int64_t)field->index - 1, &entry->variant_of) ||
        !ingot__cnj_integer(field, "materialVariant", -1, (int64_t)reader->model->variant_count - 1, &entry->variant) ||
        !ingot__cnj_choice(field, "primitiveTopology", ingot__cnj.topologies, CNJ_TOPOLOGY_COUNT, &format->topology) ||
        !ingot__cnj_bool(field, "vertexColorEnabled", &format->has_colors) ||
        !ingot__cnj_bool(field, "morphFlatNormals", &format->has_flat_morph_normals) ||
        !ingot__cnj_read_geometry(reader, field, format, &entry->primitive)) {
        return false;
    }
    if ((entry->variant_of < 0) != (entry->variant < 0)) {
        cnj_field lacking = ingot__cnj_member(field, entry->variant < 0 ? "materialVariant" : "variantOf");
        return CNJ_INVALID(&lacking, "a variant's entry needs both variantOf and materialVariant");
    }
    if (reader->bone_count == 1) entry->bone = 0;
    uint32_t target_count = entry->primitive.target_count;
    float *weights = NEW_ZEROED(&reader->work->result, float, target_count);
    entry->weights = target_count ? weights : NULL;
    return weights && ingot__cnj_numbers(field, "morphWeights", weights, target_count) &&
           ingot__cnj_read_weight_track(field, target_count, &entry->weight_track);
}

static bool same_floats(const float *a, const float *b, size_t count) {
    return count == 0 || memcmp(a, b, count * sizeof(float)) == 0;
}

static bool same_weights(const mesh_entry *a, const mesh_entry *b) {
    const ingot_channel *x = &a->weight_track, *y = &b->weight_track;
    size_t count = a->primitive.target_count, per_key = x->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
    return count == b->primitive.target_count && same_floats(a->weights, b->weights, count) &&
           x->key_count == y->key_count && x->interpolation == y->interpolation &&
           same_floats(x->times, y->times, x->key_count) &&
           same_floats(x->values, y->values, x->key_count * per_key * count);
}

// The mesh goes on its bone, or on a new child where the bone is the root or has one already.
static bool start_mesh(mesh_reader *meshes, const mesh_entry *entry) {
    cnj_reader *reader = meshes->reader;
    arena *result = &reader->work->result;
    uint32_t node = (uint32_t)entry->bone, target_count = entry->primitive.target_count;
    if (node == 0 || cnj_node(reader, node)->mesh != INGOT_NONE) {
        node = ingot__cnj_add_node(reader, entry->name, node, NULL);
    }
    const char **target_names = NEW(result, const char *, target_count);
    ingot_mesh *mesh = APPEND(result, &reader->meshes, ingot_mesh);
    if (node == INGOT_NONE || !target_names || !mesh) return false;
    for (uint32_t t = 0; t < target_count; t++) target_names[t] = "";
    *mesh = (ingot_mesh){entry->name, "", "", NULL, target_names, entry->weights, .target_count = target_count};
    cnj_node(reader, node)->mesh = (uint32_t)reader->meshes.count - 1;
    cnj_node(reader, node)->weights = entry->weights;
    meshes->first_part = *entry;
    meshes->node = node;
    if (entry->weight_track.key_count == 0) return true;
    ingot_channel *channel = APPEND(result, &reader->weight_channels, ingot_channel);
    if (!channel) return false;
    *channel = entry->weight_track;
    channel->object = node;
    return true;
}

static bool add_cnj_part(mesh_reader *meshes, mesh_entry *entry) {
    static const uint32_t uv_sets[CNJ_UV_CHANNELS] = {0, 1};
    cnj_reader *reader = meshes->reader;
    bool continues = entry->part_of >= 0 && entry->part_of == meshes->first_part.part_of;
    if (continues) entry->bone = meshes->first_part.bone;
    // The primitives of a mesh share its weights, so a part with others becomes a mesh of its own.
    if (!(continues && same_weights(entry, &meshes->first_part)) && !start_mesh(meshes, entry)) return false;
    if (entry->format.layout->joints) {
        uint32_t skin = ingot__cnj_skin_on(reader, (uint32_t)entry->bone);
        if (skin == INGOT_NONE) return false;
        cnj_node(reader, meshes->node)->skin = skin;
    }
    ingot_mesh *mesh = (ingot_mesh *)reader->meshes.items + reader->meshes.count - 1;
    ingot_primitive *primitive = APPEND(&reader->work->result, &reader->primitives, ingot_primitive);
    if (!primitive) return false;
    *primitive = entry->primitive;
    primitive->source_index = mesh->primitive_count++;
    meshes->primitive_of_entry[entry->field->index] = (uint32_t)reader->primitives.count - 1;
    return ingot__cnj_read_material(reader, entry->field, entry->format.layout, uv_sets, &primitive->material);
}

static bool same_values(const ingot_attribute *a, const ingot_attribute *b, uint32_t vertex_count) {
    size_t size = ingot__component_size(a->component_type) * a->component_count * vertex_count;
    return a->data == b->data || memcmp(a->data, b->data, size) == 0;
}

static bool same_movement(const ingot_primitive *a, const ingot_primitive *b) {
    if (a->vertex_count != b->vertex_count || a->index_count != b->index_count || a->topology != b->topology ||
        a->target_count != b->target_count || a->influence_set_count != b->influence_set_count ||
        memcmp(a->indices, b->indices, a->index_count * sizeof *a->indices) != 0) {
        return false;
    }
    for (uint32_t t = 0; t < a->target_count; t++) {
        const ingot_morph_delta *x = ingot_target_delta(&a->targets[t], INGOT_SEMANTIC_POSITION, 0);
        const ingot_morph_delta *y = ingot_target_delta(&b->targets[t], INGOT_SEMANTIC_POSITION, 0);
        if (x && y ? !same_floats(x->values, y->values, 3 * (size_t)x->count) : x != y) return false;
    }
    return true;
}

// Finds or adds a set of `base` with these UVs.
static bool share_uvs(cnj_reader *reader, ingot_primitive *base, const ingot_attribute *uvs, uint32_t *set) {
    const ingot_attribute *known;
    for (*set = 0; (known = ingot_primitive_attribute(base, INGOT_SEMANTIC_TEXCOORD, *set)); ++*set) {
        if (same_values(known, uvs, base->vertex_count)) return true;
    }
    ingot_attribute added = ingot__standard_attribute(reader->work, INGOT_SEMANTIC_TEXCOORD, *set, uvs->data);
    return added.name && ingot__primitive_put_attribute(reader->work, base, added);
}

// A variant has vertices of its own in the file, but only a material in the model: the base takes over the UVs and
// whatever else it lacks.
static bool merge_vertices(cnj_reader *reader, const mesh_entry *entry, ingot_primitive *base, uint32_t *uv_sets) {
    const ingot_primitive *variant = &entry->primitive;
    bool fits = same_movement(base, variant) && !base->colors == !variant->colors;
    for (uint32_t i = 0; fits && i < variant->attribute_count; i++) {
        const ingot_attribute *own = &variant->attributes[i], *known = ingot_primitive_named_attribute(base, own->name);
        if (own->semantic == INGOT_SEMANTIC_TEXCOORD) {
            if (!share_uvs(reader, base, own, &uv_sets[own->set])) return false;
        } else if (!known) {
            if (!ingot__primitive_put_attribute(reader->work, base, *own)) return false;
        } else if (own->semantic != INGOT_SEMANTIC_TANGENT) {
            fits = same_values(known, own, base->vertex_count);
        } else if (!same_values(known, own, base->vertex_count)) {
            place where = AT("/meshes/#/vertices", (uint32_t)entry->field->index);
            ingot__note_that(&reader->builder->report, FINDING(REPORT_TANGENTS_DISCARDED, where),
                             "A variant's own tangents were discarded for those of its base.");
        }
    }
    if (fits) return true;
    cnj_field vertices = ingot__cnj_member(entry->field, "vertices");
    ingot__cnj_set_error(&vertices, INGOT_ERROR_UNSUPPORTED,
                         "this variant has other geometry than entry %lld; a variant may change only material and UVs",
                         (long long)entry->variant_of);
    return false;
}

static bool add_variant(mesh_reader *meshes, const mesh_entry *entry) {
    cnj_reader *reader = meshes->reader;
    uint32_t base = meshes->primitive_of_entry[entry->variant_of], key[] = {base, (uint32_t)entry->variant};
    meshes->primitive_of_entry[entry->field->index] = INGOT_NONE;
    if (base == INGOT_NONE) {
        cnj_field field = ingot__cnj_member(entry->field, "variantOf");
        return CNJ_INVALID(&field, "entry %lld is itself a variant", (long long)entry->variant_of);
    }
    uint32_t *earlier = ingot__table_entry(&reader->work->scratch, &meshes->mapped_variants, key, sizeof key);
    if (!earlier) return false;
    if (*earlier != INGOT_NONE) {
        cnj_field field = ingot__cnj_member(entry->field, "materialVariant");
        return CNJ_INVALID(&field, "entry %u already gives this variant of the same base", *earlier);
    }
    *earlier = (uint32_t)entry->field->index;
    uint32_t uv_sets[CNJ_UV_CHANNELS] = {0};
    ingot_variant_mapping *mapping = APPEND(&reader->work->result, &meshes->mappings[base], ingot_variant_mapping);
    if (!mapping) return false;
    mapping->variant = (uint32_t)entry->variant;
    return merge_vertices(reader, entry, (ingot_primitive *)reader->primitives.items + base, uv_sets) &&
           ingot__cnj_read_material(reader, entry->field, entry->format.layout, uv_sets, &mapping->material);
}

static int compare_mappings(const void *a, const void *b) {
    uint32_t x = ((const ingot_variant_mapping *)a)->variant, y = ((const ingot_variant_mapping *)b)->variant;
    return (x > y) - (x < y);
}

static bool finish_meshes(const mesh_reader *meshes) {
    cnj_reader *reader = meshes->reader;
    ingot_primitive *primitives = reader->primitives.items;
    for (size_t i = 0; i < reader->primitives.count; i++) {
        const list *mappings = &meshes->mappings[i];
        if (mappings->count) qsort(mappings->items, mappings->count, sizeof(ingot_variant_mapping), compare_mappings);
        primitives[i].variant_mappings = mappings->items;
        primitives[i].variant_mapping_count = (uint32_t)mappings->count;
        if (!ingot__cnj_finish_geometry(reader, &primitives[i])) return false;
    }
    for (size_t i = 0; i < reader->meshes.count; i++) {
        ingot_mesh *mesh = (ingot_mesh *)reader->meshes.items + i;
        mesh->primitives = primitives;
        primitives += mesh->primitive_count;
        ingot__mesh_measure(mesh);
    }
    bool skeleton_is_unused = reader->skeleton.joint_count > 0 && reader->skins.count == 0;
    return !skeleton_is_unused || ingot__cnj_skin_on(reader, 0) != INGOT_NONE;
}

bool ingot__cnj_read_meshes(cnj_reader *reader, const cnj_field *root) {
    job *work = reader->work;
    cnj_field array;
    if (!ingot__cnj_require(root, "meshes") || !ingot__cnj_array(root, "meshes", &array)) return false;
    size_t count = ingot_json_count(array.json);
    if (!CHECK_LIMIT(work, &reader->builder->limits, primitives, count, AT_POINTER("/meshes"))) return false;
    mesh_reader meshes = {reader, NEW(&work->scratch, uint32_t, count), NEW_ZEROED(&work->scratch, list, count),
                          .first_part = {.part_of = -1}};
    if (!meshes.primitive_of_entry || !meshes.mappings) return false;
    for (cnj_elements each = cnj_iterate(&array); ingot__cnj_next(&each);) {
        mesh_entry entry;
        if (!ingot__job_progress(work, (float)each.field.index / (float)count) ||
            !read_entry(reader, &each.field, &entry) ||
            !(entry.variant < 0 ? add_cnj_part(&meshes, &entry) : add_variant(&meshes, &entry))) {
            return false;
        }
    }
    return finish_meshes(&meshes);
}
