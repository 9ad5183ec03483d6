// The constants and tables of CNJ, the JSON model format of the CNA engine, which the reader and the writer share.
// docs/cnj.md describes it.
#ifndef INGOT_FORMATS_XNA_CNJ_FORMAT_H
#define INGOT_FORMATS_XNA_CNJ_FORMAT_H

#include "ingot/model.h"

enum {
    CNJ_MAX_JOINTS = 72,
    CNJ_MAX_LIGHTS = 3,
    CNJ_MAX_DETAILS = 32,    // Of a diagnostic.
    CNJ_MAX_COUNT = 100000,  // Of morph targets, and of the joints that a reader takes.
    CNJ_MAX_SHORT_INDEXED = 65535,
    CNJ_TANGENT_MAGIC = 0x4E41544D,  // "MTAN"
    CNJ_UV_CHANNELS = 2,
    CNJ_TRANSFORM_SIZE = 5  // Of a texture: offset u and v, scale u and v, rotation.
};

// The extras of an image that a DualTextureEffect used as its second texture, so that it is not halved again.
#define CNJ_HALVED_EXTRAS "{\"cnjHalved\":true}"

typedef enum cnj_effect_type {
    CNJ_BASIC_EFFECT,
    CNJ_DUAL_TEXTURE_EFFECT,
    CNJ_SKINNED_EFFECT,
    CNJ_PBR_EFFECT,
    CNJ_SKINNED_PBR_EFFECT,
    CNJ_EFFECT_COUNT
} cnj_effect_type;

// Byte offsets within a vertex. The position is at 0, so 0 marks a field that is absent.
typedef struct cnj_layout {
    uint32_t stride;
    cnj_effect_type effect_type;
    uint32_t normal, tangent, uv[CNJ_UV_CHANNELS], weights, joints, color;
} cnj_layout;

// By ascending stride, then NULL.
const cnj_layout *ingot__cnj_layout_at(uint32_t index);

static inline bool cnj_is_pbr(cnj_effect_type type) {
    return type == CNJ_PBR_EFFECT || type == CNJ_SKINNED_PBR_EFFECT;
}

enum {
    CNJ_SLOT_BASE_COLOR = 0,
    CNJ_SLOT_NORMAL = 1,
    CNJ_SLOT_OCCLUSION = 4,
    CNJ_SLOT_COUNT = 7,
    CNJ_SLOT_RANGE_COUNT = 2
};

typedef struct cnj_slot {
    ingot_texture_role role;
    const char *file_key, *filter_key, *address_u_key, *address_v_key;
    const char *gltf_name;
} cnj_slot;

// The slots whose UV channels and transforms share one array.
typedef struct cnj_slot_range {
    uint32_t first, count;
    const char *channels_key, *transforms_key;
} cnj_slot_range;

typedef struct cnj_filter {
    ingot_filter mag, min;
} cnj_filter;

typedef enum cnj_topology {
    CNJ_TRIANGLES,
    CNJ_POINTS,
    CNJ_LINES,
    CNJ_LINE_STRIP,
    CNJ_TOPOLOGY_COUNT
} cnj_topology;

enum {
    CNJ_FILTER_COUNT = 9,
    CNJ_ADDRESS_COUNT = 3,
    CNJ_ALPHA_MODE_COUNT = 3,
    CNJ_SEVERITY_COUNT = 2,
    CNJ_KIND_COUNT = 6
};

// The counts of an import report, in written order.
typedef enum cnj_statistic {
    CNJ_NODES,
    CNJ_MESH_INSTANCES,
    CNJ_DISTINCT_MESHES,
    CNJ_SHARED_MESHES,
    CNJ_MAX_NODE_DEPTH,
    CNJ_CAMERA_NODES,
    CNJ_LIGHT_NODES,
    CNJ_IMPORTED_LIGHTS,
    CNJ_PRIMITIVES,
    CNJ_SKINS,
    CNJ_ANIMATIONS,
    CNJ_CLIPS,
    CNJ_STATISTIC_COUNT
} cnj_statistic;

typedef struct cnj_tables {
    cnj_slot slots[CNJ_SLOT_COUNT];
    cnj_slot_range slot_ranges[CNJ_SLOT_RANGE_COUNT];
    cnj_filter filters[CNJ_FILTER_COUNT];
    ingot_wrap addresses[CNJ_ADDRESS_COUNT];
    const char *effects[CNJ_EFFECT_COUNT];
    const char *topologies[CNJ_TOPOLOGY_COUNT];
    const char *alpha_modes[CNJ_ALPHA_MODE_COUNT];  // By ingot_alpha_mode.
    const char *severities[CNJ_SEVERITY_COUNT];     // By ingot_severity.
    const char *kinds[CNJ_KIND_COUNT];              // By ingot_report_kind.
    const char *statistics[CNJ_STATISTIC_COUNT];
} cnj_tables;

extern const cnj_tables ingot__cnj;

// XNA's TextureFilter and TextureAddressMode.
uint32_t ingot__cnj_filter_number(const ingot_sampler *sampler);
uint32_t ingot__cnj_address_number(ingot_wrap wrap);

// ingot's own member of a Model, which other readers pass over: the checksum of each sidecar, by its file's name.
#define CNJ_CHECKSUMS_KEY "sidecarChecksums"

typedef struct cnj_checksum {
    char digits[17];  // XXH3's 64 bits in hexadecimal.
} cnj_checksum;

cnj_checksum ingot__cnj_checksum(const void *data, size_t size);

#endif
