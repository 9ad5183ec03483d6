#include "support/rig.h"

#include <stdlib.h>

#include "base/vector.h"

#define ONE_PIXEL_PNG \
    "data:image/"     \
    "png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

// The nodes that follow the bones.
enum {
    FIRST_SKINNED,
    SECOND_SKINNED,
    INSTANCED,
    FACETED,
    PERSPECTIVE,
    ORTHOGRAPHIC,
    LAMP,
    PROP_COUNT
};

enum {
    KEY_COUNT = 5,
    MOST_ANIMATED_BONES = 24
};

typedef struct rigger {
    rig_recipe recipe;
    uint32_t bone_count;
    test_document doc;
    test_bytes json;
    // Of the clip being written.
    test_bytes samplers, channels;
    uint32_t channel_count, times;
    ingot_interpolation interpolation;
} rigger;

typedef enum value_kind {
    ANY,
    POSITIVE,
    UNIT,
    TANGENT,
    SCALE
} value_kind;

static float between(rigger *rig, float low, float high) {
    return random_between(&rig->recipe.seed, low, high);
}

static uint32_t below(rigger *rig, uint32_t count) {
    return (uint32_t)(random_next(&rig->recipe.seed) % count);
}

static void random_value(rigger *rig, float *value, size_t width, value_kind kind) {
    size_t unit_width = kind == TANGENT ? 3 : width;
    float squares = 0;
    for (size_t i = 0; i < width; i++) {
        value[i] = kind == POSITIVE || kind == SCALE ? between(rig, 0.7F, 1.3F) : between(rig, -1, 1);
        if (kind == SCALE && !rig->recipe.uneven_scales) value[i] = value[0];
        if (i < unit_width) squares += value[i] * value[i];
    }
    for (size_t i = 0; (kind == UNIT || kind == TANGENT) && i < unit_width; i++) value[i] /= sqrtf(squares);
    if (kind == TANGENT) value[3] = value[3] < 0 ? -1.0F : 1.0F;
}

static uint32_t add_floats(rigger *rig, const float *values, size_t count, size_t width) {
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    return add_accessor(&rig->doc, types[width], INGOT_FLOAT, values, count * width * sizeof(float), "");
}

static uint32_t add_random(rigger *rig, size_t count, size_t width, value_kind kind) {
    float values[RIG_VERTEX_COUNT * 4];
    for (size_t i = 0; i < count; i++) random_value(rig, values + i * width, width, kind);
    return add_floats(rig, values, count, width);
}

static ingot_transform random_transform(rigger *rig) {
    ingot_transform transform;
    random_value(rig, (float *)&transform.translation, 3, ANY);
    random_value(rig, (float *)&transform.rotation, 4, UNIT);
    random_value(rig, (float *)&transform.scale, 3, SCALE);
    return transform;
}

static void write_influences(rigger *rig, test_bytes *attributes) {
    uint32_t set_count = rig->recipe.influence_set_count, first_joints[RIG_VERTEX_COUNT];
    float heavy[RIG_VERTEX_COUNT];
    for (size_t v = 0; v < RIG_VERTEX_COUNT; v++) {
        first_joints[v] = below(rig, rig->recipe.joint_count);
        heavy[v] = between(rig, 0.5F, 1);
    }
    for (uint32_t set = 0; set < set_count; set++) {
        uint16_t joints[RIG_VERTEX_COUNT][4];
        float weights[RIG_VERTEX_COUNT][4];
        for (uint32_t i = 0; i < RIG_VERTEX_COUNT * 4; i++) {
            uint32_t v = i / 4, slot = set * 4 + i % 4, slot_count = set_count * 4;
            joints[v][i % 4] = (uint16_t)((first_joints[v] + slot) % rig->recipe.joint_count);
            weights[v][i % 4] = slot == v % slot_count ? heavy[v] : (1 - heavy[v]) / (float)(slot_count - 1);
        }
        uint32_t first = add_accessor(&rig->doc, "VEC4", INGOT_UINT16, joints, sizeof joints, "");
        add_floats(rig, (const float *)weights, RIG_VERTEX_COUNT, 4);
        append_json(attributes, ",'JOINTS_%u':%u,'WEIGHTS_%u':%u", set, first, set, first + 1);
    }
}

