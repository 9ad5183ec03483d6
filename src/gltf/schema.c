// The schemas of glTF 2.0 and its extensions. Each has a row for every property, which gives its key, its type and
// where it is stored in the document. The reader tries the rows in order, so the commonest keys come first.
#include "gltf/schema.h"

#include <math.h>

#include "gltf/extensions.h"
#include "gltf/parse/quick_reader.h"
#include "model/derive.h"

// The rows of a schema. OWNER_TYPE is defined around each schema as the struct that it fills.
#define SCHEMA_ROW(key, kind, member, flags, detail, schema, keywords) \
    { KEYWORD(key), kind, flags, detail, offsetof(OWNER_TYPE, member), schema, keywords }
#define VALUE_ROW(key, kind, member, flags) SCHEMA_ROW(key, kind, member, flags, IN_NOTHING, NULL, NULL)
#define INTEGER(key, member, flags) VALUE_ROW(key, VALUE_INTEGER, member, flags)
#define BYTE_COUNT(key, member, flags) VALUE_ROW(key, VALUE_SIZE, member, flags)
#define REFERENCE(key, member, into, flags) SCHEMA_ROW(key, VALUE_INTEGER, member, flags, into, NULL, NULL)
#define REFERENCES(key, member, into, flags) SCHEMA_ROW(key, VALUE_INDEX_LIST, member, flags, into, NULL, NULL)
#define NUMBERS(key, member, count, flags) SCHEMA_ROW(key, VALUE_FLOATS, member, flags, count, NULL, NULL)
#define ONE_OF(key, member, words, flags) SCHEMA_ROW(key, VALUE_KEYWORD, member, flags, 0, NULL, words)
#define OBJECT(key, member, shape) SCHEMA_ROW(key, VALUE_OBJECT, member, 0, 0, &(shape), NULL)
#define OBJECTS(key, member, shape, flags) SCHEMA_ROW(key, VALUE_OBJECT_LIST, member, flags, 0, &(shape), NULL)
#define PART(key, shape, flags) \
    { KEYWORD(key), VALUE_PART, flags, 0, 0, &(shape), NULL }
#define MARKED_PART(key, shape, is_present, flags) SCHEMA_ROW(key, VALUE_PART, is_present, flags, 0, &(shape), NULL)
#define NAME(member) VALUE_ROW("name", VALUE_STRING, member, LENIENT)
#define UNUSED_NAME \
    { KEYWORD("name"), VALUE_UNUSED_NAME, LENIENT, 0, 0, NULL, NULL }
#define JSON_TEXTS(extras, extensions) \
    VALUE_ROW("extras", VALUE_EXTRAS, extras, 0), VALUE_ROW("extensions", VALUE_EXTENSIONS, extensions, 0)
#define LABELS NAME(name), JSON_TEXTS(extras, extensions)

#define FIELDS(...) \
    .fields = (const schema_field[]){__VA_ARGS__}, .field_count = COUNT_OF(((const schema_field[]){__VA_ARGS__}))
#define DEFAULTS(...)                                             \
    .size = sizeof(OWNER_TYPE), .defaults = &(const OWNER_TYPE) { \
        __VA_ARGS__                                               \
    }
#define NO_LABELS .name = "", .extras = "", .extensions = ""
#define WORDS(name, ...) static const keyword name[] = {__VA_ARGS__, {"", 0}}

// The schemas that a file may have thousands of have readers of their own, which are at the end of this file.
static object_reader read_meshopt, read_view, read_accessor, read_morph_target, read_primitive, read_mesh, read_node,
    read_channel_target, read_channel, read_keys, read_material;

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

#define OWNER_TYPE doc_buffer
static const schema BUFFER = {FIELDS(
    BYTE_COUNT("byteLength", length, REQUIRED),
    VALUE_ROW("uri", VALUE_URI, uri, 0),
    UNUSED_NAME),
    DEFAULTS(.length = 0)};
static const schema BUFFER_MESHOPT = {FIELDS(VALUE_ROW("fallback", VALUE_BOOL, is_fallback, 0))};
#undef OWNER_TYPE

