// Writes and reads a material as a JSON object. Its numbers are the rows of the table of material parameters, and are
// held to the ranges that an import holds them to.
#include "process/material_json.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/vector.h"
#include "model/derive.h"
#include "json/writer.h"

enum {
    MAX_PARAMETER_WIDTH = 4,
    DIGEST_DIGITS = 16
};

static const char *const alpha_mode_words[] = {"opaque", "mask", "blend"};

static void get_values(float *values, const ingot_material *material, const ingot_material_parameter_info *parameter,
                       float unit_scale) {
    memcpy(values, (const uint8_t *)material + parameter->offset, parameter->component_count * sizeof *values);
    if (parameter->is_length) values[0] /= unit_scale;
}

static bool write_material_file(const ingot_material *material, float unit_scale, const char *model, const char *digest,
                                ingot_sink sink, ingot_error *error) {
    ingot_writer out;
    ingot_writer_start(&out, sink, 1);
    ingot_write_begin_object(&out, NULL);
    if (model) {
        ingot_write_begin_object(&out, "written_from");
        ingot_write_string(&out, "model", model);
        ingot_write_string(&out, "digest", digest);
        ingot_write_end_object(&out);
    }
    ingot_write_string(&out, "alpha_mode", alpha_mode_words[material->alpha_mode]);
    ingot_write_bool(&out, "double_sided", material->double_sided);
    ingot_write_bool(&out, "unlit", material->features & INGOT_FEATURE_UNLIT);
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        // Specular and glossiness have become the core factors, so editing them would do nothing.
        if (parameter->feature & (~material->features | INGOT_FEATURE_SPECULAR_GLOSSINESS)) continue;
        float values[MAX_PARAMETER_WIDTH];
        get_values(values, material, parameter, unit_scale);
        if (parameter->component_count == 1) {
            ingot_write_float(&out, parameter->name, values[0]);
        } else {
            ingot_write_floats(&out, parameter->name, values, parameter->component_count);
        }
    }
    ingot_write_end_object(&out);
    return ingot_writer_finish(&out, error);
}

static bool add_to_digest(void *digest, const void *data, size_t size) {
    uint64_t *hash = digest;
    for (size_t i = 0; i < size; i++) *hash = (*hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;  // FNV-1a
    return true;
}

// Tells the material that a file was written from, however the file is edited afterwards.
static void digest_material(char digits[DIGEST_DIGITS + 1], const ingot_material *material, float unit_scale) {
    uint64_t hash = 0xcbf29ce484222325;
    (void)write_material_file(material, unit_scale, NULL, NULL, (ingot_sink){add_to_digest, &hash}, NULL);
    (void)snprintf(digits, DIGEST_DIGITS + 1, "%016" PRIx64, hash);
}

ingot_json ingot__other_material_source(const ingot_material *material, float unit_scale, const char *text,
                                        size_t size) {
    ingot_json root;
    (void)ingot_json_parse(&root, text, size, NULL);
    ingot_json source = ingot_json_member(root, "written_from");
    char digits[DIGEST_DIGITS + 1];
    digest_material(digits, material, unit_scale);
    bool is_same = ingot_json_string_equals(ingot_json_member(source, "digest"), digits);
    return is_same ? (ingot_json){0} : ingot_json_member(source, "model");
}

bool ingot__write_material(const ingot_material *material, float unit_scale, const char *model, ingot_sink sink,
                           ingot_error *error) {
    char digits[DIGEST_DIGITS + 1];
    digest_material(digits, material, unit_scale);
    return write_material_file(material, unit_scale, model, digits, sink, error);
}

static bool refuse_parameter(ingot_error *error, const ingot_material_parameter_info *parameter) {
    char low[DECIMAL_CAPACITY], high[DECIMAL_CAPACITY];
    ingot__format_float(low, parameter->min);
    ingot__format_float(high, parameter->max);
    const char *forms[] = {"a number", "an array of 2 numbers", "an array of 3 numbers", "an array of 4 numbers"};
    return ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, "\"%s\" must be %s from %s to %s%s",
                            parameter->name, forms[parameter->component_count - 1], low, high,
                            parameter->offset == offsetof(ingot_material, ior) ? ", and not between 0 and 1" : "");
}

