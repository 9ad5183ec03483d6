// Gives the textures of a model's slots. Slots with the same image and content share a task, and the tasks run in
// parallel. A texture whose levels are borrowed needs none. Where a Basis Universal image fails, a second round makes
// its fallback.
#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/table.h"
#include "image/texture.h"

enum {
    TEXTURE_CONTENT_COUNT = INGOT_CONTENT_NORMALS + 1,
    TEXTURE_BYTES_WORTH_A_THREAD = THRESHOLD(1 << 18, 0)
};

typedef struct texture_task {
    ingot_gpu_texture *texture;
    texture_request request;
} texture_task;

typedef struct texture_maker {
    const ingot_model *model;
    const ingot_texture_slot *slots;
    uint32_t slot_count, formats;
    decode_plan plan;
    ingot_gpu_texture **shared;  // For each image and content that has been asked for.
    table image_by_bytes;
    texture_task *tasks;  // Of this round.
    size_t task_count;
    uint64_t task_bytes;
    shared_number finished_count;
} texture_maker;

static ingot_gpu_texture **shared_texture(const texture_maker *maker, uint32_t image, const ingot_texture_slot *slot) {
    return &maker->shared[(size_t)image * TEXTURE_CONTENT_COUNT + ingot_slot_content(slot)];
}

// Where there is a fallback, the slot names that, since every program can decode it. A slot's own KTX2 image is cooked.
static uint32_t best_image(const ingot_model *model, const ingot_texture_slot *slot) {
    uint32_t basis = model->textures[slot->texture].ktx2_image;
    return basis == INGOT_NONE || model->images[slot->image].format == INGOT_IMAGE_FORMAT_KTX2 ? slot->image : basis;
}

// After the first round.
static const ingot_gpu_texture *best_texture(const texture_maker *maker, const ingot_texture_slot *slot) {
    return *shared_texture(maker, best_image(maker->model, slot), slot);
}

// Replaces an image by the first one in use that has the same bytes.
static bool merge_equal_images(job *work, texture_maker *maker, uint32_t *index) {
    const ingot_image *image = &maker->model->images[*index];
    if (image->status != INGOT_IMAGE_OK) return true;
    uint64_t key[] = {(uintptr_t)image->data, image->size};
    uint32_t *first = ingot__table_entry(&work->scratch, &maker->image_by_bytes, key, sizeof key);
    if (!first) return false;
    if (*first == INGOT_NONE) *first = *index;
    *index = *first;
    return true;
}

static bool fail_texture(job *work, ingot_gpu_texture *texture, uint32_t image, ingot_error_code code,
                         const char *message) {
    *texture = (ingot_gpu_texture){
        .image = image, .failure = code, .message = ingot__arena_string(&work->result, message, strlen(message))};
    return texture->message != NULL;
}

// Describes the texture and gives it a task, unless another slot has asked for the same.
static bool request_texture(job *work, texture_maker *maker, uint32_t image, const ingot_texture_slot *slot) {
    ingot_gpu_texture **asked = shared_texture(maker, image, slot);
    if (!merge_equal_images(work, maker, &image)) return false;
    *asked = *shared_texture(maker, image, slot);
    if (*asked) return true;
    ingot_gpu_texture *texture = *asked = *shared_texture(maker, image, slot) =
        NEW(&work->scratch, ingot_gpu_texture, 1);
    if (!texture) return false;
    texture_request request = {&maker->model->images[image], ingot_slot_content(slot), maker->formats, &maker->plan};
    ingot_error error;
    if (!ingot__texture_describe(texture, &request, &error)) {
        return fail_texture(work, texture, image, error.code, error.message);
    }
    texture->image = image;
    if (texture->borrowed) return true;
    maker->tasks[maker->task_count++] = (texture_task){texture, request};
    maker->task_bytes = saturating_add(maker->task_bytes, texture->size);
    return true;
}

// So that the threads finish together.
static int largest_texture_first(const void *first, const void *second) {
    const texture_task *a = first, *b = second;
    if (a->texture->size != b->texture->size) return a->texture->size > b->texture->size ? -1 : 1;
    return (a->texture > b->texture) - (a->texture < b->texture);
}

static bool run_texture_task(job *work, void *context, size_t index) {
    texture_maker *maker = context;
    const texture_task *task = &maker->tasks[index];
    if (!ingot__texture_fill(work, task->texture, NULL, &task->request)) {
        if (work->error->code != INGOT_ERROR_INVALID && work->error->code != INGOT_ERROR_UNSUPPORTED) {
            ingot__place_format(work->error->location, AT("/images/#", task->texture->image));
            return false;
        }
        ingot_error error = *work->error;
        ingot__error_clear(work->error);
        if (!fail_texture(work, task->texture, task->texture->image, error.code, error.message)) return false;
    }
    intptr_t finished = shared_add(&maker->finished_count, 1) + 1;
    return ingot__job_progress(work, (float)finished / (float)maker->task_count);
}