#define OWNER_TYPE doc_meshopt
static const schema MESHOPT = {FIELDS(
    REFERENCE("buffer", buffer, IN_BUFFERS, REQUIRED),
    BYTE_COUNT("byteOffset", offset, 0),
    BYTE_COUNT("byteLength", length, REQUIRED),
    INTEGER("byteStride", stride, REQUIRED),
    INTEGER("count", count, REQUIRED),
    ONE_OF("mode", mode, MESHOPT_MODES, REQUIRED),
    ONE_OF("filter", filter, MESHOPT_FILTERS, 0)),
    DEFAULTS(.offset = 0), .read = read_meshopt};
#undef OWNER_TYPE

#define OWNER_TYPE doc_view
static const schema VIEW = {FIELDS(
    REFERENCE("buffer", buffer, IN_BUFFERS, REQUIRED),
    BYTE_COUNT("byteLength", length, REQUIRED),
    BYTE_COUNT("byteOffset", offset, 0),
    INTEGER("target", target, LENIENT),
    INTEGER("byteStride", stride, 0),
    UNUSED_NAME),
    DEFAULTS(.stride = INGOT_NONE), .read = read_view};
#undef OWNER_TYPE

#define OWNER_TYPE doc_sparse
static const schema SPARSE_INDICES = {FIELDS(
    REFERENCE("bufferView", index_view, IN_VIEWS, REQUIRED),
    BYTE_COUNT("byteOffset", index_offset, 0),
    INTEGER("componentType", index_type, REQUIRED))};
static const schema SPARSE_VALUES = {FIELDS(
    REFERENCE("bufferView", value_view, IN_VIEWS, REQUIRED), BYTE_COUNT("byteOffset", value_offset, 0))};
static const schema SPARSE = {FIELDS(
    INTEGER("count", count, REQUIRED),
    PART("indices", SPARSE_INDICES, REQUIRED),
    PART("values", SPARSE_VALUES, REQUIRED)),
    DEFAULTS(.count = 0)};
#undef OWNER_TYPE

#define OWNER_TYPE doc_accessor
static const schema ACCESSOR = {FIELDS(
    REFERENCE("bufferView", view, IN_VIEWS, 0),
    INTEGER("componentType", component_type, REQUIRED),
    INTEGER("count", count, REQUIRED),
    ONE_OF("type", type, ELEMENT_TYPES, REQUIRED),
    VALUE_ROW("max", VALUE_BOUNDS, max, 0),
    VALUE_ROW("min", VALUE_BOUNDS, min, 0),
    BYTE_COUNT("byteOffset", offset, 0),
    VALUE_ROW("normalized", VALUE_BOOL, normalized, 0),
    OBJECT("sparse", sparse, SPARSE),
    UNUSED_NAME,
    INTEGER("byteStride", stride, LENIENT)),
    DEFAULTS(.offset = UINT64_MAX, .view = INGOT_NONE), .read = read_accessor};
#undef OWNER_TYPE

#define OWNER_TYPE doc_morph_target
static const schema TARGET = {.size = sizeof(OWNER_TYPE), .read = read_morph_target};
#undef OWNER_TYPE

#define OWNER_TYPE doc_attributes
static const schema INSTANCING = {FIELDS(SCHEMA_ROW("attributes", VALUE_ATTRIBUTES, at, REQUIRED, IN_ACCESSORS, NULL, NULL)),
    DEFAULTS(.count = 0)};
#undef OWNER_TYPE

#define OWNER_TYPE doc_draco
static const schema DRACO = {FIELDS(
    REFERENCE("bufferView", view, IN_VIEWS, REQUIRED), VALUE_ROW("attributes", VALUE_ATTRIBUTES, attributes, REQUIRED)),
    DEFAULTS(.view = 0)};
#undef OWNER_TYPE

