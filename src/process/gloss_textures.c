// Converts specular-glossiness materials that have textures to metallic-roughness. The import converts only factors,
// and since the conversion is not linear, that is wrong wherever a texture varies the specular colour. This step runs
// the same conversion on each texel, factors included, and stores the results as two PNG images.
#include "base/checked.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/resize.h"
#include "image/texels.h"
#include "model/derive.h"
#include "model/schema/role_channels.h"
#include "process/image_edits.h"
#include "process/steps.h"

enum {
    GLOSS_DIFFUSE,
    GLOSS_SPECULAR
};

// Materials with equal inputs share a conversion. It has no padding, since it is the key of a table.
typedef struct gloss_inputs {
    uint32_t textures[2];  // Diffuse and specular. One may be INGOT_NONE.
    ingot_vec3 diffuse, specular;
    float glossiness;
} gloss_inputs;

typedef struct gloss_conversion {
    gloss_inputs inputs;
    ingot_image sources[2];  // Without data where there is no texture.
    ingot_image results[2];  // Base colour, and metallic-roughness.
    const char *fault;       // Why there are no results, or NULL.
    uint32_t textures[2];    // Those of the results.
} gloss_conversion;

typedef struct gloss_converter {
    image_editor editor;
    ingot_model *model;
    report_builder *report;
    keyed_list conversions;
    uint32_t *conversion_of;  // For each material; INGOT_NONE if it is left as it is.
    srgb_tables srgb;
    size_t first_of_batch;
} gloss_converter;

static void note_not_converted(const gloss_converter *converter, uint32_t material, const char *cause) {
    ingot__note_that(converter->report, FINDING(REPORT_GLOSS_NOT_CONVERTED, AT("/materials/#", material)),
                     "The specular-glossiness textures were not converted: %.600s.", cause);
}

// Up to the specular colour of a dielectric, base colour is a multiple of the diffuse one, so the factors suffice.
static bool needs_texel_conversion(const ingot_material *material) {
    if (!(material->features & INGOT_FEATURE_SPECULAR_GLOSSINESS)) return false;
    if (ingot_material_slot(material, INGOT_ROLE_GLOSS_SPECULAR)) return true;
    ingot_vec3 specular = material->gloss_specular;
    return ingot_material_slot(material, INGOT_ROLE_GLOSS_DIFFUSE) &&
           MAX(specular.x, MAX(specular.y, specular.z)) > DIELECTRIC_SPECULAR;
}

// For each material, whether a clip moves what the conversion would bake in.
static const bool *find_animated_gloss(job *work, const ingot_model *model) {
    bool *is_animated = NEW_ZEROED(&work->scratch, bool, model->material_count);
    for (uint32_t c = 0; is_animated && c < model->clip_count; c++) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            const ingot_channel *channel = &model->clips[c].channels[i];
            if (channel->property == INGOT_PROPERTY_MATERIAL_PARAMETER) {
                is_animated[channel->object] |=
                    ingot_material_parameter_at(channel->element)->feature == INGOT_FEATURE_SPECULAR_GLOSSINESS;
            } else if (channel->property >= INGOT_PROPERTY_MATERIAL_UV_OFFSET &&
                       channel->property <= INGOT_PROPERTY_MATERIAL_UV_SCALE) {
                is_animated[channel->object] |=
                    ingot_texture_role_at(channel->element)->feature == INGOT_FEATURE_SPECULAR_GLOSSINESS;
            }
        }
    }
    return is_animated;
}

