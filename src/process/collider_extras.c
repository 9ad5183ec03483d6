// Reads what nodes ask for in their extras: "collider" or "navmesh", and beside those "trigger", "collision_only" and
// "collider_size".
#include "process/collider_extras.h"

#include "json/bytes.h"

enum {
    KEY_REACH = 8,  // From a key's opening quote to the last byte that the search looks at.
    WINDOW = BYTES_WIDTH + KEY_REACH
};

// Whether "collider", "navmesh" or the escape of a letter may start in the first BYTES_WIDTH bytes of a window.
static inline bool window_has_key(const char *text) {
    uint64_t collider = bytes_are(text + 1, 'c') & bytes_are(text + 8, 'r');
    uint64_t navmesh = bytes_are(text + 1, 'n') & bytes_are(text + 7, 'h');
    return (bytes_are(text, '"') & (collider | navmesh)) | (bytes_are(text + 3, '0') & bytes_are(text, '\\'));
}

// Spares nearly all other extras from being parsed. A key always has KEY_REACH bytes after its start or its escape's.
static bool may_have_key(const char *extras) {
    if (*extras == 0) return false;
    size_t length = strlen(extras);
    if (length < WINDOW) {
        char padded[WINDOW] = {0};
        memcpy(padded, extras, length + 1);
        return window_has_key(padded);
    }
    for (size_t at = 0; at < length - WINDOW; at += BYTES_WIDTH) {
        if (window_has_key(extras + at)) return true;
    }
    return window_has_key(extras + length - WINDOW);
}

void ingot__note_collider_fault(report_builder *report, const ingot_node *node, const char *key, const char *advice) {
    ingot_json value = ingot_json_member(ingot_extras_find(node->extras, ""), key);
    ingot__note_that(report, FINDING(REPORT_COLLIDER_UNKNOWN, AT_KEY(key, "/nodes/#/extras", node->source_index)),
                     "\"%s\" is %.*s, %s", key, (int)MIN(value.size, 80), value.text, advice);
}

static ingot_shape_type read_shape(report_builder *report, const ingot_node *node, ingot_json extras) {
    static const char *const names[] = {[INGOT_SHAPE_BOX] = "box",
                                        [INGOT_SHAPE_SPHERE] = "sphere",
                                        [INGOT_SHAPE_CAPSULE] = "capsule",
                                        [INGOT_SHAPE_MESH] = "mesh",
                                        [INGOT_SHAPE_CONVEX] = "convex"};
    ingot_json value = ingot_json_member(extras, "collider");
    for (size_t type = 0; type < COUNT_OF(names); type++) {
        if (names[type] && ingot_json_string_equals(value, names[type])) return (ingot_shape_type)type;
    }
    if (value.type != INGOT_JSON_ABSENT) {
        ingot__note_collider_fault(report, node, "collider",
                                   "but must be \"box\", \"sphere\", \"capsule\", \"convex\" or \"mesh\".");
    }
    return INGOT_SHAPE_NONE;
}

// Before version 3.5, Blender's custom properties have only 0 and 1 for false and true.
static bool read_mark(report_builder *report, const ingot_node *node, ingot_json extras, const char *key) {
    ingot_json value = ingot_json_member(extras, key);
    bool marked = false;
    int64_t number = 0;
    if (value.type == INGOT_JSON_ABSENT || ingot_json_read_bool(value, &marked)) return marked;
    if (ingot_json_read_integer(value, &number) && (number == 0 || number == 1)) return number == 1;
    ingot__note_collider_fault(report, node, key, "but must be true, false, 1 or 0.");
    return false;
}

float ingot__given_collider_size(const ingot_model *model, uint32_t index, ingot_json extras) {
    ingot_json shape = ingot_json_member(extras, "collider");
    if (!ingot_json_string_equals(shape, "box") && !ingot_json_string_equals(shape, "sphere")) return 0;
    float size = 0;
    if (ingot_json_read_float(ingot_json_member(extras, "collider_size"), &size) && size > 0) return size;
    // Blender draws an Empty's cube from -1 to 1.
    bool is_empty = model->nodes[index].mesh == INGOT_NONE && model->nodes[index].subtree_end == index + 1;
    return is_empty ? 1 : 0;
}

static collider_request read_request(model_builder *builder, uint32_t index) {
    report_builder *report = &builder->report;
    const ingot_node *node = &builder->model->nodes[index];
    ingot_json extras = ingot_extras_find(node->extras, "");
    collider_request request = {.collider = {.node = index, .mesh = INGOT_NONE}};
    request.collider.type = read_shape(report, node, extras);
    request.collider.navmesh = read_mark(report, node, extras, "navmesh");
    // Without either, the other keys are the user's own.
    if (request.collider.type == INGOT_SHAPE_NONE && !request.collider.navmesh) return request;
    request.collision_only = read_mark(report, node, extras, "collision_only");
    if (request.collider.type == INGOT_SHAPE_NONE) return request;
    request.collider.trigger = read_mark(report, node, extras, "trigger");
    request.size = ingot__given_collider_size(builder->model, index, extras);
    ingot_json size = ingot_json_member(extras, "collider_size");
    float given = 0;
    if (size.type != INGOT_JSON_ABSENT && !(ingot_json_read_float(size, &given) && given > 0 && given == request.size))
        ingot__note_collider_fault(report, node, "collider_size",
                                   "but must be a number above 0, on a box or a sphere.");
    return request;
}

bool ingot__read_collider_requests(model_builder *builder, list *requests) {
    const ingot_model *model = builder->model;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ingot_node *node = &model->nodes[i];
        if (i + 32 < model->node_count) {
            PREFETCH(&node[32].extras);
            PREFETCH(node[16].extras);
        }
        if (LIKELY(!may_have_key(node->extras))) continue;
        collider_request request = read_request(builder, i);
        if (request.collider.type == INGOT_SHAPE_NONE && !request.collider.navmesh) continue;
        collider_request *added = APPEND(&builder->work->scratch, requests, collider_request);
        if (!added) return false;
        *added = request;
    }
    return true;
}
