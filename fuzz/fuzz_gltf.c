// GLB and glTF, from the container to the finished model, under each import option.
#include "base/checked.h"
#include "mutate_json.h"

enum {
    GLB_JSON_START = 20,
    CHUNK_HEADER_SIZE = 8
};

static bool split_gltf(fuzz_parts *parts, const uint8_t *data, size_t size) {
    if (size < GLB_JSON_START || memcmp(data, "glTF", 4) != 0) {
        append_bytes(&parts->json, data, size);
        return true;
    }
    size_t json_size = load_u32(data + 12);
    if (json_size > size - GLB_JSON_START) return false;
    append_bytes(&parts->json, data + GLB_JSON_START, json_size);
    size_t binary_start = GLB_JSON_START + json_size + CHUNK_HEADER_SIZE;
    if (binary_start < size) append_bytes(&parts->binary, data + binary_start, size - binary_start);
    return true;
}

static test_bytes join_gltf(const fuzz_parts *parts) {
    test_bytes file = {0};
    size_t json_size = align_up(parts->json.size, 4),
           size = GLB_JSON_START + json_size + CHUNK_HEADER_SIZE + parts->binary.size;
    if (parts->binary.size > 0)
        append_bytes(&file, (uint32_t[]){load_u32("glTF"), 2, (uint32_t)size, (uint32_t)json_size, load_u32("JSON")},
                     GLB_JSON_START);
    append_bytes(&file, parts->json.data, parts->json.size);
    if (parts->binary.size == 0) return file;
    append_bytes(&file, "   ", json_size - parts->json.size);
    append_bytes(&file, (uint32_t[]){(uint32_t)parts->binary.size, load_u32("BIN")}, CHUNK_HEADER_SIZE);
    append_bytes(&file, parts->binary.data, parts->binary.size);
    return file;
}

// What joins one part of a document to another. Seeds bring the rest.
static const char *const members[] = {
    " 'scene':0",
    " 'scenes':[{'nodes':[0]},{'nodes':[1,0]}]",
    " 'skins':[{'joints':[0,1],'skeleton':0}]",
    " 'materials':[{'normalTexture':{'index':0,'texCoord':1}}],'textures':[{}]",
    " 'animations':[{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'path':'scale'}}]}]",
    (" 'extensions':{'OMI_physics_shape':{'shapes':"
     "[{'type':'trimesh','trimesh':{'mesh':0}},{'type':'capsule','capsule':{'height':1,'radiusTop':2}}]}}"),
    "accessors 'normalized':true",
    "accessors 'byteOffset':1",
    "accessors 'bufferView':null",
    "accessors 'type':'SCALAR'",
    "accessors 'type':'VEC2'",
    "accessors 'type':'VEC3'",
    "accessors 'type':'VEC4'",
    "accessors 'type':'MAT2'",
    "accessors 'type':'MAT3'",
    "accessors 'type':'MAT4'",
    "accessors 'sparse':{'count':1,'indices':{'bufferView':0,'componentType':5121},'values':{'bufferView':0}}",
    "bufferViews 'byteStride':16",
    ("bufferViews 'extensions':{'EXT_meshopt_compression':"
     "{'buffer':0,'byteLength':36,'byteStride':4,'count':9,'mode':'ATTRIBUTES'}}"),
    "buffers 'uri':'a/../b%20.bin'",
    "primitives 'mode':1",
    "primitives 'mode':5",
    "primitives 'indices':1",
    "primitives 'material':0",
    "primitives 'targets':[{'POSITION':0},{'NORMAL':1,'TANGENT':0}]",
    "attributes 'NORMAL':0",
    "attributes 'TANGENT':1",
    "attributes 'TEXCOORD_0':1",
    "attributes 'TEXCOORD_2':2",
    "attributes 'COLOR_0':0",
    "attributes 'JOINTS_0':1,'WEIGHTS_0':2",
    "attributes 'JOINTS_1':1,'WEIGHTS_1':2",
    "attributes '_CUSTOM':0",
    "meshes 'weights':[1,0.5]",
    "nodes 'mesh':0",
    "nodes 'skin':0",
    "nodes 'children':[1]",
    "nodes 'weights':[2]",
    "nodes 'scale':[-1,0,1e19]",
    "nodes 'translation':[3e38,0,1]",
    "nodes 'rotation':[0,1,1,0]",
    "nodes 'matrix':[1,1,0,0,0,1,0,0,0,0,1,0,0,0,0,1]",
    "nodes 'extras':{'collider':'capsule','navmesh':true}",
    "nodes 'extras':{'collider':'convex','trigger':1,'collision_only':true}",
    "nodes 'extras':{'collider':'box','collider_size':2}",
    "nodes 'extensions':{'OMI_physics_body':{'collider':{'shape':0},'trigger':{'shape':1}}}",
    "nodes 'extensions':{'KHR_physics_rigid_bodies':{'collider':{'geometry':{'node':0,'convexHull':true}}}}",
    "nodes 'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0,'SCALE':0,'_ID':1}}}",
    "nodes 'extensions':{'KHR_node_visibility':{'visible':false}}",
    "samplers 'interpolation':'CUBICSPLINE'",
    "samplers 'interpolation':'STEP'",
    "target 'node':0",
    "target 'path':'weights'",
    "target 'path':'rotation'",
    "target 'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/nodes/0/weights/0'}}",
};

