// The material members of a mesh entry. Each entry spells its material out, so equal ones are merged.
#include "base/vector.h"
#include "formats/xna/cnj/reader.h"
#include "model/derive.h"

// The index of an equal item of `array`, to which it is added if there is none.
static bool intern(cnj_reader *reader, table *known, const void *key, size_t key_size, list *array, const void *item,
                   size_t item_size, uint32_t *index) {
    uint32_t *entry = ingot__table_entry(&reader->work->scratch, known, key, key_size);
    if (!entry) return false;
    if (*entry == INGOT_NONE) {
        void *added = list_append(&reader->work->result, array, item_size);
        if (!added) return false;
        memcpy(added, item, item_size);
        *entry = (uint32_t)array->count - 1;
    }
    *index = *entry;
    return true;
}

static void classify_image(cnj_reader *reader, ingot_image *image, const image_findings *found, place where) {
    report_builder *report = &reader->builder->report;
    const char *damage = found->damage;
    if (damage) {
        image->status = INGOT_IMAGE_BROKEN;
        ingot__note_that(report, FINDING(REPORT_IMAGE_BROKEN, where, .detail = image->uri), "\"%s\" is damaged: %s.",
                         image->uri, damage);
    } else if (image->format == INGOT_IMAGE_FORMAT_UNKNOWN) {
        image->status = INGOT_IMAGE_MISSING;
        NOTE(report, REPORT_IMAGE_FORMAT_UNKNOWN, where, .detail = image->uri);
    } else if (found->exceeded_flag) {
        image->status = INGOT_IMAGE_TOO_LARGE;
        ingot__note_that(report, FINDING(REPORT_IMAGE_TOO_LARGE, where, .detail = image->uri), IMAGE_TOO_LARGE_FORMAT,
                         (unsigned)image->width, (unsigned)image->height, found->exceeded_flag);
    }
}

static bool load_image(cnj_reader *reader, const cnj_field *field, ingot_image *image) {
    if (reader->builder->options->skip_images) {
        image->status = INGOT_IMAGE_SKIPPED;
        return ingot__cnj_string_value(field, &image->uri);
    }
    input file = {0};
    if (!ingot__cnj_open_file(field, &file, &image->uri)) return false;
    image->data = ingot__input_keep(reader->work, &file, 0, file.size);
    image->size = (size_t)file.size;
    ingot__input_close(&file);
    image_findings found;
    if (!image->data || !ingot__survey_image(reader->work, &reader->survey, &found, image, &reader->builder->limits,
                                             field->document->from->total_size))
        return false;
    classify_image(reader, image, &found, AT_KEY(field->key, "/meshes/#", (uint32_t)field->parent->index));
    return true;
}

static bool read_image(cnj_reader *reader, const cnj_field *field, bool is_halved, uint32_t *index) {
    ingot_image image = {"", is_halved ? CNJ_HALVED_EXTRAS : "", "", .uri = ""};
    const ingot_json *name = &field->json;
    bool is_known = ingot__table_find(&reader->image_by_name, name->text, name->size) != INGOT_NONE;
    return (is_known || load_image(reader, field, &image)) &&
           intern(reader, &reader->image_by_name, name->text, name->size, &reader->images, &image, sizeof image, index);
}

// What an entry says about one slot, besides its file.
typedef struct slot_state {
    int64_t sampler[3];  // Filter, address U, address V.
    int64_t channel;
    float transform[CNJ_TRANSFORM_SIZE];
} slot_state;

static bool read_slot_range(const cnj_field *entry, const cnj_slot_range *range, slot_state *states) {
    float transforms[CNJ_SLOT_COUNT][CNJ_TRANSFORM_SIZE] = {{0}};
    for (uint32_t i = 0; i < range->count; i++) transforms[i][2] = transforms[i][3] = 1;
    cnj_field channels;
    if (!ingot__cnj_numbers(entry, range->transforms_key, transforms, range->count * CNJ_TRANSFORM_SIZE) ||
        !ingot__cnj_array(entry, range->channels_key, &channels)) {
        return false;
    }
    for (uint32_t i = 0; i < range->count; i++) memcpy(states[i].transform, transforms[i], sizeof transforms[i]);
    if (cnj_present(&channels) && ingot_json_count(channels.json) != range->count) {
        return CNJ_INVALID(&channels, "expected a UV channel for each of %u slots", range->count);
    }
    for (cnj_elements each = cnj_iterate(&channels); ingot__cnj_next(&each);) {
        if (!ingot__cnj_integer_value(&each.field, 0, 1, &states[each.field.index].channel)) return false;
    }
    return true;
}