static uint32_t add_sparse_deltas(rigger *rig) {
    const uint16_t vertices[] = {1, 2, 20, RIG_VERTEX_COUNT - 1};
    const float values[] = {1, 0, 0, 0, -1, 0, 0, 0.5F, 1, -1, 1, -1};
    uint32_t view = add_view(&rig->doc, vertices, sizeof vertices, "");
    add_view(&rig->doc, values, sizeof values, "");
    test_bytes json = {0};
    append_json(&json,
                "'type':'VEC3','componentType':5126,'count':%d,'min':[-1,-1,-1],'max':[1,1,1],'sparse':{'count':4,"
                "'indices':{'bufferView':%u,'componentType':5123},'values':{'bufferView':%u}}",
                RIG_VERTEX_COUNT, view, view + 1);
    uint32_t accessor = add_accessor_json(&rig->doc, json.data);
    free(json.data);
    return accessor;
}

static void write_meshes(rigger *rig) {
    uint32_t positions = add_random(rig, RIG_VERTEX_COUNT, 3, ANY),
             normals = add_random(rig, RIG_VERTEX_COUNT, 3, UNIT);
    uint32_t tangents = add_random(rig, RIG_VERTEX_COUNT, 4, TANGENT), uvs = add_random(rig, RIG_VERTEX_COUNT, 2, ANY);
    uint32_t deltas = add_random(rig, RIG_VERTEX_COUNT, 3, ANY), uv_deltas = add_random(rig, RIG_VERTEX_COUNT, 2, ANY);
    uint32_t sparse = add_sparse_deltas(rig);
    uint16_t corners[3 * (RIG_VERTEX_COUNT - 2)];
    for (size_t i = 0; i < COUNT_OF(corners); i++) corners[i] = (uint16_t)(i / 3 + i % 3);
    uint32_t indices = add_accessor(&rig->doc, "SCALAR", INGOT_UINT16, corners, sizeof corners, "");

    test_bytes skinned = {0};
    append_json(&skinned,
                "'indices':%u,'material':0,'targets':[{'POSITION':%u,'NORMAL':%u,'TANGENT':%u,'TEXCOORD_0':%u},"
                "{'POSITION':%u}],'attributes':{'POSITION':%u,'NORMAL':%u,'TANGENT':%u,'TEXCOORD_0':%u",
                indices, deltas, deltas, deltas, uv_deltas, sparse, positions, normals, tangents, uvs);
    write_influences(rig, &skinned);
    append_json(&rig->json, "'meshes':[{'weights':[0.25,-0.5],'primitives':[{%s}},{'mode':1,%s}}]},", skinned.data,
                skinned.data);
    append_json(&rig->json,
                "{'primitives':[{'indices':%u,'attributes':{'POSITION':%u},'targets':[{'POSITION':%u},{'POSITION':%u}]"
                "}]}],",
                indices, positions, deltas, sparse);
    free(skinned.data);
}

static void write_skins(rigger *rig) {
    uint32_t count = rig->recipe.joint_count;
    ingot_mat4 *binds = calloc(count, sizeof *binds);
    assert_non_null(binds);
    append_json(&rig->json, "'skins':[");
    for (uint32_t skin = 0; skin < 2; skin++) {
        append_json(&rig->json, "{'joints':[");
        for (uint32_t j = 0; j < count; j++) {
            ingot_transform transform = random_transform(rig);
            binds[j] = ingot_matrix_from_transform(&transform);
            append_json(&rig->json, "%s%u", j ? "," : "", skin ? 2 * (count - j) : 2 * j + 1);
        }
        uint32_t accessor = add_accessor(&rig->doc, "MAT4", INGOT_FLOAT, binds, count * sizeof *binds, "");
        append_json(&rig->json, "],'inverseBindMatrices':%u}%s", accessor, skin ? "]," : ",");
    }
    free(binds);
}

