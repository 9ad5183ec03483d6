// glTF 2.0 and its extensions, a row for each property. Within a schema the commonest keys come first.
#include "gltf/schema.h"

#include <math.h>

#include "gltf/extensions.h"
#include "gltf/parse/quick_reader.h"
#include "model/derive.h"

// Each table defines OWNER as the struct that it fills.
#define ROW(key, kind, member, flags, detail, schema, keywords) \
    { KEYWORD(key), kind, flags, detail, offsetof(OWNER, member), schema, keywords }
#define PLAIN(key, kind, member, flags) ROW(key, kind, member, flags, IN_NOTHING, NULL, NULL)
#define INTEGER(key, member, flags) PLAIN(key, FIELD_INTEGER, member, flags)
#define SIZE(key, member, flags) PLAIN(key, FIELD_SIZE, member, flags)
#define REFERENCE(key, member, into, flags) ROW(key, FIELD_INTEGER, member, flags, into, NULL, NULL)
#define REFERENCES(key, member, into, flags) ROW(key, FIELD_INDEX_LIST, member, flags, into, NULL, NULL)
#define FLOATS(key, member, count, flags) ROW(key, FIELD_FLOATS, member, flags, count, NULL, NULL)
#define ONE_OF(key, member, words, flags) ROW(key, FIELD_KEYWORD, member, flags, 0, NULL, words)
#define OBJECT(key, member, shape) ROW(key, FIELD_OBJECT, member, 0, 0, &(shape), NULL)
#define OBJECTS(key, member, shape, flags) ROW(key, FIELD_OBJECT_LIST, member, flags, 0, &(shape), NULL)
#define PART(key, shape, flags) \
    { KEYWORD(key), FIELD_PART, flags, 0, 0, &(shape), NULL }
#define NAME(member) PLAIN("name", FIELD_STRING, member, LENIENT)
#define UNUSED_NAME \
    { KEYWORD("name"), FIELD_UNUSED_NAME, LENIENT, 0, 0, NULL, NULL }
#define JSON_TEXTS(extras, extensions) \
    PLAIN("extras", FIELD_EXTRAS, extras, 0), PLAIN("extensions", FIELD_EXTENSIONS, extensions, 0)
#define LABELS NAME(name), JSON_TEXTS(extras, extensions)

#define FIELDS(rows) .fields = (rows), .field_count = COUNT_OF(rows)
#define DEFAULTS(...)                                   \
    .size = sizeof(OWNER), .defaults = &(const OWNER) { \
        __VA_ARGS__                                     \
    }
#define NO_LABELS .name = "", .extras = "", .extensions = ""
#define WORDS(name, ...) static const keyword name[] = {__VA_ARGS__, {"", 0}}
#define DECLARE_READER(name) static const char *name(reader *state, const char *at, void *object)

DECLARE_READER(read_view);
DECLARE_READER(read_accessor);
DECLARE_READER(read_target);
DECLARE_READER(read_primitive);
DECLARE_READER(read_mesh);
DECLARE_READER(read_node);
DECLARE_READER(read_channel_target);
DECLARE_READER(read_channel);
DECLARE_READER(read_keys);
DECLARE_READER(read_material);

// clang-format off
// Keywords are in the order of the enums that stand for them.
WORDS(ELEMENT_TYPES, KEYWORD("SCALAR"), KEYWORD("VEC2"), KEYWORD("VEC3"), KEYWORD("VEC4"), KEYWORD("MAT2"), KEYWORD("MAT3"), KEYWORD("MAT4"));
WORDS(PATHS, KEYWORD("translation"), KEYWORD("rotation"), KEYWORD("scale"), KEYWORD("weights"), KEYWORD("pointer"));
WORDS(INTERPOLATIONS, KEYWORD("LINEAR"), KEYWORD("STEP"), KEYWORD("CUBICSPLINE"));
WORDS(ALPHA_MODES, KEYWORD("OPAQUE"), KEYWORD("MASK"), KEYWORD("BLEND"));
WORDS(PROJECTIONS, KEYWORD("perspective"), KEYWORD("orthographic"));
WORDS(LIGHT_TYPES, KEYWORD("directional"), KEYWORD("point"), KEYWORD("spot"));
WORDS(MESHOPT_MODES, KEYWORD("ATTRIBUTES"), KEYWORD("TRIANGLES"), KEYWORD("INDICES"));
WORDS(MESHOPT_FILTERS, KEYWORD("NONE"), KEYWORD("OCTAHEDRAL"), KEYWORD("QUATERNION"), KEYWORD("EXPONENTIAL"), KEYWORD("COLOR"));

