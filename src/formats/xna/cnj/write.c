// Converts a model to CNJ in memory. The scene and the clips are prepared once. Then each group, which is the instances
// of one skin or those without any, becomes a Model: its skeleton, mesh entries and clips, and last its descriptor.
// CNB and XNB take the same course, with their own cnj_target.
#include <string.h>

#include "base/limits.h"
#include "formats/xna/cnj/converter.h"

#define CNJ_MEMORY_LIMIT (UINT64_C(4) << 30)

bool ingot__cnj_has_room(cnj_converter *converter, uint64_t size) {
    return ingot__check_output_size(converter->work, converter->output_size + size, converter->output_limit);
}

static bool append_text(void *user, const void *data, size_t size) {
    cnj_converter *converter = user;
    list *text = &converter->text;
    job *work = converter->work;
    if (!ingot__cnj_has_room(converter, (uint64_t)text->count + size) || !job_pace(work, 5 * (uint64_t)size) ||
        !ingot__list_reserve(&work->scratch, text, text->count + size, 1)) {
        converter->failed = true;
        return false;
    }
    if (size) memcpy((char *)text->items + text->count, data, size);
    text->count += size;
    return true;
}

ingot_sink ingot__cnj_text_sink(cnj_converter *converter) {
    converter->text.count = 0;
    return (ingot_sink){append_text, converter};
}

bool ingot__cnj_take_text(cnj_converter *converter, cnj_bytes *bytes) {
    if (converter->failed) return false;
    bytes->size = converter->text.count;
    bytes->data = NEW_COPY(&converter->work->result, uint8_t, converter->text.items, bytes->size);
    return bytes->data != NULL;
}

static bool append_file(cnj_converter *converter, list *files, ingot_cnj_file file) {
    ingot_cnj_file *added = APPEND(&converter->work->result, files, ingot_cnj_file);
    if (added) *added = file;
    return added != NULL;
}

static bool count_output(cnj_converter *converter, size_t size) {
    converter->output_size += size;
    return ingot__cnj_has_room(converter, 0);
}

bool ingot__cnj_add_file(cnj_group *group, const char *name, ingot_cnj_file_kind kind, cnj_bytes bytes) {
    cnj_converter *converter = group->converter;
    if (kind == INGOT_CNJ_SIDECAR && converter->target->is_binary) return true;
    ingot_cnj_file file = {name, bytes.data, bytes.size, .kind = kind};
    if (kind == INGOT_CNJ_SIDECAR && !append_file(converter, &group->sidecars, file)) return false;
    // A clip has claimed its name itself, to say which clip it is.
    return (kind == INGOT_CNJ_CLIP || ingot__cnj_claim_name(converter, name, group->owner)) &&
           count_output(converter, bytes.size) && job_pace(converter->work, 1000) &&
           append_file(converter, &converter->files, file);
}

static void name_group(cnj_group *group, uint32_t number) {
    cnj_converter *converter = group->converter;
    const char *skin_name = group->skin == INGOT_NONE ? NULL : converter->model->skins[group->skin].name;
    group->owner = skin_name ? ingot__cnj_format(converter, "skin %u \"%.100s\"", group->skin, skin_name)
                             : "the meshes without a skin";
    if (group->placement_count == converter->placement_count) {
        group->name = converter->name;
    } else {
        const char *suffix = skin_name ? skin_name : "static";
        if (!*suffix) suffix = ingot__cnj_format(converter, "skin%u", number);
        group->name = ingot__cnj_stem(converter, converter->name, suffix, number);
    }
}

static bool write_json_model(cnj_group *group, ingot_cnj_file *file) {
    if (group->skin != INGOT_NONE && !ingot__cnj_add_skeleton(group)) return false;
    if (!ingot__cnj_add_entries(group)) return false;
    if (!ingot__cnj_add_clips(group)) return false;
    ingot__cnj_note_scene(group);
    return ingot__cnj_write_descriptor(group, file);
}

