// A unit scale stays applied in a written file, but colliders come from JSON that is still in the source's unit. This
// rewrites their sizes there, and spells out those that were left to a default.
#include "base/vector.h"
#include "gltf/physics_shapes.h"
#include "gltf/write/exporter.h"
#include "process/collider_extras.h"
#include "json/decimal.h"

typedef struct sized_json {
    exporter *out;
    list text;  // Of char.
} sized_json;

static void put_span(sized_json *json, const char *text, size_t length) {
    list *to = &json->text;
    json->out->failed |= to->count + length >= to->capacity &&
                         !ingot__list_reserve(&json->out->work->scratch, to, 2 * (to->count + length + 1), 1);
    if (json->out->failed) return;
    memcpy((char *)to->items + to->count, text, length);
    to->count += length;
    ((char *)to->items)[to->count] = 0;
}

static void put_literal(sized_json *json, const char *text) {
    put_span(json, text, strlen(text));
}

// `before` is the key or the comma that leads to it.
static void put_length(sized_json *json, const char *before, float length) {
    char number[DECIMAL_CAPACITY];
    put_literal(json, before);
    put_span(json, number, ingot__format_float(number, MIN(length * json->out->model->space.unit_scale, FLT_MAX)));
}

// Opens an object with the members of another, each followed by a comma, but for those that are about to be written.
static void open_without(sized_json *json, ingot_json object, const char *const *keys, size_t key_count) {
    put_literal(json, "{");
    for (ingot_json_iterator each = ingot_json_iterate(object); ingot_json_next(&each);) {
        size_t i = 0;
        while (i < key_count && !ingot_json_string_equals(each.key, keys[i])) i++;
        if (i < key_count) continue;
        put_span(json, each.key.text, (size_t)(each.value.text + each.value.size - each.key.text));
        put_literal(json, ",");
    }
}

static void put_measures(sized_json *json, const physics_shape *shape) {
    if (shape->type == INGOT_SHAPE_BOX) {
        for (size_t i = 0; i < 3; i++) put_length(json, i == 0 ? "\"size\":[" : ",", shape->size[i]);
        put_literal(json, "]");
        return;
    }
    if (shape->type == INGOT_SHAPE_SPHERE || shape->has_one_radius) {
        put_length(json, "\"radius\":", shape->radius_top);
    } else {
        put_length(json, "\"radiusBottom\":", shape->radius_bottom);
        put_length(json, ",\"radiusTop\":", shape->radius_top);
    }
    if (shape->type != INGOT_SHAPE_SPHERE) put_length(json, ",\"height\":", shape->height);
}

static void put_shape(sized_json *json, ingot_json source, physics_family family) {
    physics_shape shape = ingot__read_physics_shape(source, family);
    bool has_mesh = shape.type == INGOT_SHAPE_MESH || shape.type == INGOT_SHAPE_CONVEX;
    if (shape.type == INGOT_SHAPE_NONE || shape.bad_key || has_mesh) {
        put_span(json, source.text, source.size);
        return;
    }
    const char *const replaced[] = {shape.name, "size", "radius", "radiusBottom", "radiusTop", "height"};
    open_without(json, source, replaced, COUNT_OF(replaced));
    put_literal(json, "\"");
    put_literal(json, shape.name);
    put_literal(json, "\":");
    open_without(json, ingot_json_member(source, shape.name), replaced, COUNT_OF(replaced));
    put_measures(json, &shape);
    put_literal(json, "}}");
}

static bool scale_listed_shapes(exporter *out, physics_family family) {
    const char *copied = out->model->extensions;
    ingot_json extension = ingot_json_member(ingot_extras_find(copied, ""), ingot__physics_names[family].shapes);
    sized_json json = {.out = out};
    for (ingot_json_iterator each = ingot_json_iterate(ingot_json_member(extension, "shapes"));
         ingot_json_next(&each);) {
        put_span(&json, copied, (size_t)(each.value.text - copied));
        put_shape(&json, each.value, family);
        copied = each.value.text + each.value.size;
        if (!job_pace(out->work, 50 * each.value.size)) return false;
    }
    put_literal(&json, copied);
    if (!out->failed) out->model->extensions = json.text.items;
    return !out->failed;
}

static bool scale_given_size(exporter *out, uint32_t index) {
    static const char *const replaced[] = {"collider_size"};
    ingot_node *node = WRITABLE(ingot_node, out->model->nodes) + index;
    ingot_json extras = ingot_extras_find(node->extras, "");
    float size = ingot__given_collider_size(out->model, index, extras);
    if (size == 0) return true;
    sized_json json = {.out = out};
    open_without(&json, extras, replaced, COUNT_OF(replaced));
    put_length(&json, "\"collider_size\":", size);
    put_literal(&json, "}");
    if (!out->failed) node->extras = json.text.items;
    return !out->failed;
}

// The physics JSON that ingot does not read has lengths too.
static void note_other_lengths(exporter *out, const char *extensions, place where) {
    static const char *const keys[] = {"centerOfMass",  "inertiaDiagonal", "linearVelocity",
                                       "physicsJoints", "sizeX",           "sizeZ"};
    if (!strstr(extensions, "_physics_") && !strstr(extensions, "KHR_implicit_shapes")) return;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strstr(extensions, keys[i])) NOTE(out->report, REPORT_PHYSICS_NOT_SCALED, where, .detail = keys[i]);
    }
}

bool ingot__scale_colliders(exporter *out) {
    const ingot_model *model = out->model;
    if (model->space.unit_scale == 1) return true;
    if (!scale_listed_shapes(out, PHYSICS_OMI) || !scale_listed_shapes(out, PHYSICS_KHR)) return false;
    note_other_lengths(out, model->extensions, AT_POINTER("/extensions"));
    for (uint32_t i = 0; i < model->node_count; i++)
        note_other_lengths(out, model->nodes[i].extensions, AT("/nodes/#/extensions", model->nodes[i].source_index));
    for (uint32_t i = 0; i < model->collider_count; i++) {
        uint32_t node = model->colliders[i].node;
        if ((i == 0 || node != model->colliders[i - 1].node) && !scale_given_size(out, node)) return false;
    }
    return true;
}
