// Writes the materials of an OBJ as MTL, with the usual statements for physically based ones. Where readers disagree,
// it writes what Blender does. docs/formats.md lists the statements.
#include <stdio.h>

#include "base/limits.h"
#include "base/vector.h"
#include "formats/obj_names.h"
#include "model/report/report_builder.h"
#include "json/writer.h"

enum {
    FACTOR_DIGITS = 6
};

typedef struct mtl_writer {
    job *work;
    const ingot_model *model;
    report_builder report;
    mtl_names names;
    const char **image_names;  // NULL for those that no map has used yet.
    list files;                // Of ingot_mtl_file.
    list bytes;
    ingot_writer text;
    bool failed;
} mtl_writer;

// The statements that each role's texture is written as.
static const struct {
    ingot_texture_role role;
    const char *statement;
} MTL_MAPS[] = {{INGOT_ROLE_BASE_COLOR, "map_Kd"},
                {INGOT_ROLE_BASE_COLOR, "map_d"},
                {INGOT_ROLE_METALLIC_ROUGHNESS, "map_Pr -imfchan g"},
                {INGOT_ROLE_METALLIC_ROUGHNESS, "map_Pm -imfchan b"},
                {INGOT_ROLE_NORMAL, "map_Bump"},
                {INGOT_ROLE_NORMAL, "norm"},
                {INGOT_ROLE_EMISSIVE, "map_Ke"}};

static bool collect_mtl_text(void *user, const void *data, size_t size) {
    mtl_writer *mtl = user;
    mtl->failed = mtl->failed || !ingot__list_reserve(&mtl->work->result, &mtl->bytes, mtl->bytes.count + size, 1);
    if (mtl->failed) return false;
    memcpy((char *)mtl->bytes.items + mtl->bytes.count, data, size);
    mtl->bytes.count += size;
    return true;
}

static void put_factors(ingot_writer *text, const char *keyword, const double *numbers, size_t count) {
    put_text(text, keyword);
    for (size_t i = 0; i < count; i++) {
        put_text(text, " ");
        put_rounded(text, numbers[i], FACTOR_DIGITS);
    }
}

static void write_mtl_factor(ingot_writer *text, const char *keyword, double value) {
    put_factors(text, keyword, &value, 1);
    put_text(text, "\n");
}

static void write_mtl_color(ingot_writer *text, const char *keyword, ingot_vec3 color, double scale) {
    put_factors(text, keyword, (double[]){color.x * scale, color.y * scale, color.z * scale}, 3);
    put_text(text, "\n");
}

static void note_mtl_loss(mtl_writer *mtl, uint32_t material, const char *detail, const char *message) {
    ingot__note_that(&mtl->report, FINDING(REPORT_MTL_INCOMPLETE, AT("/materials/#", material), .detail = detail), "%s",
                     message);
}

// The name of the image's file, which is added if it is new; NULL on failure.
static const char *file_for_image(mtl_writer *mtl, uint32_t index) {
    static const char *const suffixes[] = {"dat", "png", "jpg", "webp", "ktx2", "avif"};
    if (mtl->image_names[index]) return mtl->image_names[index];
    const ingot_image *image = &mtl->model->images[index];
    size_t size = strlen(mtl->names.file) + sizeof ".4294967295.webp";
    char *name = NEW(&mtl->work->result, char, size);
    ingot_mtl_file *file = name ? APPEND(&mtl->work->result, &mtl->files, ingot_mtl_file) : NULL;
    if (!file) return NULL;
    (void)snprintf(name, size, "%s.%u.%s", mtl->names.file, (unsigned)index, suffixes[image->format]);
    *file = (ingot_mtl_file){name, image->data, image->size};
    return mtl->image_names[index] = name;
}

static bool has_usable_image(const ingot_model *model, uint32_t index) {
    return index != INGOT_NONE && model->images[index].status == INGOT_IMAGE_OK && model->images[index].data;
}

