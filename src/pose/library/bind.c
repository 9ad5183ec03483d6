// Binds a library's clips to a model: each channel is pointed at the model's counterpart of its target, and keeps the
// library's keys. Whatever has no counterpart is left out and reported.
#include <stdio.h>

#include "base/limits.h"
#include "base/text.h"
#include "base/vector.h"
#include "model/schema/array_lengths.h"
#include "model/schema/channel_table.h"
#include "pose/library/binding.h"

// The model's counterparts of the library's things other than nodes.
typedef struct counterparts {
    const uint32_t *materials, *cameras, *lights;
    keyed_list targets;  // For each pair of meshes, those of the morph targets.
} counterparts;

bool ingot__same_clip_space(const ingot_space *a, const ingot_space *b) {
    return a->x == b->x && a->y == b->y && a->z == b->z && a->unit_scale == b->unit_scale &&
           a->origin[0] == b->origin[0] && a->origin[1] == b->origin[1] && a->origin[2] == b->origin[2] &&
           a->uv_origin_bottom_left == b->uv_origin_bottom_left;
}

const char *ingot__library_name(const ingot_clip_library *library, size_t *length) {
    const char *name = library->path ? library->path : "";
    for (const char *at = name; *at; at++) {
        if (*at == '/' || *at == '\\') name = at + 1;
    }
    const char *dot = strrchr(name, '.');
    *length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    return name;
}

static bool note_unmatched(clip_binding *binding, place where, const char *kind, const char *name) {
    ingot__note_that(
        binding->report, FINDING(REPORT_CLIP_TARGET_UNMATCHED, where, .detail = name),
        "A clip library moves the %s \"%.200s\", which has no single match in the model. That was left out.", kind,
        name);
    return true;
}

static bool names_a_target(const ingot_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        if (*mesh->target_names[i]) return true;
    }
    return false;
}

// By name; or in order, if there are as many and one mesh names none.
static const uint32_t *match_targets(job *work, counterparts *known, const ingot_mesh *from, const ingot_mesh *to) {
    const ingot_mesh *key[2] = {from, to};
    uint32_t **matches = KEYED_ITEM(&work->scratch, &known->targets, uint32_t *, (const void *)key, sizeof key, NULL);
    if (!matches || *matches) return matches ? *matches : NULL;
    *matches = ingot__match_names(work, (const void *)from->target_names, from->target_count,
                                  (const void *)to->target_names, to->target_count, sizeof(const char *));
    if (*matches && from->target_count == to->target_count && !(names_a_target(from) && names_a_target(to))) {
        for (uint32_t i = 0; i < from->target_count; i++) (*matches)[i] = i;
    }
    return *matches;
}

// The targets that the library lacks keep their weights at rest.
static bool reorder_weights(clip_binding *binding, ingot_channel *channel, const uint32_t *matches, uint32_t width) {
    const float *rest = binding->model->nodes[channel->object].weights;
    uint64_t count = channel_element_count(channel);
    float *values = NEW_ZEROED(&binding->work->result, float, saturating_multiply(count, width));
    if (!values) return false;
    for (size_t i = 0; i < count; i++) {
        if (!is_spline_tangent(channel, i)) memcpy(values + i * width, rest, width * sizeof(float));
        for (size_t t = 0; t < channel->component_count; t++) {
            if (matches[t] != INGOT_NONE)
                values[i * width + matches[t]] = channel->values[i * channel->component_count + t];
        }
        if (!job_pace(binding->work, (uint64_t)width + channel->component_count)) return false;
    }
    channel->values = values;
    channel->component_count = width;
    return true;
}

// `channel` already has the model's node, and `source` is the library's.
static bool bind_weights(clip_binding *binding, counterparts *known, ingot_channel channel, const ingot_node *source,
                         place where) {
    const ingot_node *node = &binding->model->nodes[channel.object];
    uint32_t width = node_weight_count(binding->model, node);
    if (width == 0) return note_unmatched(binding, where, "morph targets of", source->name);
    const ingot_mesh *mesh = &binding->library->meshes[source->mesh];
    const uint32_t *matches = match_targets(binding->work, known, mesh, &binding->model->meshes[node->mesh]);
    if (!matches) return false;

    uint32_t matched = 0, in_place = 0;
    for (uint32_t t = channel.element; t < channel.element + channel.component_count; t++) {
        if (matches[t] == INGOT_NONE) note_unmatched(binding, where, "morph target", mesh->target_names[t]);
        matched += matches[t] != INGOT_NONE;
        in_place += matches[t] == t;
    }
    if (matched == 0) return true;
    if (channel.property == INGOT_PROPERTY_NODE_WEIGHT) {
        channel.element = matches[channel.element];
    } else if (in_place != width || channel.component_count != width) {
        if (!reorder_weights(binding, &channel, matches, width)) return false;
    }
    return append_bound_channel(binding, channel);
}