#define OWNER doc_buffer
static const field BUFFER_FIELDS[] = {SIZE("byteLength", length, REQUIRED), PLAIN("uri", FIELD_URI, uri, 0), UNUSED_NAME};
static const schema BUFFER = {FIELDS(BUFFER_FIELDS), DEFAULTS(.length = 0)};
static const field BUFFER_MESHOPT_FIELDS[] = {PLAIN("fallback", FIELD_BOOL, is_fallback, 0)};
static const schema BUFFER_MESHOPT = {FIELDS(BUFFER_MESHOPT_FIELDS)};
#undef OWNER

#define OWNER doc_meshopt
static const field MESHOPT_FIELDS[] = {
    REFERENCE("buffer", buffer, IN_BUFFERS, REQUIRED),
    SIZE("byteOffset", offset, 0),
    SIZE("byteLength", length, REQUIRED),
    INTEGER("byteStride", stride, REQUIRED),
    INTEGER("count", count, REQUIRED),
    ONE_OF("mode", mode, MESHOPT_MODES, REQUIRED),
    ONE_OF("filter", filter, MESHOPT_FILTERS, 0),
};
static const schema MESHOPT = {FIELDS(MESHOPT_FIELDS), DEFAULTS(.offset = 0)};
#undef OWNER

#define OWNER doc_view
static const field VIEW_FIELDS[] = {
    REFERENCE("buffer", buffer, IN_BUFFERS, REQUIRED),
    SIZE("byteLength", length, REQUIRED),
    SIZE("byteOffset", offset, 0),
    INTEGER("target", target, LENIENT),
    INTEGER("byteStride", stride, 0),
    UNUSED_NAME,
};
static const schema VIEW = {FIELDS(VIEW_FIELDS), DEFAULTS(.stride = INGOT_NONE), .read = read_view};
#undef OWNER

#define OWNER doc_sparse
static const field SPARSE_INDICES_FIELDS[] = {
    REFERENCE("bufferView", index_view, IN_VIEWS, REQUIRED),
    SIZE("byteOffset", index_offset, 0),
    INTEGER("componentType", index_type, REQUIRED),
};
static const schema SPARSE_INDICES = {FIELDS(SPARSE_INDICES_FIELDS)};
static const field SPARSE_VALUES_FIELDS[] = {REFERENCE("bufferView", value_view, IN_VIEWS, REQUIRED), SIZE("byteOffset", value_offset, 0)};
static const schema SPARSE_VALUES = {FIELDS(SPARSE_VALUES_FIELDS)};
static const field SPARSE_FIELDS[] = {
    INTEGER("count", count, REQUIRED),
    PART("indices", SPARSE_INDICES, REQUIRED),
    PART("values", SPARSE_VALUES, REQUIRED),
};
static const schema SPARSE = {FIELDS(SPARSE_FIELDS), DEFAULTS(.count = 0)};
#undef OWNER

#define OWNER doc_accessor
static const field ACCESSOR_FIELDS[] = {
    REFERENCE("bufferView", view, IN_VIEWS, 0),
    INTEGER("componentType", component_type, REQUIRED),
    INTEGER("count", count, REQUIRED),
    ONE_OF("type", type, ELEMENT_TYPES, REQUIRED),
    PLAIN("max", FIELD_BOUNDS, max, 0),
    PLAIN("min", FIELD_BOUNDS, min, 0),
    SIZE("byteOffset", offset, 0),
    PLAIN("normalized", FIELD_BOOL, normalized, 0),
    OBJECT("sparse", sparse, SPARSE),
    UNUSED_NAME,
};
static const schema ACCESSOR = {FIELDS(ACCESSOR_FIELDS), DEFAULTS(.offset = UINT64_MAX, .view = INGOT_NONE), .read = read_accessor};
#undef OWNER

