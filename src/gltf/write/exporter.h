// What the stages of the glTF writer share. It is the reader run backwards: a model becomes a document, and the schema
// tables turn that into JSON. export.c lists the stages.
#ifndef INGOT_GLTF_WRITE_EXPORTER_H
#define INGOT_GLTF_WRITE_EXPORTER_H

#include "codec/exact_form.h"
#include "gltf/extensions.h"
#include "ingot/gltf.h"
#include "model/builder.h"

// A run of a file's bytes, in the model or in the job's result.
typedef struct file_piece {
    const void *data;
    size_t size;
} file_piece;

typedef struct piece_list {
    list pieces;  // In the job's result.
    uint64_t size;
} piece_list;

typedef struct planned_file {
    const char *name;
    piece_list content;
} planned_file;

typedef enum data_part {
    PART_GEOMETRY,
    PART_KEYS,
    PART_IMAGES,
    DATA_PART_COUNT
} data_part;

// What an array is for. That decides the formats that it may take, and the arrays that it shares a view with.
typedef enum array_role {
    // The attributes, in the order of ingot_semantic.
    ROLE_POSITIONS,
    ROLE_NORMALS,
    ROLE_TANGENTS,
    ROLE_UVS,
    ROLE_COLORS,
    ROLE_JOINTS,
    ROLE_WEIGHTS,
    ROLE_CUSTOM,
    ROLE_POSITION_DELTAS,
    ROLE_OTHER_DELTAS,
    ROLE_SPARSE_VALUES,
    ROLE_SPARSE_INDICES,
    ROLE_TRIANGLES,
    ROLE_INDICES,  // Of points or lines.
    ROLE_INVERSE_BINDS,
    ROLE_INSTANCE_DATA,
    ROLE_KEPT,  // One of the source's own, for an extension that is passed through.
    ROLE_TIMES,
    // The keys, in the order of ingot_property.
    ROLE_TRANSLATION_KEYS,
    ROLE_ROTATION_KEYS,
    ROLE_SCALE_KEYS,
    ROLE_WEIGHT_KEYS,
    ROLE_OTHER_KEYS,
    ROLE_VISIBILITY_KEYS,
    ARRAY_ROLE_COUNT
} array_role;

// A buffer view with its bytes.
typedef struct planned_view {
    doc_view view;
    piece_list content;
    data_part part;
    meshopt_stream stream;  // How it can be compressed. A stride of 0 means not at all.
} planned_view;

// A mesh of the model as meshes of the file. Its primitives without influences cannot share one with a skin's.
typedef struct mesh_mapping {
    uint32_t mesh, rigid_mesh;  // Either may be INGOT_NONE.
} mesh_mapping;

// The nodes of the file that have those two meshes of a model's node.
typedef struct mesh_holders {
    uint32_t nodes[2];
    uint32_t animated;  // A bit for each of the node's properties that a channel moves.
} mesh_holders;

// These two add to what the document holds.
typedef struct planned_node {
    doc_node node;
    uint32_t first_level, level_count;  // The nodes of its MSFT_lod.
    bool omits_levels;                  // MSFT_lod may not stand in for it, and its mesh may not move to another.
} planned_node;

typedef struct planned_mesh {
    doc_mesh mesh;
    const ingot_primitive **sources;
    uint32_t first_level, level_count;  // The meshes of its levels of detail. The first is 0 until they are made.
} planned_mesh;

