// Decodes all the images that a model's materials use, an image in each parallel task. A damaged or unsupported image
// is recorded in its own entry and does not fail the call.
#include <stdlib.h>

#include "base/checked.h"
#include "base/table.h"
#include "image/decode.h"

enum {
    PIXELS_WORTH_A_THREAD = THRESHOLD(1 << 16, 0),
    SLAB_SIZE = THRESHOLD(64 << 20, 4096)
};

typedef struct image_task {
    uint64_t cost;
    uint32_t image;
    uint64_t room_size;
    uint8_t *room;
} image_task;

typedef struct set_decoder {
    const ingot_model *model;
    decode_plan plan;
    ingot_pixels *pixels;
    uint8_t *uses;    // For each image, a bit for each ingot_pixel_content.
    uint32_t *twins;  // For each image in use, the first with the same bytes and uses, which alone is decoded.
    image_task *tasks;
    size_t task_count;
    uint64_t pixel_count;  // Of all tasks.
    shared_number finished_count;
} set_decoder;

ingot_pixel_content ingot_slot_content(const ingot_texture_slot *slot) {
    const ingot_texture_role_info *role = slot ? ingot_texture_role_at(slot->role) : NULL;
    if (!role) return INGOT_CONTENT_DATA;
    if (role->is_normal_map) return INGOT_CONTENT_NORMALS;
    return slot->color_space == INGOT_COLOR_SPACE_SRGB ? INGOT_CONTENT_COLOR : INGOT_CONTENT_DATA;
}

// Notes every kind of content that each image is used as. Its entry in `pixels` takes the first.
static void find_uses(set_decoder *decoder) {
    const ingot_model *model = decoder->model;
    for (uint32_t i = 0; i < model->material_count; i++) {
        for (uint32_t j = 0; j < model->materials[i].slot_count; j++) {
            const ingot_texture_slot *slot = &model->materials[i].slots[j];
            if (slot->image == INGOT_NONE) continue;
            ingot_pixel_content content = ingot_slot_content(slot);
            if (!decoder->uses[slot->image]) decoder->pixels[slot->image].content = content;
            decoder->uses[slot->image] |= (uint8_t)(1U << content);
        }
    }
}

static bool record_failure(job *work, ingot_pixels *pixels, const ingot_error *error) {
    pixels->failure = error->code;
    pixels->message = ingot__arena_string(&work->result, error->message, strlen(error->message));
    return pixels->message != NULL;
}

static int costliest_first(const void *first, const void *second) {
    const image_task *a = first, *b = second;
    if (a->cost != b->cost) return a->cost > b->cost ? -1 : 1;
    return a->image < b->image ? -1 : a->image > b->image;
}

static bool find_twin_image(job *work, set_decoder *decoder, table *seen, uint32_t index) {
    const ingot_image *image = &decoder->model->images[index];
    uint64_t key[] = {(uintptr_t)image->data, image->size,          image->status,
                      image->format,          image->width,         image->height,
                      image->bit_depth,       decoder->uses[index], decoder->pixels[index].content};
    uint32_t *first = ingot__table_entry(&work->scratch, seen, key, sizeof key);
    if (!first) return false;
    if (*first == INGOT_NONE) *first = index;
    decoder->twins[index] = *first;
    return true;
}

// Makes a task of each image that can be decoded. The costliest come first, so that the threads finish together.
static bool list_tasks(job *work, set_decoder *decoder) {
    table seen = {0};
    for (uint32_t i = 0; i < decoder->model->image_count; i++) {
        const ingot_image *image = &decoder->model->images[i];
        ingot_error error;
        if (!decoder->uses[i]) continue;
        if (!find_twin_image(work, decoder, &seen, i)) return false;
        if (decoder->twins[i] != i) continue;
        if (ingot__image_check(image, &decoder->plan, &error)) {
            uint64_t pixel_count = (uint64_t)image->width * image->height;
            decoder->tasks[decoder->task_count++] = (image_task){.cost = saturating_add(pixel_count, image->size),
                                                                 .image = i,
                                                                 .room_size = ingot__image_room(image, &decoder->plan)};
            decoder->pixel_count = saturating_add(decoder->pixel_count, pixel_count);
        } else if (!record_failure(work, &decoder->pixels[i], &error)) {
            return false;
        }
    }
    qsort(decoder->tasks, decoder->task_count, sizeof *decoder->tasks, costliest_first);
    return true;
}

// Images share large allocations. An image typically needs a little more than a power of two, so an allocation of its
// own would waste most of its last huge page.
static bool allot_rooms(job *work, image_task *tasks, size_t count) {
    for (size_t first = 0, end = 0; first < count;) {
        uint64_t size = 0;
        while (end < count && size < SLAB_SIZE) size = saturating_add(size, tasks[end++].room_size);
        uint8_t *slab = NEW(&work->result, uint8_t, size);
        if (!slab) return false;
        for (; first < end; slab += tasks[first++].room_size) tasks[first].room = slab;
    }
    return true;
}