#define OWNER doc_attributes
static const schema TARGET = {DEFAULTS(.count = 0), .read = read_target};
static const field INSTANCING_FIELDS[] = {ROW("attributes", FIELD_ATTRIBUTES, at, REQUIRED, IN_ACCESSORS, NULL, NULL)};
static const schema INSTANCING = {FIELDS(INSTANCING_FIELDS), DEFAULTS(.count = 0)};
#undef OWNER

#define OWNER doc_draco
static const field DRACO_FIELDS[] = {REFERENCE("bufferView", view, IN_VIEWS, REQUIRED), PLAIN("attributes", FIELD_ATTRIBUTES, attributes, REQUIRED)};
static const schema DRACO = {FIELDS(DRACO_FIELDS), DEFAULTS(.view = 0)};
#undef OWNER

#define OWNER doc_mapping
static const field MAPPING_FIELDS[] = {
    REFERENCE("material", material, IN_MATERIALS, REQUIRED),
    REFERENCES("variants", variants, IN_VARIANTS, REQUIRED),
    UNUSED_NAME,
};
static const schema MAPPING = {FIELDS(MAPPING_FIELDS), DEFAULTS(.material = 0)};
#undef OWNER

#define OWNER doc_primitive
static const field PRIMITIVE_FIELDS[] = {
    ROW("attributes", FIELD_ATTRIBUTES, attributes, REQUIRED, IN_ACCESSORS, NULL, NULL),
    REFERENCE("indices", indices, IN_ACCESSORS, 0),
    REFERENCE("material", material, IN_MATERIALS, 0),
    INTEGER("mode", mode, 0),
    OBJECTS("targets", targets, TARGET, 0),
    JSON_TEXTS(extras, extensions),
};
static const schema PRIMITIVE = {
    FIELDS(PRIMITIVE_FIELDS), .read = read_primitive,
    DEFAULTS(.extras = "", .extensions = "", .indices = INGOT_NONE, .material = INGOT_NONE, .mode = INGOT_MODE_TRIANGLES),
};
static const field PRIMITIVE_VARIANTS_FIELDS[] = {OBJECTS("mappings", mappings, MAPPING, EXPECTED)};
static const schema PRIMITIVE_VARIANTS = {FIELDS(PRIMITIVE_VARIANTS_FIELDS)};
#undef OWNER

#define OWNER doc_mesh
static const field MESH_FIELDS[] = {OBJECTS("primitives", primitives, PRIMITIVE, EXPECTED), LABELS, PLAIN("weights", FIELD_FLOAT_LIST, weights, 0)};
static const schema MESH = {FIELDS(MESH_FIELDS), DEFAULTS(NO_LABELS), .read = read_mesh};
#undef OWNER

#define OWNER doc_node
static const field NODE_FIELDS[] = {
    FLOATS("translation", transform.translation, 3, 0),
    FLOATS("rotation", transform.rotation, 4, 0),
    FLOATS("scale", transform.scale, 3, 0),
    REFERENCE("mesh", mesh, IN_MESHES, 0),
    NAME(name),
    REFERENCES("children", children, IN_NODES, 0),
    ROW("matrix", FIELD_MATRIX, matrix, 0, 16, NULL, NULL),
    JSON_TEXTS(extras, extensions),
    REFERENCE("skin", skin, IN_SKINS, 0),
    REFERENCE("camera", camera, IN_CAMERAS, 0),
    PLAIN("weights", FIELD_FLOAT_LIST, weights, 0),
};
static const schema NODE = {
    FIELDS(NODE_FIELDS), .present_offset = offsetof(OWNER, present), .read = read_node,
    DEFAULTS(NO_LABELS, .transform = {.rotation.w = 1, .scale = {1, 1, 1}}, .mesh = INGOT_NONE, .skin = INGOT_NONE,
             .camera = INGOT_NONE, .light = INGOT_NONE, .visible = true),
};
static const field NODE_LIGHT_FIELDS[] = {REFERENCE("light", light, IN_LIGHTS, EXPECTED)};
static const schema NODE_LIGHT = {FIELDS(NODE_LIGHT_FIELDS)};
static const field NODE_VISIBILITY_FIELDS[] = {PLAIN("visible", FIELD_BOOL, visible, 0)};
static const schema NODE_VISIBILITY = {FIELDS(NODE_VISIBILITY_FIELDS)};
#undef OWNER