static bool run_texture_tasks(job *work, texture_maker *maker) {
    qsort(maker->tasks, maker->task_count, sizeof *maker->tasks, largest_texture_first);
    if (!ingot__job_stage(work, "decode")) return false;
    if (maker->task_bytes > TEXTURE_BYTES_WORTH_A_THREAD)
        return ingot__parallel(work, maker->task_count, run_texture_task, maker);
    for (size_t i = 0; i < maker->task_count; i++) {
        if (!run_texture_task(work, maker, i)) return false;
    }
    return true;
}

static bool start_texture_set(job *work, texture_maker *maker, const ingot_decode_options *options) {
    const ingot_model *model = maker->model;
    if (!model || (!maker->slots && maker->slot_count > 0)) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "an argument is NULL");
    }
    uint64_t encoded_size = 0;
    for (uint32_t i = 0; i < model->image_count; i++) {
        encoded_size = saturating_add(encoded_size, model->images[i].size);
    }
    if (!ingot__texture_plan(work, &maker->plan, options, encoded_size)) return false;
    maker->tasks = NEW(&work->scratch, texture_task, maker->slot_count);
    if (!maker->tasks) return false;
    maker->shared =
        NEW_ZEROED(&work->scratch, ingot_gpu_texture *, (uint64_t)model->image_count * TEXTURE_CONTENT_COUNT);
    return maker->shared != NULL;
}

static bool make_best_textures(job *work, texture_maker *maker) {
    const ingot_model *model = maker->model;
    for (uint32_t i = 0; i < maker->slot_count; i++) {
        const ingot_texture_slot *slot = &maker->slots[i];
        if (slot->image == INGOT_NONE) continue;
        if (slot->image >= model->image_count || slot->texture >= model->texture_count) {
            return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "slot %" PRIu32 " is not of this model", i);
        }
        if (!request_texture(work, maker, best_image(model, slot), slot)) return false;
    }
    return run_texture_tasks(work, maker);
}

static bool make_fallback_textures(job *work, texture_maker *maker) {
    maker->task_count = 0;
    maker->task_bytes = 0;
    shared_set(&maker->finished_count, 0);
    for (uint32_t i = 0; i < maker->slot_count; i++) {
        const ingot_texture_slot *slot = &maker->slots[i];
        if (slot->image == INGOT_NONE || !best_texture(maker, slot)->failure) continue;
        if (!request_texture(work, maker, slot->image, slot)) return false;
    }
    return maker->task_count == 0 || run_texture_tasks(work, maker);
}

static ingot_gpu_texture slot_texture(const texture_maker *maker, const ingot_texture_slot *slot) {
    if (slot->image == INGOT_NONE) {
        return (ingot_gpu_texture){
            .image = INGOT_NONE, .failure = INGOT_ERROR_FILE, .message = "the texture has no image"};
    }
    const ingot_gpu_texture *best = best_texture(maker, slot);
    if (!best->failure) return *best;
    ingot_gpu_texture fallback = **shared_texture(maker, slot->image, slot);
    if (!fallback.failure) fallback.message = best->message;
    return fallback;
}

static const ingot_texture_set *finish_texture_set(job *work, const texture_maker *maker) {
    ingot_gpu_texture *textures = NEW(&work->result, ingot_gpu_texture, maker->slot_count);
    if (!textures) return NULL;
    ingot_texture_set set = {.textures = textures, .texture_count = maker->slot_count};
    for (uint32_t i = 0; i < maker->slot_count; i++) {
        textures[i] = slot_texture(maker, &maker->slots[i]);
        set.failure_count += textures[i].failure != INGOT_OK;
    }
    return ingot__job_return(work, &set, sizeof set);
}

const ingot_texture_set *ingot_slot_textures(const ingot_model *model, const ingot_texture_slot *slots,
                                             uint32_t slot_count, uint32_t formats, const ingot_decode_options *options,
                                             ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    texture_maker maker = {.model = model, .slots = slots, .slot_count = slot_count, .formats = formats};
    bool is_made = start_texture_set(work, &maker, options) && make_best_textures(work, &maker) &&
                   make_fallback_textures(work, &maker);
    const ingot_texture_set *set = is_made ? finish_texture_set(work, &maker) : NULL;
    ingot__decode_explain_limit(work);
    ingot__job_finish(work);
    return set;
}

void ingot_texture_set_free(const ingot_texture_set *set) {
    ingot__result_free(set);
}
