// EXT_mesh_gpu_instancing: a matrix and the custom attributes for each copy.
#include "base/checked.h"
#include "base/vector.h"
#include "gltf/extensions.h"
#include "import/importer.h"

enum {
    TRANSLATIONS,
    ROTATIONS,
    SCALES,
    CUSTOM
};

static size_t part_of(const doc_attribute *attribute) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    size_t part = 0;
    while (part < CUSTOM && strcmp(ingot__attribute_name(attribute), names[part]) != 0) part++;
    return part;
}

static stream_use use_of(size_t part) {
    return part == ROTATIONS ? USE_ROTATION_KEYS : USE_INSTANCE_DATA;
}

// NULL unless there is something to copy.
static const doc_attributes *attributes_of(const doc_node *node) {
    return node->mesh != INGOT_NONE && node->instancing && node->instancing->count > 0 ? node->instancing : NULL;
}

static uint32_t copy_count(const document *doc, const doc_attributes *attributes) {
    uint32_t count = UINT32_MAX;
    for (uint32_t i = 0; i < attributes->count; i++)
        count = MIN(count, doc->accessors.at[attributes->at[i].accessor]->count);
    return count;
}

bool ingot__plan_instancing(importer *import) {
    const document *doc = import->doc;
    import->has_instancing = doc->extensions_met >> ID_EXT_mesh_gpu_instancing & 1;
    uint64_t copies = 0, primitives = 0;
    for (uint32_t n = 0; import->has_instancing && n < doc->nodes.count; n++) {
        const doc_attributes *attributes = attributes_of(doc->nodes.at[n]);
        if (!attributes) continue;
        for (uint32_t i = 0; i < attributes->count; i++) {
            if (!ingot__streams_plan(&import->streams, attributes->at[i].accessor, use_of(part_of(&attributes->at[i]))))
                return false;
        }
        copies += copy_count(doc, attributes);
        primitives = saturating_add(primitives, (uint64_t)copy_count(doc, attributes) *
                                                    doc->meshes.at[doc->nodes.at[n]->mesh]->primitives.count);
    }
    uint64_t size = saturating_multiply(copies, sizeof(ingot_mat4) + sizeof(ingot_instance));
    import->streams.allocated_size = saturating_add(import->streams.allocated_size, size);
    return CHECK_LIMIT(import->work, &import->builder->limits, primitive_instances, primitives, AT_POINTER("/nodes"));
}

// Sorts the node's attributes into the parts of a transform and the custom ones.
static bool read_attributes(importer *import, ingot_instancing *copies, const float *parts[CUSTOM],
                            uint32_t source_index) {
    const doc_attributes *attributes = import->doc->nodes.at[source_index]->instancing;
    ingot_attribute *custom = NEW(&import->work->result, ingot_attribute, attributes->count);
    if (!custom) return false;
    copies->attributes = custom;
    for (const doc_attribute *attribute = attributes->at; attribute < attributes->at + attributes->count; attribute++) {
        size_t part = part_of(attribute);
        const char *name = ingot__attribute_name(attribute);
        place where = AT_KEY(name, "/nodes/#/extensions/EXT_mesh_gpu_instancing/attributes", source_index);
        stream values;
        if (!ingot__stream_get(import->report, &import->streams, &values, attribute->accessor, use_of(part)))
            return false;
        if (copies->count == 0) continue;
        if (!values.data || (part != CUSTOM &&
                             (values.width != (part == ROTATIONS ? 4U : 3U) || values.component_type != INGOT_FLOAT))) {
            return FAIL(import->work, INGOT_ERROR_INVALID, where,
                        "/accessors/%u is not of the type that this attribute needs", (unsigned)attribute->accessor);
        }
        if (values.count > copies->count) NOTE(import->report, REPORT_ATTRIBUTE_TRIMMED, where, .detail = name);
        if (part != CUSTOM) {
            parts[part] = values.data;
        } else {
            custom[copies->attribute_count++] = (ingot_attribute){
                name, values.data, INGOT_SEMANTIC_CUSTOM, 0, values.component_type, values.width, false};
        }
    }
    return true;
}

static bool import_copies(importer *import, ingot_instancing *copies, uint32_t node) {
    uint32_t source_index = import->model->nodes[node].source_index;
    *copies = (ingot_instancing){.node = node,
                                 .count = copy_count(import->doc, import->doc->nodes.at[source_index]->instancing)};
    if (import->model->nodes[node].skin != INGOT_NONE)
        NOTE(import->report, REPORT_SKINNED_INSTANCING, AT("/nodes/#", source_index));
    const float *parts[CUSTOM] = {0};
    ingot_mat4 *matrices = NEW(&import->work->result, ingot_mat4, copies->count);
    if (!matrices || !read_attributes(import, copies, parts, source_index)) return false;
    copies->matrices = matrices;
    for (size_t i = 0; i < copies->count; i++) {
        ingot_transform transform = IDENTITY_TRANSFORM;
        if (parts[TRANSLATIONS]) transform.translation = ((const ingot_vec3 *)parts[TRANSLATIONS])[i];
        if (parts[ROTATIONS]) transform.rotation = ingot__quat_normalize(((const ingot_quat *)parts[ROTATIONS])[i]);
        if (parts[SCALES]) transform.scale = ((const ingot_vec3 *)parts[SCALES])[i];
        matrix_compose(&matrices[i], &transform);
        if (matrix_is_finite(&matrices[i])) continue;
        return FAIL(import->work, INGOT_ERROR_INVALID, AT("/nodes/#", source_index),
                    "the scale of its instance %zu is too large for a float", i);
    }
    return true;
}

bool ingot__import_instancing(importer *import) {
    ingot_model *model = import->model;
    list all = {0};
    for (uint32_t node = 0; import->has_instancing && node < model->node_count; node++) {
        if (!attributes_of(import->doc->nodes.at[model->nodes[node].source_index])) continue;
        ingot_instancing *copies = APPEND(&import->work->result, &all, ingot_instancing);
        if (!copies || !import_copies(import, copies, node)) return false;
    }
    model->instancings = all.items;
    model->instancing_count = (uint32_t)all.count;
    return true;
}
