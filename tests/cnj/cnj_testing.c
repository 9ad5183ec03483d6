#include "cnj/cnj_testing.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/vector.h"
#include "ingot/pose.h"

const ingot_cnj_file *find_cnj_file(const ingot_cnj *cnj, const char *name) {
    for (uint32_t i = 0; i < cnj->file_count; i++) {
        if (strcmp(cnj->files[i].name, name) == 0) return &cnj->files[i];
    }
    return NULL;
}

static void *open_file(void *user, const char *path, uint64_t *size) {
    const ingot_cnj_file *file = find_cnj_file(user, path);
    if (file) *size = file->size;
    return (void *)(uintptr_t)file;
}

static bool read_file(void *user, void *file, uint64_t offset, void *destination, size_t size) {
    (void)user;
    memcpy(destination, ((const ingot_cnj_file *)file)->data + offset, size);
    return true;
}

static void close_file(void *user, void *file) {
    (void)user;
    (void)file;
}

ingot_file_access cnj_file_access(const ingot_cnj *cnj) {
    return (ingot_file_access){open_file, read_file, close_file, (void *)(uintptr_t)cnj};
}

const ingot_cnj *convert_to_cnj(const ingot_model *model) {
    ingot_error error;
    const ingot_cnj *cnj = ingot_cnj_convert(model, "model", NULL, &error);
    if (!cnj) fail_msg("%s: %s", error.location, error.message);
    return cnj;
}

const ingot_model *load_cnj(const ingot_cnj *cnj, const char *name) {
    return load_file(name, &(ingot_load_options){.files = cnj_file_access(cnj)});
}

char *cnj_text(const ingot_cnj *cnj, const char *name) {
    const ingot_cnj_file *file = find_cnj_file(cnj, name);
    if (!file) fail_msg("there is no %s", name);
    char *text = calloc(file->size + 1, 1);
    return memcpy(text, file->data, file->size);
}

// One primitive of one instance.
typedef struct drawn {
    uint64_t rank;
    uint32_t instance;
    const ingot_primitive *primitive;
} drawn;

typedef struct side {
    ingot_pose *pose;
    drawn *draws;
    size_t count;
} side;

static int compare_draws(const void *first, const void *second) {
    const drawn *a = first, *b = second;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    return (a->primitive > b->primitive) - (a->primitive < b->primitive);
}

// In the order of CNJ's entries: a source's by its node array, and a CNJ file's by its meshes.
static side list_draws(const ingot_model *model, bool is_source) {
    side all = {.pose = ingot_pose_create(model, NULL, NULL)};
    size_t capacity = 1;
    for (uint32_t i = 0; i < model->instance_count; i++)
        capacity += model->meshes[model->instances[i].mesh].primitive_count;
    all.draws = calloc(capacity, sizeof(drawn));
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        const ingot_mesh *mesh = &model->meshes[instance->mesh];
        uint64_t order =
            is_source && instance->node != INGOT_NONE ? model->nodes[instance->node].source_index : instance->mesh;
        for (uint32_t p = 0; instance->visible && p < mesh->primitive_count; p++) {
            all.draws[all.count++] = (drawn){order << 32 | i, i, &mesh->primitives[p]};
        }
    }
    qsort(all.draws, all.count, sizeof(drawn), compare_draws);
    return all;
}

static void free_side(side *all) {
    ingot_pose_free(all->pose);
    free(all->draws);
}

// Moves the draws of the first one's skin to the front, and returns how many they are.
static size_t gather_group(const ingot_model *model, drawn *draws, size_t count) {
    size_t gathered = 0;
    for (size_t i = 0; i < count; i++) {
        drawn draw = draws[i];
        if (model->instances[draw.instance].skin != model->instances[draws[0].instance].skin) continue;
        memmove(draws + gathered + 1, draws + gathered, (i - gathered) * sizeof *draws);
        draws[gathered++] = draw;
    }
    return gathered;
}

typedef struct deformed {
    ingot_vertices vertices;
    ingot_placement placement;
} deformed;

static deformed deform(const ingot_pose *pose, const drawn *draw) {
    size_t count = draw->primitive->vertex_count;
    ingot_vec3 *memory = calloc(2 * count, sizeof *memory);
    deformed result = {{memory, memory + count, NULL}, ingot_pose_placement(pose, draw->instance, draw->primitive)};
    ingot_deform(&result.vertices, draw->primitive, &result.placement);
    return result;
}

typedef struct comparison {
    const char *label;
    const ingot_report *report;
    const ingot_pose *source_pose, *read_pose;
    uint32_t clip;  // INGOT_NONE at rest.
    double tolerance;
    uint32_t excused;
} comparison;

static bool is_excused(const comparison *c, const drawn *source) {
    if (source->primitive->influence_set_count > 1 && ingot_report_find(c->report, "influence-sets-dropped"))
        return true;
    if (c->clip == INGOT_NONE || c->source_pose->model->instances[source->instance].skin == INGOT_NONE) return false;
    return ingot_report_find(c->report, source->primitive->influence_set_count
                                            ? "skin-hierarchy-approximated"
                                            : "rigid-animation-dropped-on-skinned-model");
}

