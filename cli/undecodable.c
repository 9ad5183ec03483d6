// Finds the images whose pixels cannot be decoded, which a load does not see, and adds them to a copy of its report.
#include "undecodable.h"

#include <string.h>

#include "ingot/texture.h"

enum {
    LISTED_SUBJECTS = 32  // As in the library's entries.
};

// An image whose status is not OK has a warning already.
static void note_failure(char **causes, const ingot_model *model, uint32_t image, const char *message) {
    if (image != INGOT_NONE && model->images[image].status == INGOT_IMAGE_OK && !causes[image])
        causes[image] = cli_format("/images/%u: %s", image, message);
}

static bool try_pixels(char **causes, const ingot_model *model, const ingot_decode_options *options,
                       ingot_error *error) {
    const ingot_pixel_set *set = ingot_decode_images(model, options, error);
    for (uint32_t i = 0; set && i < set->image_count; i++)
        if (set->images[i].failure) note_failure(causes, model, i, set->images[i].message);
    ingot_pixel_set_free(set);
    return error->code == INGOT_OK;
}

// An engine also uses the smaller levels of a KTX2 image, and prefers it to a fallback.
static bool try_ktx2_levels(char **causes, const ingot_model *model, const ingot_decode_options *options,
                            ingot_error *error) {
    bool *is_tried = cli_allocate(model->image_count, sizeof *is_tried);
    for (uint32_t i = 0; i < model->material_count; i++) {
        for (uint32_t s = 0; error->code == INGOT_OK && s < model->materials[i].slot_count; s++) {
            const ingot_texture_slot *slot = &model->materials[i].slots[s];
            uint32_t image = model->textures[slot->texture].ktx2_image;
            if (image == INGOT_NONE) image = slot->image;
            if (image == INGOT_NONE || model->images[image].format != INGOT_IMAGE_FORMAT_KTX2 || is_tried[image])
                continue;
            is_tried[image] = true;
            ingot_texture_slot without_fallback = *slot;
            without_fallback.image = image;
            const ingot_texture_set *set = ingot_slot_textures(model, &without_fallback, 1, 0, options, error);
            if (set && set->failure_count) note_failure(causes, model, image, set->textures[0].message);
            ingot_texture_set_free(set);
        }
    }
    free(is_tried);
    return error->code == INGOT_OK;
}

// The new warning comes after the model's own, and takes the place of one with the same code.
static void add_warning(cli_decode_report *checked) {
    const ingot_report_code_info *info = ingot_report_code_at(0);
    for (uint32_t i = 1; strcmp(info->code, "image-undecodable") != 0; i++) info = ingot_report_code_at(i);
    uint32_t count = checked->failure_count;
    const ingot_report_entry warning = {.code = info->code,
                                        .severity = info->severity,
                                        .kind = info->kind,
                                        .subject = checked->subjects[0],
                                        .message = checked->causes[0] + strlen(checked->subjects[0]) + strlen(": "),
                                        .count = count,
                                        .subject_count = count < LISTED_SUBJECTS ? count : LISTED_SUBJECTS,
                                        .subjects = (const char *const *)checked->subjects,
                                        .details = (const char *const *)checked->causes,
                                        .detail_count = count};
    const ingot_report old = checked->report;
    ingot_report_entry *entries = checked->entries = cli_allocate((size_t)old.entry_count + 1, sizeof *entries);
    ingot_report *report = &checked->report;
    *report = (ingot_report){.entries = entries};
    for (uint32_t i = 0; i < old.warning_count; i++)
        if (strcmp(old.entries[i].code, warning.code) != 0) entries[report->entry_count++] = old.entries[i];
    entries[report->entry_count++] = warning;
    report->warning_count = report->entry_count;
    for (uint32_t i = old.warning_count; i < old.entry_count; i++) entries[report->entry_count++] = old.entries[i];
}

void cli_report_undecodable_images(cli_decode_report *checked, const ingot_model *model, const ingot_load_options *load,
                                   ingot_error *error) {
    ingot_decode_options options = {.host = load->host, .memory_limit = load->limits.memory};
    char **causes = checked->causes = cli_allocate(model->image_count, sizeof *causes);
    checked->subjects = cli_allocate(model->image_count, sizeof *checked->subjects);
    bool is_tried = try_pixels(causes, model, &options, error) && try_ktx2_levels(causes, model, &options, error);
    for (uint32_t i = 0; i < model->image_count; i++) {
        if (!causes[i]) continue;
        checked->subjects[checked->failure_count] = cli_format("/images/%u", i);
        causes[checked->failure_count++] = causes[i];
    }
    if (is_tried && checked->failure_count) add_warning(checked);
}

void cli_free_decode_report(cli_decode_report *checked) {
    for (uint32_t i = 0; i < checked->failure_count; i++) {
        free(checked->subjects[i]);
        free(checked->causes[i]);
    }
    free((void *)checked->subjects);
    free((void *)checked->causes);
    free(checked->entries);
}