#define OWNER doc_scene
static const field SCENE_FIELDS[] = {REFERENCES("nodes", nodes, IN_NODES, 0), LABELS};
static const schema SCENE = {FIELDS(SCENE_FIELDS), DEFAULTS(NO_LABELS)};
#undef OWNER

#define OWNER doc_skin
static const field SKIN_FIELDS[] = {
    REFERENCES("joints", joints, IN_NODES, REQUIRED),
    REFERENCE("inverseBindMatrices", inverse_binds, IN_ACCESSORS, 0),
    REFERENCE("skeleton", skeleton, IN_NODES, 0),
    LABELS,
};
static const schema SKIN = {FIELDS(SKIN_FIELDS), DEFAULTS(NO_LABELS, .inverse_binds = INGOT_NONE, .skeleton = INGOT_NONE)};
#undef OWNER

#define OWNER doc_channel
static const field CHANNEL_TARGET_FIELDS[] = {REFERENCE("node", node, IN_NODES, 0), ONE_OF("path", path, PATHS, REQUIRED)};
static const schema CHANNEL_TARGET = {FIELDS(CHANNEL_TARGET_FIELDS), .read = read_channel_target};
static const field CHANNEL_POINTER_FIELDS[] = {PLAIN("pointer", FIELD_STRING, pointer, EXPECTED)};
static const schema CHANNEL_POINTER = {FIELDS(CHANNEL_POINTER_FIELDS)};
static const field CHANNEL_FIELDS[] = {INTEGER("sampler", sampler, REQUIRED), PART("target", CHANNEL_TARGET, REQUIRED)};
static const schema CHANNEL = {FIELDS(CHANNEL_FIELDS), DEFAULTS(.node = INGOT_NONE), .read = read_channel};
#undef OWNER

#define OWNER doc_keys
static const field KEYS_FIELDS[] = {
    REFERENCE("input", input, IN_ACCESSORS, REQUIRED),
    ONE_OF("interpolation", interpolation, INTERPOLATIONS, 0),
    REFERENCE("output", output, IN_ACCESSORS, REQUIRED),
};
static const schema KEYS = {FIELDS(KEYS_FIELDS), DEFAULTS(.interpolation = INGOT_INTERPOLATION_LINEAR), .read = read_keys};
#undef OWNER

#define OWNER doc_animation
static const field ANIMATION_FIELDS[] = {OBJECTS("channels", channels, CHANNEL, EXPECTED), OBJECTS("samplers", samplers, KEYS, EXPECTED), LABELS};
static const schema ANIMATION = {FIELDS(ANIMATION_FIELDS), DEFAULTS(NO_LABELS)};
#undef OWNER

#define OWNER doc_slot
static const field SLOT_FIELDS[] = {
    REFERENCE("index", texture, IN_TEXTURES, EXPECTED),
    INTEGER("texCoord", uv_set, LENIENT),
    FLOATS("scale", normal_scale, 1, LENIENT),
    FLOATS("strength", strength, 1, LENIENT),
};
static const schema SLOT = {
    FIELDS(SLOT_FIELDS),
    DEFAULTS(.texture = INGOT_NONE, .transform_uv_set = INGOT_NONE, .scale = {1, 1}, .normal_scale = NAN, .strength = NAN),
};
static const field SLOT_TRANSFORM_FIELDS[] = {
    FLOATS("offset", offset, 2, LENIENT),
    FLOATS("rotation", rotation, 1, LENIENT),
    FLOATS("scale", scale, 2, LENIENT),
    INTEGER("texCoord", transform_uv_set, LENIENT),
};
static const schema SLOT_TRANSFORM = {FIELDS(SLOT_TRANSFORM_FIELDS)};
#undef OWNER

#define OWNER doc_material
static const schema MATERIAL_PART = {.is_of_material = true};
static const field MATERIAL_FIELDS[] = {
    PART("pbrMetallicRoughness", MATERIAL_PART, 0),
    NAME(values.name),
    PLAIN("doubleSided", FIELD_BOOL, values.double_sided, LENIENT),
    ONE_OF("alphaMode", values.alpha_mode, ALPHA_MODES, LENIENT),
    JSON_TEXTS(values.extras, values.extensions),
};
static const schema MATERIAL = {
    FIELDS(MATERIAL_FIELDS), .size = sizeof(OWNER), .read = read_material, .is_of_material = true,
};
#undef OWNER