static void compare_draw(comparison *c, const drawn *source, const drawn *read) {
    const ingot_primitive *a = source->primitive, *b = read->primitive;
    assert_int_equal(a->topology, b->topology);
    assert_int_equal(a->index_count, b->index_count);
    if (is_excused(c, source)) {
        c->excused++;
        return;
    }
    deformed x = deform(c->source_pose, source), y = deform(c->read_pose, read);
    bool at_rest = c->clip == INGOT_NONE;
    // Normals that the reader makes for itself are right, but are not the source's.
    bool has_normals = at_rest && a->normals && b->normals && !b->generated;
    if (at_rest) assert_int_equal(x.placement.mirrored, y.placement.mirrored);
    for (uint32_t i = 0; i < a->index_count; i++) {
        uint32_t v = a->indices[i], w = b->indices[i];
        double distance = vec3_length(vec3_subtract(x.vertices.positions[v], y.vertices.positions[w]));
        double turn = has_normals ? vec3_length(vec3_subtract(x.vertices.normals[v], y.vertices.normals[w])) : 0;
        if (distance <= c->tolerance && turn <= 1e-3) continue;
        fail_msg("%s, clip %d, instance %u, corner %u: off by %g (of %g allowed), and its normal by %g", c->label,
                 (int)c->clip, source->instance, i, distance, c->tolerance, turn);
    }
    free(x.vertices.positions);
    free(y.vertices.positions);
}

// CNJ's weights follow each node's first weight channel, whatever clip is playing.
static void pose_source(ingot_pose *pose, uint32_t clip, float time) {
    const ingot_model *model = pose->model;
    ingot_pose_sample(pose, &model->clips[clip], time, INGOT_PLAYBACK_CLAMP);
    for (uint32_t n = 0; n < model->node_count; n++) {
        const ingot_node *node = &model->nodes[n];
        if (pose->weights[n])
            memcpy(pose->weights[n], node->weights, model->meshes[node->mesh].target_count * sizeof(float));
    }
    for (uint32_t c = model->clip_count; c-- > 0;) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            const ingot_channel *channel = &model->clips[c].channels[i];
            if (channel->property == INGOT_PROPERTY_NODE_WEIGHTS)
                ingot_channel_sample(pose->weights[channel->object], channel, time);
        }
    }
    ingot_pose_update(pose, NULL);
}

static void pose_read(ingot_pose *pose, const ingot_model *source, uint32_t clip, float time) {
    char name[32];
    (void)snprintf(name, sizeof name, "Clip%u", clip);
    const char *names[] = {*source->clips[clip].name ? source->clips[clip].name : name, "morphWeightTrack"};
    ingot_pose_reset(pose);
    for (size_t i = 0; i < 2; i++) {
        uint32_t found = ingot_find_clip(pose->model, names[i]);
        if (found != INGOT_NONE) ingot_pose_overlay(pose, &pose->model->clips[found], time, INGOT_PLAYBACK_CLAMP);
    }
    ingot_pose_update(pose, NULL);
}

static void compare_group(comparison *c, const side *source, const side *read) {
    static const float moments[] = {0.31F, 0.83F};
    const ingot_model *model = source->pose->model;
    ingot_box box = model->bounds;
    double size = vec3_length(vec3_subtract(box.max, box.min)), reach = vec3_length(box_center(box));
    assert_int_equal(source->count, read->count);
    ingot_pose_reset(source->pose);
    ingot_pose_update(source->pose, NULL);
    c->tolerance = 1e-5 * size + 1e-6 * reach;
    for (size_t i = 0; i < read->count; i++) compare_draw(c, &source->draws[i], &read->draws[i]);
    c->tolerance *= ingot_report_find(c->report, "animation-curves-baked") ? 100 : 10;
    for (c->clip = 0; c->clip < model->clip_count; c->clip++) {
        const ingot_clip *clip = &model->clips[c->clip];
        for (size_t m = 0; m < COUNT_OF(moments); m++) {
            float time = clip->start + (clip->end - clip->start) * (moments[m] + 1e-3F / (float)PI);
            pose_source(source->pose, c->clip, time);
            pose_read(read->pose, model, c->clip, time);
            for (size_t i = 0; i < read->count; i++) compare_draw(c, &source->draws[i], &read->draws[i]);
        }
    }
}

uint32_t check_round_trip(const ingot_model *model, const ingot_cnj *cnj, const char *label) {
    side all = list_draws(model, true);
    uint32_t excused = 0;
    size_t done = 0;
    for (uint32_t f = 0; f < cnj->file_count; f++) {
        const ingot_cnj_file *file = &cnj->files[f];
        if (file->kind != INGOT_CNJ_MODEL) continue;
        const ingot_model *back = load_cnj(cnj, file->name);
        if (back->report.warning_count) fail_msg("%s reads back with %s", label, back->report.entries[0].code);
        side source = {all.pose, all.draws + done, gather_group(model, all.draws + done, all.count - done)};
        side read = list_draws(back, false);
        comparison c = {label, &file->report, source.pose, read.pose, .clip = INGOT_NONE};
        compare_group(&c, &source, &read);
        excused += c.excused;
        done += source.count;
        free_side(&read);
        ingot_free(back);
    }
    assert_int_equal(done, all.count);
    free_side(&all);
    return excused;
}
