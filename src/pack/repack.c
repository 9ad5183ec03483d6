// Builds one image from channels of a material's textures. Each texture is decoded once and brought to the size of the
// largest. What happens to a channel, its factor and its inversion, depends on nothing else, so it is a table of codes.
#include "ingot/repack.h"
#include "image/decode.h"
#include "image/resize.h"
#include "image/texels.h"
#include "model/schema/role_channels.h"

typedef struct repacker {
    const ingot_model *model;
    const ingot_material *material;
    const ingot_repack_rule *rules;
    const ingot_texture_slot *slots[4];  // NULL for a constant, and for a role that the material has no slot for.
    uint32_t width, height;
    decode_plan plan;
    bool is_checked;  // From then on, the only limit that can be met is that on memory.
} repacker;

static bool reads_texture(const ingot_repack_rule *rule) {
    return rule->source >= INGOT_REPACK_R;
}

static bool check_repack_slot(job *work, repacker *repack, const ingot_texture_slot *slot) {
    const char *role = ingot_texture_role_at(slot->role)->name;
    if (slot->image == INGOT_NONE) return FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE, "the %s texture has no image", role);
    const ingot_image *image = &repack->model->images[slot->image];
    if (!ingot__image_check(image, &repack->plan, work->error)) {
        ingot__place_format(work->error->location, AT("/images/#", slot->image));
        return false;
    }
    for (size_t i = 0; i < 4; i++) {
        if (!repack->slots[i] || slots_coincide(repack->slots[i], slot)) continue;
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                    "the %s and %s textures have different UV sets or transforms, so one image cannot hold both",
                    ingot_texture_role_at(repack->slots[i]->role)->name, role);
    }
    repack->width = MAX(repack->width, image->width);
    repack->height = MAX(repack->height, image->height);
    return true;
}

static bool find_repack_slots(job *work, repacker *repack) {
    for (size_t c = 0; c < 4; c++) {
        const ingot_repack_rule *rule = &repack->rules[c];
        if ((uint32_t)rule->source > INGOT_REPACK_A || !ingot_texture_role_at(rule->role)) {
            return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "rule %u has an unknown source or role", (unsigned)c);
        }
        const ingot_texture_slot *slot = reads_texture(rule) ? ingot_material_slot(repack->material, rule->role) : NULL;
        if (slot && !check_repack_slot(work, repack, slot)) return false;
        repack->slots[c] = slot;
    }
    return true;
}

// What glTF takes a channel to hold where there is no texture, from 0 to 1.
static float absent_value(ingot_texture_role role, uint32_t channel) {
    if (ingot_texture_role_at(role)->is_normal_map && channel < 2) return 0.5F;
    return role == INGOT_ROLE_ANISOTROPY && channel == 1 ? 0.5F : 1;
}

static uint32_t repacked_code(const repacker *repack, const ingot_repack_rule *rule, uint32_t code) {
    uint32_t highest = (1U << repack->plan.options.bit_depth) - 1;
    if (reads_texture(rule) && rule->bake_factor) {
        uint32_t channel = rule->source - INGOT_REPACK_R;
        float factor = ingot__role_factor(repack->material, rule->role, channel), value = (float)code * factor;
        if (rule->role == INGOT_ROLE_OCCLUSION && channel == 0) {
            value = (float)highest - repack->material->occlusion_strength * (float)(highest - code);
        }
        bool is_color = channel < 3 && ingot_texture_role_at(rule->role)->color_space == INGOT_COLOR_SPACE_SRGB;
        code = is_color ? linear_to_code(repack->plan.srgb.linear[code] * factor, &repack->plan.srgb)
                        : (uint32_t)MIN(value + 0.5F, (float)highest);
    }
    return rule->invert ? highest - code : code;
}