#define OWNER_TYPE doc_mapping
static const schema MAPPING = {FIELDS(
    REFERENCE("material", material, IN_MATERIALS, EXPECTED | COSMETIC),
    REFERENCES("variants", variants, IN_VARIANTS, EXPECTED | COSMETIC),
    UNUSED_NAME),
    DEFAULTS(.material = INGOT_NONE)};
#undef OWNER_TYPE

#define OWNER_TYPE doc_primitive
static const schema PRIMITIVE = {FIELDS(
    SCHEMA_ROW("attributes", VALUE_ATTRIBUTES, attributes, REQUIRED, IN_ACCESSORS, NULL, NULL),
    REFERENCE("indices", indices, IN_ACCESSORS, 0),
    REFERENCE("material", material, IN_MATERIALS, COSMETIC),
    INTEGER("mode", mode, 0),
    OBJECTS("targets", targets, TARGET, 0),
    JSON_TEXTS(extras, extensions)),
    .read = read_primitive,
    DEFAULTS(.extras = "", .extensions = "", .indices = INGOT_NONE, .material = INGOT_NONE, .mode = INGOT_MODE_TRIANGLES)};
static const schema PRIMITIVE_VARIANTS = {FIELDS(OBJECTS("mappings", mappings, MAPPING, EXPECTED))};
#undef OWNER_TYPE

#define OWNER_TYPE doc_mesh
static const schema MESH = {FIELDS(
    OBJECTS("primitives", primitives, PRIMITIVE, EXPECTED), LABELS, VALUE_ROW("weights", VALUE_FLOAT_LIST, weights, 0)),
    DEFAULTS(NO_LABELS), .read = read_mesh};
#undef OWNER_TYPE

#define OWNER_TYPE doc_node
static const schema NODE = {FIELDS(
    NUMBERS("translation", transform.translation, 3, 0),
    NUMBERS("rotation", transform.rotation, 4, 0),
    NUMBERS("scale", transform.scale, 3, 0),
    REFERENCE("mesh", mesh, IN_MESHES, 0),
    NAME(name),
    REFERENCES("children", children, IN_NODES, 0),
    SCHEMA_ROW("matrix", VALUE_MATRIX, matrix, 0, 16, NULL, NULL),
    JSON_TEXTS(extras, extensions),
    REFERENCE("skin", skin, IN_SKINS, 0),
    REFERENCE("camera", camera, IN_CAMERAS, COSMETIC),
    VALUE_ROW("weights", VALUE_FLOAT_LIST, weights, 0)),
    .present_offset = offsetof(OWNER_TYPE, present), .read = read_node,
    DEFAULTS(NO_LABELS, .transform = {.rotation.w = 1, .scale = {1, 1, 1}}, .mesh = INGOT_NONE, .skin = INGOT_NONE,
             .camera = INGOT_NONE, .light = INGOT_NONE, .visible = true)};
static const schema NODE_LIGHT = {FIELDS(REFERENCE("light", light, IN_LIGHTS, EXPECTED | COSMETIC)), .is_lenient = true};
static const schema NODE_VISIBILITY = {FIELDS(VALUE_ROW("visible", VALUE_BOOL, visible, 0))};
#undef OWNER_TYPE

#define OWNER_TYPE doc_scene
static const schema SCENE = {FIELDS(REFERENCES("nodes", nodes, IN_NODES, 0), LABELS), DEFAULTS(NO_LABELS)};
#undef OWNER_TYPE

#define OWNER_TYPE doc_skin
static const schema SKIN = {FIELDS(
    REFERENCES("joints", joints, IN_NODES, REQUIRED),
    REFERENCE("inverseBindMatrices", inverse_binds, IN_ACCESSORS, 0),
    REFERENCE("skeleton", skeleton, IN_NODES, MAY_DANGLE),
    LABELS),
    DEFAULTS(NO_LABELS, .inverse_binds = INGOT_NONE, .skeleton = INGOT_NONE)};
#undef OWNER_TYPE

#define OWNER_TYPE doc_channel
static const schema CHANNEL_TARGET = {FIELDS(
    REFERENCE("node", node, IN_NODES, MAY_DANGLE), ONE_OF("path", path, PATHS, REQUIRED)),
    .read = read_channel_target};
