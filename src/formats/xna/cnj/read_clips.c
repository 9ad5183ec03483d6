// Reads clips, in JSON or in binary, and the weight tracks of mesh entries. A clip is first read as a track for each
// bone or joint, and each track then becomes three channels of the node that it moves.
#include "base/checked.h"
#include "base/vector.h"
#include "formats/xna/cnj/reader.h"
#include "model/schema/channel_table.h"

// A quaternion this near to length 1 stays as it is written, as it would in glTF.
#define SQUARED_LENGTH_ROUNDING 5e-4F

typedef struct track {
    uint32_t bone, key_count;
    float *times;
    ingot_vec3 *translations, *scales;
    ingot_quat *rotations;
} track;

typedef struct clip_reader {
    cnj_reader *reader;
    place where;
    bool is_lone;       // There is no model to check bones against.
    bool moves_bones;   // Rather than the skeleton's joints.
    keyed_list tracks;  // By bone.
} clip_reader;

static int64_t last_bone(const clip_reader *clip) {
    const cnj_reader *reader = clip->reader;
    if (clip->is_lone || (!clip->moves_bones && !reader->has_skeleton)) return INT32_MAX;
    return (int64_t)(clip->moves_bones ? reader->bone_count : reader->skeleton.joint_count) - 1;
}

// `file` is the field to blame if the bone has a track already.
static track *add_track(clip_reader *clip, const cnj_field *file, uint32_t bone, size_t key_count) {
    job *work = clip->reader->work;
    bool is_new;
    track *added = KEYED_ITEM(&work->scratch, &clip->tracks, track, &bone, sizeof bone, &is_new);
    if (!added) return NULL;
    if (!is_new) {
        uint32_t earlier = (uint32_t)(added - (track *)clip->tracks.list.items);
        (void)CNJ_INVALID(file, "tracks %u and %u both move bone %u", earlier, (uint32_t)clip->tracks.list.count, bone);
        return NULL;
    }
    *added = (track){bone,
                     (uint32_t)key_count,
                     NEW(&work->result, float, key_count),
                     NEW(&work->result, ingot_vec3, key_count),
                     NEW(&work->result, ingot_vec3, key_count),
                     NEW(&work->result, ingot_quat, key_count)};
    return added->times && added->translations && added->scales && added->rotations ? added : NULL;
}

static void set_key(clip_reader *clip, track *keys, size_t key, const ingot_transform *value) {
    float error = fabsf(quat_dot(value->rotation, value->rotation) - 1);
    if (error > 1e-2F) NOTE(&clip->reader->builder->report, REPORT_ROTATION_NORMALIZED, clip->where);
    keys->translations[key] = value->translation;
    keys->rotations[key] = error > SQUARED_LENGTH_ROUNDING ? ingot__quat_normalize(value->rotation) : value->rotation;
    keys->scales[key] = value->scale;
}

static bool read_time(const cnj_field *key, float *times) {
    size_t i = key->index;
    if (!ingot__cnj_require(key, "time") || !ingot__cnj_number(key, "time", &times[i])) return false;
    if (i == 0 || times[i] >= times[i - 1]) return true;
    cnj_field time = ingot__cnj_member(key, "time");
    return CNJ_INVALID(&time, "this key is earlier than the one before it; keys must be sorted by time");
}

static bool read_track(clip_reader *clip, const cnj_field *field) {
    int64_t bone = 0;
    cnj_field keys;
    if (!ingot__cnj_require(field, "boneIndex") || !ingot__cnj_require(field, "keys") ||
        !ingot__cnj_integer(field, "boneIndex", 0, last_bone(clip), &bone) || !ingot__cnj_array(field, "keys", &keys)) {
        return false;
    }
    track *added = add_track(clip, field, (uint32_t)bone, ingot_json_count(keys.json));
    for (cnj_elements each = cnj_iterate(&keys); added && ingot__cnj_next(&each);) {
        ingot_transform value = IDENTITY_TRANSFORM;
        if (!read_time(&each.field, added->times) ||
            !ingot__cnj_numbers(&each.field, "translation", &value.translation, 3) ||
            !ingot__cnj_numbers(&each.field, "rotation", &value.rotation, 4) ||
            !ingot__cnj_numbers(&each.field, "scale", &value.scale, 3)) {
            return false;
        }
        set_key(clip, added, each.field.index, &value);
    }
    return added != NULL;
}