static bool plan_conversion(gloss_converter *converter, uint32_t index, bool is_animated) {
    const ingot_material *material = &converter->model->materials[index];
    const ingot_texture_slot *slots[2] = {ingot_material_slot(material, INGOT_ROLE_GLOSS_DIFFUSE),
                                          ingot_material_slot(material, INGOT_ROLE_GLOSS_SPECULAR)};
    ingot_error fault;
    const char *cause = is_animated ? "a clip animates them or their factors" : NULL;
    if (slots[0] && slots[1] && !slots_coincide(slots[0], slots[1]))
        cause = "they have different UV sets or transforms";
    if (ingot__missing_encoder(INGOT_IMAGE_FORMAT_PNG)) cause = "this build cannot write PNG";
    gloss_conversion planned = {
        .inputs = {.diffuse = {material->gloss_diffuse.x, material->gloss_diffuse.y, material->gloss_diffuse.z},
                   .specular = material->gloss_specular,
                   .glossiness = material->glossiness}};
    for (size_t i = 0; i < 2 && !cause; i++) {
        planned.inputs.textures[i] = slots[i] ? slots[i]->texture : INGOT_NONE;
        if (!slots[i]) continue;
        if (slots[i]->image != INGOT_NONE) planned.sources[i] = converter->model->images[slots[i]->image];
        if (!ingot__image_check(&planned.sources[i], &(decode_plan){0}, &fault)) cause = fault.message;
    }
    if (cause) {
        note_not_converted(converter, index, cause);
        return true;
    }
    gloss_conversion *conversion = KEYED_ITEM(&converter->report->work->scratch, &converter->conversions,
                                              gloss_conversion, &planned.inputs, sizeof planned.inputs, NULL);
    if (!conversion) return false;
    *conversion = planned;
    converter->conversion_of[index] = (uint32_t)(conversion - (gloss_conversion *)converter->conversions.list.items);
    return true;
}

// In place: the diffuse texels become base colour, and the specular ones metallic-roughness. Alpha stays.
static void convert_gloss_texels(uint8_t *const texels[2], size_t count, const gloss_inputs *inputs,
                                 const srgb_tables *srgb) {
    const texel_format color = {.srgb = *srgb, .content = INGOT_CONTENT_COLOR}, data = {.content = INGOT_CONTENT_DATA};
    const float4 diffuse_factor = float4_of(inputs->diffuse.x, inputs->diffuse.y, inputs->diffuse.z, 1);
    const float4 specular_factor =
        float4_of(inputs->specular.x, inputs->specular.y, inputs->specular.z, inputs->glossiness);
    for (size_t i = 0; i < count; i++) {
        float4 diffuse = float4_multiply(load_texel(texels[GLOSS_DIFFUSE], i, &color), diffuse_factor);
        float4 specular = float4_multiply(load_texel(texels[GLOSS_SPECULAR], i, &color), specular_factor);
        ingot_vec3 base;
        float metallic = ingot__solve_metallic(&base, vec3_from_lanes(diffuse), vec3_from_lanes(specular));
        store_texel(texels[GLOSS_DIFFUSE], i, float4_of(base.x, base.y, base.z, float4_lane(diffuse, 3)), &color);
        store_texel(texels[GLOSS_SPECULAR], i, float4_of(255, 255 - float4_lane(specular, 3), 255 * metallic, 255),
                    &data);
    }
}

// Both results have the width of the wider source and the height of the higher. An absent texture is white.
static bool convert_in_scratch(job *work, gloss_conversion *conversion, const srgb_tables *srgb) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    const ingot_image *sources = conversion->sources;
    uint32_t width = MAX(sources[0].width, sources[1].width), height = MAX(sources[0].height, sources[1].height);
    ingot_pixels pixels[2];
    uint8_t *texels[2];
    for (size_t i = 0; i < 2; i++) {
        pixels[i] = (ingot_pixels){.level_count = 1, .bit_depth = 8, .content = INGOT_CONTENT_COLOR};
        if (sources[i].data) {
            if (!ingot__decode_to_scratch(work, &pixels[i], &sources[i])) return false;
        } else {
            ingot_pixel_level level = {NEW_COPY(&work->scratch, uint8_t, white, 4), 4, 1, 1};
            pixels[i].levels = level.data ? NEW_COPY(&work->scratch, ingot_pixel_level, &level, 1) : NULL;
            if (!pixels[i].levels) return false;
        }
        if (!ingot__resize(&pixels[i], &work->scratch, width, height, srgb)) return false;
        texels[i] = WRITABLE(uint8_t, (const uint8_t *)pixels[i].levels[0].data);
    }
    convert_gloss_texels(texels, (size_t)width * height, &conversion->inputs, srgb);
    for (size_t i = 0; i < 2; i++) {
        conversion->results[i] =
            (ingot_image){.name = sources[i].data ? sources[i].name : "", .extras = "", .extensions = ""};
        file_encoding encoding = {INGOT_IMAGE_FORMAT_PNG, .has_alpha = ingot__has_alpha(pixels[i].levels[0], 8)};
        if (!ingot__image_encode(work, &conversion->results[i], &pixels[i], &encoding)) return false;
    }
    return true;
}