static const schema CHANNEL_POINTER = {FIELDS(VALUE_ROW("pointer", VALUE_STRING, pointer, EXPECTED))};
static const schema CHANNEL = {FIELDS(INTEGER("sampler", sampler, REQUIRED), PART("target", CHANNEL_TARGET, REQUIRED)),
    DEFAULTS(.node = INGOT_NONE), .read = read_channel};
#undef OWNER_TYPE

#define OWNER_TYPE doc_animation_sampler
static const schema KEYS = {FIELDS(
    REFERENCE("input", input, IN_ACCESSORS, REQUIRED),
    ONE_OF("interpolation", interpolation, INTERPOLATIONS, 0),
    REFERENCE("output", output, IN_ACCESSORS, REQUIRED)),
    DEFAULTS(.interpolation = INGOT_INTERPOLATION_LINEAR), .read = read_keys};
#undef OWNER_TYPE

#define OWNER_TYPE doc_animation
static const schema ANIMATION = {FIELDS(
    OBJECTS("channels", channels, CHANNEL, EXPECTED), OBJECTS("samplers", samplers, KEYS, EXPECTED), LABELS),
    DEFAULTS(NO_LABELS)};
#undef OWNER_TYPE

#define OWNER_TYPE doc_texture_info
static const schema SLOT = {FIELDS(
    REFERENCE("index", texture, IN_TEXTURES, EXPECTED | COSMETIC),
    INTEGER("texCoord", uv_set, LENIENT),
    NUMBERS("scale", normal_scale, 1, LENIENT),
    NUMBERS("strength", strength, 1, LENIENT)),
    DEFAULTS(.texture = INGOT_NONE, .transform_uv_set = INGOT_NONE, .scale = {1, 1}, .normal_scale = NAN, .strength = NAN),
    .is_lenient = true};
static const schema SLOT_TRANSFORM = {FIELDS(
    NUMBERS("offset", offset, 2, LENIENT),
    NUMBERS("rotation", rotation, 1, LENIENT),
    NUMBERS("scale", scale, 2, LENIENT),
    INTEGER("texCoord", transform_uv_set, LENIENT)),
    .is_lenient = true};
#undef OWNER_TYPE

#define OWNER_TYPE doc_material
static const schema MATERIAL_PART = {.is_of_material = true, .is_lenient = true};
static const schema MATERIAL = {FIELDS(
    MARKED_PART("pbrMetallicRoughness", MATERIAL_PART, has_metallic_roughness, 0),
    NAME(values.name),
    VALUE_ROW("doubleSided", VALUE_BOOL, values.double_sided, LENIENT),
    ONE_OF("alphaMode", values.alpha_mode, ALPHA_MODES, LENIENT),
    JSON_TEXTS(values.extras, values.extensions)),
    .size = sizeof(OWNER_TYPE), .read = read_material, .is_of_material = true};
#undef OWNER_TYPE

#define OWNER_TYPE ingot_texture
static const schema TEXTURE = {FIELDS(
    REFERENCE("source", fallback_image, IN_IMAGES, COSMETIC), REFERENCE("sampler", sampler, IN_SAMPLERS, COSMETIC), LABELS),
    DEFAULTS(NO_LABELS, .sampler = INGOT_NONE, .fallback_image = INGOT_NONE, .webp_image = INGOT_NONE, .ktx2_image = INGOT_NONE,
             .avif_image = INGOT_NONE),
    .is_lenient = true};
static const schema TEXTURE_AVIF = {FIELDS(REFERENCE("source", avif_image, IN_IMAGES, COSMETIC))};
static const schema TEXTURE_WEBP = {FIELDS(REFERENCE("source", webp_image, IN_IMAGES, COSMETIC))};
static const schema TEXTURE_KTX2 = {FIELDS(REFERENCE("source", ktx2_image, IN_IMAGES, COSMETIC))};
#undef OWNER_TYPE

