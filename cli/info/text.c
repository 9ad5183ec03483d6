// ingot info, for people.
#include <inttypes.h>
#include <math.h>

#include "credits.h"
#include "info.h"

enum {
    BRIEF_ROWS = 12,
    BRIEF_REPORT_ROWS = 50,
    COUNTS_IN_ROW = 3
};

typedef void (*row_printer)(const ingot_model *model, uint32_t index);

static void print_fact(const char *label, const char *text) {
    if (!*text) return;
    cli_text(stdout, CLI_DIM, "  %-11s", label);
    cli_line(stdout, CLI_PLAIN, "%s", text);
}

static void print_bounds(const char *label, const ingot_box *box) {
    if (box->min.x > box->max.x) return;
    char text[200];
    snprintf(text, sizeof text, "%.4g x %.4g x %.4g, from (%.4g, %.4g, %.4g) to (%.4g, %.4g, %.4g)",
             (double)box->max.x - box->min.x, (double)box->max.y - box->min.y, (double)box->max.z - box->min.z,
             box->min.x, box->min.y, box->min.z, box->max.x, box->max.y, box->max.z);
    print_fact(label, text);
}

static void print_facts(const ingot_model *model) {
    char digits[2 * sizeof model->identity->digest + 1];
    print_fact("Generator", model->asset.generator);
    print_fact("Copyright", model->asset.copyright);
    model_credits credits = find_credits(model);
    print_fact("Author", credits.author);
    print_fact("Licence", credits.license);
    free_credits(&credits);
    ingot_box exact;
    if (info_exact_bounds(&exact, model)) print_bounds("Exact size", &exact);
    print_bounds("Bounds", &model->bounds);
    snprintf(digits, sizeof digits, "%016" PRIx64, ingot_model_hash(model));
    print_fact("Hash", digits);
    if (!model->identity) return;
    for (size_t i = 0; i < sizeof model->identity->digest; i++)
        snprintf(digits + 2 * i, 3, "%02x", model->identity->digest[i]);
    print_fact("Identity", digits);
}

static void print_weight(const model_weight *weight) {
    char text[200];
    putchar('\n');
    print_fact("Files", cli_size(weight->file_bytes).text);
    snprintf(text, sizeof text, "%s call%s, %s triangle%s", cli_count(weight->draw_calls).text,
             cli_plural(weight->draw_calls), cli_count(weight->instanced_triangles).text,
             cli_plural(weight->instanced_triangles));
    print_fact("Draws", text);
    int length = snprintf(text, sizeof text, "%s: %s of geometry, %s of textures", cli_size(weight->gpu_bytes).text,
                          cli_size(weight->geometry_bytes).text, cli_size(weight->texture_bytes).text);
    if (weight->texture_width)
        snprintf(text + length, sizeof text - (size_t)length, ", the largest %s", texture_label(weight).text);
    print_fact("GPU memory", text);
    print_fact("Metres", size_label(weight).text);
}

static void print_counts(const ingot_model *model) {
    info_count counts[INFO_COUNT_ROWS];
    info_count_all(counts, model);
    for (size_t i = 0, shown = 0; i < INFO_COUNT_ROWS; i++) {
        if (!counts[i].value) continue;
        fputs(shown++ % COUNTS_IN_ROW ? "    " : "\n  ", stdout);
        cli_text(stdout, CLI_DIM, "%-13s", counts[i].label);
        printf("%10s", cli_count(counts[i].value).text);
    }
    putchar('\n');
}

static void print_lod(const ingot_model *model, uint32_t index) {
    info_lod level = info_lod_at(model, index);
    cli_text(stdout, CLI_PLAIN, "%u", index + 1);
    cli_text(stdout, CLI_DIM, "  %s triangle%s, error %.3g, in %s primitive%s", cli_count(level.triangles).text,
             cli_plural(level.triangles), level.error, cli_count(level.primitives).text, cli_plural(level.primitives));
}

