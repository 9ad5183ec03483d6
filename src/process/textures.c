// The step behind texture_size and textures. It finds what each image means to the slots that use it, orders a new
// image for each meaning that needs one, has cook_images.c make them, points the textures at them, and reports what it
// cost.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "image/blocks/astc.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/gpu_formats.h"
#include "image/probe.h"
#include "model/schema/role_channels.h"
#include "process/cook_images.h"
#include "process/image_edits.h"
#include "process/steps.h"

// Each is averaged in its own way. They are in the order of the care that a lossy encoder must take.
typedef enum image_meaning {
    MEANING_COLOR,
    MEANING_MASKED_COLOR,
    MEANING_DATA,
    MEANING_NORMALS,
    MEANING_COUNT
} image_meaning;

// What the slots ask of one image.
typedef struct image_uses {
    uint32_t channels[MEANING_COUNT];  // READS_ bits; zero for a meaning that no slot has.
    uint32_t alpha_threshold;          // Of the first masked use.
    bool has_other_thresholds;
    uint32_t orders[MEANING_COUNT];  // The order that serves each meaning, or INGOT_NONE.
    uint32_t first_order;            // Likewise, for textures that no slot uses.
} image_uses;

typedef struct texture_cook {
    image_editor editor;
    ingot_model *model;
    report_builder *report;
    uint32_t size_limit;
    ingot_texture_encoding encoding;
    image_uses *uses;
    list orders;
    uint32_t *cooked;  // For each order, the index of its image.
} texture_cook;

bool ingot__check_texture_options(job *work, const ingot_process_options *options) {
    if ((uint32_t)options->textures > INGOT_TEXTURES_ASTC) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "textures is no ingot_texture_encoding");
    }
    if (options->textures == INGOT_TEXTURES_KEEP || options->textures == INGOT_TEXTURES_BC) return true;
    const char *remedy = INGOT_HAVE_ASTC ? NULL : HOW_TO_GET_ASTC;
    if (options->textures != INGOT_TEXTURES_ASTC)
        remedy = ingot__missing_encoder(ingot__encoding_format(options->textures));
    return !remedy || FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "this build cannot encode images so; %s", remedy);
}

// The encoding that an image has. INGOT_TEXTURES_KEEP stands for one that ingot cannot write, and for blocks that an
// engine could not upload as they are.
static ingot_texture_encoding encoding_of(const ingot_image *image) {
    if (image->format == INGOT_IMAGE_FORMAT_PNG) return INGOT_TEXTURES_PNG;
    if (image->format == INGOT_IMAGE_FORMAT_JPEG) return INGOT_TEXTURES_JPEG;
    if (image->format == INGOT_IMAGE_FORMAT_WEBP) return INGOT_TEXTURES_WEBP;
    ingot_ktx2 ktx2;
    if (!ingot_read_ktx2(&ktx2, image, NULL) || ktx2.supercompression) return INGOT_TEXTURES_KEEP;
    const gpu_format_info *info = ingot__gpu_format_from_vk(ktx2.vk_format);
    const ingot_ktx2_level *last = &ktx2.levels[ktx2.level_count - 1];
    if (!info || last->width > 1 || last->height > 1) return INGOT_TEXTURES_KEEP;
    if (info->format & (INGOT_GPU_BC1 | INGOT_GPU_BC4 | INGOT_GPU_BC5 | INGOT_GPU_BC7)) return INGOT_TEXTURES_BC;
    return info->format == INGOT_GPU_ASTC_4X4 ? INGOT_TEXTURES_ASTC : INGOT_TEXTURES_KEEP;
}

static bool is_too_large(const texture_cook *cook, const ingot_image *image) {
    return cook->size_limit && MAX(image->width, image->height) > cook->size_limit;
}

static bool is_already_right(const texture_cook *cook, const ingot_image *image) {
    return image->status == INGOT_IMAGE_OK && !is_too_large(cook, image) &&
           (!cook->encoding || encoding_of(image) == cook->encoding);
}