static bool bind_node_channel(clip_binding *binding, counterparts *known, ingot_channel channel, place where) {
    const ingot_node *source = &binding->library->nodes[channel.object];
    channel.object = binding->node_from_library[channel.object];
    if (channel.object == INGOT_NONE) return note_unmatched(binding, where, "node", source->name);
    if (channel.property == INGOT_PROPERTY_NODE_WEIGHTS || channel.property == INGOT_PROPERTY_NODE_WEIGHT) {
        return bind_weights(binding, known, channel, source, where);
    }
    bool is_retargeted = binding->options->retarget && channel.property <= INGOT_PROPERTY_NODE_SCALE;
    return is_retargeted || append_bound_channel(binding, channel);
}

static bool bind_channel(clip_binding *binding, counterparts *known, ingot_channel channel, place where) {
    const ingot_model *library = binding->library;
    uint32_t source = channel.object;
    const char *kind, *name;
    switch (ingot__properties[channel.property].owner) {
    case OWNER_NODE: return bind_node_channel(binding, known, channel, where);
    case OWNER_CAMERA:
        kind = "camera";
        name = library->cameras[source].name;
        channel.object = known->cameras[source];
        break;
    case OWNER_LIGHT:
        kind = "light";
        name = library->lights[source].name;
        channel.object = known->lights[source];
        break;
    default:
        kind = "material";
        name = library->materials[source].name;
        channel.object = known->materials[source];
    }
    return ingot__channel_width(binding->model, &channel) ? append_bound_channel(binding, channel)
                                                          : note_unmatched(binding, where, kind, name);
}

// The second such clip of "Run.glb" is "Run.2". NULL on failure.
static const char *bound_clip_name(clip_binding *binding, const char *name, uint32_t *renamed) {
    size_t length;
    const char *file = ingot__library_name(binding->options, &length);
    // Blender makes "Armature|mixamo.com|Layer0" of Mixamo's name.
    if (!length || (*name && strcmp(name, "mixamo.com") != 0 && !strstr(name, "|mixamo.com|"))) return name;
    file = ingot__utf8_repair(&binding->work->result, file, length);
    if (!file || ++*renamed == 1) return file;
    size_t size = strlen(file) + sizeof ".4294967295";
    char *numbered = NEW(&binding->work->result, char, size);
    if (numbered) (void)snprintf(numbered, size, "%s.%u", file, *renamed);
    return numbered;
}

static bool find_sliding_nodes(clip_binding *binding) {
    const ingot_model *library = binding->library;
    bool *slides = NEW_ZEROED(&binding->work->scratch, bool, library->node_count);
    if (!slides) return false;
    for (uint32_t c = 0; c < library->clip_count; c++) {
        for (uint32_t i = 0; i < library->clips[c].channel_count; i++) {
            const ingot_channel *channel = &library->clips[c].channels[i];
            if (channel->property != INGOT_PROPERTY_NODE_TRANSLATION) continue;
            size_t stride = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
            const ingot_vec3 *keys = (const ingot_vec3 *)channel->values + stride / 2;
            // Baked keys jitter in their last digits.
            double jitter = 1e-3 * vec3_length(keys[0]) + 1e-6 * (double)library->space.unit_scale;
            for (size_t k = 1; k < channel->key_count && !slides[channel->object]; k++) {
                slides[channel->object] = vec3_length(vec3_subtract(keys[k * stride], keys[0])) > jitter;
            }
            if (!job_pace(binding->work, 4 * (uint64_t)channel->key_count)) return false;
        }
    }
    binding->slides = slides;
    return true;
}

// A bone's offset from its parent shows both its length and its parent's axes, whatever pose the file was saved in.
static void note_differing_bones(clip_binding *binding, const ingot_clip *clip) {
    const double tolerance = 0.05;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        uint32_t from = clip->channels[i].object;
        if (clip->channels[i].property != INGOT_PROPERTY_NODE_ROTATION || binding->slides[from]) continue;
        const ingot_node *source = &binding->library->nodes[from];
        if (binding->node_from_library[from] == INGOT_NONE || source->parent == INGOT_NONE) continue;
        ingot_vec3 own = binding->model->nodes[binding->node_from_library[from]].transform.translation;
        double length = fmax(vec3_length(own), vec3_length(source->transform.translation));
        double gap = vec3_length(vec3_subtract(own, source->transform.translation));
        if (gap <= tolerance * length + 1e-4 * (double)binding->model->space.unit_scale) continue;
        NOTE(binding->report, REPORT_CLIP_SKELETON_DIFFERS, AT("/nodes/#", source->source_index),
             .worst = (float)(gap / length), .detail = source->name);
    }
}

