// Times the frame loop on one thread: bench_pose FILE...
//
// Clips that share no node play together, as the characters of a crowd do, and every clip gets its turn. A frame runs
// from keys to palettes for the whole model, and all of it is charged to the joints. Each figure is the best of several
// rounds. The last two time the frame once the keys are quantized and reduced: as floats, and packed.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ingot/process.h"

enum {
    ROUNDS = 40,
    FRAMES = 120,
    FRAME_RATE = 60,
    VERTICES_IN_A_ROUND = 1000000
};

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) abort();
    return memory;
}

static uint32_t count_joints(const ingot_model *model) {
    bool *seen = allocate(model->node_count, sizeof *seen);
    uint32_t count = 0;
    for (uint32_t s = 0; s < model->skin_count; s++) {
        for (uint32_t j = 0; j < model->skins[s].joint_count; j++) {
            count += !seen[model->skins[s].joints[j]];
            seen[model->skins[s].joints[j]] = true;
        }
    }
    free(seen);
    return count;
}

// Puts each clip in the turn after the last one that moves any of its nodes, and returns the number of turns.
static uint32_t assign_turns(uint32_t *turns, const ingot_model *model) {
    uint32_t *free_from = allocate(model->node_count, sizeof *free_from), turn_count = 0;
    for (uint32_t c = 0; c < model->clip_count; c++) {
        const ingot_channel *first = model->clips[c].channels, *end = first + model->clips[c].channel_count;
        for (const ingot_channel *channel = first; channel < end; channel++) {
            if (channel->property > INGOT_PROPERTY_NODE_VISIBLE) continue;
            if (free_from[channel->object] > turns[c]) turns[c] = free_from[channel->object];
        }
        for (const ingot_channel *channel = first; channel < end; channel++) {
            if (channel->property <= INGOT_PROPERTY_NODE_VISIBLE) free_from[channel->object] = turns[c] + 1;
        }
        if (turns[c] >= turn_count) turn_count = turns[c] + 1;
    }
    free(free_from);
    return turn_count;
}

// Plays the clips of the model, or their copies in `packed` if that is not NULL.
static double time_turn(ingot_pose *pose, const ingot_packed_clips *packed, const uint32_t *clips, size_t count) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        for (int frame = 0; frame < FRAMES; frame++) {
            double time = (double)frame / FRAME_RATE;
            ingot_pose_reset(pose);
            for (size_t i = 0; i < count; i++) {
                if (packed) {
                    ingot_pose_overlay_packed(pose, packed, clips[i], time, INGOT_PLAYBACK_LOOP);
                } else {
                    ingot_pose_overlay(pose, &pose->model->clips[clips[i]], time, INGOT_PLAYBACK_LOOP);
                }
            }
            ingot_pose_update(pose, NULL);
        }
        best = fmin(best, seconds() - start);
    }
    return best / FRAMES;
}

static double seconds_for_a_frame(ingot_pose *pose, const ingot_packed_clips *packed) {
    const ingot_model *model = pose->model;
    uint32_t *turns = allocate(model->clip_count, sizeof *turns), turn_count = assign_turns(turns, model);
    uint32_t *playing = allocate(model->clip_count, sizeof *playing);
    double total = 0;
    for (uint32_t turn = 0; turn < turn_count; turn++) {
        size_t count = 0;
        for (uint32_t c = 0; c < model->clip_count; c++) {
            if (turns[c] == turn) playing[count++] = c;
        }
        total += time_turn(pose, packed, playing, count);
    }
    free(playing);
    free(turns);
    return total / turn_count;
}

// Returns the number of vertices.
static size_t skin_everything(const ingot_pose *pose, const ingot_vertices *room, bool morphs) {
    const ingot_model *model = pose->model;
    size_t count = 0;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_mesh *mesh = &model->meshes[model->instances[i].mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            ingot_placement placement = ingot_pose_placement(pose, i, &mesh->primitives[p]);
            if (!placement.palette) continue;
            if (!morphs) placement.weights = NULL;
            ingot_deform(room, &mesh->primitives[p], &placement);
            count += mesh->primitives[p].vertex_count;
        }
    }
    return count;
}

static double vertices_in_a_second(const ingot_pose *pose, bool morphs) {
    size_t largest = 0;
    for (uint32_t i = 0; i < pose->model->primitive_count; i++) {
        if (pose->model->primitives[i].vertex_count > largest) largest = pose->model->primitives[i].vertex_count;
    }
    ingot_vertices room = {allocate(largest, sizeof(ingot_vec3)), allocate(largest, sizeof(ingot_vec3)), NULL};
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        size_t count = skin_everything(pose, &room, morphs);
        while (count > 0 && count < VERTICES_IN_A_ROUND) count += skin_everything(pose, &room, morphs);
        best = fmax(best, (double)count / (seconds() - start));
    }
    free(room.positions);
    free(room.normals);
    return best;
}

static void print_shipped_frames(const ingot_model *source, uint32_t joints) {
    const ingot_model *model =
        ingot_process(source, &(ingot_process_options){.quantize = true, .reduce_keys = true}, NULL);
    const ingot_packed_clips *packed =
        model ? ingot_pack_clips(model->clips, model->clip_count, NULL, NULL, NULL) : NULL;
    ingot_pose *pose = packed ? ingot_pose_create(model, NULL, NULL) : NULL;
    if (!pose) abort();
    printf(" %.1f | %.1f |\n", seconds_for_a_frame(pose, NULL) * 1e9 / joints,
           seconds_for_a_frame(pose, packed) * 1e9 / joints);
    ingot_pose_free(pose);
    ingot_packed_clips_free(packed);
    ingot_free(model);
}

static bool measure(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    ingot_error error;
    const ingot_model *model = ingot_load_file(path, NULL, &error);
    ingot_pose *pose = model ? ingot_pose_create(model, NULL, &error) : NULL;
    bool loaded = pose != NULL;
    uint32_t joints = loaded ? count_joints(model) : 0;
    if (!loaded) fprintf(stderr, "%s: %s\n", path, error.message);
    if (joints > 0 && model->clip_count > 0) {
        double frame = seconds_for_a_frame(pose, NULL);
        printf("| %s | %u | %u | %.1f | %.1f | %.1f |", name, joints, model->node_count, frame * 1e9 / joints,
               vertices_in_a_second(pose, false) / 1e6, vertices_in_a_second(pose, true) / 1e6);
        print_shipped_frames(model, joints);
    }
    ingot_pose_free(pose);
    ingot_free(model);
    return loaded;
}

int main(int argc, char **argv) {
    puts("| File | Joints | Nodes | Keys to palette, ns a joint | Skinned, million vertices a second | Morphed too "
         "| Shipped keys, ns a joint | Packed |");
    puts("|---|--:|--:|--:|--:|--:|--:|--:|");
    bool fine = true;
    for (int i = 1; i < argc; i++) fine &= measure(argv[i]);
    return fine ? 0 : 1;
}