// A texture may hold one picture in several formats. If one of them is in the encoding asked for, and no smaller than
// the one in use, it is taken instead of encoding that anew.
static void choose_among_formats(const texture_cook *cook, ingot_texture *texture) {
    const ingot_image *images = cook->model->images;
    const uint32_t *fields[] = TEXTURE_IMAGES(texture);
    for (size_t f = 0; cook->encoding && texture->image != INGOT_NONE && f < TEXTURE_IMAGE_FIELDS; f++) {
        uint32_t other = *fields[f];
        if (other == INGOT_NONE || images[other].status != INGOT_IMAGE_OK) continue;
        if (encoding_of(&images[other]) != cook->encoding || images[other].width < images[texture->image].width)
            continue;
        texture->image = other;
        return;
    }
}

// The lowest alpha code that passes a material's mask; zero if there is no mask, or one that all codes pass or fail.
static uint32_t alpha_threshold_of(const ingot_material *material) {
    if (material->alpha_mode != INGOT_ALPHA_MASK || material->base_color.w <= 0) return 0;
    float threshold = ceilf(material->alpha_cutoff / material->base_color.w * 255);
    return threshold <= 255 ? (uint32_t)threshold : 0;
}

static bool gives_opacity(const ingot_texture_slot *slot) {
    return slot->role == INGOT_ROLE_BASE_COLOR || slot->role == INGOT_ROLE_GLOSS_DIFFUSE;
}

static image_meaning meaning_of(const ingot_material *material, const ingot_texture_slot *slot) {
    if (ingot_texture_role_at(slot->role)->is_normal_map) return MEANING_NORMALS;
    if (slot->color_space != INGOT_COLOR_SPACE_SRGB) return MEANING_DATA;
    return gives_opacity(slot) && alpha_threshold_of(material) ? MEANING_MASKED_COLOR : MEANING_COLOR;
}

static void find_image_uses(texture_cook *cook) {
    const ingot_model *model = cook->model;
    for (const ingot_material *material = model->materials; material < model->materials + model->material_count;
         material++) {
        for (uint32_t s = 0; s < material->slot_count; s++) {
            const ingot_texture_slot *slot = &material->slots[s];
            uint32_t image = model->textures[slot->texture].image;
            if (image == INGOT_NONE) continue;
            image_uses *uses = &cook->uses[image];
            image_meaning meaning = meaning_of(material, slot);
            bool ignores_alpha = gives_opacity(slot) && material->alpha_mode == INGOT_ALPHA_OPAQUE;
            uses->channels[meaning] |= ignores_alpha ? READS_RGB : ingot__role_channels(slot->role);
            if (meaning != MEANING_MASKED_COLOR) continue;
            if (!uses->alpha_threshold) uses->alpha_threshold = alpha_threshold_of(material);
            uses->has_other_thresholds |= uses->alpha_threshold != alpha_threshold_of(material);
        }
    }
    // An image that no slot uses may serve an extension that ingot only carries along. Most such images are colour.
    for (uint32_t i = 0; i < model->texture_count; i++) {
        if (model->textures[i].image == INGOT_NONE) continue;
        uint32_t *channels = cook->uses[model->textures[i].image].channels;
        if (!(channels[0] | channels[1] | channels[2] | channels[3])) channels[MEANING_COLOR] = READS_RGBA;
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        if (!cook->editor.was_in_use[i]) cook->uses[i].channels[MEANING_COLOR] = READS_RGBA;
    }
}

// The meaning whose image can also serve this one, which saves a copy; or the same meaning.
static image_meaning meaning_that_serves(const image_uses *uses, image_meaning meaning, bool is_averaged) {
    const uint32_t *channels = uses->channels;
    if (!is_averaged) {
        image_meaning most_care = MEANING_NORMALS;
        while (!channels[most_care]) most_care--;
        return most_care;
    }
    // Alpha is averaged alike in colour and in data, and colour that ignores alpha does not mind a mask.
    bool data_is_alpha = channels[MEANING_DATA] == READS_A && channels[MEANING_COLOR];
    if (meaning == MEANING_DATA && data_is_alpha) return MEANING_COLOR;
    bool ignores_alpha = !(channels[MEANING_COLOR] & READS_A) && !data_is_alpha;
    return meaning == MEANING_COLOR && ignores_alpha && channels[MEANING_MASKED_COLOR] ? MEANING_MASKED_COLOR : meaning;
}