static bool run_gloss_conversion(job *work, void *context, size_t index) {
    const gloss_converter *converter = context;
    index += converter->first_of_batch;
    gloss_conversion *conversion = (gloss_conversion *)converter->conversions.list.items + index;
    if (!ingot__job_progress(work, (float)index / (float)converter->conversions.list.count)) return false;
    private_scratch scratch = {0};
    ingot__scratch_enter(work, &scratch);
    bool is_converted = convert_in_scratch(work, conversion, &converter->srgb);
    ingot__scratch_leave(work, &scratch);
    ingot__pool_release(&scratch.memory);
    if (!is_converted) conversion->fault = ingot__take_image_fault(work);
    return is_converted || conversion->fault;
}

// As many at once as fit in half the memory limit, at about ten copies of the largest picture for each.
static bool run_gloss_conversions(job *work, gloss_converter *converter) {
    const gloss_conversion *conversions = converter->conversions.list.items;
    size_t count = converter->conversions.list.count;
    uint64_t most_texels = 1;
    for (size_t i = 0; i < count; i++) {
        const ingot_image *sources = conversions[i].sources;
        most_texels = MAX(most_texels, (uint64_t)MAX(sources[0].width, sources[1].width) *
                                           MAX(sources[0].height, sources[1].height));
    }
    size_t at_once = (size_t)MIN(MAX(work->root->heap.limit / 2 / 40 / most_texels, 1), count);
    if (!ingot__srgb_tables_make(&converter->srgb, &work->scratch, 8)) return false;
    for (size_t first = 0; first < count; first += at_once) {
        converter->first_of_batch = first;
        if (!ingot__parallel(work, MIN(at_once, count - first), run_gloss_conversion, converter)) return false;
    }
    return true;
}

static bool is_replaced_role(ingot_texture_role role) {
    return role == INGOT_ROLE_BASE_COLOR || role == INGOT_ROLE_METALLIC_ROUGHNESS || role == INGOT_ROLE_GLOSS_DIFFUSE ||
           role == INGOT_ROLE_GLOSS_SPECULAR;
}

// A result takes over the texture that it came from if no slot will use that any more, and otherwise gets a copy.
static bool add_converted_textures(gloss_converter *converter) {
    ingot_model *model = converter->model;
    bool *is_taken = NEW_ZEROED(&converter->report->work->scratch, bool, model->texture_count);
    if (!is_taken) return false;
    for (uint32_t i = 0; i < model->material_count; i++) {
        for (uint32_t s = 0; s < model->materials[i].slot_count; s++) {
            const ingot_texture_slot *slot = &model->materials[i].slots[s];
            is_taken[slot->texture] |= converter->conversion_of[i] == INGOT_NONE || !is_replaced_role(slot->role);
        }
    }
    for (size_t c = 0; c < converter->conversions.list.count; c++) {
        gloss_conversion *conversion = (gloss_conversion *)converter->conversions.list.items + c;
        for (size_t i = 0; i < 2 && !conversion->fault; i++) {
            uint32_t source = conversion->inputs.textures[conversion->sources[i].data ? i : 1 - i];
            uint32_t texture =
                is_taken[source] ? ingot__add_texture(&converter->editor, model->textures[source]) : source;
            if (texture == INGOT_NONE) return false;
            uint32_t image = ingot__add_image(&converter->editor, conversion->results[i]);
            if (image == INGOT_NONE) return false;
            ingot__set_only_image(model, texture, image);
            is_taken[source] = true;
            conversion->textures[i] = texture;
        }
    }
    return true;
}

