// ingot info --json
#include "credits.h"
#include "info.h"

static void write_vector(ingot_writer *writer, const char *key, ingot_vec3 vector) {
    ingot_write_floats(writer, key, (const float[]){vector.x, vector.y, vector.z}, 3);
}

static void write_counts(ingot_writer *writer, const ingot_model *model) {
    info_count counts[INFO_COUNT_ROWS];
    info_count_all(counts, model);
    ingot_write_begin_object(writer, "counts");
    for (size_t i = 0; i < INFO_COUNT_ROWS; i++) ingot_write_unsigned(writer, counts[i].key, counts[i].value);
    ingot_write_end_object(writer);
}

static void write_bounds(ingot_writer *writer, const char *key, const ingot_box *bounds) {
    if (bounds->min.x > bounds->max.x) {
        ingot_write_null(writer, key);
        return;
    }
    ingot_write_begin_object(writer, key);
    write_vector(writer, "min", bounds->min);
    write_vector(writer, "max", bounds->max);
    ingot_write_end_object(writer);
}

static void write_clip(ingot_writer *writer, const ingot_clip *clip) {
    ingot_write_begin_object(writer, NULL);
    ingot_write_string(writer, "name", clip->name);
    ingot_write_float(writer, "start", clip->start);
    ingot_write_float(writer, "end", clip->end);
    ingot_write_unsigned(writer, "channels", clip->channel_count);
    ingot_write_end_object(writer);
}

static void write_collider(ingot_writer *writer, const ingot_model *model, const ingot_collider *collider) {
    ingot_shape_type shape = collider->type;
    bool has_axis = shape == INGOT_SHAPE_CAPSULE || shape == INGOT_SHAPE_CYLINDER;
    ingot_write_begin_object(writer, NULL);
    ingot_write_unsigned(writer, "node", collider->node);
    ingot_write_string(writer, "name", model->nodes[collider->node].name);
    ingot_write_string(writer, "shape", info_shape_name(shape));
    ingot_write_bool(writer, "navmesh", collider->navmesh);
    ingot_write_bool(writer, "trigger", collider->trigger);
    ingot_write_bool(writer, "collision_only", model->nodes[collider->node].collision_only);
    if (collider->mesh != INGOT_NONE) ingot_write_unsigned(writer, "mesh", collider->mesh);
    if (shape != INGOT_SHAPE_NONE && collider->mesh == INGOT_NONE) write_vector(writer, "center", collider->center);
    if (shape == INGOT_SHAPE_BOX) write_vector(writer, "half_extents", collider->half_extents);
    if (shape == INGOT_SHAPE_SPHERE || has_axis) ingot_write_float(writer, "radius", collider->radius);
    if (has_axis) {
        ingot_write_float(writer, "half_height", collider->half_height);
        ingot_write_unsigned(writer, "axis", collider->axis);
        ingot_write_float(writer, "taper", collider->taper);
    }
    ingot_write_end_object(writer);
}

static void write_lists(ingot_writer *writer, const ingot_model *model) {
    cli_write_strings(writer, "extensions", model->extensions_used, model->extension_used_count);
    ingot_write_begin_array(writer, "clips");
    for (uint32_t i = 0; i < model->clip_count; i++) write_clip(writer, &model->clips[i]);
    ingot_write_end_array(writer);
    ingot_write_begin_array(writer, "variants");
    for (uint32_t i = 0; i < model->variant_count; i++) ingot_write_string(writer, NULL, model->variants[i].name);
    ingot_write_end_array(writer);
    ingot_write_begin_array(writer, "colliders");
    for (uint32_t i = 0; i < model->collider_count; i++) write_collider(writer, model, &model->colliders[i]);
    ingot_write_end_array(writer);
}

static void write_lods(ingot_writer *writer, const ingot_model *model) {
    ingot_write_begin_array(writer, "lods");
    for (uint32_t i = 0, count = info_lod_count(model); i < count; i++) {
        info_lod level = info_lod_at(model, i);
        ingot_write_begin_object(writer, NULL);
        ingot_write_unsigned(writer, "primitives", level.primitives);
        ingot_write_unsigned(writer, "triangles", level.triangles);
        ingot_write_float(writer, "error", level.error);
        ingot_write_end_object(writer);
    }
    ingot_write_end_array(writer);
}

static void write_losses(ingot_writer *writer, const ingot_report *report) {
    ingot_losses losses;
    ingot_report_has_losses(report, &losses);
    ingot_write_begin_object(writer, "losses");
    ingot_write_unsigned(writer, "dropped", losses.dropped);
    ingot_write_unsigned(writer, "approximated", losses.approximated);
    ingot_write_end_object(writer);
}

void info_print_json(const ingot_model *model, const char *path, const model_weight *weight) {
    ingot_writer writer;
    ingot_writer_start(&writer, cli_stream_sink(stdout), 2);
    ingot_write_begin_object(&writer, NULL);
    ingot_write_string(&writer, "file", path);
    ingot_write_bool(&writer, "ok", true);
    ingot_write_string(&writer, "generator", model->asset.generator);
    model_credits credits = find_credits(model);
    ingot_write_string(&writer, "author", credits.author);
    ingot_write_string(&writer, "license", credits.license);
    free_credits(&credits);
    cli_write_hash(&writer, "hash", model);
    if (model->identity) ingot_write_hex(&writer, "identity", model->identity->digest, sizeof model->identity->digest);
    ingot_write_unsigned(&writer, "scene", model->scene);
    write_counts(&writer, model);
    ingot_write_begin_object(&writer, "weight");
    write_weight(&writer, weight, true);
    ingot_write_end_object(&writer);
    write_bounds(&writer, "bounds", &model->bounds);
    ingot_box exact;
    if (info_exact_bounds(&exact, model)) write_bounds(&writer, "exact_bounds", &exact);
    write_lists(&writer, model);
    write_lods(&writer, model);
    write_losses(&writer, &model->report);
    cli_write_report(&writer, "report", &model->report);
    ingot_write_end_object(&writer);
    ingot_writer_finish(&writer, NULL);
}
