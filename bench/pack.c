// Times ingot_pack_model on one thread: bench_pack FILE...
//
// The speed is the bytes of both buffers over the time of the whole call, planning included. The buffers are used
// again, as a staging buffer is. Each time is the best of several rounds. The last row is all bytes over all times.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ingot/buffers.h"
#include "ingot/ingot.h"

enum {
    ROUNDS = 7,
    LAYOUT_COUNT = 3
};

static const ingot_vertex_element FLOATS[] = {
    {.semantic = INGOT_SEMANTIC_POSITION},
    {.semantic = INGOT_SEMANTIC_NORMAL, .offset = 12},
    {.semantic = INGOT_SEMANTIC_TEXCOORD, .offset = 24},
};

// The compact layout is the first three.
static const ingot_vertex_element SKINNED[] = {
    {INGOT_SEMANTIC_POSITION, .format = INGOT_FORMAT_UNORM16},
    {INGOT_SEMANTIC_NORMAL, .format = INGOT_FORMAT_OCTAHEDRAL16, .offset = 8},
    {INGOT_SEMANTIC_TEXCOORD, .format = INGOT_FORMAT_UNORM16, .offset = 12},
    {INGOT_SEMANTIC_JOINTS, .format = INGOT_FORMAT_UINT16, .offset = 16},
    {INGOT_SEMANTIC_WEIGHTS, .format = INGOT_FORMAT_UNORM8, .offset = 24},
};

static const ingot_pack_options LAYOUTS[LAYOUT_COUNT] = {
    {.layout = {FLOATS, 3, 32}, .index_format = INGOT_INDEX_UINT32},
    {.layout = {SKINNED, 3, 16}, .index_format = INGOT_INDEX_UINT16},
    {.layout = {SKINNED, 5, 28}, .index_format = INGOT_INDEX_UINT16},
};

typedef struct staging {
    void *memory;
    size_t size;
} staging;

typedef struct timing {
    double bytes, seconds;
} timing;

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void *reserve(void *user, size_t size) {
    staging *buffer = user;
    if (size > buffer->size) {
        free(buffer->memory);
        *buffer = (staging){malloc(size), size};
    }
    return buffer->memory;
}

static bool time_packing(timing *best, const ingot_model *model, ingot_pack_options options, ingot_error *error) {
    staging vertices = {0}, indices = {0};
    options.host.thread_count = 1;
    options.vertex_memory = (ingot_buffer_memory){reserve, &vertices};
    options.index_memory = (ingot_buffer_memory){reserve, &indices};
    *best = (timing){0, INFINITY};
    for (int round = 0; round < ROUNDS && error->code == INGOT_OK; round++) {
        double start = seconds();
        const ingot_packed_model *packed = ingot_pack_model(model, &options, error);
        *best = (timing){(double)(vertices.size + indices.size), fmin(best->seconds, seconds() - start)};
        ingot_packed_model_free(packed);
    }
    free(vertices.memory);
    free(indices.memory);
    return error->code == INGOT_OK;
}

static void print_row(const char *name, const timing *times) {
    printf("| %s | %.2f |", name, times[0].bytes / 1e6);
    for (size_t i = 0; i < LAYOUT_COUNT; i++) {
        if (times[i].bytes > 0) printf(" %.2f", times[i].bytes / times[i].seconds / 1e9);
        printf(" |");
    }
    putchar('\n');
}

// Only a model with a skin gets the last layout.
static bool measure(timing *totals, const char *path) {
    ingot_error error;
    const ingot_model *model =
        ingot_load_file(path, &(ingot_load_options){.skip_images = true, .max_influences = 4}, &error);
    timing times[LAYOUT_COUNT] = {{0, 0}};
    bool is_packed = model != NULL;
    for (size_t i = 0; is_packed && i < LAYOUT_COUNT - !model->skin_count; i++)
        is_packed = time_packing(&times[i], model, LAYOUTS[i], &error);
    ingot_free(model);
    if (!is_packed) return fprintf(stderr, "%s: %s\n", path, error.message), false;
    print_row(strrchr(path, '/') ? strrchr(path, '/') + 1 : path, times);
    for (size_t i = 0; i < LAYOUT_COUNT; i++)
        totals[i] = (timing){totals[i].bytes + times[i].bytes, totals[i].seconds + times[i].seconds};
    return true;
}

int main(int argc, char **argv) {
    puts("| File | MB as floats | Floats, GB/s | Compact | Compact and skinned |");
    puts("|---|--:|--:|--:|--:|");
    timing totals[LAYOUT_COUNT] = {{0, 0}};
    bool fine = true;
    for (int i = 1; i < argc; i++) fine &= measure(totals, argv[i]);
    print_row("All", totals);
    return fine ? 0 : 1;
}
