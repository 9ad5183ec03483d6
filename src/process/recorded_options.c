// Spells each load option as text, and joins those texts into a record.
#include "process/recorded_options.h"

#include <assert.h>
#include <stdlib.h>

#include "base/vector.h"
#include "json/decimal.h"

// A line break within a text becomes a space, so that each value stays one line of a record.
static const char *join_texts(arena *from, const char *const *texts, size_t count, char separator) {
    uint64_t size = 1;
    for (size_t i = 0; i < count; i++) size += strlen(texts[i]) + 1;
    char *joined = NEW_ZEROED(from, char, size), *end = joined;
    for (size_t i = 0; joined && i < count; i++) {
        if (i) *end++ = separator;
        for (const char *c = texts[i]; *c; c++) *end++ = (char)(*c == '\n' ? ' ' : *c);
    }
    return joined;
}

static const char *spell_integer(job *work, uint32_t value) {
    char text[DECIMAL_CAPACITY];
    return ingot__arena_string(&work->scratch, text, ingot__format_unsigned(text, value));
}

static const char *spell_float(job *work, float value) {
    char text[DECIMAL_CAPACITY];
    return ingot__arena_string(&work->scratch, text, ingot__format_float(text, value));
}

static const char *spell_axes(job *work, const ingot_space *space) {
    if (!space->x && !space->y && !space->z) return "";
    static const char *const names[] = {"", "x", "-x", "y", "-y", "z", "-z"};
    const char *axes[] = {space->x ? names[space->x] : "x", space->y ? names[space->y] : "y",
                          space->z ? names[space->z] : "z"};
    return join_texts(&work->scratch, axes, 3, ',');
}

static const char *spell_origin(job *work, const double origin[3]) {
    if (origin[0] == 0 && origin[1] == 0 && origin[2] == 0) return "";
    char texts[3][DECIMAL_CAPACITY];
    for (size_t i = 0; i < 3; i++) ingot__format_double(texts[i], origin[i]);
    return join_texts(&work->scratch, (const char *[]){texts[0], texts[1], texts[2]}, 3, ',');
}

static int compare_claims(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Claims are a set: their order and their repeats mean nothing.
static const char *spell_claims(job *work, const char *const *claims, size_t count) {
    if (!count) return "";
    const char **sorted = NEW_COPY(&work->scratch, const char *, (const void *)claims, count);
    if (!sorted) return NULL;
    qsort((void *)sorted, count, sizeof *sorted, compare_claims);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++) {
        if (strcmp(sorted[i], sorted[distinct - 1]) != 0) sorted[distinct++] = sorted[i];
    }
    return join_texts(&work->scratch, sorted, distinct, ',');
}

const char *ingot__option_value(job *work, const ingot_load_options *options, model_option option) {
    assert(option < MODEL_OPTION_COUNT && options->tangents <= INGOT_TANGENTS_ALWAYS);
    static const char *const tangent_modes[] = {"", "never", "always"};
    const ingot_space *space = &options->space;
    switch (option) {
    case OPTION_SCENE: return options->scene_is_set ? spell_integer(work, options->scene) : "";
    case OPTION_AXES: return spell_axes(work, space);
    case OPTION_UNIT_SCALE: return space->unit_scale != 0 ? spell_float(work, space->unit_scale) : "";
    case OPTION_ORIGIN: return spell_origin(work, space->origin);
    case OPTION_UV_ORIGIN: return space->uv_origin_bottom_left ? "bottom-left" : "";
    case OPTION_WINDING: return space->reverse_winding ? "reversed" : "";
    case OPTION_TANGENTS: return tangent_modes[options->tangents];
    case OPTION_SMOOTH_NORMALS: return options->smooth_normals ? "on" : "";
    case OPTION_CREASE_ANGLE:
        if (options->crease_angle_is_set) return spell_float(work, options->crease_angle);
        return options->smooth_normals ? spell_float(work, DEFAULT_CREASE_ANGLE) : "";
    case OPTION_MAX_INFLUENCES: return options->max_influences ? spell_integer(work, options->max_influences) : "";
    case OPTION_MAX_JOINTS_PER_DRAW:
        return options->max_joints_per_draw ? spell_integer(work, options->max_joints_per_draw) : "";
    case OPTION_SKIP_IMAGES: return options->skip_images ? "on" : "";
    case OPTION_KEEP_ACCESSORS: return options->keep_accessors || options->claimed_extension_count ? "on" : "";
    default: return spell_claims(work, options->claimed_extensions, options->claimed_extension_count);
    }
}

const char *ingot__recorded_value(job *work, const char *record, model_option option) {
    assert(record && option >= FIRST_RECORDED_OPTION);
    for (model_option before = FIRST_RECORDED_OPTION; before < option && *record; before++) {
        record += strcspn(record, "\n");
        record += *record == '\n';
    }
    return *record ? ingot__arena_string(&work->scratch, record, strcspn(record, "\n")) : "";
}

bool ingot__record_options(model_builder *builder, const ingot_load_options *options) {
    job *work = builder->work;
    if (!builder->recorded_options) return true;
    const char *lines[MODEL_OPTION_COUNT];
    size_t count = 0;  // Up to the last line that is not empty, so that a new option leaves old records as they are.
    for (model_option option = FIRST_RECORDED_OPTION; option < MODEL_OPTION_COUNT; option++) {
        const char *value = ingot__option_value(work, options, option);
        const char *before =
            *builder->recorded_options ? ingot__recorded_value(work, builder->recorded_options, option) : "";
        if (!value || !before) return false;
        // A looser limit does not undo a tighter one.
        bool is_limit = option == OPTION_MAX_INFLUENCES || option == OPTION_MAX_JOINTS_PER_DRAW;
        if (!*value || (is_limit && *before && strtoul(before, NULL, 10) < strtoul(value, NULL, 10))) value = before;
        lines[option - FIRST_RECORDED_OPTION] = value;
        if (*value) count = (size_t)option - FIRST_RECORDED_OPTION + 1;
    }
    if (count) builder->recorded_options = join_texts(&work->result, lines, count, '\n');
    return builder->recorded_options != NULL;
}
