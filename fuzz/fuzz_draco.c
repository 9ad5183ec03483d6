// A Draco stream. It must decode alike on one thread with vector code and on two without, and an Edgebreaker mesh must
// name only points that it has.
#include <math.h>

#include "codec/mesh_codecs.h"
#include "fuzzing.h"

enum {
    MOST_ATTRIBUTES = 5,
    MOST_ELEMENTS = 20000,
    METHOD_BYTE = 8
};

static size_t size_of_values(const ingot_accessor *values) {
    size_t size = values->component_type >= INGOT_UINT32 ? 4 : values->component_type >= INGOT_INT16 ? 2 : 1;
    return size * values->component_count * values->count;
}

static bool decode(job *work, draco_mesh *mesh, const uint8_t *data, size_t size) {
    work->root->heap.limit = 16 << 20;
    for (uint32_t i = 0; i < mesh->attribute_count; i++) mesh->attributes[i].unique_id = i;
    bool is_decoded = ingot__draco_decode(work, mesh, data, size, WHOLE_FILE);
    check_outcome(is_decoded, work->error);
    return is_decoded;
}

// Two operations on NaNs may give either's payload, so all NaNs count as equal.
static bool have_same_values(const ingot_accessor *a, const ingot_accessor *b) {
    if (size_of_values(a) != size_of_values(b)) return false;
    if (memcmp(a->data, b->data, size_of_values(a)) == 0) return true;
    if (a->component_type != INGOT_FLOAT) return false;
    for (size_t i = 0; i < size_of_values(a) / sizeof(float); i++) {
        float x = ((const float *)a->data)[i], y = ((const float *)b->data)[i];
        if (x != y && !(isnan(x) && isnan(y))) return false;
    }
    return true;
}

// Takes the paths for several threads without the cost of starting one.
static void run_on_this_thread(void *user, void (*task)(void *context, uint32_t index), void *context, uint32_t count) {
    (void)user;
    while (count > 0) task(context, --count);
}

static void check_again(const draco_mesh *first, const uint8_t *data, size_t size) {
    job_root root;
    ingot_host host = {.thread_count = 2, .portable = true, .scheduler = {run_on_this_thread, NULL}};
    job *work = ingot__job_start(&root, &host, NULL);
    draco_attribute attributes[MOST_ATTRIBUTES];
    draco_mesh mesh = {.attributes = attributes, .attribute_count = first->attribute_count};
    if (decode(work, &mesh, data, size)) {
        REQUIRE(mesh.vertex_count == first->vertex_count && mesh.index_count == first->index_count);
        REQUIRE(!mesh.indices || memcmp(mesh.indices, first->indices, sizeof(uint32_t) * mesh.index_count) == 0);
        for (size_t i = 0; i < mesh.attribute_count; i++) {
            REQUIRE(have_same_values(&attributes[i].values, &first->attributes[i].values));
        }
    } else {
        REQUIRE(work->error->code == INGOT_ERROR_LIMIT);
    }
    ingot__job_finish(work);
}

// Asks for attributes 0 to `count` - 1. If one of them cannot be given, returns its number, and else `count`.
static size_t check_stream(const uint8_t *data, size_t size, size_t count) {
    job_root root;
    job *work = ingot__job_start(&root, &(ingot_host){.thread_count = 1}, NULL);
    draco_attribute attributes[MOST_ATTRIBUTES];
    draco_mesh mesh = {.attributes = attributes, .attribute_count = count};
    draco_size declared;
    if (ingot__draco_measure(work, &declared, data, size, WHOLE_FILE) &&
        MAX(declared.vertex_count, declared.index_count) < MOST_ELEMENTS && decode(work, &mesh, data, size)) {
        REQUIRE(mesh.index_count == declared.index_count);
        for (size_t i = 0; data[METHOD_BYTE] == 1 && i < mesh.index_count; i++) {
            REQUIRE(mesh.indices[i] < mesh.vertex_count);
        }
        check_again(&mesh, data, size);
    }
    static const char REFUSAL[] = "attribute ";
    const char *message = work->error->message;
    if (strncmp(message, REFUSAL, strlen(REFUSAL)) == 0) count = (size_t)(message[strlen(REFUSAL)] - '0');
    ingot__job_finish(work);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t count = check_stream(data, size, MOST_ATTRIBUTES);
    if (count < MOST_ATTRIBUTES) check_stream(data, size, count);
    return 0;
}