static void print_material(const ingot_model *model, uint32_t index) {
    static const char *const alpha_modes[] = {"opaque", "masked", "blended"};
    const ingot_material *material = &model->materials[index];
    info_print_name(CLI_PLAIN, material->name, index);
    cli_text(stdout, CLI_DIM, "  %s%s", alpha_modes[material->alpha_mode], material->double_sided ? ", two-sided" : "");
    for (uint32_t i = 0; i < material->slot_count; i++)
        cli_text(stdout, CLI_DIM, "%s%s", i ? ", " : "; maps: ", ingot_texture_role_at(material->slots[i].role)->name);
}

static void print_image(const ingot_model *model, uint32_t index) {
    static const char *const formats[] = {"unknown", "PNG", "JPEG", "WebP", "KTX2", "AVIF"};
    static const char *const faults[] = {"", "missing", "broken", "too large", "skipped"};
    const ingot_image *image = &model->images[index];
    info_print_name(CLI_PLAIN, *image->uri ? image->uri : image->name, index);
    if (image->status != INGOT_IMAGE_OK)
        cli_text(stdout, CLI_YELLOW, "  %s", faults[image->status]);
    else
        cli_text(stdout, CLI_DIM, "  %s, %u x %u, %s", formats[image->format], image->width, image->height,
                 cli_size(image->size).text);
}

static void print_clip(const ingot_model *model, uint32_t index) {
    const ingot_clip *clip = &model->clips[index];
    info_print_name(CLI_PLAIN, clip->name, index);
    cli_text(stdout, CLI_DIM, "  %.4g to %.4g s, %s channel%s", clip->start, clip->end,
             cli_count(clip->channel_count).text, cli_plural(clip->channel_count));
}

static void print_variant(const ingot_model *model, uint32_t index) {
    info_print_name(CLI_PLAIN, model->variants[index].name, index);
}

static void print_collider(const ingot_model *model, uint32_t index) {
    const ingot_collider *collider = &model->colliders[index];
    ingot_shape_type shape = collider->type;
    bool has_axis = shape == INGOT_SHAPE_CAPSULE || shape == INGOT_SHAPE_CYLINDER;
    ingot_vec3 half = collider->half_extents, center = collider->center;
    info_print_name(CLI_PLAIN, model->nodes[collider->node].name, model->nodes[collider->node].source_index);
    if (shape != INGOT_SHAPE_NONE) cli_text(stdout, CLI_CYAN, "  %s", info_shape_name(shape));
    if (shape == INGOT_SHAPE_BOX)
        cli_text(stdout, CLI_DIM, " %.4g x %.4g x %.4g", 2.0 * half.x, 2.0 * half.y, 2.0 * half.z);
    if (shape == INGOT_SHAPE_SPHERE || has_axis) cli_text(stdout, CLI_DIM, " of radius %.4g", collider->radius);
    if (has_axis) {
        double narrowing = fabs(collider->taper), caps = 2.0 * collider->radius - narrowing;
        if (narrowing > 0) cli_text(stdout, CLI_DIM, " to %.4g", collider->radius - narrowing);
        cli_text(stdout, CLI_DIM, ", %.4g long on %c,",
                 2.0 * collider->half_height + (shape == INGOT_SHAPE_CAPSULE ? caps : 0), "xyz"[collider->axis]);
    }
    if (collider->mesh != INGOT_NONE && collider->mesh != model->nodes[collider->node].mesh) {
        cli_text(stdout, CLI_DIM, " of ");
        info_print_name(CLI_DIM, model->meshes[collider->mesh].name, collider->mesh);
    }
    if (shape != INGOT_SHAPE_NONE && collider->mesh == INGOT_NONE)
        cli_text(stdout, CLI_DIM, " at (%.4g, %.4g, %.4g)", center.x, center.y, center.z);
    if (collider->trigger) cli_text(stdout, CLI_CYAN, "  trigger");
    if (collider->navmesh) cli_text(stdout, CLI_CYAN, "  navmesh");
}

