// Imports EXT_mesh_gpu_instancing. A node's TRANSLATION, ROTATION and SCALE attributes are composed into a matrix for
// each copy, and its other attributes are kept as they are.
#include "base/checked.h"
#include "base/vector.h"
#include "gltf/extensions.h"
#include "import/importer.h"

// What an instance attribute is.
enum {
    INSTANCE_TRANSLATION,
    INSTANCE_ROTATION,
    INSTANCE_SCALE,
    INSTANCE_CUSTOM
};

static size_t part_of(const doc_attribute *attribute) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    size_t part = 0;
    while (part < INSTANCE_CUSTOM && strcmp(ingot__attribute_name(attribute), names[part]) != 0) part++;
    return part;
}

static stream_use instance_use(size_t part) {
    return part == INSTANCE_ROTATION ? USE_ROTATION_KEYS : USE_INSTANCE_DATA;
}

// The node's instance attributes, or NULL if it has none or no mesh.
static const doc_attributes *attributes_of(const doc_node *node) {
    return node->mesh != INGOT_NONE && node->instancing && node->instancing->count > 0 ? node->instancing : NULL;
}

// The attributes should be of one length. If they are not, the shortest counts.
static uint32_t copy_count(const document *doc, const doc_attributes *attributes) {
    uint32_t count = UINT32_MAX;
    for (uint32_t i = 0; i < attributes->count; i++)
        count = MIN(count, doc->accessors.at[attributes->at[i].accessor]->count);
    return count;
}

bool ingot__plan_instancing(importer *import) {
    const document *doc = import->doc;
    if (!has_extension(doc, ID_EXT_mesh_gpu_instancing)) return true;
    uint64_t copies = 0, primitives = 0;
    for (uint32_t n = 0; n < doc->nodes.count; n++) {
        const doc_attributes *attributes = attributes_of(doc->nodes.at[n]);
        if (!attributes) continue;
        for (uint32_t i = 0; i < attributes->count; i++) {
            if (!ingot__streams_plan(&import->streams, attributes->at[i].accessor,
                                     instance_use(part_of(&attributes->at[i]))))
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
static bool read_instance_attributes(importer *import, ingot_instancing *copies, const float *parts[INSTANCE_CUSTOM],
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
        if (!ingot__stream_get(import->report, &import->streams, &values, attribute->accessor, instance_use(part)))
            return false;
        if (copies->count == 0) continue;
        if (!values.data || (part != INSTANCE_CUSTOM && (values.width != (part == INSTANCE_ROTATION ? 4U : 3U) ||
                                                         values.component_type != INGOT_FLOAT))) {
            return FAIL(import->work, INGOT_ERROR_INVALID, where,
                        "/accessors/%u is not of the type that this attribute needs", (unsigned)attribute->accessor);
        }
        if (values.count > copies->count) NOTE(import->report, REPORT_ATTRIBUTE_TRIMMED, where, .detail = name);
        if (part != INSTANCE_CUSTOM) {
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
    const float *parts[INSTANCE_CUSTOM] = {0};
    ingot_mat4 *matrices = NEW(&import->work->result, ingot_mat4, copies->count);
    if (!matrices || !read_instance_attributes(import, copies, parts, source_index)) return false;
    copies->matrices = matrices;
    for (size_t i = 0; i < copies->count; i++) {
        ingot_transform transform = IDENTITY_TRANSFORM;
        if (parts[INSTANCE_TRANSLATION]) transform.translation = ((const ingot_vec3 *)parts[INSTANCE_TRANSLATION])[i];
        if (parts[INSTANCE_ROTATION])
            transform.rotation = ingot__quat_normalize(((const ingot_quat *)parts[INSTANCE_ROTATION])[i]);
        if (parts[INSTANCE_SCALE]) transform.scale = ((const ingot_vec3 *)parts[INSTANCE_SCALE])[i];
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
    for (uint32_t node = 0; has_extension(import->doc, ID_EXT_mesh_gpu_instancing) && node < model->node_count;
         node++) {
        if (!attributes_of(import->doc->nodes.at[model->nodes[node].source_index])) continue;
        ingot_instancing *copies = APPEND(&import->work->result, &all, ingot_instancing);
        if (!copies || !import_copies(import, copies, node)) return false;
    }
    model->instancings = all.items;
    model->instancing_count = (uint32_t)all.count;
    return true;
}