static bool convert_group(cnj_group *group) {
    cnj_converter *converter = group->converter;
    const cnj_target *target = converter->target;
    ingot_cnj_file file = {ingot__cnj_format(converter, "%s.%s", group->name, target->extension),
                           .kind = INGOT_CNJ_MODEL};
    memcpy(group->counts, converter->counts, sizeof group->counts);
    ingot__cnj_note_import(group);
    if (!ingot__cnj_claim_name(converter, file.name, group->owner) || !target->write_model(group, &file)) return false;
    // The next group has a palette of its own.
    for (uint32_t i = 0; i < group->palette_size; i++) converter->nodes[group->palette[i]].joint = INGOT_NONE;
    return count_output(converter, file.size) && append_file(converter, &converter->models, file);
}

static bool convert_groups(cnj_converter *converter) {
    const cnj_placement *placements = converter->placements;
    for (uint32_t first = 0, end = 0, number = 0; first < converter->placement_count; first = end) {
        uint32_t skin = placements[first].instance->skin;
        if (converter->is_one_group) end = converter->placement_count;
        while (end < converter->placement_count && placements[end].instance->skin == skin) end++;
        cnj_group group = {converter, .skin = skin, .placements = placements + first, .placement_count = end - first};
        group.report = (report_builder){.work = converter->work, .detail_limit = CNJ_MAX_DETAILS};
        name_group(&group, number++);
        if (!convert_group(&group)) return false;
    }
    for (size_t i = 0; i < converter->models.count; i++) {
        const ingot_cnj_file *models = converter->models.items;
        if (!append_file(converter, &converter->files, models[i])) return false;
    }
    return !converter->failed;
}

static const ingot_cnj *convert(job *work, const cnj_target *target, const ingot_model *model, const char *name,
                                uint64_t output_limit) {
    if (!model || !name) {
        (void)FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "a conversion to %s needs a model and a name", target->name);
        return NULL;
    }
    if (model->space.uv_origin_bottom_left) {
        (void)FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                   "the model's UVs start at the bottom left and %s's at the top left, so its textures would be "
                   "upside down; load or compile the source without --uv-origin or --engine (uv_origin_bottom_left)",
                   target->name);
        return NULL;
    }
    if (model->space.reverse_winding) {
        (void)FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                   "the model's winding is reversed, so its meshes would be inside out; load or compile the source "
                   "without --engine (reverse_winding)");
        return NULL;
    }
    cnj_converter *converter = NEW_ZEROED(&work->scratch, cnj_converter, 1);
    if (!converter) return NULL;
    converter->work = work;
    converter->target = target;
    converter->sidecar_memory = target->is_binary ? &work->scratch : &work->result;
    converter->model = model;
    converter->name = name;
    converter->output_limit = output_limit;
    if (!ingot__cnj_check_base_name(converter) || !ingot__job_stage(work, target->extension)) return NULL;
    if (target->write_texture && !ingot__srgb_tables_make(&converter->srgb, &work->scratch, 8)) return NULL;
    if (!ingot__cnj_collect_scene(converter)) return NULL;
    if (!target->prepare(converter)) return NULL;
    if (!convert_groups(converter)) return NULL;
    ingot_cnj cnj = {converter->files.items, (uint32_t)converter->files.count};
    return ingot__job_return(work, &cnj, sizeof cnj);
}

const ingot_cnj *ingot__cnj_convert_to(const cnj_target *target, const ingot_model *model, const char *name,
                                       const ingot_cnj_options *options, ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    root.heap.limit = options && options->memory_limit ? options->memory_limit : CNJ_MEMORY_LIMIT;
    const ingot_cnj *cnj = convert(work, target, model, name, options ? options->output_bytes : 0);
    ingot__job_finish(work);
    return cnj;
}

const ingot_cnj *ingot_cnj_convert(const ingot_model *model, const char *name, const ingot_cnj_options *options,
                                   ingot_error *error) {
    static const cnj_target target = {"CNJ", "cnj", ingot__cnj_bake_clips, write_json_model, .has_lights = true};
    return ingot__cnj_convert_to(&target, model, name, options, error);
}

void ingot_cnj_free(const ingot_cnj *cnj) {
    ingot__result_free(cnj);
}