#define OWNER ingot_texture
static const field TEXTURE_FIELDS[] = {REFERENCE("source", fallback_image, IN_IMAGES, 0), REFERENCE("sampler", sampler, IN_SAMPLERS, 0), LABELS};
static const schema TEXTURE = {
    FIELDS(TEXTURE_FIELDS),
    DEFAULTS(NO_LABELS, .sampler = INGOT_NONE, .fallback_image = INGOT_NONE, .webp_image = INGOT_NONE, .ktx2_image = INGOT_NONE),
};
static const field TEXTURE_WEBP_FIELDS[] = {REFERENCE("source", webp_image, IN_IMAGES, 0)};
static const schema TEXTURE_WEBP = {FIELDS(TEXTURE_WEBP_FIELDS)};
static const field TEXTURE_KTX2_FIELDS[] = {REFERENCE("source", ktx2_image, IN_IMAGES, 0)};
static const schema TEXTURE_KTX2 = {FIELDS(TEXTURE_KTX2_FIELDS)};
#undef OWNER

#define OWNER ingot_sampler
static const field SAMPLER_FIELDS[] = {
    INTEGER("magFilter", mag_filter, LENIENT),
    INTEGER("minFilter", min_filter, LENIENT),
    INTEGER("wrapS", wrap_s, LENIENT),
    INTEGER("wrapT", wrap_t, LENIENT),
    LABELS,
};
static const schema SAMPLER = {FIELDS(SAMPLER_FIELDS), DEFAULTS(NO_LABELS, .wrap_s = INGOT_WRAP_REPEAT, .wrap_t = INGOT_WRAP_REPEAT)};
#undef OWNER

#define OWNER doc_image
static const field IMAGE_FIELDS[] = {
    PLAIN("uri", FIELD_URI, uri, 0),
    REFERENCE("bufferView", view, IN_VIEWS, 0),
    PLAIN("mimeType", FIELD_STRING, media_type, LENIENT),
    LABELS,
};
static const schema IMAGE = {FIELDS(IMAGE_FIELDS), DEFAULTS(NO_LABELS, .view = INGOT_NONE)};
#undef OWNER

#define OWNER ingot_camera
#define NO_NUMBERS .yfov = NAN, .aspect_ratio = NAN, .xmag = NAN, .ymag = NAN, .znear = NAN, .zfar = NAN
static const field PERSPECTIVE_FIELDS[] = {
    FLOATS("yfov", yfov, 1, REQUIRED),
    FLOATS("znear", znear, 1, REQUIRED),
    FLOATS("zfar", zfar, 1, 0),
    FLOATS("aspectRatio", aspect_ratio, 1, 0),
};
static const schema PERSPECTIVE = {FIELDS(PERSPECTIVE_FIELDS), DEFAULTS(NO_NUMBERS)};
static const field ORTHOGRAPHIC_FIELDS[] = {
    FLOATS("xmag", xmag, 1, REQUIRED),
    FLOATS("ymag", ymag, 1, REQUIRED),
    FLOATS("znear", znear, 1, REQUIRED),
    FLOATS("zfar", zfar, 1, REQUIRED),
};
static const schema ORTHOGRAPHIC = {FIELDS(ORTHOGRAPHIC_FIELDS), DEFAULTS(NO_NUMBERS)};
#undef OWNER

#define OWNER doc_camera
static const field CAMERA_FIELDS[] = {
    ONE_OF("type", type, PROJECTIONS, EXPECTED),
    OBJECT("perspective", perspective, PERSPECTIVE),
    OBJECT("orthographic", orthographic, ORTHOGRAPHIC),
    LABELS,
};
static const schema CAMERA = {FIELDS(CAMERA_FIELDS), DEFAULTS(NO_LABELS, .type = UNKNOWN_KEYWORD)};
#undef OWNER