// Keeps the proportions. Direct3D and WebGPU take blocks only in multiples of 4.
static uint32_t shrunk_side(uint32_t side, uint32_t longest, uint32_t limit, bool is_blocks) {
    uint32_t shrunk = (uint32_t)MAX(((uint64_t)side * limit + longest / 2) / longest, 1);
    return is_blocks && shrunk > 4 ? shrunk & ~3U : shrunk;
}

// All of an order but its meaning.
static cooking_order order_for_image(const texture_cook *cook, uint32_t index) {
    const ingot_image *image = &cook->model->images[index];
    cooking_order order = {.source = index, .width = image->width, .height = image->height, .image = *image};
    order.encoding = cook->encoding ? cook->encoding : encoding_of(image);
    if (!order.encoding) order.encoding = INGOT_TEXTURES_PNG;
    order.is_lossless = ingot__is_lossless_webp(image);
    if (is_too_large(cook, image)) {
        bool is_blocks = ingot__encoding_format(order.encoding) == INGOT_IMAGE_FORMAT_KTX2;
        uint32_t longest = MAX(image->width, image->height);
        order.width = shrunk_side(image->width, longest, cook->size_limit, is_blocks);
        order.height = shrunk_side(image->height, longest, cook->size_limit, is_blocks);
    }
    return order;
}

static void note_not_cooked(const texture_cook *cook, uint32_t image, const char *cause) {
    ingot__note_that(cook->report, FINDING(REPORT_IMAGE_NOT_COOKED, AT("/images/#", image)),
                     "The image was left as it is: %.600s.", cause);
}

static bool order_image(texture_cook *cook, uint32_t index) {
    static const ingot_pixel_content contents[MEANING_COUNT] = {INGOT_CONTENT_COLOR, INGOT_CONTENT_COLOR,
                                                                INGOT_CONTENT_DATA, INGOT_CONTENT_NORMALS};
    const ingot_image *image = &cook->model->images[index];
    image_uses *uses = &cook->uses[index];
    uses->first_order = INGOT_NONE;
    for (size_t m = 0; m < MEANING_COUNT; m++) uses->orders[m] = INGOT_NONE;
    const uint32_t *channels = uses->channels;
    if (!(channels[0] | channels[1] | channels[2] | channels[3]) || is_already_right(cook, image)) return true;
    ingot_error fault;
    if (!ingot__image_check(image, &(decode_plan){0}, &fault)) {
        note_not_cooked(cook, index, fault.message);
        return true;
    }

    cooking_order common = order_for_image(cook, index);
    bool is_averaged = is_too_large(cook, image) || ingot__encoding_format(common.encoding) == INGOT_IMAGE_FORMAT_KTX2;
    if (is_averaged && uses->has_other_thresholds)
        NOTE(cook->report, REPORT_ALPHA_CUTOFFS_DIFFER, AT("/images/#", index));
    uses->first_order = (uint32_t)cook->orders.count;
    for (image_meaning meaning = 0; meaning < MEANING_COUNT; meaning++) {
        if (!channels[meaning]) continue;
        image_meaning served_by = meaning_that_serves(uses, meaning, is_averaged);
        if (uses->orders[served_by] == INGOT_NONE) {
            uses->orders[served_by] = (uint32_t)cook->orders.count;
            cooking_order *order = APPEND(&cook->report->work->scratch, &cook->orders, cooking_order);
            if (!order) return false;
            *order = common;
            order->content = contents[served_by];
            // Scaling alpha for one cutoff would move the edges that another cuts.
            bool keeps_coverage = served_by == MEANING_MASKED_COLOR && is_averaged && !uses->has_other_thresholds;
            order->alpha_threshold = keeps_coverage ? uses->alpha_threshold : 0;
        }
        uses->orders[meaning] = uses->orders[served_by];
        ((cooking_order *)cook->orders.items)[uses->orders[meaning]].channels |= channels[meaning];
    }
    return true;
}