// `source` is NULL if the channel is the same everywhere.
static bool write_repacked_channel(job *work, void *texels, const repacker *repack, size_t c, const void *source) {
    const ingot_repack_rule *rule = &repack->rules[c];
    bool is_deep = repack->plan.options.bit_depth == 16;
    uint32_t highest = is_deep ? UINT16_MAX : UINT8_MAX,
             channel = reads_texture(rule) ? rule->source - INGOT_REPACK_R : 0;
    uint16_t *codes = NEW(&work->scratch, uint16_t, highest + 1);
    if (!codes) return false;
    for (uint32_t code = 0; code <= highest; code++) codes[code] = (uint16_t)repacked_code(repack, rule, code);
    float value = reads_texture(rule) ? absent_value(rule->role, channel) : (float)(rule->source == INGOT_REPACK_ONE);
    uint32_t constant = (uint32_t)(value * (float)highest + 0.5F);
    for (size_t i = 0; i < (size_t)repack->width * repack->height; i++) {
        if (is_deep) {
            ((uint16_t *)texels)[4 * i + c] = codes[source ? ((const uint16_t *)source)[4 * i + channel] : constant];
        } else {
            ((uint8_t *)texels)[4 * i + c] =
                (uint8_t)codes[source ? ((const uint8_t *)source)[4 * i + channel] : constant];
        }
    }
    return true;
}

// Sets sources[c] to the texels of that channel's slot, at the result's size, unless an earlier channel has them.
static bool decode_repack_source(job *work, const void **sources, const repacker *repack, size_t c) {
    const ingot_texture_slot *slot = repack->slots[c];
    ingot_pixel_content content = ingot_slot_content(slot);
    for (size_t i = 0; i < c; i++) {
        if (!repack->slots[i] || repack->slots[i]->image != slot->image) continue;
        if (ingot_slot_content(repack->slots[i]) == content) sources[c] = sources[i];
    }
    if (sources[c]) return true;
    const ingot_image *image = &repack->model->images[slot->image];
    ingot_pixels pixels = {.content = content};
    uint8_t *room = NEW(&work->scratch, uint8_t, ingot__image_room(image, &repack->plan));
    if (!room || !ingot__image_decode(work, &pixels, room, image, &repack->plan)) {
        ingot__place_format(work->error->location, AT("/images/#", slot->image));
        return false;
    }
    if (!ingot__resize(&pixels, &work->scratch, repack->width, repack->height, &repack->plan.srgb)) return false;
    sources[c] = pixels.levels[0].data;
    return true;
}

static const ingot_pixels *repack_channels(job *work, repacker *repack, const ingot_decode_options *options) {
    decode_plan *plan = &repack->plan;
    if (!ingot__job_stage(work, "repack") || !ingot__decode_plan(work, plan, options, 0)) return NULL;
    uint32_t depth = plan->options.bit_depth;
    if (!plan->options.mips && !ingot__srgb_tables_make(&plan->srgb, &work->scratch, depth)) return NULL;
    if (!find_repack_slots(work, repack)) return NULL;
    repack->is_checked = true;

    uint64_t size = saturating_multiply((uint64_t)repack->width * repack->height, depth / 2);
    uint8_t *texels = NEW(&work->result, uint8_t, size);
    ingot_pixel_level *level = texels ? NEW(&work->result, ingot_pixel_level, 1) : NULL;
    if (!level) return NULL;
    *level = (ingot_pixel_level){texels, (size_t)size, repack->width, repack->height};
    const void *sources[4] = {0};
    for (size_t c = 0; c < 4; c++) {
        if (!ingot__job_progress(work, (float)c / 4)) return NULL;
        if (repack->slots[c] && !decode_repack_source(work, sources, repack, c)) return NULL;
        if (!write_repacked_channel(work, texels, repack, c, sources[c])) return NULL;
    }

    ingot_pixels pixels = {
        .levels = level, .level_count = 1, .bit_depth = depth, .content = plan->options.content, .message = ""};
    if (plan->options.mips && !ingot__mips_make(work, &pixels, &work->result, &plan->srgb)) return NULL;
    return ingot__job_return(work, &pixels, sizeof pixels);
}

const ingot_pixels *ingot_repack_channels(const ingot_model *model, const ingot_material *material,
                                          const ingot_repack_rule *rules, const ingot_decode_options *options,
                                          ingot_error *error) {
    if (!model || !material || !rules) {
        ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the model, the material or the rules are NULL");
        return NULL;
    }
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    repacker repack = {.model = model, .material = material, .rules = rules, .width = 1, .height = 1};
    const ingot_pixels *pixels = repack_channels(work, &repack, options);
    if (repack.is_checked) ingot__decode_explain_limit(work);
    ingot__job_finish(work);
    return pixels;
}