static const fuzz_format gltf_format = {split_gltf, join_gltf, members, COUNT_OF(members)};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutate_file(&gltf_format, data, size, max_size, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *child, size_t max_size, unsigned seed) {
    return cross_files(&gltf_format, data, size, other, other_size, child, max_size, seed);
}

// Any file whose name ends in "n", as in ".bin", holds the input itself.
typedef struct whole_input {
    const uint8_t *data;
    size_t size;
} whole_input;

static void *open_input(void *user, const char *path, uint64_t *size) {
    REQUIRE(path[0] != '/' && strncmp(path, "../", 3) != 0 && !strstr(path, "/../"));
    *size = ((const whole_input *)user)->size;
    return *path && path[strlen(path) - 1] == 'n' ? user : NULL;
}

static bool read_input(void *user, void *file, uint64_t offset, void *destination, size_t size) {
    const whole_input *input = file;
    REQUIRE(file == user && span_fits(offset, size, input->size));
    memcpy(destination, input->data + offset, size);
    return true;
}

static void close_input(void *user, void *file) {
    REQUIRE(file == user);
}

static void check_with_other_options(const uint8_t *data, size_t size, ingot_load_options options, uint64_t bits) {
    options.strict = (bits & 7) == 0;
    options.tangents = bits & 0x8 ? INGOT_TANGENTS_ALWAYS : INGOT_TANGENTS_WHERE_NEEDED;
    options.smooth_normals = bits & 0x10;
    options.keep_accessors = bits & 0x20;
    options.max_influences = bits >> 6 & 3;
    options.max_joints_per_draw = (uint32_t)(bits >> 8 & 3) * 3;
    if (bits & 0x400) ingot_space_parse_axes(&options.space, "z,-x,-y");
    if (bits & 0x800) options.space.unit_scale = 100;
    options.space.uv_origin_bottom_left = bits & 0x1000;
    options.space.reverse_winding = bits & 0x2000;
    check_loading(data, size, &options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ingot_load_options options = small_limits();
    options.files = (ingot_file_access){open_input, read_input, close_input, &(whole_input){data, size}};
    // The size chooses the options, so that most mutations keep them, and any file can be a seed as it is.
    uint64_t seed = size / 16, bits = random_next(&seed);
    if (bits >> 63) {
        check_loading(data, size, &options);
    } else {
        check_with_other_options(data, size, options, bits);
    }
    return 0;
}