static void write_prop(rigger *rig, uint32_t prop) {
    static const char *const members[PROP_COUNT] = {[FIRST_SKINNED] = "'mesh':0,'skin':0",
                                                    [SECOND_SKINNED] = "'mesh':0,'skin':1,'weights':[0,0]",
                                                    [INSTANCED] = "'mesh':0",
                                                    [FACETED] = "'mesh':1",
                                                    [PERSPECTIVE] = "'camera':0",
                                                    [ORTHOGRAPHIC] = "'camera':1",
                                                    [LAMP] = "'extensions':{'KHR_lights_punctual':{'light':0}}"};
    append_json(&rig->json, ",%s", members[prop]);
    if (prop != INSTANCED) return;
    uint32_t first = add_random(rig, 2, 3, ANY);
    add_random(rig, 2, 4, UNIT);
    add_random(rig, 2, 3, POSITIVE);
    append_json(&rig->json,
                ",'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':%u,'ROTATION':%u,'SCALE':%u}}}",
                first, first + 1, first + 2);
}

static void write_nodes(rigger *rig) {
    uint32_t count = rig->bone_count + PROP_COUNT;
    test_bytes *children = calloc(count, sizeof *children);
    assert_non_null(children);
    for (uint32_t i = 1; i < count; i++) {
        test_bytes *siblings = &children[below(rig, MIN(i, rig->bone_count))];
        append_json(siblings, "%s%u", siblings->size ? "," : "", i);
    }
    append_json(&rig->json, "'scenes':[{'nodes':[0]}],'nodes':[");
    for (uint32_t i = 0; i < count; i++) {
        ingot_transform t = random_transform(rig);
        if (i == rig->bone_count + FACETED || (rig->recipe.mirrored_bones && i % 4 == 3)) t.scale.y = -t.scale.y;
        append_json(&rig->json, "{'translation':[%.9g,%.9g,%.9g],'rotation':[%.9g,%.9g,%.9g,%.9g],'scale':[%g,%g,%g]",
                    t.translation.x, t.translation.y, t.translation.z, t.rotation.x, t.rotation.y, t.rotation.z,
                    t.rotation.w, t.scale.x, t.scale.y, t.scale.z);
        if (children[i].size) append_json(&rig->json, ",'children':[%s]", children[i].data);
        if (i >= rig->bone_count) write_prop(rig, i - rig->bone_count);
        append_json(&rig->json, "}%s", i + 1 < count ? "," : "],");
        free(children[i].data);
    }
    free(children);
}

// Leaves the channel's target open.
static void start_channel(rigger *rig, size_t width, value_kind kind, bool is_morph) {
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    bool is_cubic = rig->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE;
    size_t count = KEY_COUNT * (is_cubic ? 3U : 1U);
    float values[3 * KEY_COUNT * 4];
    for (size_t i = 0; i < count; i++) {
        bool is_tangent = is_cubic && i % 3 != 1;
        random_value(rig, values + i * width, width, is_tangent && kind != SCALE ? ANY : kind);
    }
    uint32_t output = is_morph ? add_floats(rig, values, count * width, 1) : add_floats(rig, values, count, width);
    const char *comma = rig->channel_count ? "," : "";
    append_json(&rig->samplers, "%s{'input':%u,'output':%u,'interpolation':'%s'}", comma, rig->times, output,
                names[rig->interpolation]);
    append_json(&rig->channels, "%s{'sampler':%u,'target':", comma, rig->channel_count++);
}

static void animate_node(rigger *rig, uint32_t node, const char *path, size_t width, value_kind kind) {
    start_channel(rig, width, kind, path[0] == 'w');
    append_json(&rig->channels, "{'node':%u,'path':'%s'}}", node, path);
}

static void animate_pointer(rigger *rig, const char *pointer, size_t width) {
    start_channel(rig, width, POSITIVE, false);
    append_json(&rig->channels, "{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'%s'}}}}", pointer);
}

