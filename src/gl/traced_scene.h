// A flat scene on the GPU, with its hierarchies, as traverse.glsl and hit.glsl read it.
#ifndef INGOT_GL_TRACED_SCENE_H
#define INGOT_GL_TRACED_SCENE_H

#include "gl/atlas.h"
#include "gl/bvh.h"

// These can be large, and are read as buffer textures, from UNIT_FIRST_FREE on. The atlas follows them.
typedef enum scene_texture {
    TEXTURE_NODES,
    TEXTURE_TRIANGLES,
    TEXTURE_POSITIONS,
    TEXTURE_VERTICES,
    TEXTURE_EMITTERS,
    SCENE_TEXTURE_COUNT
} scene_texture;

// Storage blocks, from binding 3.
typedef enum scene_block {
    BLOCK_INSTANCES,
    BLOCK_MATERIALS,
    BLOCK_TEXTURES,
    BLOCK_TILES,
    SCENE_BLOCK_COUNT
} scene_block;

// Bits of traced_instance.flags.
enum {
    INSTANCE_IS_MIRRORED = 0x1,
    INSTANCE_HAS_HOLES = 0x2,  // Its material is masked or blended.
    INSTANCE_IS_GLASS = 0x4,
    INSTANCE_HAS_UNEVEN_EMISSION = 0x8  // A texture, a coat or holes change it from point to point.
};

typedef struct traced_instance {
    ingot_mat4 world, inverse_world;
    uint32_t root;  // Of its shape's hierarchy.
    uint32_t shape, material, flags;
    uint32_t first_triangle, triangle_count;
    uint32_t emitter_table;  // Where the distribution over its triangles starts; INGOT_NONE if it gives no light.
    uint32_t padding;
} traced_instance;

typedef struct leaf_triangle {
    uint32_t corners[3];
    uint32_t ends_leaf;
} leaf_triangle;

// What is made for the GPU, and dropped once it is uploaded. Triangles and instances are in the order of their leaves.
typedef struct staged_scene {
    bvh_nodes nodes;
    bvh_item *items;
    leaf_triangle *triangles;
    uint32_t *shape_roots;
    traced_instance *instances;
    uint32_t instance_count;
    struct traced_material *materials;
    ingot_flat_texture *textures;
} staged_scene;

typedef struct traced_scene {
    buffer_texture textures[SCENE_TEXTURE_COUNT];
    GLuint blocks[SCENE_BLOCK_COUNT];
    atlas images;
    uint32_t root;            // A link into the hierarchy of instances; INGOT_NONE if there are none.
    uint32_t instance_flags;  // Those that any instance has.
    float emitted_power;      // 0 if nothing is emissive.
    bool has_rare_layers;     // Anisotropy or iridescence.
} traced_scene;

// False after failing the call. Either way, `traced` is for ingot__gl_delete_scene.
bool ingot__gl_upload_scene(ingot_gl *gl, job *work, traced_scene *traced, const ingot_flat_scene *scene,
                            const ingot_pose *const *poses, const ingot_decode_options *options);
void ingot__gl_bind_scene(ingot_gl *gl, const traced_scene *traced);
void ingot__gl_delete_scene(ingot_gl *gl, traced_scene *traced);

#endif