#define OWNER_TYPE ingot_sampler
static const schema SAMPLER = {FIELDS(
    INTEGER("magFilter", mag_filter, LENIENT),
    INTEGER("minFilter", min_filter, LENIENT),
    INTEGER("wrapS", wrap_s, LENIENT),
    INTEGER("wrapT", wrap_t, LENIENT),
    LABELS),
    DEFAULTS(NO_LABELS, .wrap_s = INGOT_WRAP_REPEAT, .wrap_t = INGOT_WRAP_REPEAT), .is_lenient = true};
#undef OWNER_TYPE

#define OWNER_TYPE doc_image
static const schema IMAGE = {FIELDS(
    VALUE_ROW("uri", VALUE_URI, uri, 0),
    REFERENCE("bufferView", view, IN_VIEWS, COSMETIC),
    VALUE_ROW("mimeType", VALUE_STRING, media_type, LENIENT),
    LABELS),
    DEFAULTS(NO_LABELS, .view = INGOT_NONE), .is_lenient = true};
#undef OWNER_TYPE

#define OWNER_TYPE ingot_camera
#define NO_NUMBERS .yfov = NAN, .aspect_ratio = NAN, .xmag = NAN, .ymag = NAN, .znear = NAN, .zfar = NAN
static const schema PERSPECTIVE = {FIELDS(
    NUMBERS("yfov", yfov, 1, EXPECTED | LENIENT),
    NUMBERS("znear", znear, 1, EXPECTED | LENIENT),
    NUMBERS("zfar", zfar, 1, LENIENT),
    NUMBERS("aspectRatio", aspect_ratio, 1, LENIENT)),
    DEFAULTS(NO_NUMBERS), .is_lenient = true};
static const schema ORTHOGRAPHIC = {FIELDS(
    NUMBERS("xmag", xmag, 1, EXPECTED | LENIENT),
    NUMBERS("ymag", ymag, 1, EXPECTED | LENIENT),
    NUMBERS("znear", znear, 1, EXPECTED | LENIENT),
    NUMBERS("zfar", zfar, 1, EXPECTED | LENIENT)),
    DEFAULTS(NO_NUMBERS), .is_lenient = true};
#undef OWNER_TYPE

#define OWNER_TYPE doc_camera
static const schema CAMERA = {FIELDS(
    ONE_OF("type", type, PROJECTIONS, EXPECTED | LENIENT),
    OBJECT("perspective", perspective, PERSPECTIVE),
    OBJECT("orthographic", orthographic, ORTHOGRAPHIC),
    LABELS),
    DEFAULTS(NO_LABELS, .type = UNKNOWN_KEYWORD), .is_lenient = true};
#undef OWNER_TYPE

#define OWNER_TYPE doc_light
static const schema SPOT = {FIELDS(
    NUMBERS("innerConeAngle", values.inner_cone_angle, 1, LENIENT),
    NUMBERS("outerConeAngle", values.outer_cone_angle, 1, LENIENT)),
    .is_lenient = true};
static const schema LIGHT = {FIELDS(
    PART("spot", SPOT, 0),
    ONE_OF("type", values.type, LIGHT_TYPES, EXPECTED | LENIENT),
    NUMBERS("color", values.color, 3, LENIENT),
    NUMBERS("intensity", values.intensity, 1, LENIENT),
    NUMBERS("range", values.range, 1, LENIENT),
    NAME(values.name),
    JSON_TEXTS(values.extras, values.extensions)),
    .present_offset = offsetof(OWNER_TYPE, present), .is_lenient = true,
    DEFAULTS(.values = {NO_LABELS, .type = (ingot_light_type)UNKNOWN_KEYWORD, .color = {1, 1, 1}, .intensity = 1,
                        .range = NAN, .outer_cone_angle = 0.78539816F})};
#undef OWNER_TYPE

#define OWNER_TYPE ingot_variant
static const schema VARIANT = {FIELDS(
    VALUE_ROW("name", VALUE_STRING, name, EXPECTED | LENIENT), JSON_TEXTS(extras, extensions)),
    DEFAULTS(NO_LABELS)};