static void write_clip(rigger *rig, ingot_interpolation interpolation) {
    rig->interpolation = interpolation;
    rig->channel_count = 0;
    rig->samplers.size = rig->channels.size = 0;
    for (uint32_t bone = 0; bone < MIN(rig->bone_count, (uint32_t)MOST_ANIMATED_BONES); bone++) {
        rig->times = bone % 2 ? ADD_FLOATS(&rig->doc, "SCALAR", 0, 0.25F, 0.5F, 1.5F, 2)
                              : ADD_FLOATS(&rig->doc, "SCALAR", -0.5F, 0.1F, 0.7F, 1, 1.75F);
        if (bone % 3 != 2) animate_node(rig, bone, "rotation", 4, UNIT);
        if (bone % 3 != 1) animate_node(rig, bone, "translation", 3, ANY);
        if (bone % 4 == 2) animate_node(rig, bone, "scale", 3, SCALE);
    }
    animate_node(rig, rig->bone_count + FIRST_SKINNED, "weights", 2, ANY);
    animate_node(rig, rig->bone_count + FACETED, "weights", 2, ANY);
    animate_pointer(rig, "/cameras/0/perspective/znear", 1);
    animate_pointer(rig, "/cameras/0/perspective/yfov", 1);
    animate_pointer(rig, "/cameras/1/orthographic/xmag", 1);
    animate_pointer(rig, "/extensions/KHR_lights_punctual/lights/0/range", 1);
    animate_pointer(rig, "/materials/0/extensions/KHR_materials_volume/attenuationDistance", 1);
    animate_pointer(rig, "/materials/0/normalTexture/scale", 1);
    animate_pointer(rig, "/materials/0/normalTexture/extensions/KHR_texture_transform/offset", 2);
    animate_pointer(rig, "/materials/0/normalTexture/extensions/KHR_texture_transform/rotation", 1);
    animate_pointer(rig, "/materials/0/normalTexture/extensions/KHR_texture_transform/scale", 2);
    append_json(&rig->json, "{'samplers':[%s],'channels':[%s]}", rig->samplers.data, rig->channels.data);
}

const ingot_model *load_rig(rig_recipe recipe, const ingot_load_options *options) {
    rigger rig = {.recipe = recipe, .bone_count = 2 * recipe.joint_count + 1};
    append_json(&rig.json, "%s",
                "'extensionsUsed':['KHR_lights_punctual','KHR_animation_pointer','KHR_texture_transform',"
                "'KHR_materials_volume','EXT_mesh_gpu_instancing'],"
                "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','range':7,'spot':{}}]}},"
                "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.5,'zfar':40}},"
                "{'type':'orthographic','orthographic':{'xmag':2,'ymag':3,'znear':1,'zfar':30}}],"
                "'images':[{'uri':'" ONE_PIXEL_PNG "'}],'textures':[{'source':0}],"
                "'materials':[{'normalTexture':{'index':0,'extensions':{'KHR_texture_transform':"
                "{'offset':[0.1,0.3],'rotation':0.6,'scale':[2,3]}}},"
                "'extensions':{'KHR_materials_volume':{'thicknessFactor':0.5,'attenuationDistance':4}}}],");
    write_meshes(&rig);
    write_skins(&rig);
    write_nodes(&rig);
    for (int i = 0; i < RIG_CLIP_COUNT; i++) {
        append_json(&rig.json, "%s", i ? "," : "'animations':[");
        write_clip(&rig, (ingot_interpolation)i);
    }
    append_json(&rig.json, "]");
    const ingot_model *model = load_document(&rig.doc, rig.json.data, options);
    free(rig.json.data);
    free(rig.samplers.data);
    free(rig.channels.data);
    return model;
}

ingot_pose *create_pose(const ingot_model *model) {
    ingot_error error;
    ingot_pose *pose = ingot_pose_create(model, NULL, &error);
    if (!pose) fail_msg("%s", error.message);
    return pose;
}

ingot_pose *pose_at(const ingot_model *model, uint32_t clip, double time) {
    ingot_pose *pose = create_pose(model);
    ingot_pose_sample(pose, &model->clips[clip], time, INGOT_PLAYBACK_CLAMP);
    ingot_pose_update(pose, NULL);
    return pose;
}

void deform_rig(rig_vertices *deformed, const ingot_pose *pose, uint32_t instance, const ingot_primitive *primitive) {
    assert_in_range(primitive->vertex_count, 1, RIG_CAPACITY);
    deformed->placement = ingot_pose_placement(pose, instance, primitive);
    ingot_deform(&(ingot_vertices){deformed->positions, deformed->normals, deformed->tangents}, primitive,
                 &deformed->placement);
}
