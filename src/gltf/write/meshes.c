// Exports meshes: attributes under names that glTF allows, indices, morph targets and variant mappings.
#include <stdio.h>
#include <stdlib.h>

#include "gltf/write/exporter.h"
#include "ingot/extras.h"
#include "ingot/writer.h"
#include "model/derive.h"

enum {
    // A gap below this UV set is filled. The reader takes only so many attributes.
    MOST_FILLED_UV_SETS = 256
};

// An attribute of the model, under the name that it has in the file.
typedef struct named_attribute {
    ingot_attribute as_written;
    const ingot_attribute *source;
} named_attribute;

typedef struct primitive_export {
    exporter *out;
    const ingot_primitive *source;
    place where;
    list attributes;  // Of named_attribute.
} primitive_export;

static bool name_attribute(primitive_export *state, const ingot_attribute *source, ingot_attribute as_written) {
    named_attribute *added = APPEND(&state->out->work->scratch, &state->attributes, named_attribute);
    if (added) *added = (named_attribute){as_written, source};
    return added && as_written.name;
}

// Underscores go before the name until it is one that the primitive does not have.
static bool name_as_custom(primitive_export *state, const ingot_attribute *source) {
    ingot_attribute renamed = *source;
    do {
        size_t size = strlen(renamed.name) + 2;
        char *name = NEW(&state->out->work->scratch, char, size);
        if (!name) return false;
        (void)snprintf(name, size, "_%s", renamed.name);
        renamed.name = name;
    } while (ingot_primitive_named_attribute(state->source, renamed.name));
    renamed.semantic = INGOT_SEMANTIC_CUSTOM;
    renamed.set = 0;
    ingot__note_that(state->out->report, FINDING(REPORT_CHANGED_FOR_GLTF, state->where, .detail = source->name),
                     "The attribute %.100s is now %.100s, since glTF does not allow its name.", source->name,
                     renamed.name);
    return name_attribute(state, source, renamed);
}

static int compare_written_attributes(const void *left, const void *right) {
    const ingot_attribute *a = left, *b = right;
    if (a->semantic != b->semantic) return a->semantic < b->semantic ? -1 : 1;
    return a->set != b->set ? (a->set < b->set ? -1 : 1) : strcmp(a->name, b->name);
}

// Sets must be numbered without gaps. Materials name UV sets, so those are filled with the next one. Influences move
// up. A colour set would then tint the surface, so it becomes a custom attribute.
static bool name_attributes(primitive_export *state) {
    job *work = state->out->work;
    uint32_t next_set[INGOT_SEMANTIC_CUSTOM + 1] = {0};
    for (uint32_t i = 0; i < state->source->attribute_count; i++) {
        const ingot_attribute *source = &state->source->attributes[i];
        uint32_t *set = &next_set[source->semantic];
        bool succeeded = true;
        if (source->semantic == INGOT_SEMANTIC_CUSTOM) {
            bool is_allowed = source->name[0] == '_' || strchr(source->name, ':');
            succeeded = is_allowed ? name_attribute(state, source, *source) : name_as_custom(state, source);
        } else if (source->semantic == INGOT_SEMANTIC_COLOR && source->set != *set) {
            succeeded = name_as_custom(state, source);
        } else {
            bool is_uv = source->semantic == INGOT_SEMANTIC_TEXCOORD;
            if (is_uv && source->set > MOST_FILLED_UV_SETS) *set = source->set;
            for (uint32_t last = is_uv ? source->set : *set; succeeded && *set <= last; ++*set)
                succeeded = name_attribute(state, source,
                                           ingot__standard_attribute(work, source->semantic, *set, source->data));
        }
        if (!succeeded) return false;
    }
    assert(state->attributes.items);  // There are always positions.
    qsort(state->attributes.items, state->attributes.count, sizeof(named_attribute), compare_written_attributes);
    return true;
}

static bool export_attributes(const primitive_export *state, doc_attributes *attributes) {
    const named_attribute *named = state->attributes.items;
    attributes->count = (uint32_t)state->attributes.count;
    attributes->at = NEW(&state->out->work->scratch, doc_attribute, attributes->count);
    for (uint32_t i = 0; attributes->at && i < attributes->count; i++) {
        const ingot_attribute *each = &named[i].as_written;
        ingot_accessor values = {each->data, state->source->vertex_count, each->component_count, each->component_type,
                                 false};
        attributes->at[i] = (doc_attribute){
            each->name, .accessor = ingot__add_accessor_of(state->out, (array_role)each->semantic, values)};
    }
    return attributes->at != NULL;
}