static bool read_binary_track(clip_reader *clip, cnj_sidecar *sidecar) {
    enum {
        KEY_SIZE = sizeof(double) + sizeof(ingot_transform)
    };
    int64_t bone = 0, count = 0;
    if (!ingot__cnj_take_integer(sidecar, 0, last_bone(clip), "a track's bone index", &bone) ||
        !ingot__cnj_take_integer(sidecar, 0, INT32_MAX, "a track's key count", &count)) {
        return false;
    }
    const uint8_t *bytes = ingot__cnj_take(sidecar, (uint64_t)count * KEY_SIZE, "a track's keys");
    track *added = bytes ? add_track(clip, &sidecar->field, (uint32_t)bone, (size_t)count) : NULL;
    for (uint32_t k = 0; added && k < count; k++, bytes += KEY_SIZE) {
        double time;
        ingot_transform value;
        memcpy(&time, bytes, sizeof time);
        memcpy(&value, bytes + sizeof time, sizeof value);
        bool is_sound = fabs(time) <= FLT_MAX;
        for (size_t at = sizeof time; at < KEY_SIZE; at += sizeof(float)) is_sound &= is_finite(load_float(bytes + at));
        if (!is_sound) return CNJ_BAD_SIDECAR(sidecar, "key %u of bone %u is not finite", k, added->bone);
        added->times[k] = (float)time;
        if (k > 0 && added->times[k] < added->times[k - 1]) {
            return CNJ_BAD_SIDECAR(sidecar, "the keys of bone %u are not sorted by time", added->bone);
        }
        set_key(clip, added, k, &value);
    }
    return added != NULL;
}

static bool read_binary_clip(clip_reader *clip, cnj_field file) {
    cnj_sidecar sidecar;
    int64_t count = 0;
    clip->moves_bones = false;
    if (!ingot__cnj_open_sidecar(&sidecar, file) || !ingot__cnj_take(&sidecar, sizeof(double), "the duration") ||
        !ingot__cnj_take_integer(&sidecar, 0, INT32_MAX, "the track count", &count)) {
        return false;
    }
    for (int64_t i = 0; i < count; i++) {
        if (!read_binary_track(clip, &sidecar)) return false;
    }
    return ingot__cnj_take_end(&sidecar);
}

static bool read_clip(clip_reader *clip, const cnj_field *root) {
    cnj_field tracks, file = ingot__cnj_member(root, "clipFile"), space = ingot__cnj_member(root, "targetSpace");
    float duration = 0;
    if (!ingot__cnj_array(root, "tracks", &tracks) || !ingot__cnj_number(root, "duration", &duration) ||
        !ingot__cnj_expect(&space, INGOT_JSON_STRING)) {
        return false;
    }
    if (cnj_present(&tracks) == cnj_present(&file)) {
        return CNJ_INVALID(&tracks, "a clip needs exactly one of \"tracks\" and \"clipFile\"");
    }
    if (cnj_present(&file)) return read_binary_clip(clip, file);
    if (!ingot__cnj_require(root, "duration")) return false;
    clip->moves_bones = ingot_json_string_equals(space.json, "SceneNode");
    for (cnj_elements each = cnj_iterate(&tracks); ingot__cnj_next(&each);) {
        if (!read_track(clip, &each.field)) return false;
    }
    return true;
}