static bool read_slot_states(const cnj_field *entry, slot_state states[CNJ_SLOT_COUNT]) {
    for (size_t i = 0; i < CNJ_SLOT_COUNT; i++) {
        const cnj_slot *slot = &ingot__cnj.slots[i];
        if (!ingot__cnj_integer(entry, slot->filter_key, 0, CNJ_FILTER_COUNT - 1, &states[i].sampler[0]) ||
            !ingot__cnj_integer(entry, slot->address_u_key, 0, CNJ_ADDRESS_COUNT - 1, &states[i].sampler[1]) ||
            !ingot__cnj_integer(entry, slot->address_v_key, 0, CNJ_ADDRESS_COUNT - 1, &states[i].sampler[2])) {
            return false;
        }
    }
    for (size_t i = 0; i < CNJ_SLOT_RANGE_COUNT; i++) {
        const cnj_slot_range *range = &ingot__cnj.slot_ranges[i];
        if (!read_slot_range(entry, range, states + range->first)) return false;
    }
    return true;
}

static bool add_texture(cnj_reader *reader, const slot_state *state, ingot_texture_slot *slot) {
    // The first filter is also what a source without a preference gets.
    cnj_filter filter = state->sampler[0] ? ingot__cnj.filters[state->sampler[0]] : (cnj_filter){0};
    ingot_sampler sampler = {"",
                             "",
                             "",
                             filter.mag,
                             filter.min,
                             ingot__cnj.addresses[state->sampler[1]],
                             ingot__cnj.addresses[state->sampler[2]]};
    if (!intern(reader, &reader->sampler_by_value, state->sampler, sizeof state->sampler, &reader->samplers, &sampler,
                sizeof sampler, &slot->sampler)) {
        return false;
    }
    ingot_texture texture = {"", "", "", slot->sampler, slot->image, slot->image, INGOT_NONE, INGOT_NONE, INGOT_NONE};
    uint32_t key[] = {slot->sampler, slot->image};
    return intern(reader, &reader->texture_by_value, key, sizeof key, &reader->textures, &texture, sizeof texture,
                  &slot->texture);
}

// A material with its slots within it, so that its bytes can be compared.
typedef struct whole_material {
    ingot_material material;
    ingot_texture_slot slots[CNJ_SLOT_COUNT];
} whole_material;

static ingot_texture_slot *insert_slot(whole_material *whole, ingot_texture_role role) {
    uint32_t at = whole->material.slot_count++;
    for (; at > 0 && whole->slots[at - 1].role > role; at--) whole->slots[at] = whole->slots[at - 1];
    whole->slots[at] = (ingot_texture_slot){role, .color_space = ingot_texture_role_at(role)->color_space};
    whole->material.features |= ingot_texture_role_at(role)->feature;
    return &whole->slots[at];
}

static bool read_slots(cnj_reader *reader, const cnj_field *entry, const cnj_layout *layout, const uint32_t *uv_sets,
                       whole_material *whole) {
    static const slot_state plain = {.transform = {0, 0, 1, 1, 0}};
    slot_state states[CNJ_SLOT_COUNT] = {0};
    if (!read_slot_states(entry, states)) return false;
    bool is_pbr = cnj_is_pbr(layout->effect_type);
    for (size_t i = 0; i < CNJ_SLOT_COUNT; i++) {
        bool is_halved = i == CNJ_SLOT_OCCLUSION && layout->effect_type == CNJ_DUAL_TEXTURE_EFFECT;
        cnj_field file = ingot__cnj_member(entry, is_halved ? "texture2" : ingot__cnj.slots[i].file_key);
        if (!ingot__cnj_expect(&file, INGOT_JSON_STRING)) return false;
        if (!cnj_present(&file) || ingot_json_string_equals(file.json, "")) continue;
        if (!is_pbr && !is_halved && i != CNJ_SLOT_BASE_COLOR) continue;
        const slot_state *mapping = is_pbr ? &states[i] : &plain;
        if (!layout->uv[mapping->channel]) {
            return CNJ_INVALID(&file, "this map samples UV channel %d, which vertices of stride %u lack",
                               (int)mapping->channel, layout->stride);
        }
        ingot_texture_slot *slot = insert_slot(whole, ingot__cnj.slots[i].role);
        if (!read_image(reader, &file, is_halved, &slot->image) || !add_texture(reader, &states[i], slot)) return false;
        slot->status = ((const ingot_image *)reader->images.items)[slot->image].status;
        slot->uv_set = uv_sets[mapping->channel];
        slot->offset = (ingot_vec2){mapping->transform[0], mapping->transform[1]};
        slot->scale = (ingot_vec2){mapping->transform[2], mapping->transform[3]};
        slot->rotation = mapping->transform[4];
    }
    return true;
}