// Nobody else sees the library's own report.
static void note_library_faults(clip_binding *binding) {
    static const char prefix[] = "/animations/";
    const ingot_report *report = &binding->library->report;
    for (uint32_t i = 0; i < report->warning_count; i++) {
        const ingot_report_entry *entry = &report->entries[i];
        if (strncmp(entry->subject, prefix, sizeof prefix - 1) != 0) continue;
        ingot__note_that(binding->report,
                         FINDING(REPORT_CLIP_LIBRARY_FAULT, AT_POINTER(entry->subject), .detail = entry->code),
                         "In a clip library: %s", entry->message);
    }
    if (binding->library->clip_count > 0) return;
    ingot__note_that(binding->report, FINDING(REPORT_CLIP_LIBRARY_FAULT, WHOLE_FILE), "A clip library has no clips.");
}

static bool bind_each_clip(clip_binding *binding, ingot_clip *clips, counterparts *known, retargeting *plan) {
    job *work = binding->work;
    uint32_t renamed = 0;
    for (uint32_t c = 0; c < binding->library->clip_count; c++) {
        ingot_clip *clip = &clips[c];
        binding->channels.count = 0;
        if (plan && !ingot__retarget_clip(plan, c)) return false;
        if (!plan) note_differing_bones(binding, clip);
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            place where = AT("/animations/#/channels/#", c, clip->channels[i].source_index);
            if (!bind_channel(binding, known, clip->channels[i], where) || !job_pace(work, 100)) return false;
        }
        clip->channels = NEW_COPY(&work->result, ingot_channel, binding->channels.items, binding->channels.count);
        clip->channel_count = (uint32_t)binding->channels.count;
        clip->name = bound_clip_name(binding, clip->name, &renamed);
        if (!clip->channels || !clip->name) return false;
    }
    return true;
}

#define MATCH_LIST(list, count) \
    ingot__match_names(work, from->list, from->count, model->list, model->count, sizeof *model->list)

bool ingot__bind_library(ingot_bound_clips *bound, report_builder *report, const ingot_model *model,
                         const ingot_clip_library *library) {
    job *work = report->work;
    const ingot_model *from = library->model;
    assert(ingot__same_clip_space(&from->space, &model->space));
    clip_binding binding = {.work = work, .report = report, .options = library, .library = from, .model = model};
    if (!ingot__match_nodes(&binding) || !find_sliding_nodes(&binding)) return false;
    counterparts known = {.materials = MATCH_LIST(materials, material_count)};
    known.cameras = known.materials ? MATCH_LIST(cameras, camera_count) : NULL;
    known.lights = known.cameras ? MATCH_LIST(lights, light_count) : NULL;
    ingot_clip *clips = known.lights ? NEW_COPY(&work->result, ingot_clip, from->clips, from->clip_count) : NULL;
    if (!clips) return false;
    retargeting *plan = library->retarget ? ingot__retarget_start(&binding) : NULL;
    if (library->retarget && !plan) return false;
    note_library_faults(&binding);
    *bound =
        (ingot_bound_clips){clips, binding.node_from_library, from->clip_count, .library_node_count = from->node_count};
    return bind_each_clip(&binding, clips, &known, plan);
}

static bool check_library(job *work, const ingot_model *model, const ingot_clip_library *library) {
    if (!model || !library || !library->model) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                    "binding clips needs a model, and a library with its model");
    }
    if (model->limits) ingot__job_limit(work, model->limits);
    return ingot__same_clip_space(&model->space, &library->model->space) ||
           FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                "the clip library has other axes, units or origins than the model; load both with the same space");
}

const ingot_bound_clips *ingot_bind_clips(const ingot_model *model, const ingot_clip_library *library,
                                          const ingot_host *host, ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, host, error);
    report_builder report = {.work = work};
    ingot_bound_clips bound;
    bool succeeded = ingot__job_stage(work, "clips") && check_library(work, model, library) &&
                     ingot__bind_library(&bound, &report, model, library) &&
                     ingot__report_publish(&report, &bound.report, false);
    const ingot_bound_clips *result = succeeded ? ingot__job_return(work, &bound, sizeof bound) : NULL;
    ingot__job_finish(work);
    return result;
}

void ingot_bound_clips_free(const ingot_bound_clips *clips) {
    ingot__result_free(clips);
}
