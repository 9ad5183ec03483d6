// The state of converting one model to CNJ, and the stages that fill it in. write.c runs them. CNB and XNB are further
// targets of the same conversion, whose writers are in the folders beside this one.
#ifndef INGOT_FORMATS_XNA_CNJ_CONVERTER_H
#define INGOT_FORMATS_XNA_CNJ_CONVERTER_H

#include "base/job.h"
#include "base/table.h"
#include "formats/xna/binary_file.h"
#include "formats/xna/cnj/format.h"
#include "image/mips.h"
#include "ingot/cnj.h"
#include "ingot/writer.h"
#include "model/report/report_builder.h"

enum {
    CNJ_LONGEST_NAME = 1024  // Bytes. A name is repeated for each placement, and in each Model.
};

typedef struct cnj_bytes {
    const uint8_t *data;
    size_t size;
} cnj_bytes;

typedef struct cnj_converter cnj_converter;
typedef struct cnj_group cnj_group;

// What is done to an image's texels on the way to its file.
typedef enum cnj_texel_change {
    CNJ_AS_IS,
    CNJ_HALVED,  // DualTextureEffect doubles its second texture.
    CNJ_OPAQUE,
    CNJ_MASKED,  // Each texel is opaque, or else transparent black.
    CNJ_PREMULTIPLIED
} cnj_texel_change;

// Uses that are equal share a file.
typedef struct cnj_image_use {
    cnj_texel_change change;
    uint32_t alpha_threshold;  // For a mask: the least alpha that is kept.
} cnj_image_use;

// A format that a conversion can end in.
typedef struct cnj_target {
    const char *name, *extension;
    // Runs once, after the scene has been collected.
    bool (*prepare)(cnj_converter *converter);
    // Gives the bytes of a group's Model and its report, and adds the files that it refers to.
    bool (*write_model)(cnj_group *group, ingot_cnj_file *file);
    // Gives the file of a whole mip chain. NULL for CNJ, which refers to PNG and JPEG files.
    bool (*write_texture)(cnj_group *group, cnj_bytes *file, const ingot_pixels *pixels);
    bool is_binary;  // A Model is one file, without sidecars, and its strings may be any text.
    bool has_lights, has_cameras;
    bool uses_dxt;
} cnj_target;

typedef struct cnj_bone {
    const char *name;
    const ingot_mat4 *local;
    uint32_t parent;
} cnj_bone;

typedef struct cnj_placement {
    const ingot_instance *instance;
    uint32_t bone;
} cnj_placement;

typedef struct cnj_light {
    const ingot_light *source;
    ingot_vec3 direction, color;
    float brightest;  // Before clamping.
} cnj_light;

// One node's keys in one clip.
typedef struct cnj_track {
    const float *times;
    const ingot_transform *values;
    uint32_t node, key_count, channel_count;
    bool is_resampled, is_baked;
} cnj_track;

typedef struct cnj_bound_track {
    uint32_t bone;  // A joint of the palette in a skinned Model.
    const cnj_track *track;
} cnj_bound_track;

typedef struct cnj_clip {
    list tracks;  // By ascending node.
    uint32_t other_channel_count;
    const char *empty_file;  // Shared by the groups that the clip does not move; NULL until the first.
} cnj_clip;

// What the scene and the clips say about one node.
typedef struct cnj_node_use {
    const ingot_channel *weight_track;
    uint32_t weight_track_count;
    uint32_t bone;   // INGOT_NONE outside the scene.
    uint32_t joint;  // Its first place in the palette of the group at hand, or INGOT_NONE.
    bool is_animated;
} cnj_node_use;

struct cnj_converter {
    job *work;
    const cnj_target *target;
    const ingot_model *model;
    const char *name;
    arena *sidecar_memory;  // The job's result where sidecars are files, and else its scratch.
    bool is_one_group;      // The target puts all skins into one Model.

    cnj_node_use *nodes;
    list bones;
    cnj_placement *placements;  // By group, then in the source's order.
    uint32_t placement_count;
    cnj_light lights[CNJ_MAX_LIGHTS];
    uint64_t counts[CNJ_STATISTIC_COUNT];  // Those of the whole scene.
    uint32_t hidden_count, unplaced_count;
    cnj_clip *clips;

    uint64_t output_size, output_limit;
    list files, models;  // Of ingot_cnj_file.
    keyed_list owners;   // Of const char *: what a file name was claimed for, by the name in lower case.
    keyed_list stems;    // Of const char *: what ingot__cnj_stem gave, by the text in lower case.
    keyed_list images, indexed, packings;  // Each is worked out once: file names, cnj_indexed and cnj_packing.
    uint32_t image_counts[2];              // Plain and halved.
    srgb_tables srgb;                      // For a target that writes textures.
    list text;                             // What `writer` has written.
    ingot_writer writer;
    bool failed;  // An allocation failed in a function that returns nothing.
};