// The root of the mean square, in codes of 8 bits.
static float typical_error(encoding_error error) {
    return error.sample_count ? (float)sqrt((double)error.sum_of_squares / (double)error.sample_count) : 0;
}

// One entry for all images, with a detail for each. It reads the model's images, so it runs before they are replaced.
static void report_cooked_images(const texture_cook *cook) {
    const cooking_order *orders = cook->orders.items;
    uint64_t before = 0, after = 0;
    float worst = 0;
    for (size_t i = 0; i < cook->orders.count; i++) {
        if (!orders[i].format_name) continue;
        if (cook->uses[orders[i].source].first_order == i) before += cook->model->images[orders[i].source].size;
        after += orders[i].image.size;
        worst = MAX(worst, typical_error(orders[i].error));
    }
    unsigned worst_hundredths = (unsigned)(100 * worst + 0.5F);
    for (size_t i = 0; i < cook->orders.count; i++) {
        const cooking_order *order = &orders[i];
        const ingot_image *source = &cook->model->images[order->source];
        place where = AT("/images/#", order->source);
        if (order->fault) {
            note_not_cooked(cook, order->source, order->fault);
        } else if (order->refusal) {
            ingot__note_that(cook->report, FINDING(REPORT_IMAGE_STAYS_PNG, where),
                             "The image is PNG and not %s, because %s.",
                             ingot__image_format_name(ingot__encoding_format(order->encoding)), order->refusal);
        } else if (!cook->encoding && !encoding_of(source)) {
            NOTE(cook->report, REPORT_IMAGE_STAYS_PNG, where);
        }
        if (!order->format_name) continue;
        char detail[256];
        unsigned hundredths = (unsigned)(100 * typical_error(order->error) + 0.5F);
        (void)snprintf(detail, sizeof detail,
                       "/images/%" PRIu32 ": %s, %" PRIu32 " x %" PRIu32 ", %" PRIu64 " bytes, became %s, %" PRIu32
                       " x %" PRIu32 ", %" PRIu64 " bytes; error %u.%02u RMS, at most %" PRIu32,
                       order->source, ingot__image_format_name(source->format), source->width, source->height,
                       (uint64_t)source->size, order->format_name, order->width, order->height,
                       (uint64_t)order->image.size, hundredths / 100, hundredths % 100, order->error.largest);
        ingot__note_that(cook->report, FINDING(REPORT_IMAGES_COOKED, where, .worst = worst, .detail = detail),
                         "Images of %" PRIu64 " bytes were encoded anew in %" PRIu64
                         " bytes. The largest RMS error of any is %u.%02u of 255.",
                         before, after, worst_hundredths / 100, worst_hundredths % 100);
    }
}

// An image's first order takes its place, and the others are added.
static bool place_cooked_images(texture_cook *cook) {
    const cooking_order *orders = cook->orders.items;
    cook->cooked = NEW(&cook->report->work->scratch, uint32_t, cook->orders.count);
    if (!cook->cooked) return false;
    for (size_t i = 0; i < cook->orders.count; i++) {
        uint32_t source = orders[i].source, first = cook->uses[source].first_order;
        cook->cooked[i] = source;
        if (first == i) {
            WRITABLE(ingot_image, cook->model->images)[source] = orders[i].image;
        } else if (orders[i].image.data != orders[first].image.data) {
            cook->cooked[i] = ingot__add_image(&cook->editor, orders[i].image);
            if (cook->cooked[i] == INGOT_NONE) return false;
        }
    }
    return true;
}