static const ingot_morph_delta *delta_named(const ingot_morph_target *target, const char *name) {
    for (uint32_t i = 0; i < target->delta_count; i++) {
        if (strcmp(target->deltas[i].name, name) == 0) return &target->deltas[i];
    }
    return NULL;
}

// A target may not be empty, and three.js misreads one that lacks a position, normal or colour which another has. So
// those get accessors of zeros, which take no bytes.
static bool export_targets(const primitive_export *state, doc_primitive *primitive) {
    exporter *out = state->out;
    const ingot_primitive *source = state->source;
    const named_attribute *named = state->attributes.items;
    uint32_t always_written = 0;
    for (uint32_t t = 0; t < source->target_count; t++) {
        if (source->targets[t].delta_count == 0) always_written |= 1U << INGOT_SEMANTIC_POSITION;
        for (uint32_t d = 0; d < source->targets[t].delta_count; d++)
            always_written |= 1U << source->targets[t].deltas[d].semantic;
    }
    always_written &= 1U << INGOT_SEMANTIC_POSITION | 1U << INGOT_SEMANTIC_NORMAL | 1U << INGOT_SEMANTIC_COLOR;
    list targets = {0};
    for (uint32_t t = 0; t < source->target_count; t++) {
        doc_attributes deltas = {NEW(&out->work->scratch, doc_attribute, source->targets[t].delta_count + 3U), 0};
        for (size_t i = 0; deltas.at && i < state->attributes.count; i++) {
            const ingot_attribute *moved = &named[i].as_written;
            bool is_filler = moved->semantic == INGOT_SEMANTIC_TEXCOORD && moved->set != named[i].source->set;
            const ingot_morph_delta *delta = is_filler ? NULL : delta_named(&source->targets[t], named[i].source->name);
            if (!delta && (moved->set > 0 || !(always_written >> moved->semantic & 1))) continue;
            deltas.at[deltas.count++] =
                (doc_attribute){moved->name, .accessor = ingot__add_deltas(out, moved, delta, source->vertex_count)};
        }
        if (!deltas.at || !ADD_OBJECT(out, &targets, doc_morph_target, .deltas = deltas)) return false;
    }
    primitive->targets.at = targets.items;
    primitive->targets.count = source->target_count;
    return true;
}

static int compare_by_material(const void *left, const void *right) {
    const ingot_variant_mapping *a = left, *b = right;
    if (a->material != b->material) return a->material < b->material ? -1 : 1;
    return (a->variant > b->variant) - (a->variant < b->variant);
}

static bool export_mappings(exporter *out, doc_primitive *primitive, const ingot_primitive *source) {
    uint32_t count = source->variant_mapping_count;
    if (count == 0) return true;
    ingot_variant_mapping *sorted =
        NEW_COPY(&out->work->scratch, ingot_variant_mapping, source->variant_mappings, count);
    if (!sorted) return false;
    qsort(sorted, count, sizeof *sorted, compare_by_material);
    list mappings = {0};
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && sorted[end].material == sorted[begin].material) end++;
        index_list *variants = ingot__index_list(out, end - begin);
        if (!variants || !ADD_OBJECT(out, &mappings, doc_mapping, variants, sorted[begin].material)) return false;
        for (uint32_t i = begin; i < end; i++) variants->values[i - begin] = sorted[i].variant;
    }
    primitive->mappings.at = mappings.items;
    primitive->mappings.count = (uint32_t)mappings.count;
    return true;
}

static bool needs_indices(const ingot_primitive *primitive) {
    if (!(primitive->generated & INGOT_GENERATED_INDICES) || primitive->index_count != primitive->vertex_count)
        return true;
    uint32_t i = 0;
    while (i < primitive->index_count && primitive->indices[i] == i) i++;
    return i < primitive->index_count;
}

static bool export_primitive(exporter *out, list *primitives, const ingot_primitive *source, uint32_t mesh) {
    primitive_export state = {out, source, .where = AT("/meshes/#/primitives/#", mesh, source->source_index)};
    bool has_triangles = source->topology == INGOT_TOPOLOGY_TRIANGLES;
    doc_primitive *primitive =
        ADD_OBJECT(out, primitives, doc_primitive, .extras = source->extras, .indices = INGOT_NONE,
                   .material = source->material < object_count(out, IN_MATERIALS) ? source->material : INGOT_NONE,
                   .mode = has_triangles ? INGOT_MODE_TRIANGLES : source->topology - 1U);
    if (!primitive || !name_attributes(&state) || !export_attributes(&state, &primitive->attributes)) return false;
    if (needs_indices(source)) {
        primitive->indices =
            ingot__add_accessor_of(out, has_triangles ? ROLE_TRIANGLES : ROLE_INDICES,
                                   (ingot_accessor){source->indices, source->index_count, 1, INGOT_UINT32, false});
    }
    primitive->extensions = ingot__pass_extensions(out, source->extensions, state.where, source);
    return export_targets(&state, primitive) && export_mappings(out, primitive, source) && !out->failed;
}