#define OWNER doc_light
static const field SPOT_FIELDS[] = {
    FLOATS("innerConeAngle", values.inner_cone_angle, 1, LENIENT),
    FLOATS("outerConeAngle", values.outer_cone_angle, 1, LENIENT),
};
static const schema SPOT = {FIELDS(SPOT_FIELDS)};
static const field LIGHT_FIELDS[] = {
    PART("spot", SPOT, 0),
    ONE_OF("type", values.type, LIGHT_TYPES, REQUIRED),
    FLOATS("color", values.color, 3, LENIENT),
    FLOATS("intensity", values.intensity, 1, LENIENT),
    FLOATS("range", values.range, 1, LENIENT),
    NAME(values.name),
    JSON_TEXTS(values.extras, values.extensions),
};
static const schema LIGHT = {
    FIELDS(LIGHT_FIELDS), .present_offset = offsetof(OWNER, present),
    DEFAULTS(.values = {NO_LABELS, .color = {1, 1, 1}, .intensity = 1, .range = NAN, .outer_cone_angle = 0.78539816F}),
};
#undef OWNER

#define OWNER ingot_variant
static const field VARIANT_FIELDS[] = {PLAIN("name", FIELD_STRING, name, EXPECTED | LENIENT), JSON_TEXTS(extras, extensions)};
static const schema VARIANT = {FIELDS(VARIANT_FIELDS), DEFAULTS(NO_LABELS)};
#undef OWNER

#define OWNER document
static const field ASSET_FIELDS[] = {
    PLAIN("version", FIELD_STRING, asset.version, REQUIRED),
    PLAIN("generator", FIELD_STRING, asset.generator, LENIENT),
    PLAIN("copyright", FIELD_STRING, asset.copyright, LENIENT),
    PLAIN("minVersion", FIELD_STRING, min_version, 0),
    JSON_TEXTS(asset.extras, asset.extensions),
};
static const schema ASSET = {FIELDS(ASSET_FIELDS)};
static const field DOCUMENT_FIELDS[] = {
    PART("asset", ASSET, REQUIRED),
    REFERENCE("scene", scene, IN_SCENES, 0),
    OBJECTS("scenes", scenes, SCENE, 0),
    OBJECTS("nodes", nodes, NODE, 0),
    OBJECTS("meshes", meshes, MESH, 0),
    OBJECTS("accessors", accessors, ACCESSOR, 0),
    OBJECTS("bufferViews", views, VIEW, 0),
    OBJECTS("buffers", buffers, BUFFER, 0),
    OBJECTS("materials", materials, MATERIAL, 0),
    OBJECTS("textures", textures, TEXTURE, 0),
    OBJECTS("images", images, IMAGE, 0),
    OBJECTS("samplers", samplers, SAMPLER, 0),
    OBJECTS("animations", animations, ANIMATION, 0),
    OBJECTS("skins", skins, SKIN, 0),
    OBJECTS("cameras", cameras, CAMERA, 0),
    PLAIN("extensionsUsed", FIELD_STRING_LIST, extensions_used, 0),
    PLAIN("extensionsRequired", FIELD_STRING_LIST, extensions_required, 0),
    JSON_TEXTS(extras, extensions),
};
const schema ingot__document_schema = {
    FIELDS(DOCUMENT_FIELDS),
    DEFAULTS(.asset = {"", "", "", "", ""}, .extras = "", .extensions = "", .scene = INGOT_NONE),
};
static const field DOCUMENT_LIGHTS_FIELDS[] = {OBJECTS("lights", lights, LIGHT, EXPECTED)};
static const schema DOCUMENT_LIGHTS = {FIELDS(DOCUMENT_LIGHTS_FIELDS)};
static const field DOCUMENT_VARIANTS_FIELDS[] = {OBJECTS("variants", variants, VARIANT, EXPECTED)};
static const schema DOCUMENT_VARIANTS = {FIELDS(DOCUMENT_VARIANTS_FIELDS)};
#undef OWNER

#define AS_PART(shape) {.kind = FIELD_PART, .schema = &(shape)}
#define AS_OBJECT(owner, member, shape) {.kind = FIELD_OBJECT, .offset = offsetof(owner, member), .schema = &(shape)}