#undef OWNER_TYPE

#define OWNER_TYPE document
static const schema ASSET = {FIELDS(
    VALUE_ROW("version", VALUE_VERSION, asset.version, EXPECTED),
    VALUE_ROW("generator", VALUE_STRING, asset.generator, LENIENT),
    VALUE_ROW("copyright", VALUE_STRING, asset.copyright, LENIENT),
    VALUE_ROW("minVersion", VALUE_VERSION, min_version, 0),
    JSON_TEXTS(asset.extras, asset.extensions))};
const schema ingot__document_schema = {FIELDS(
    MARKED_PART("asset", ASSET, has_asset, EXPECTED),
    REFERENCE("scene", scene, IN_SCENES, MAY_DANGLE),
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
    OBJECTS("cameras", cameras, CAMERA, LENIENT),
    VALUE_ROW("extensionsUsed", VALUE_STRING_LIST, extensions_used, 0),
    VALUE_ROW("extensionsRequired", VALUE_STRING_LIST, extensions_required, 0),
    JSON_TEXTS(extras, extensions)),
    DEFAULTS(.asset = {.generator = "", .copyright = "", .extras = "", .extensions = ""}, .extras = "", .extensions = "", .scene = INGOT_NONE)};
static const schema DOCUMENT_LIGHTS = {FIELDS(OBJECTS("lights", lights, LIGHT, EXPECTED | LENIENT)), .is_lenient = true};
static const schema DOCUMENT_VARIANTS = {FIELDS(OBJECTS("variants", variants, VARIANT, EXPECTED))};
#undef OWNER_TYPE

#define AS_PART(shape) {.kind = VALUE_PART, .schema = &(shape)}
#define AS_MARKED_PART(owner, is_present, shape) {.kind = VALUE_PART, .offset = offsetof(owner, is_present), .schema = &(shape)}
#define AS_JSON {.kind = VALUE_EXTRAS}
#define AS_OBJECT(owner, member, shape) {.kind = VALUE_OBJECT, .offset = offsetof(owner, member), .schema = &(shape)}

// Where each extension may stand. Those with a material feature need no row.
static const struct {
    extension_id extension;
    const schema *parent;
    schema_field value;
} BINDINGS[] = {
    {ID_KHR_animation_pointer, &CHANNEL_TARGET, AS_PART(CHANNEL_POINTER)},
    {ID_KHR_draco_mesh_compression, &PRIMITIVE, AS_OBJECT(doc_primitive, draco, DRACO)},
    {ID_KHR_implicit_shapes, &ingot__document_schema, AS_JSON},
    {ID_KHR_lights_punctual, &ingot__document_schema, AS_PART(DOCUMENT_LIGHTS)},
    {ID_KHR_lights_punctual, &NODE, AS_PART(NODE_LIGHT)},
    {ID_KHR_materials_variants, &ingot__document_schema, AS_PART(DOCUMENT_VARIANTS)},
    {ID_KHR_materials_variants, &PRIMITIVE, AS_PART(PRIMITIVE_VARIANTS)},
    {ID_KHR_meshopt_compression, &BUFFER, AS_PART(BUFFER_MESHOPT)},
    {ID_KHR_meshopt_compression, &VIEW, AS_OBJECT(doc_view, khr_meshopt, MESHOPT)},
    {ID_KHR_node_visibility, &NODE, AS_MARKED_PART(doc_node, has_visibility, NODE_VISIBILITY)},
    {ID_KHR_physics_rigid_bodies, &ingot__document_schema, AS_JSON},
    {ID_KHR_physics_rigid_bodies, &NODE, AS_JSON},
    {ID_KHR_texture_basisu, &TEXTURE, AS_PART(TEXTURE_KTX2)},
    {ID_KHR_texture_transform, &SLOT, AS_MARKED_PART(doc_texture_info, has_transform, SLOT_TRANSFORM)},
    {ID_EXT_mesh_gpu_instancing, &NODE, AS_OBJECT(doc_node, instancing, INSTANCING)},
    {ID_EXT_mesh_primitive_restart, &MESH, AS_JSON},
    {ID_EXT_meshopt_compression, &BUFFER, AS_PART(BUFFER_MESHOPT)},
    {ID_EXT_meshopt_compression, &VIEW, AS_OBJECT(doc_view, ext_meshopt, MESHOPT)},
    {ID_EXT_texture_avif, &TEXTURE, AS_PART(TEXTURE_AVIF)},
    {ID_EXT_texture_webp, &TEXTURE, AS_PART(TEXTURE_WEBP)},
    {ID_MSFT_lod, &MATERIAL, AS_JSON},
    {ID_MSFT_lod, &NODE, AS_JSON},
    {ID_OMI_physics_body, &ingot__document_schema, AS_JSON},
    {ID_OMI_physics_body, &NODE, AS_JSON},
    {ID_OMI_physics_shape, &ingot__document_schema, AS_JSON},
};
// clang-format on

