// The glTF document as the file has it: typed and with every reference in range, but not yet interpreted.
// It does not outlive the import. Its strings are in the job's result, so that the model can keep them.
#ifndef INGOT_GLTF_DOCUMENT_H
#define INGOT_GLTF_DOCUMENT_H

#include <assert.h>

#include "base/table.h"
#include "ingot/ingot.h"

// What a keyword field holds when the file has a word that glTF does not define.
enum {
    UNKNOWN_KEYWORD = 255
};

// Objects are listed by pointer, so that pieces read on several threads join without moving.
#define LIST_OF(type)   \
    struct {            \
        type **at;      \
        uint32_t count; \
    }

typedef LIST_OF(void) object_list;
typedef LIST_OF(const char) string_list;

// These two are referred to by a pointer, which is NULL where the file has no such list.
typedef struct float_list {
    uint32_t count;
    float values[];
} float_list;

typedef struct index_list {
    uint32_t count;
    uint32_t values[];
} index_list;

// A string that stays in the JSON text, with its escapes, because it may be very long.
typedef struct text_span {
    const char *text;  // NULL if absent.
    size_t length;
} text_span;

// Bytes of a buffer that were not read.
typedef struct buffer_gap {
    uint64_t begin, end;
    uint64_t skipped;  // The size of this gap and of all before it.
} buffer_gap;

typedef struct doc_buffer {
    text_span uri;
    uint64_t length;
    bool is_fallback;  // It stands in for compressed views.
    // Set by ingot__load_buffers.
    const uint8_t *data;
    uint64_t available;             // At most `length`.
    const ingot_error *read_error;  // Why `available` is less than `length`.
    const buffer_gap *gaps;         // In order. `data` leaves them out.
    size_t gap_count;
} doc_buffer;

typedef struct doc_meshopt {
    uint64_t offset, length;
    uint32_t buffer, stride, count, mode, filter;
} doc_meshopt;

enum {
    TARGET_VERTICES = 34962,
    TARGET_INDICES = 34963
};

typedef struct doc_view {
    uint64_t offset, length;
    uint32_t buffer;
    uint32_t stride;  // INGOT_NONE if absent, until ingot__resolve_views makes that 0.
    uint32_t target;
    bool is_decoded;
    doc_meshopt *ext_meshopt, *khr_meshopt;
    const uint8_t *data;  // Set by ingot__resolve_views, unless its buffer lacks the bytes.
} doc_view;

typedef enum element_type {
    TYPE_SCALAR,
    TYPE_VEC2,
    TYPE_VEC3,
    TYPE_VEC4,
    TYPE_MAT2,
    TYPE_MAT3,
    TYPE_MAT4
} element_type;

typedef struct doc_sparse {
    uint64_t index_offset, value_offset;
    uint32_t count, index_view, index_type, value_view;
    const uint8_t *indices, *values;  // Set by ingot__resolve_accessors, as is the next.
    bool is_ordered;
} doc_sparse;

typedef struct doc_accessor {
    uint64_t offset;  // UINT64_MAX if absent.
    const float_list *min, *max;
    doc_sparse *sparse;
    uint32_t view, count, component_type, type;
    bool normalized;
    // Set by ingot__resolve_accessors.
    bool is_decoded;      // It was compressed, perhaps with loss, so its declared bounds need not hold.
    uint8_t width;        // Components in an element; 0 if the format is unknown.
    bool lacks_data;      // One of its views has no bytes, which matters only if it is used.
    uint32_t stride;      // Until then, the accessor's own byteStride from a draft of glTF 2.0, or 0.
    const uint8_t *data;  // NULL means zeros.
} doc_accessor;

typedef struct doc_attribute {
    const char *name;   // NULL for the first set of a standard semantic.
    uint32_t accessor;  // Under Draco, the attribute's id in the stream.
    uint16_t semantic, set;
} doc_attribute;

// By semantic, then by set or name, and each name once.
typedef struct doc_attributes {
    doc_attribute *at;
    uint32_t count;
} doc_attributes;

typedef struct doc_morph_target {
    doc_attributes deltas;
    const char *name;  // Early VRM files keep one among the deltas. NULL if there is none.
} doc_morph_target;

typedef struct doc_draco {
    doc_attributes attributes;
    uint32_t view;
} doc_draco;

typedef struct doc_mapping {
    const index_list *variants;
    uint32_t material;  // INGOT_NONE if the mapping is to be left out.
} doc_mapping;

typedef struct doc_primitive {
    const char *extras, *extensions;
    doc_attributes attributes;
    LIST_OF(doc_morph_target) targets;
    LIST_OF(doc_mapping) mappings;
    doc_draco *draco;
    uint32_t indices, material, mode;
} doc_primitive;

typedef struct doc_mesh {
    const char *name, *extras, *extensions;
    LIST_OF(doc_primitive) primitives;
    const float_list *weights;
} doc_mesh;