static bool read_clip_file(clip_reader *clip, cnj_field field, const char *name) {
    size_t length = strlen(name), suffix = strlen(".cnj");
    if (length < suffix || strcmp(name + length - suffix, ".cnj") != 0) return read_binary_clip(clip, field);
    cnj_document document = *field.document;
    input file = {0};
    if (!ingot__cnj_open_file(&field, &file, &document.name)) return false;
    size_t size = (size_t)file.size;
    document.text = ingot__input_text(clip->reader->work, &file, 0, file.size);
    ingot__input_close(&file);
    cnj_field root;
    bool is_clip = true;
    return document.text && ingot__cnj_open_document(&root, &document, size, &is_clip) && read_clip(clip, &root);
}

static bool add_channels(cnj_reader *reader, list *channels, const track *keys, uint32_t node) {
    const void *values[] = {[INGOT_PROPERTY_NODE_TRANSLATION] = keys->translations,
                            [INGOT_PROPERTY_NODE_ROTATION] = keys->rotations,
                            [INGOT_PROPERTY_NODE_SCALE] = keys->scales};
    for (uint32_t property = 0; keys->key_count && property < COUNT_OF(values); property++) {
        ingot_channel *channel = APPEND(&reader->work->result, channels, ingot_channel);
        if (!channel) return false;
        *channel = (ingot_channel){keys->times, values[property], keys->key_count, .object = node};
        channel->property = (ingot_property)property;
        channel->component_count = ingot__properties[property].width;
    }
    return true;
}

static bool bind_track(const clip_reader *clip, list *channels, const track *keys) {
    cnj_reader *reader = clip->reader;
    if (clip->is_lone) {
        uint32_t node = ingot__cnj_add_numbered_node(reader, clip->moves_bones ? "Bone" : "Joint", keys->bone, 0, NULL);
        return node != INGOT_NONE && add_channels(reader, channels, keys, node);
    }
    if (clip->moves_bones) return add_channels(reader, channels, keys, keys->bone);
    const ingot_skin *skins = reader->skins.items;
    for (size_t s = 0; s < reader->skins.count; s++) {
        if (!add_channels(reader, channels, keys, skins[s].joints[keys->bone])) return false;
    }
    return true;
}

static ingot_clip make_clip(const char *name, const list *channel_list) {
    ingot_channel *channels = channel_list->items;
    ingot_clip clip = {name, "", "", channels, .channel_count = (uint32_t)channel_list->count};
    for (uint32_t i = 0; i < clip.channel_count; i++) {
        float first = channels[i].times[0], last = channels[i].times[channels[i].key_count - 1];
        clip.start = i ? MIN(clip.start, first) : first;
        clip.end = i ? MAX(clip.end, last) : last;
        channels[i].source_index = i;
    }
    return clip;
}

// `index` is that of the clip to replace, or else the number of clips.
static bool put_clip(cnj_reader *reader, size_t index, const char *name, const list *channels) {
    if (index == reader->clips.count && !APPEND(&reader->work->result, &reader->clips, ingot_clip)) return false;
    ((ingot_clip *)reader->clips.items)[index] = make_clip(name, channels);
    return true;
}

static bool bind_clip(const clip_reader *clip, size_t index, const char *name) {
    list channels = {0};
    for (size_t i = 0; i < clip->tracks.list.count; i++) {
        if (!bind_track(clip, &channels, (const track *)clip->tracks.list.items + i)) return false;
    }
    return put_clip(clip->reader, index, name, &channels);
}

static bool read_animation(cnj_reader *reader, const cnj_field *animation, table *clip_by_name) {
    clip_reader clip = {reader, .where = AT("/animations/#", (uint32_t)animation->index)};
    report_builder *report = &reader->builder->report;
    const char *name = "", *file = "";
    if (!ingot__cnj_expect(animation, INGOT_JSON_OBJECT) || !ingot__cnj_string(animation, "name", &name) ||
        !ingot__cnj_string(animation, "clip", &file)) {
        return false;
    }
    if (!*name || !*file) return true;
    if (!read_clip_file(&clip, ingot__cnj_member(animation, "clip"), file)) return false;
    if (!clip.moves_bones && !reader->has_skeleton) {
        ingot__note_that(report, FINDING(REPORT_CHANNEL_UNSUPPORTED, clip.where, .detail = name),
                         "A clip for joints was left out, since the model has no skeleton.");
        return true;
    }
    uint32_t *index = ingot__table_entry(&reader->work->scratch, clip_by_name, name, strlen(name));
    if (!index) return false;
    if (*index == INGOT_NONE) {
        *index = (uint32_t)reader->clips.count;
    } else {
        ingot__note_that(report, FINDING(REPORT_DUPLICATE_KEY, clip.where, .detail = name),
                         "Two clips have one name. The last was used.");
    }
    return bind_clip(&clip, *index, name);
}