typedef struct text_sink {
    exporter *out;
    list text;
} text_sink;

static bool collect_text(void *user, const void *data, size_t size) {
    text_sink *to = user;
    if (!ingot__list_reserve(&to->out->work->scratch, &to->text, to->text.count + size + 1, 1)) return false;
    memcpy((char *)to->text.items + to->text.count, data, size);
    to->text.count += size;
    ((char *)to->text.items)[to->text.count] = 0;
    return true;
}

// Target names are in the extras already, unless they came from elsewhere.
static const char *extras_with_target_names(exporter *out, const ingot_mesh *mesh) {
    bool has_names = false;
    for (uint32_t i = 0; i < mesh->target_count; i++) has_names |= *mesh->target_names[i] != 0;
    if (!has_names || (*mesh->extras && *mesh->extras != '{') ||
        ingot_extras_find(mesh->extras, "/targetNames").type != INGOT_JSON_ABSENT)
        return mesh->extras;
    text_sink member = {.out = out};
    ingot_writer writer;
    ingot_writer_start(&writer, (ingot_sink){collect_text, &member}, 0);
    ingot_write_bytes(&writer, "\"targetNames\":", strlen("\"targetNames\":"));
    ingot_write_begin_array(&writer, NULL);
    for (uint32_t i = 0; i < mesh->target_count; i++) ingot_write_string(&writer, NULL, mesh->target_names[i]);
    ingot_write_end_array(&writer);
    out->failed |= !ingot_writer_finish(&writer, NULL);
    if (out->failed || !member.text.items) return "";
    ((char *)member.text.items)[member.text.count - 1] = 0;  // The line break.
    return ingot__with_member(out, mesh->extras, member.text.items);
}

typedef enum mesh_part {
    WHOLE_MESH,
    SKINNED_PART,
    RIGID_PART
} mesh_part;

static bool export_mesh(exporter *out, uint32_t index, mesh_part part) {
    const ingot_mesh *source = &out->model->meshes[index];
    planned_mesh *planned = ADD_OBJECT(out, &out->objects[IN_MESHES], planned_mesh, .mesh.name = source->name);
    if (!planned || !(planned->sources = NEW(&out->work->scratch, const ingot_primitive *, source->primitive_count)))
        return false;
    list primitives = {0};
    for (const ingot_primitive *each = source->primitives; each < source->primitives + source->primitive_count;
         each++) {
        if (part == (each->influence_set_count > 0 ? RIGID_PART : SKINNED_PART)) continue;
        planned->sources[primitives.count] = each;
        planned->level_count = MAX(planned->level_count, each->lod_count);
        if (!export_primitive(out, &primitives, each, index)) return false;
    }
    doc_mesh *mesh = &planned->mesh;
    mesh->primitives.at = primitives.items;
    mesh->primitives.count = (uint32_t)primitives.count;
    mesh->extras = extras_with_target_names(out, source);
    mesh->extensions = ingot__pass_extensions(out, source->extensions, AT("/meshes/#", index), NULL);
    bool has_weights = false;
    for (uint32_t i = 0; i < source->target_count; i++) has_weights |= source->weights[i] != 0;
    if (has_weights) mesh->weights = ingot__float_list(out, source->weights, source->target_count);
    return true;
}

static bool is_partly_skinned(const ingot_mesh *mesh) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) count += mesh->primitives[i].influence_set_count > 0;
    return count > 0 && count < mesh->primitive_count;
}

bool ingot__export_meshes(exporter *out) {
    const ingot_model *model = out->model;
    bool *is_split = NEW_ZEROED(&out->work->scratch, bool, model->mesh_count);
    if (!is_split) return false;
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].skin != INGOT_NONE) is_split[model->nodes[i].mesh] = true;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        is_split[i] = is_split[i] && is_partly_skinned(&model->meshes[i]);
        if (out->meshes[i].mesh != INGOT_NONE && !export_mesh(out, i, is_split[i] ? SKINNED_PART : WHOLE_MESH))
            return false;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (!is_split[i]) continue;
        out->meshes[i].rigid_mesh = object_count(out, IN_MESHES);
        if (!export_mesh(out, i, RIGID_PART)) return false;
    }
    return true;
}