// One Model.
struct cnj_group {
    cnj_converter *converter;
    const char *name;
    const char *owner;  // For an error: the skin, or the meshes without one.
    uint32_t skin;
    const cnj_placement *placements;
    uint32_t placement_count;
    uint64_t counts[CNJ_STATISTIC_COUNT];

    const char *skeleton_file;
    cnj_bytes skeleton;
    uint32_t palette[CNJ_MAX_JOINTS];  // Nodes.
    uint32_t palette_size;
    uint8_t place_of_joint[CNJ_MAX_JOINTS];  // From the skin's order to the palette's.

    list entries, animations;
    list sidecars;  // Of ingot_cnj_file.
    report_builder report;
};

typedef struct cnj_animation {
    const char *name, *file;
} cnj_animation;

// How an entry draws its material: the XNA effect, which the layout names, and its maps.
typedef struct cnj_effect {
    const ingot_material *material;
    const cnj_layout *layout;
    const ingot_texture_slot *slots[CNJ_SLOT_COUNT];  // NULL where the entry has no such map.
    const char *files[CNJ_SLOT_COUNT];
    uint32_t channels[CNJ_SLOT_COUNT];
    uint32_t uv_sets[CNJ_UV_CHANNELS];  // The source of each channel, or INGOT_NONE.
    const ingot_texture_slot *baked;    // The slot whose transform is applied to the first channel, or NULL.
} cnj_effect;

// A primitive without the vertices that it plainly does not use, and its index sidecar.
typedef struct cnj_indexed {
    ingot_primitive primitive;
    cnj_topology topology;
    cnj_bytes indices;
} cnj_indexed;

typedef struct cnj_entry {
    const char *name, *vertices_file, *indices_file, *morph_file;
    const ingot_primitive *primitive;
    cnj_effect effect;
    cnj_topology topology;
    cnj_bytes vertices;
    uint32_t bone, part_of, variant_of, variant;
    const float *weights;
    const ingot_channel *weight_track;
} cnj_entry;

// write_report.c

typedef enum cnj_code {
#define CNJ_CODE(identifier, ...) CNJ_CODE_##identifier,
#include "formats/xna/cnj/codes.def"
#undef CNJ_CODE
} cnj_code;

typedef struct cnj_note {
    cnj_code code;
    uint64_t count;  // With 0, nothing is noted.
    const char *subject, *detail;
    const char *message;  // NULL for the table's.
    float worst;
} cnj_note;