static bool read_parameter(ingot_material *material, const ingot_material_parameter_info *parameter, float unit_scale,
                           ingot_json value, ingot_error *error) {
    uint32_t count = parameter->component_count;
    float own[MAX_PARAMETER_WIDTH], values[MAX_PARAMETER_WIDTH];
    get_values(own, material, parameter, unit_scale);
    if (!(count == 1 ? ingot_json_read_float(value, values) : ingot_json_read_floats(value, values, count))) {
        return refuse_parameter(error, parameter);
    }
    for (uint32_t i = 0; i < count; i++) {
        // Converting a length there and back could round it.
        if (values[i] == own[i]) continue;
        float converted = parameter->is_length ? values[i] * unit_scale : values[i];
        if (ingot__clamp_parameter(parameter, values[i]) != values[i] || !is_finite(converted)) {
            return refuse_parameter(error, parameter);
        }
        memcpy((uint8_t *)material + parameter->offset + i * sizeof converted, &converted, sizeof converted);
        material->features |= parameter->feature;
    }
    return true;
}

static bool read_flag(bool *flag, ingot_json value, ingot_error *error) {
    return ingot_json_read_bool(value, flag) ||
           ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, "this must be true or false");
}

static bool read_member(ingot_material *material, float unit_scale, ingot_json key, ingot_json value,
                        ingot_error *error) {
    if (ingot_json_string_equals(key, "written_from")) return true;
    if (ingot_json_string_equals(key, "double_sided")) return read_flag(&material->double_sided, value, error);
    if (ingot_json_string_equals(key, "unlit")) {
        bool unlit;
        if (!read_flag(&unlit, value, error)) return false;
        material->features = (material->features & ~(uint32_t)INGOT_FEATURE_UNLIT) | (unlit ? INGOT_FEATURE_UNLIT : 0);
        return true;
    }
    if (ingot_json_string_equals(key, "alpha_mode")) {
        for (size_t mode = 0; mode < COUNT_OF(alpha_mode_words); mode++) {
            material->alpha_mode = (ingot_alpha_mode)mode;
            if (ingot_json_string_equals(value, alpha_mode_words[mode])) return true;
        }
        return ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE,
                                "\"alpha_mode\" must be \"opaque\", \"mask\" or \"blend\"");
    }
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        if (ingot_json_string_equals(key, parameter->name) && parameter->feature != INGOT_FEATURE_SPECULAR_GLOSSINESS) {
            return read_parameter(material, parameter, unit_scale, value, error);
        }
    }
    return ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE,
                            "%.*s is no value of a material; the names are those of ingot_material's fields",
                            (int)MIN(key.size, 100), key.text);
}

bool ingot__read_material(ingot_material *material, float unit_scale, const char *text, size_t size,
                          ingot_error *error) {
    ingot_json root;
    if (!ingot_json_parse(&root, text, size, error)) return false;
    if (root.type != INGOT_JSON_OBJECT) {
        ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, "a material must be a JSON object");
        ingot_json_locate(error, text, root);
        return false;
    }
    for (ingot_json_iterator each = ingot_json_iterate(root); ingot_json_next(&each);) {
        if (read_member(material, unit_scale, each.key, each.value, error)) continue;
        ingot_json_locate(error, text, each.key);
        return false;
    }
    return true;
}

bool ingot__material_values_differ(const ingot_material *a, const ingot_material *b) {
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        size_t size = parameter->component_count * sizeof(float);
        if (memcmp((const uint8_t *)a + parameter->offset, (const uint8_t *)b + parameter->offset, size) != 0)
            return true;
    }
    return a->alpha_mode != b->alpha_mode || a->double_sided != b->double_sided || a->features != b->features;
}