// Where each extension may stand. Those with a material feature need no row.
static const struct {
    extension_id extension;
    const schema *host;
    field value;
} BINDINGS[] = {
    {ID_KHR_animation_pointer, &CHANNEL_TARGET, AS_PART(CHANNEL_POINTER)},
    {ID_KHR_draco_mesh_compression, &PRIMITIVE, AS_OBJECT(doc_primitive, draco, DRACO)},
    {ID_KHR_lights_punctual, &ingot__document_schema, AS_PART(DOCUMENT_LIGHTS)},
    {ID_KHR_lights_punctual, &NODE, AS_PART(NODE_LIGHT)},
    {ID_KHR_materials_variants, &ingot__document_schema, AS_PART(DOCUMENT_VARIANTS)},
    {ID_KHR_materials_variants, &PRIMITIVE, AS_PART(PRIMITIVE_VARIANTS)},
    {ID_KHR_meshopt_compression, &BUFFER, AS_PART(BUFFER_MESHOPT)},
    {ID_KHR_meshopt_compression, &VIEW, AS_OBJECT(doc_view, khr_meshopt, MESHOPT)},
    {ID_KHR_node_visibility, &NODE, AS_PART(NODE_VISIBILITY)},
    {ID_KHR_texture_basisu, &TEXTURE, AS_PART(TEXTURE_KTX2)},
    {ID_KHR_texture_transform, &SLOT, AS_PART(SLOT_TRANSFORM)},
    {ID_EXT_mesh_gpu_instancing, &NODE, AS_OBJECT(doc_node, instancing, INSTANCING)},
    {ID_EXT_meshopt_compression, &BUFFER, AS_PART(BUFFER_MESHOPT)},
    {ID_EXT_meshopt_compression, &VIEW, AS_OBJECT(doc_view, ext_meshopt, MESHOPT)},
    {ID_EXT_texture_webp, &TEXTURE, AS_PART(TEXTURE_WEBP)},
};
// clang-format on

const schema *const ingot__bulk_schemas[] = {&ACCESSOR, &VIEW, &NODE,      &MESH, &PRIMITIVE,
                                             &CHANNEL,  &KEYS, &ANIMATION, NULL};

const field *ingot__extension_field(uint32_t extension, const schema *host) {
    static const field material_part = AS_PART(MATERIAL_PART);
    if (ingot__extension_feature((extension_id)extension)) return host == &MATERIAL ? &material_part : NULL;
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++) {
        if (BINDINGS[i].extension == extension && BINDINGS[i].host == host) return &BINDINGS[i].value;
    }
    return NULL;
}

bool ingot__material_field(field *found, const char *pointer) {
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        if (parameter->pointer[1] != pointer[1] || strcmp(parameter->pointer, pointer) != 0) continue;
        *found = (field){.kind = FIELD_FLOATS,
                         .flags = LENIENT,
                         .detail = (uint8_t)parameter->component_count,
                         .offset = (uint16_t)(offsetof(doc_material, values) + parameter->offset)};
        return true;
    }
    const ingot_texture_role_info *role;
    for (uint32_t i = 0; i < MOST_TEXTURE_ROLES && (role = ingot_texture_role_at(i)); i++) {
        if (strcmp(role->pointer, pointer) != 0) continue;
        *found = (field){.kind = FIELD_OBJECT,
                         .offset = (uint16_t)(offsetof(doc_material, slots) + i * sizeof(doc_slot *)),
                         .schema = &SLOT};
        return true;
    }
    return false;
}

#define SPECIALIZE(name, shape)                           \
    DECLARE_READER(name) {                                \
        return read_quickly(state, at, &(shape), object); \
    }

SPECIALIZE(read_view, VIEW)
SPECIALIZE(read_accessor, ACCESSOR)
SPECIALIZE(read_primitive, PRIMITIVE)
SPECIALIZE(read_mesh, MESH)
SPECIALIZE(read_channel_target, CHANNEL_TARGET)
SPECIALIZE(read_channel, CHANNEL)
SPECIALIZE(read_keys, KEYS)

DECLARE_READER(read_node) {
    const char *after = read_quickly(state, at, &NODE, object);
    ((doc_node *)object)->text = at;
    return after;
}

DECLARE_READER(read_material) {
    *(doc_material *)object = (doc_material){.values = ingot__default_material()};
    return read_quickly(state, at, &MATERIAL, object);
}

DECLARE_READER(read_target) {
    static const field deltas = {.kind = FIELD_ATTRIBUTES, .detail = IN_ACCESSORS};
    return ingot__read_attributes(state, at, &deltas, object);
}