// A texture is left with one image if that is new, if an encoding was asked for, or if another is still too large.
static void drop_other_formats(const texture_cook *cook, uint32_t index) {
    const ingot_texture *texture = &cook->model->textures[index];
    if (texture->image == INGOT_NONE) return;
    uint32_t order = cook->uses[texture->image].first_order;
    bool is_new = order != INGOT_NONE && ((const cooking_order *)cook->orders.items)[order].format_name;
    bool has_others = false, has_large_others = false;
    const uint32_t *fields[] = TEXTURE_IMAGES(texture);
    for (size_t f = 0; f < TEXTURE_IMAGE_FIELDS; f++) {
        if (*fields[f] == INGOT_NONE || *fields[f] == texture->image) continue;
        has_others = true;
        has_large_others |= is_too_large(cook, &cook->model->images[*fields[f]]);
    }
    bool is_right = is_already_right(cook, &cook->model->images[texture->image]);
    if (!is_new && !(is_right && has_others && (cook->encoding || has_large_others))) return;
    if (has_others && !cook->encoding) NOTE(cook->report, REPORT_OTHER_FORMATS_DROPPED, AT("/textures/#", index));
    ingot__set_only_image(cook->model, index, texture->image);
}

// The first slot to use a texture decides its image. A slot that needs another image gets a copy of the texture.
static bool point_slots_at_cooked_images(texture_cook *cook) {
    typedef struct texture_copies {
        uint32_t source, images[MEANING_COUNT], textures[MEANING_COUNT], count;
    } texture_copies;
    job *work = cook->report->work;
    ingot_model *model = cook->model;
    texture_copies *all = NEW(&work->scratch, texture_copies, model->texture_count);
    if (!all) return false;
    for (uint32_t i = 0; i < model->texture_count; i++) all[i] = (texture_copies){.source = model->textures[i].image};

    for (uint32_t i = 0; i < model->material_count; i++) {
        ingot_material *material = WRITABLE(ingot_material, model->materials) + i;
        if (material->slot_count == 0) continue;
        ingot_texture_slot *slots = NEW_COPY(&work->scratch, ingot_texture_slot, material->slots, material->slot_count);
        if (!slots) return false;
        material->slots = slots;  // ingot__image_editor_finish copies them into the result.
        for (ingot_texture_slot *slot = slots; slot < slots + material->slot_count; slot++) {
            texture_copies *copies = &all[slot->texture];
            if (copies->source == INGOT_NONE) continue;
            uint32_t order = cook->uses[copies->source].orders[meaning_of(material, slot)], k = 0;
            if (order == INGOT_NONE) continue;
            while (k < copies->count && copies->images[k] != cook->cooked[order]) k++;
            if (k == copies->count) {
                uint32_t texture =
                    k ? ingot__add_texture(&cook->editor, model->textures[slot->texture]) : slot->texture;
                if (texture == INGOT_NONE) return false;
                if (model->textures[texture].image != cook->cooked[order])
                    ingot__set_only_image(model, texture, cook->cooked[order]);
                copies->images[k] = cook->cooked[order];
                copies->textures[copies->count++] = texture;
            }
            slot->texture = copies->textures[k];
        }
    }
    return true;
}

bool ingot__cook_textures(model_builder *builder, uint32_t size_limit, ingot_texture_encoding encoding) {
    job *work = builder->work;
    ingot_model *model = builder->model;
    if ((!size_limit && !encoding) || model->image_count == 0) return true;
    texture_cook cook = {.model = model, .report = &builder->report, .size_limit = size_limit, .encoding = encoding};
    if (!ingot__job_stage(work, "textures") || !ingot__image_editor_start(&cook.editor, builder)) return false;
    cook.uses = NEW_ZEROED(&work->scratch, image_uses, model->image_count);
    if (!cook.uses) return false;

    for (uint32_t i = 0; i < model->texture_count; i++)
        choose_among_formats(&cook, WRITABLE(ingot_texture, model->textures) + i);
    find_image_uses(&cook);
    for (uint32_t i = 0; i < model->image_count; i++) {
        if (!order_image(&cook, i)) return false;
    }
    if (!ingot__cook_images(work, cook.orders.items, cook.orders.count)) return false;
    report_cooked_images(&cook);

    if (!place_cooked_images(&cook)) return false;
    for (uint32_t i = 0; i < model->texture_count; i++) drop_other_formats(&cook, i);
    return point_slots_at_cooked_images(&cook) && ingot__image_editor_finish(&cook.editor);
}