// The factors are now in the texels, so they become 1. One that a material file has changed stays, and multiplies them.
static void reset_converted_factors(ingot_material *material) {
    ingot_material imported = *material, plain = ingot__default_material();
    ingot__convert_specular_glossiness(&imported);
    ingot_vec4 color = material->base_color;
    if (color.x == imported.base_color.x && color.y == imported.base_color.y && color.z == imported.base_color.z) {
        material->base_color = (ingot_vec4){1, 1, 1, color.w};
    }
    if (material->metallic == imported.metallic) material->metallic = 1;
    if (material->roughness == imported.roughness) material->roughness = 1;
    material->gloss_diffuse = plain.gloss_diffuse;
    material->gloss_specular = plain.gloss_specular;
    material->glossiness = plain.glossiness;
    material->features &= ~(uint32_t)INGOT_FEATURE_SPECULAR_GLOSSINESS;
}

static bool convert_gloss_material(job *work, ingot_material *material, const gloss_conversion *conversion) {
    ingot_texture_slot *slots = NEW(&work->scratch, ingot_texture_slot, (uint64_t)material->slot_count + 2);
    if (!slots) return false;
    const ingot_texture_slot *placed = ingot_material_slot(material, INGOT_ROLE_GLOSS_DIFFUSE);
    if (!placed) placed = ingot_material_slot(material, INGOT_ROLE_GLOSS_SPECULAR);
    const ingot_texture_role roles[2] = {INGOT_ROLE_BASE_COLOR, INGOT_ROLE_METALLIC_ROUGHNESS};
    uint32_t count = 0;
    for (; count < 2; count++) {
        slots[count] = *placed;
        slots[count].role = roles[count];
        slots[count].color_space = ingot_texture_role_at(roles[count])->color_space;
        slots[count].texture = conversion->textures[count];
    }
    for (uint32_t s = 0; s < material->slot_count; s++) {
        if (!is_replaced_role(material->slots[s].role)) slots[count++] = material->slots[s];
    }
    reset_converted_factors(material);
    material->slots = slots;  // ingot__image_editor_finish copies them into the result.
    material->slot_count = count;
    return true;
}

bool ingot__convert_gloss_textures(model_builder *builder) {
    job *work = builder->work;
    ingot_model *model = builder->model;
    gloss_converter converter = {.model = model, .report = &builder->report};
    const bool *is_animated = find_animated_gloss(work, model);
    converter.conversion_of = is_animated ? NEW(&work->scratch, uint32_t, model->material_count) : NULL;
    if (!converter.conversion_of) return false;
    for (uint32_t i = 0; i < model->material_count; i++) {
        converter.conversion_of[i] = INGOT_NONE;
        if (needs_texel_conversion(&model->materials[i]) && !plan_conversion(&converter, i, is_animated[i]))
            return false;
    }
    if (converter.conversions.list.count == 0) return true;

    if (!ingot__job_stage(work, "gloss") || !run_gloss_conversions(work, &converter)) return false;
    const gloss_conversion *conversions = converter.conversions.list.items;
    for (uint32_t i = 0; i < model->material_count; i++) {
        if (converter.conversion_of[i] == INGOT_NONE || !conversions[converter.conversion_of[i]].fault) continue;
        note_not_converted(&converter, i, conversions[converter.conversion_of[i]].fault);
        converter.conversion_of[i] = INGOT_NONE;
    }

    if (!ingot__image_editor_start(&converter.editor, builder) || !add_converted_textures(&converter)) return false;
    for (uint32_t i = 0; i < model->material_count; i++) {
        if (converter.conversion_of[i] == INGOT_NONE) continue;
        ingot_material *material = WRITABLE(ingot_material, model->materials) + i;
        if (!convert_gloss_material(work, material, &conversions[converter.conversion_of[i]])) return false;
        NOTE(&builder->report, REPORT_GLOSS_CONVERTED, AT("/materials/#", i));
    }
    return ingot__image_editor_finish(&converter.editor);
}