typedef struct exporter {
    model_builder builder;  // With a copy of the model, which the first stages make fit for glTF.
    job *work;
    report_builder *report;
    ingot_model *model;
    const ingot_gltf_options *options;
    const char *name, *stem;  // The main file's, with and without its extension.
    bool is_glb;
    bool failed;  // A function that returns no status of its own has set the job's error.

    document doc;
    list objects[COLLECTION_COUNT], animations;  // Of pointers, which become the document's lists.
    // From the model's indices to the file's. What glTF cannot hold is INGOT_NONE, and moves the rest up.
    mesh_mapping *meshes;
    uint32_t *skins, *images;
    uint32_t renumbered;  // A bit for each collection in which that has happened.
    bool omits_default_material;
    mesh_holders *holders;

    table accessor_by_address, accessor_by_content, open_views, kept_views;
    keyed_list annotations;   // Of ingot_annotation, by the pointer in the new file.
    keyed_list passed_names;  // Of passed_name.
    uint64_t used, required;  // A bit for each row of the registry.

    piece_list binary, json;
    list files;  // Of planned_file, in the job's result.
    uint64_t part_sizes[DATA_PART_COUNT];
} exporter;

// An extension that the source has in use.
typedef struct passed_name {
    const char *name;
    bool is_written, is_dropped;
} passed_name;

// The stages, in order.
bool ingot__scale_colliders(exporter *out);
bool ingot__conform_meshes(exporter *out);
bool ingot__conform_clips(exporter *out);
bool ingot__start_passing(exporter *out);
bool ingot__export_materials(exporter *out);
bool ingot__export_cameras_and_lights(exporter *out);
bool ingot__export_meshes(exporter *out);
bool ingot__export_nodes(exporter *out);
bool ingot__export_lods(exporter *out);
bool ingot__export_clips(exporter *out);
bool ingot__export_annotations(exporter *out);
bool ingot__export_images(exporter *out);
bool ingot__lay_out_buffers(exporter *out);
bool ingot__emit_document(exporter *out);

// Appends a copy to a list of pointers, and returns it.
void *ingot__add_object(exporter *out, list *objects, const void *object, size_t size);
#define ADD_OBJECT(out, objects, type, ...) \
    ((type *)ingot__add_object(out, objects, &(type){__VA_ARGS__}, sizeof(type)))

static inline uint32_t object_count(const exporter *out, collection in) {
    return (uint32_t)out->objects[in].count;
}

static inline void *object_at(const exporter *out, collection in, uint32_t index) {
    assert(index < object_count(out, in));
    return ((void **)out->objects[in].items)[index];
}

static inline void require_extension(exporter *out, extension_id id) {
    out->required |= (uint64_t)1 << id;
}

// The functions below report a failure only through `failed`.

const float_list *ingot__float_list(exporter *out, const float *values, uint32_t count);
index_list *ingot__index_list(exporter *out, uint32_t count);
// The bytes are not copied.
void ingot__add_piece(exporter *out, piece_list *to, const void *data, size_t size);
void ingot__add_pieces(exporter *out, piece_list *to, const piece_list *from);
void ingot__pad_pieces(exporter *out, piece_list *to, size_t alignment);
// A file of its own beside a .gltf, named by the stem and `suffix`. Returns its URI.
text_span ingot__add_sidecar(exporter *out, const char *suffix, piece_list content);

// These return an index in the file. Equal arrays of one role get one accessor. The values must last as the model does.
uint32_t ingot__add_accessor_of(exporter *out, array_role role, ingot_accessor values);
// Without `delta` it is all zeros.
uint32_t ingot__add_deltas(exporter *out, const ingot_attribute *moved, const ingot_morph_delta *delta,
                           uint32_t vertex_count);
uint32_t ingot__add_plain_view(exporter *out, const void *data, size_t size, data_part part);

static inline uint32_t add_float_accessor(exporter *out, array_role role, const void *values, uint32_t count,
                                          uint32_t width) {
    return ingot__add_accessor_of(out, role, (ingot_accessor){values, count, width, INGOT_FLOAT, false});
}

// An object's `extensions` as they can be written: without those that would be wrong in the new file, and with new
// indices for its views and accessors. `primitive` is the object, if it is one.
const char *ingot__pass_extensions(exporter *out, const char *json, place where, const ingot_primitive *primitive);
// Adds a member to the JSON text of an object, which may be empty.
const char *ingot__with_member(exporter *out, const char *object, const char *member);

#endif