// Bits of doc_node.present: the first rows of its schema.
enum {
    NODE_HAS_TRANSLATION = 1,
    NODE_HAS_ROTATION = 2,
    NODE_HAS_SCALE = 4
};

typedef struct doc_node {
    const char *name, *extras, *extensions;
    const char *text;  // Its JSON, for the digits that a float cannot hold.
    const ingot_mat4 *matrix;
    const index_list *children;
    const float_list *weights;
    doc_attributes *instancing;
    ingot_transform transform;
    uint32_t mesh, skin, camera, light;
    uint32_t present;
    bool visible;
    bool has_visibility;  // It has KHR_node_visibility.
} doc_node;

typedef struct doc_scene {
    const char *name, *extras, *extensions;
    const index_list *nodes;
} doc_scene;

typedef struct doc_skin {
    const char *name, *extras, *extensions;
    const index_list *joints;
    uint32_t inverse_binds, skeleton;
} doc_skin;

typedef enum channel_path {
    PATH_TRANSLATION,
    PATH_ROTATION,
    PATH_SCALE,
    PATH_WEIGHTS,
    PATH_POINTER
} channel_path;

typedef struct doc_channel {
    const char *pointer;
    uint32_t sampler, node, path;
} doc_channel;

typedef struct doc_animation_sampler {
    uint32_t input, output, interpolation;
} doc_animation_sampler;

typedef struct doc_animation {
    const char *name, *extras, *extensions;
    LIST_OF(doc_channel) channels;
    LIST_OF(doc_animation_sampler) samplers;
} doc_animation;

typedef struct doc_texture_info {
    uint32_t texture, uv_set;
    uint32_t transform_uv_set;
    ingot_vec2 offset, scale;
    float rotation;
    float normal_scale, strength;  // NaN if absent.
    bool has_transform;
} doc_texture_info;

enum {
    MAX_TEXTURE_ROLES = 24
};

typedef struct doc_material {
    ingot_material values;  // An absent attenuation distance is NaN.
    bool has_metallic_roughness;
    doc_texture_info *slots[MAX_TEXTURE_ROLES];
} doc_material;

typedef struct doc_image {
    const char *name, *extras, *extensions;
    const char *media_type;
    text_span uri;
    uint32_t view;
} doc_image;

typedef struct doc_camera {
    const char *name, *extras, *extensions;
    ingot_camera *perspective, *orthographic;  // Absent numbers are NaN.
    uint32_t type;
} doc_camera;

typedef struct doc_light {
    ingot_light values;  // An absent range is NaN.
    uint32_t present;
} doc_light;

enum {
    LIGHT_HAS_SPOT = 1
};

// The lists that references point into.
typedef enum collection {
    IN_ACCESSORS,
    IN_BUFFERS,
    IN_VIEWS,
    IN_CAMERAS,
    IN_IMAGES,
    IN_LIGHTS,
    IN_MATERIALS,
    IN_MESHES,
    IN_NODES,
    IN_SAMPLERS,
    IN_SCENES,
    IN_SKINS,
    IN_TEXTURES,
    IN_VARIANTS,
    COLLECTION_COUNT,
    IN_NOTHING = COLLECTION_COUNT  // A number that is checked later, if at all.
} collection;

typedef struct document {
    ingot_asset asset;
    bool has_asset;
    const char *min_version;
    const char *extras, *extensions;
    string_list extensions_used, extensions_required;
    uint32_t scene;
    LIST_OF(doc_accessor) accessors;
    LIST_OF(doc_animation) animations;
    LIST_OF(doc_buffer) buffers;
    LIST_OF(doc_view) views;
    LIST_OF(doc_camera) cameras;
    LIST_OF(doc_image) images;
    LIST_OF(doc_light) lights;
    LIST_OF(doc_material) materials;
    LIST_OF(doc_mesh) meshes;
    LIST_OF(doc_node) nodes;
    LIST_OF(ingot_sampler) samplers;
    LIST_OF(doc_scene) scenes;
    LIST_OF(doc_skin) skins;
    LIST_OF(ingot_texture) textures;
    LIST_OF(ingot_variant) variants;

    const char *text_end;
    list annotations;         // Of ingot_annotation.
    list unknown_extensions;  // Of const char *: the extensions found on objects that the registry does not know.
    table unknown_by_name;
    uint64_t extensions_found;  // A bit for each row of the registry that was found on an object.
    // Decoded Draco data is appended to `accessors`. `decoded_from` gives the file's accessor that each one replaces.
    uint32_t file_accessor_count;
    const uint32_t *decoded_from;
} document;

// The index in the file of an accessor, for messages.
static inline uint32_t accessor_in_file(const document *doc, uint32_t index) {
    assert(index < doc->accessors.count);
    return index < doc->file_accessor_count ? index : doc->decoded_from[index - doc->file_accessor_count];
}

#endif