// Notes of one code, subject and message are merged.
void ingot__cnj_note(cnj_group *group, cnj_note note);
// CNJ_NOTE(group, CAMERAS, 2, .subject = name)
#define CNJ_NOTE(group, identifier, ...) \
    ingot__cnj_note(group, (cnj_note){.code = CNJ_CODE_##identifier, .count = __VA_ARGS__})
// Passes on what the import lost, and the extensions that CNA does not know.
void ingot__cnj_note_import(cnj_group *group);
bool ingot__cnj_finish_report(cnj_group *group, ingot_report *report);

// write_names.c. Strings are in the job's result. On failure they are empty, and converter->failed is set.

PRINTF_LIKE(2) const char *ingot__cnj_format(cnj_converter *converter, const char *format, ...);
// `prefix`, then the text as a part of a file name. If another descriptor has that name only because bytes outside
// ASCII were replaced, the first free number from `number` follows.
const char *ingot__cnj_stem(cnj_converter *converter, const char *prefix, const char *text, uint32_t number);
// The name itself, unless it is over CNJ_LONGEST_NAME.
const char *ingot__cnj_cut(cnj_converter *converter, const char *name);
// The text as a string that the target's readers take for what it is.
const char *ingot__cnj_safe_text(cnj_converter *converter, const char *text);
// The same, cut if need be, noting any change.
const char *ingot__cnj_safe_name(cnj_group *group, const char *name);
bool ingot__cnj_check_base_name(cnj_converter *converter);
// Fails if something else has the name. `owner` says what it is for, such as: the clip "Walk".
bool ingot__cnj_claim_name(cnj_converter *converter, const char *name, const char *owner);

// write.c

// The whole of a public call.
const ingot_cnj *ingot__cnj_convert_to(const cnj_target *target, const ingot_model *model, const char *name,
                                       const ingot_cnj_options *options, ingot_error *error);
// Fails if a file of this size would take the output over its limit.
bool ingot__cnj_has_room(cnj_converter *converter, uint64_t size);
bool ingot__cnj_add_file(cnj_group *group, const char *name, ingot_cnj_file_kind kind, cnj_bytes bytes);
// Collects bytes until ingot__cnj_take_text.
ingot_sink ingot__cnj_text_sink(cnj_converter *converter);
bool ingot__cnj_take_text(cnj_converter *converter, cnj_bytes *bytes);

// write_scene.c

// The bones, the placements, the lights and the scene's statistics.
bool ingot__cnj_collect_scene(cnj_converter *converter);
bool ingot__cnj_add_bone(cnj_converter *converter, const char *name, const ingot_mat4 *local, uint32_t parent);
void ingot__cnj_note_scene(cnj_group *group);

// write_skeleton.c

// Chooses the palette, sets the nodes' places in it, and adds the sidecar.
bool ingot__cnj_add_skeleton(cnj_group *group);

// write_tracks.c

bool ingot__cnj_bake_clips(cnj_converter *converter);

// write_clips.c

// One of the model's clips, as a group's Model holds it.
typedef struct cnj_bound_clip {
    const char *name;
    cnj_bound_track *tracks;  // By ascending bone.
    uint32_t track_count;
    float duration;
    bool is_left_out;
} cnj_bound_clip;

// `clip` brings room for a track for each bone, or for each joint if the group has a skin. What it loses is noted.
bool ingot__cnj_bind_clip(cnj_group *group, cnj_bound_clip *clip, uint32_t index);
// Writes a file for each clip.
bool ingot__cnj_add_clips(cnj_group *group);

// write_images.c

// Gives the name by which a Model refers to a slot's image, whose file is added on first use; NULL if there can be
// none. A binary target's names have no extension.
bool ingot__cnj_image_file(cnj_group *group, const ingot_texture_slot *slot, cnj_image_use use, const char **file);
// The same for a binary target's texture of one white texel.
bool ingot__cnj_white_file(cnj_group *group, const char **file);

// write_textures.c

// Decodes an image, makes its mips and has the target write them. `file` stays empty if the image is damaged, or this
// build lacks a codec for it.
bool ingot__cnj_make_texture(cnj_group *group, cnj_bytes *file, const ingot_image *image, ingot_pixel_content content,
                             cnj_image_use use);

// write_effects.c

bool ingot__cnj_choose_effect(cnj_group *group, cnj_effect *effect, const ingot_primitive *primitive, uint32_t material,
                              const char *subject);

// For an effect with one UV channel and no transforms: takes the base colour map, and samples as that does.
bool ingot__cnj_choose_base_map(cnj_group *group, cnj_effect *effect, cnj_image_use use, const char *subject);

static inline bool cnj_transforms_differ(const ingot_texture_slot *a, const ingot_texture_slot *b) {
    return a->offset.x != b->offset.x || a->offset.y != b->offset.y || a->scale.x != b->scale.x ||
           a->scale.y != b->scale.y || a->rotation != b->rotation;
}

// write_geometry.c

typedef struct cnj_packing {
    cnj_bytes vertices, morphs;
    float lost_weight;
    bool clamps_colors, lacks_morph_tangents;
} cnj_packing;

// Each is worked out once, however often it is asked for.
bool ingot__cnj_index(cnj_converter *converter, const ingot_primitive *primitive, cnj_indexed *indexed);
bool ingot__cnj_pack(cnj_group *group, const ingot_primitive *primitive, const cnj_effect *effect,
                     cnj_packing *packing);

// What the joints of a skin are called in a vertex.
typedef struct cnj_joint_places {
    const uint8_t *places;
    uint32_t joint_count;
} cnj_joint_places;

// Packs just the vertices, and anew each time. Positions, normals and colours are taken from the primitive's short
// cuts.
bool ingot__cnj_pack_vertices(cnj_converter *converter, cnj_packing *packing, const ingot_primitive *primitive,
                              const cnj_effect *effect, cnj_joint_places joints);

// write_morphs.c

bool ingot__cnj_pack_morphs(cnj_converter *converter, cnj_packing *packing, const ingot_primitive *primitive,
                            const cnj_layout *layout);
// What a target does to positions, normals or tangents, if the layout holds that; else NULL.
const ingot_morph_delta *ingot__cnj_stored_delta(const ingot_primitive *primitive, const cnj_layout *layout,
                                                 uint32_t target, ingot_semantic semantic);
// An entry for every vertex. `delta` may be sparse or NULL.
void ingot__cnj_put_deltas(binary_file *file, const ingot_morph_delta *delta, uint32_t vertex_count);

static inline bool cnj_has_flat_morphs(const ingot_primitive *primitive) {
    return primitive->target_count > 0 && (primitive->generated & INGOT_GENERATED_FLAT_NORMALS);
}

// write_entries.c

bool ingot__cnj_add_entries(cnj_group *group);
// Notes what a primitive's vertices lose under an effect, and what a placement's GPU instances lose.
void ingot__cnj_note_vertices(cnj_group *group, const ingot_primitive *primitive, const cnj_effect *effect,
                              const cnj_packing *packing, const char *subject);
void ingot__cnj_note_instancing(cnj_group *group, const ingot_instance *instance, const char *subject);

// write_descriptor.c

bool ingot__cnj_write_descriptor(cnj_group *group, ingot_cnj_file *file);

#endif