// The image for a slot's maps; INGOT_NONE, with a warning, if they cannot be written.
static uint32_t choose_map_image(mtl_writer *mtl, uint32_t material, const ingot_texture_slot *slot) {
    uint32_t image = mtl->model->textures[slot->texture].fallback_image;
    if (!has_usable_image(mtl->model, image)) image = slot->image;
    if (slot->uv_set != 0) {
        note_mtl_loss(mtl, material, "uv_set", "OBJ has only the first UV set, so a texture on another was left out.");
        return INGOT_NONE;
    }
    if (!has_usable_image(mtl->model, image)) {
        note_mtl_loss(mtl, material, "image", "A texture's image is missing, broken or skipped, and was left out.");
        return INGOT_NONE;
    }
    if (mtl->model->images[image].format > INGOT_IMAGE_FORMAT_JPEG)
        note_mtl_loss(mtl, material, "format", "Few readers of MTL know an image's format; add --textures png.");
    if (slot->rotation != 0)
        note_mtl_loss(mtl, material, "rotation", "MTL cannot rotate a texture, so one is not rotated.");
    return image;
}

static void write_map(mtl_writer *mtl, const char *statement, const ingot_material *material,
                      const ingot_texture_slot *slot, const char *file) {
    ingot_writer *text = &mtl->text;
    double v_offset = slot->offset.y;
    if (!mtl->model->space.uv_origin_bottom_left) v_offset = 1 - (double)slot->scale.y - v_offset;
    put_text(text, statement);
    if (slot->role == INGOT_ROLE_NORMAL && material->normal_scale != 1)
        put_factors(text, " -bm", (double[]){material->normal_scale}, 1);
    if (slot->offset.x != 0 || v_offset != 0) put_factors(text, " -o", (double[]){slot->offset.x, v_offset, 0}, 3);
    if (slot->scale.x != 1 || slot->scale.y != 1)
        put_factors(text, " -s", (double[]){slot->scale.x, slot->scale.y, 1}, 3);
    put_text(text, " ");
    put_text(text, file);
    put_text(text, "\n");
}

static bool write_slot_maps(mtl_writer *mtl, const ingot_material *material, uint32_t index,
                            const ingot_texture_slot *slot) {
    size_t first = 0;
    while (first < COUNT_OF(MTL_MAPS) && MTL_MAPS[first].role != slot->role) first++;
    if (first == COUNT_OF(MTL_MAPS)) {
        // The base colour of a specular-glossiness material has its diffuse texture already.
        if (slot->role != INGOT_ROLE_GLOSS_DIFFUSE)
            note_mtl_loss(mtl, index, "role",
                          "MTL has no statement for a texture, such as occlusion; it was left out.");
        return true;
    }
    uint32_t image = choose_map_image(mtl, index, slot);
    if (image == INGOT_NONE) return true;
    const char *file = file_for_image(mtl, image);
    bool is_opaque = material->alpha_mode == INGOT_ALPHA_OPAQUE || !mtl->model->images[image].has_alpha;
    for (size_t i = first; file && i < COUNT_OF(MTL_MAPS) && MTL_MAPS[i].role == slot->role; i++) {
        if (!is_opaque || strcmp(MTL_MAPS[i].statement, "map_d") != 0)
            write_map(mtl, MTL_MAPS[i].statement, material, slot, file);
    }
    return file != NULL;
}