static bool make_chains(job *work, ingot_pixels *pixels, uint32_t uses, const srgb_tables *srgb) {
    if (!ingot__mips_make(work, pixels, &work->result, srgb)) return false;
    for (uint32_t left = uses & ~(1U << pixels->content); left; left &= left - 1) {
        ingot_pixels *other = NEW_COPY(&work->result, ingot_pixels, pixels, 1);
        if (!other) return false;
        other->content = (ingot_pixel_content)TRAILING_ZEROS(left);
        if (!ingot__mips_make(work, other, &work->result, srgb)) return false;
        pixels->other_use = other;
    }
    return true;
}

static bool decode_entry(job *work, const set_decoder *decoder, const image_task *task) {
    uint32_t index = task->image;
    ingot_pixels *pixels = &decoder->pixels[index];
    if (ingot__image_decode(work, pixels, task->room, &decoder->model->images[index], &decoder->plan)) {
        return !decoder->plan.options.mips || make_chains(work, pixels, decoder->uses[index], &decoder->plan.srgb);
    }
    ingot_error error = *work->error;
    if (error.code != INGOT_ERROR_INVALID && error.code != INGOT_ERROR_UNSUPPORTED) return false;
    ingot__error_clear(work->error);
    return record_failure(work, pixels, &error);
}

static bool run_pixel_task(job *work, void *context, size_t index) {
    set_decoder *decoder = context;
    const image_task *task = &decoder->tasks[index];
    if (!decode_entry(work, decoder, task)) {
        ingot__place_format(work->error->location, AT("/images/#", task->image));
        return false;
    }
    intptr_t finished = shared_add(&decoder->finished_count, 1) + 1;
    return ingot__job_progress(work, (float)finished / (float)decoder->task_count);
}

static bool run_pixel_tasks(job *work, set_decoder *decoder) {
    if (!ingot__job_stage(work, "decode")) return false;
    if (decoder->pixel_count > PIXELS_WORTH_A_THREAD)
        return ingot__parallel(work, decoder->task_count, run_pixel_task, decoder);
    for (size_t i = 0; i < decoder->task_count; i++) {
        if (!run_pixel_task(work, decoder, i)) return false;
    }
    return true;
}

static bool prepare_set_decoder(job *work, set_decoder *decoder, const ingot_decode_options *options) {
    const ingot_model *model = decoder->model;
    if (!model) return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the model is NULL");
    uint64_t encoded_size = 0;
    for (uint32_t i = 0; i < model->image_count; i++)
        encoded_size = saturating_add(encoded_size, model->images[i].size);
    if (!ingot__decode_plan(work, &decoder->plan, options, encoded_size)) return false;
    decoder->pixels = NEW(&work->result, ingot_pixels, model->image_count);
    decoder->uses = decoder->pixels ? NEW_ZEROED(&work->scratch, uint8_t, model->image_count) : NULL;
    decoder->twins = decoder->uses ? NEW(&work->scratch, uint32_t, model->image_count) : NULL;
    decoder->tasks = decoder->twins ? NEW(&work->scratch, image_task, model->image_count) : NULL;
    if (!decoder->tasks) return false;
    for (uint32_t i = 0; i < model->image_count; i++) {
        decoder->pixels[i] = (ingot_pixels){.bit_depth = decoder->plan.options.bit_depth, .message = ""};
    }
    find_uses(decoder);
    return list_tasks(work, decoder) && allot_rooms(work, decoder->tasks, decoder->task_count);
}

static const ingot_pixel_set *decode_set(job *work, const ingot_model *model, const ingot_decode_options *options) {
    set_decoder decoder = {.model = model};
    if (!prepare_set_decoder(work, &decoder, options) || !run_pixel_tasks(work, &decoder)) return NULL;
    ingot_pixel_set set = {.images = decoder.pixels, .image_count = model->image_count};
    for (uint32_t i = 0; i < model->image_count; i++) {
        if (decoder.uses[i]) decoder.pixels[i] = decoder.pixels[decoder.twins[i]];
        set.failure_count += decoder.pixels[i].failure != INGOT_OK;
    }
    return ingot__job_return(work, &set, sizeof set);
}

const ingot_pixel_set *ingot_decode_images(const ingot_model *model, const ingot_decode_options *options,
                                           ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    const ingot_pixel_set *set = decode_set(work, model, options);
    ingot__decode_explain_limit(work);
    ingot__job_finish(work);
    return set;
}

void ingot_pixel_set_free(const ingot_pixel_set *set) {
    ingot__result_free(set);
}

const ingot_pixels *ingot_slot_pixels(const ingot_pixel_set *set, const ingot_texture_slot *slot) {
    if (!set || !slot || slot->image >= set->image_count || set->images[slot->image].level_count == 0) return NULL;
    const ingot_pixels *first = &set->images[slot->image];
    for (const ingot_pixels *use = first; use; use = use->other_use) {
        if (use->content == ingot_slot_content(slot)) return use;
    }
    return first;
}