static bool read_factors(const cnj_field *entry, ingot_material *material) {
    uint32_t alpha_mode = INGOT_ALPHA_OPAQUE;
    bool read = ingot__cnj_numbers(entry, "diffuseColor", &material->base_color, 3) &&
                ingot__cnj_number(entry, "alpha", &material->base_color.w) &&
                ingot__cnj_number(entry, "metallicFactor", &material->metallic) &&
                ingot__cnj_number(entry, "roughnessFactor", &material->roughness) &&
                ingot__cnj_numbers(entry, "emissiveFactor", &material->emissive, 3) &&
                ingot__cnj_number(entry, "ior", &material->ior) &&
                ingot__cnj_number(entry, "specularFactor", &material->specular) &&
                ingot__cnj_numbers(entry, "specularColorFactor", &material->specular_color, 3) &&
                ingot__cnj_number(entry, "normalScale", &material->normal_scale) &&
                ingot__cnj_number(entry, "occlusionStrength", &material->occlusion_strength) &&
                ingot__cnj_choice(entry, "alphaMode", ingot__cnj.alpha_modes, CNJ_ALPHA_MODE_COUNT, &alpha_mode) &&
                ingot__cnj_number(entry, "alphaCutoff", &material->alpha_cutoff) &&
                ingot__cnj_bool(entry, "doubleSided", &material->double_sided);
    material->alpha_mode = (ingot_alpha_mode)alpha_mode;
    ingot_vec3 light = material->emissive;
    float strength = material->emissive_strength = MAX(MAX(light.x, light.y), MAX(light.z, 1));
    material->emissive = (ingot_vec3){light.x / strength, light.y / strength, light.z / strength};
    return read;
}

// Clamps each factor to its range, and marks the features whose factors are in use.
static void clamp_factors(cnj_reader *reader, ingot_material *material, place where) {
    const ingot_material_parameter_info *parameter;
    for (uint32_t p = 0; (parameter = ingot_material_parameter_at(p)); p++) {
        float *values = (float *)((uint8_t *)material + parameter->offset);
        for (uint32_t c = 0; c < parameter->component_count; c++) {
            if (values[c] == parameter->default_value) continue;
            material->features |= parameter->feature;
            float clamped = ingot__clamp_parameter(parameter, values[c]);
            if (clamped == values[c]) continue;
            values[c] = clamped;
            NOTE(&reader->builder->report, REPORT_VALUE_OUT_OF_RANGE, where, .detail = parameter->name);
        }
    }
}

bool ingot__cnj_read_material(cnj_reader *reader, const cnj_field *entry, const cnj_layout *layout,
                              const uint32_t *uv_sets, uint32_t *material) {
    whole_material whole = {.material = ingot__default_material()};
    ingot_material written = whole.material;
    bool is_unlit = false;
    if (!read_factors(entry, &written) || !ingot__cnj_bool(entry, "unlit", &is_unlit)) return false;
    if (cnj_is_pbr(layout->effect_type)) {
        whole.material = written;
    } else if (is_unlit) {
        whole.material.base_color = written.base_color;
    } else {
        whole.material.metallic = 0;  // The classic effects light a plain, rough surface.
    }
    if (is_unlit) whole.material.features |= INGOT_FEATURE_UNLIT;
    place where = AT("/meshes/#", (uint32_t)entry->index);
    clamp_factors(reader, &whole.material, where);
    if (!read_slots(reader, entry, layout, uv_sets, &whole)) return false;

    // From base_color on, a material is floats alone, without padding.
    enum {
        FACTORS_SIZE = offsetof(ingot_material, glossiness) + sizeof(float) - offsetof(ingot_material, base_color)
    };
    struct {
        uint32_t flags[3];
        uint8_t factors[FACTORS_SIZE];
        ingot_texture_slot slots[CNJ_SLOT_COUNT];
    } key = {.flags = {whole.material.features, whole.material.alpha_mode, whole.material.double_sided}};
    memcpy(key.factors, (const uint8_t *)&whole.material + offsetof(ingot_material, base_color), FACTORS_SIZE);
    memcpy(key.slots, whole.slots, sizeof key.slots);
    whole.material.slots = NEW_COPY(&reader->work->result, ingot_texture_slot, whole.slots, whole.material.slot_count);
    return whole.material.slots &&
           intern(reader, &reader->material_by_value, &key, sizeof key, &reader->materials, &whole.material,
                  sizeof whole.material, material) &&
           CHECK_LIMIT(reader->work, &reader->builder->limits, materials, reader->materials.count, where);
}