static bool write_mtl_material(mtl_writer *mtl, const ingot_material *material, uint32_t index) {
    ingot_writer *text = &mtl->text;
    ingot_vec4 base = material->base_color;
    double gloss = 1 - (double)material->roughness;
    put_text(text, "newmtl ");
    put_text(text, mtl->names.materials[index]);
    put_text(text, material->features & INGOT_FEATURE_UNLIT ? "\nillum 0\n" : "\nillum 2\n");
    write_mtl_color(text, "Kd", (ingot_vec3){base.x, base.y, base.z}, 1);
    write_mtl_color(text, "Ks", material->specular_color, 0.5 * material->specular);
    write_mtl_color(text, "Ke", material->emissive, material->emissive_strength);
    write_mtl_factor(text, "Ns", 1000 * gloss * gloss);
    write_mtl_factor(text, "Ni", material->ior);
    write_mtl_factor(text, "d", material->alpha_mode == INGOT_ALPHA_BLEND ? base.w : 1);
    write_mtl_factor(text, "Pr", material->roughness);
    write_mtl_factor(text, "Pm", material->metallic);
    if (material->clearcoat > 0) {
        write_mtl_factor(text, "Pc", material->clearcoat);
        write_mtl_factor(text, "Pcr", material->clearcoat_roughness);
    }
    for (uint32_t i = 0; i < material->slot_count; i++) {
        if (!write_slot_maps(mtl, material, index, &material->slots[i])) return false;
    }
    put_text(text, "\n");
    return !mtl->failed && job_pace(mtl->work, 3000);
}

// A flag for each material; NULL on failure.
static const bool *find_placed_materials(job *work, const ingot_model *model) {
    bool *is_used = NEW_ZEROED(&work->scratch, bool, (uint64_t)model->material_count + model->mesh_count);
    if (!is_used) return NULL;
    bool *is_placed = is_used + model->material_count;
    for (uint32_t i = 0; i < model->instance_count; i++) is_placed[model->instances[i].mesh] = true;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t i = 0; is_placed[m] && i < model->meshes[m].primitive_count; i++)
            is_used[model->meshes[m].primitives[i].material] = true;
    }
    return is_used;
}

static const ingot_mtl *finish_mtl(mtl_writer *mtl, uint64_t size_limit) {
    job *work = mtl->work;
    ingot_mtl_file *last =
        ingot_writer_finish(&mtl->text, NULL) ? APPEND(&work->result, &mtl->files, ingot_mtl_file) : NULL;
    if (!last) return NULL;
    *last = (ingot_mtl_file){mtl->names.file, mtl->bytes.count ? mtl->bytes.items : (const void *)"", mtl->bytes.count};
    ingot_mtl result = {.files = mtl->files.items, .file_count = (uint32_t)mtl->files.count};
    uint64_t size = 0;
    for (uint32_t i = 0; i < result.file_count; i++) size += result.files[i].size;
    if (!ingot__check_output_size(work, size, size_limit) ||
        !ingot__report_publish(&mtl->report, &result.report, false))
        return NULL;
    return ingot__job_return(work, &result, sizeof result);
}

static const ingot_mtl *convert_to_mtl(job *work, const ingot_model *model, const ingot_obj_options *options) {
    if (!model || !options || (options->pose && options->pose->model != model)) {
        (void)FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "an MTL needs a model, options, and no other model's pose");
        return NULL;
    }
    ingot__job_limit(work, model->limits);
    mtl_writer *mtl = ingot__job_stage(work, "export") ? NEW_ZEROED(&work->scratch, mtl_writer, 1) : NULL;
    if (!mtl || !ingot__name_for_mtl(work, &mtl->names, model, options->mtl_name)) return NULL;
    mtl->work = mtl->report.work = work;
    mtl->model = model;
    mtl->image_names = NEW_ZEROED(&work->scratch, const char *, model->image_count);
    const bool *is_used = mtl->image_names ? find_placed_materials(work, model) : NULL;
    if (!is_used) return NULL;
    ingot_writer_start(&mtl->text, (ingot_sink){collect_mtl_text, mtl}, 0);
    const ingot_material *materials = options->pose ? options->pose->materials : model->materials;
    for (uint32_t i = 0; i < model->material_count; i++) {
        if (is_used[i] && !write_mtl_material(mtl, &materials[i], i)) return NULL;
    }
    return finish_mtl(mtl, options->output_bytes);
}

const ingot_mtl *ingot_mtl_convert(const ingot_model *model, const ingot_obj_options *options, ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    const ingot_mtl *mtl = convert_to_mtl(work, model, options);
    ingot__job_finish(work);
    return mtl;
}

void ingot_mtl_free(const ingot_mtl *mtl) {
    ingot__result_free(mtl);
}