bool ingot__cnj_read_animations(cnj_reader *reader, const cnj_field *root) {
    cnj_field animations;
    table clip_by_name = {0};
    if (!ingot__cnj_array(root, "animations", &animations)) return false;
    for (cnj_elements each = cnj_iterate(&animations); ingot__cnj_next(&each);) {
        if (!read_animation(reader, &each.field, &clip_by_name)) return false;
    }
    // Weight tracks belong to no clip, so together they make the last one.
    return reader->weight_channels.count == 0 ||
           put_clip(reader, reader->clips.count, "morphWeightTrack", &reader->weight_channels);
}

bool ingot__cnj_read_lone_clip(cnj_reader *reader, const cnj_field *root) {
    clip_reader clip = {reader, WHOLE_FILE, .is_lone = true};
    return ingot__cnj_add_node(reader, "Root", INGOT_NONE, NULL) != INGOT_NONE && read_clip(&clip, root) &&
           bind_clip(&clip, 0, "");
}

static bool read_weight_keys(const cnj_field *keys, ingot_channel *channel, bool is_cubic) {
    arena *result = &keys->document->builder->work->result;
    size_t key_count = ingot_json_count(keys->json), width = channel->component_count;
    size_t stride = is_cubic ? 3 * width : width;
    float *times = NEW(result, float, key_count), *values = NEW_ZEROED(result, float, (uint64_t)key_count *stride);
    if (!times || !values) return false;
    for (cnj_elements each = cnj_iterate(keys); ingot__cnj_next(&each);) {
        const cnj_field *key = &each.field;
        float *value = values + key->index * stride;
        if (!read_time(key, times) || !ingot__cnj_require(key, "weights") ||
            !ingot__cnj_numbers(key, "weights", is_cubic ? value + width : value, (uint32_t)width) ||
            (is_cubic && !(ingot__cnj_numbers(key, "inTangent", value, (uint32_t)width) &&
                           ingot__cnj_numbers(key, "outTangent", value + 2 * width, (uint32_t)width)))) {
            return false;
        }
    }
    channel->times = times;
    channel->values = is_cubic && key_count == 1 ? values + width : values;
    channel->key_count = width ? (uint32_t)key_count : 0;
    if (is_cubic && key_count > 1) channel->interpolation = INGOT_INTERPOLATION_CUBIC_SPLINE;
    return true;
}

bool ingot__cnj_read_weight_track(const cnj_field *entry, uint32_t target_count, ingot_channel *channel) {
    cnj_field field = ingot__cnj_member(entry, "morphWeightTrack"), keys;
    bool is_step = false, is_cubic = false;
    *channel = (ingot_channel){.component_count = target_count, .property = INGOT_PROPERTY_NODE_WEIGHTS};
    if (!cnj_present(&field)) return true;
    if (!ingot__cnj_require(&field, "keys") || !ingot__cnj_array(&field, "keys", &keys) ||
        !ingot__cnj_bool(&field, "stepInterpolation", &is_step) || !ingot__cnj_bool(&field, "cubicSpline", &is_cubic)) {
        return false;
    }
    if (is_step && is_cubic) return CNJ_INVALID(&field, "a track cannot be both stepped and a cubic spline");
    if (is_step) channel->interpolation = INGOT_INTERPOLATION_STEP;
    return read_weight_keys(&keys, channel, is_cubic);
}