const schema *const ingot__bulk_schemas[] = {&ACCESSOR, &VIEW, &NODE,      &MESH, &PRIMITIVE,
                                             &CHANNEL,  &KEYS, &ANIMATION, NULL};

const schema_field *ingot__extension_field(uint32_t extension, const schema *parent) {
    static const schema_field material_part = AS_PART(MATERIAL_PART);
    if (ingot__extension_feature((extension_id)extension)) return parent == &MATERIAL ? &material_part : NULL;
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++) {
        if (BINDINGS[i].extension == extension && BINDINGS[i].parent == parent) return &BINDINGS[i].value;
    }
    return NULL;
}

bool ingot__material_field(schema_field *found, const char *pointer) {
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        if (parameter->pointer[1] != pointer[1] || strcmp(parameter->pointer, pointer) != 0) continue;
        *found = (schema_field){.kind = VALUE_FLOATS,
                                .flags = LENIENT,
                                .detail = (uint8_t)parameter->component_count,
                                .offset = (uint16_t)(offsetof(doc_material, values) + parameter->offset)};
        return true;
    }
    const ingot_texture_role_info *role;
    for (uint32_t i = 0; i < MAX_TEXTURE_ROLES && (role = ingot_texture_role_at(i)); i++) {
        if (strcmp(role->pointer, pointer) != 0) continue;
        *found = (schema_field){.kind = VALUE_OBJECT,
                                .offset = (uint16_t)(offsetof(doc_material, slots) + i * sizeof(doc_texture_info *)),
                                .schema = &SLOT};
        return true;
    }
    return false;
}

#define SPECIALIZE(name, shape)                                                 \
    static const char *name(gltf_reader *state, const char *at, void *object) { \
        return read_quickly(state, at, &(shape), object);                       \
    }

SPECIALIZE(read_meshopt, MESHOPT)
SPECIALIZE(read_view, VIEW)
SPECIALIZE(read_accessor, ACCESSOR)
SPECIALIZE(read_primitive, PRIMITIVE)
SPECIALIZE(read_mesh, MESH)
SPECIALIZE(read_channel_target, CHANNEL_TARGET)
SPECIALIZE(read_channel, CHANNEL)
SPECIALIZE(read_keys, KEYS)

static const char *read_node(gltf_reader *state, const char *at, void *object) {
    const char *after = read_quickly(state, at, &NODE, object);
    ((doc_node *)object)->text = at;
    return after;
}

static const char *read_material(gltf_reader *state, const char *at, void *object) {
    *(doc_material *)object = (doc_material){.values = ingot__default_material()};
    ((doc_material *)object)->values.attenuation_distance = NAN;
    return read_quickly(state, at, &MATERIAL, object);
}

static const char *read_morph_target(gltf_reader *state, const char *at, void *object) {
    static const schema_field deltas = {.kind = VALUE_ATTRIBUTES, .detail = IN_ACCESSORS};
    doc_morph_target *target = object;
    target->name = NULL;
    return ingot__read_attributes(state, at, &deltas, &target->deltas, &target->name);
}