static void print_extension(const ingot_model *model, uint32_t index) {
    const ingot_extension_info *known = ingot_find_extension(model->extensions_used[index]);
    cli_text(stdout, CLI_PLAIN, "%s", model->extensions_used[index]);
    if (!known || known->support != INGOT_SUPPORT_IMPLEMENTED)
        cli_text(stdout, CLI_DIM, "  %s", known ? ingot_support_name(known->support) : "unknown");
}

static void print_entry(const ingot_model *model, uint32_t index) {
    const ingot_report_entry *entry = &model->report.entries[index];
    cli_text(stdout, entry->severity == INGOT_SEVERITY_WARNING ? CLI_YELLOW : CLI_DIM, "%-9s",
             ingot_severity_name(entry->severity));
    cli_text(stdout, CLI_PLAIN, "%s", entry->code);
    if (*entry->subject) cli_text(stdout, CLI_CYAN, "  %s", entry->subject);
    cli_text(stdout, CLI_DIM, "  %s, count %s", ingot_report_kind_name(entry->kind), cli_count(entry->count).text);
    if (entry->worst != 0) cli_text(stdout, CLI_DIM, ", worst %.3g", entry->worst);
    printf("\n%11s", "");
    cli_text(stdout, CLI_PLAIN, "%s", entry->message);
}

static void print_list(const ingot_model *model, const char *heading, row_printer print, uint32_t count,
                       uint32_t most) {
    if (!count) return;
    putchar('\n');
    cli_line(stdout, CLI_BOLD, "%s", heading);
    for (uint32_t i = 0; i < count && i < most; i++) {
        fputs("  ", stdout);
        print(model, i);
        putchar('\n');
    }
    if (count > most) cli_line(stdout, CLI_DIM, "  %s more: see --all", cli_count(count - most).text);
}

static void print_verdict(const ingot_report *report) {
    ingot_losses losses;
    bool has_losses = ingot_report_has_losses(report, &losses);
    putchar('\n');
    if (report->warning_count)
        cli_text(stdout, CLI_YELLOW, "%s warning%s.", cli_count(report->warning_count).text,
                 cli_plural(report->warning_count));
    else
        cli_text(stdout, CLI_GREEN, "No warnings.");
    if (has_losses)
        printf(" Dropped: %s. Approximated: %s.\n", cli_count(losses.dropped).text,
               cli_count(losses.approximated).text);
    else
        puts(" Nothing was dropped or approximated.");
}

void info_print_text(const ingot_model *model, const char *path, const model_weight *weight, bool is_complete) {
    uint32_t most = is_complete ? UINT32_MAX : BRIEF_ROWS;
    cli_line(stdout, CLI_BOLD, "%s", path);
    print_facts(model);
    print_weight(weight);
    print_counts(model);
    print_list(model, "Report", print_entry, model->report.entry_count, is_complete ? UINT32_MAX : BRIEF_REPORT_ROWS);
    putchar('\n');
    cli_text(stdout, CLI_BOLD, "Scene ");
    info_print_name(CLI_BOLD, model->scenes[model->scene].name, model->scene);
    putchar('\n');
    info_print_tree(model, is_complete);
    print_list(model, "Levels of detail", print_lod, info_lod_count(model), most);
    print_list(model, "Materials", print_material, model->material_count - (model->default_material != INGOT_NONE),
               most);
    print_list(model, "Variants", print_variant, model->variant_count, most);
    print_list(model, "Images", print_image, model->image_count, most);
    print_list(model, "Clips", print_clip, model->clip_count, most);
    print_list(model, "Colliders", print_collider, model->collider_count, most);
    print_list(model, "Extensions", print_extension, model->extension_used_count, most);
    print_verdict(&model->report);
}
