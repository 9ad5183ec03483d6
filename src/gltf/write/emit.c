// Writes a document as JSON by following the schema tables that the reader follows. A value that equals its default is
// left out. An object or an array is opened only when something goes into it, so empty ones vanish too.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "gltf/schema.h"
#include "gltf/write/exporter.h"
#include "json/writer.h"

enum {
    DEEPEST_SCHEMA = 16,
    KEY_CAPACITY = 48
};

typedef struct json_container {
    char key[KEY_CAPACITY];  // Empty in an array.
    uint32_t index;          // Its place in an array.
    bool is_array;
} json_container;

// The extensions that can stand on one kind of object.
typedef struct bound_extensions {
    const schema *parent;
    uint64_t ids;
} bound_extensions;

typedef struct emitter {
    exporter *out;
    ingot_writer writer;
    json_container path[DEEPEST_SCHEMA];
    uint32_t depth, open_depth;
    bound_extensions bound[64];
    uint32_t bound_count;
} emitter;

static json_container *begin_lazily(emitter *state, const char *key, size_t length) {
    assert(state->depth < DEEPEST_SCHEMA && length < KEY_CAPACITY);
    json_container *added = &state->path[state->depth++];
    memcpy(added->key, key, length);
    added->key[length] = 0;
    added->index = 0;
    added->is_array = false;
    return added;
}

// The writer, with all that encloses the next value opened.
static ingot_writer *opened_writer(emitter *state) {
    for (; state->open_depth < state->depth; state->open_depth++) {
        const json_container *next = &state->path[state->open_depth];
        (next->is_array ? ingot_write_begin_array : ingot_write_begin_object)(&state->writer,
                                                                              *next->key ? next->key : NULL);
    }
    return &state->writer;
}

static void end_lazily(emitter *state) {
    if (state->open_depth < state->depth--) return;
    state->open_depth--;
    (state->path[state->depth].is_array ? ingot_write_end_array : ingot_write_end_object)(&state->writer);
}

// The JSON pointer of the current object, from the one at depth `from`.
static size_t pointer_from(char pointer[POINTER_CAPACITY], const emitter *state, uint32_t from) {
    size_t length = 0;
    *pointer = 0;
    for (const json_container *step = state->path + from; step < state->path + state->depth; step++) {
        char number[DECIMAL_CAPACITY];
        ingot__format_unsigned(number, step->index);
        length += (size_t)snprintf(pointer + length, POINTER_CAPACITY - length, "/%s", *step->key ? step->key : number);
    }
    return length;
}

static void emit_members(emitter *state, const schema *shape, const void *object, const void *defaults);

static void emit_object(emitter *state, const schema *shape, const void *object) {
    static const doc_material zeros = {0};  // The largest of the document's structs.
    opened_writer(state);
    assert(shape->defaults || shape->size <= sizeof zeros);
    emit_members(state, shape, object, shape->defaults ? shape->defaults : &zeros);
}

static void emit_attributes(emitter *state, const doc_attributes *attributes) {
    for (uint32_t i = 0; i < attributes->count; i++)
        ingot_write_unsigned(opened_writer(state), attributes->at[i].name, attributes->at[i].accessor);
}

static void emit_object_list(emitter *state, const schema *shape, const object_list *objects) {
    for (uint32_t i = 0; i < objects->count && !state->out->failed; i++) {
        begin_lazily(state, "", 0)->index = i;
        if (shape->field_count == 0) emit_attributes(state, &((const doc_morph_target *)objects->at[i])->deltas);
        emit_object(state, shape, objects->at[i]);
        end_lazily(state);
    }
}

// A value that is an object or an array, which has been begun.
static void emit_container(emitter *state, const schema_field *row, const void *object, const void *defaults) {
    const void *value = (const uint8_t *)object + row->offset;
    if (row->kind == VALUE_PART) {
        if (row->offset && *(const bool *)value) opened_writer(state);
        emit_members(state, row->schema, object, defaults);
    } else if (row->kind == VALUE_OBJECT) {
        const void *inner = *(const void *const *)value;
        if (inner) emit_object(state, row->schema, inner);
    } else if (row->kind == VALUE_OBJECT_LIST) {
        state->path[state->depth - 1].is_array = true;
        emit_object_list(state, row->schema, value);
    } else {
        emit_attributes(state, value);
    }
}

static void emit_floats(emitter *state, const char *key, const float *values, const float *defaults, size_t count) {
    bool differs = false;
    for (size_t k = 0; k < count; k++) differs |= values[k] != defaults[k] && !isnan(values[k]);
    if (differs && count == 1) ingot_write_float(opened_writer(state), key, *values);
    if (differs && count > 1) ingot_write_floats(opened_writer(state), key, values, count);
}

static void emit_index_list(emitter *state, const char *key, const index_list *indices) {
    uint32_t levels = ingot__write_begin_row(opened_writer(state), key);
    for (uint32_t i = 0; i < indices->count; i++) ingot_write_unsigned(&state->writer, NULL, indices->values[i]);
    ingot__write_end_row(&state->writer, levels);
}

// The kinds that the document holds by a pointer, which is NULL if they are absent.
static void emit_referred_value(emitter *state, const schema_field *row, const char *key, const void *value) {
    if (!value) return;
    const float_list *floats = value;
    switch (row->kind) {
    case VALUE_MATRIX: ingot_write_floats(opened_writer(state), key, value, 16); break;
    case VALUE_FLOAT_LIST:
    case VALUE_BOUNDS: ingot_write_floats(opened_writer(state), key, floats->values, floats->count); break;
    case VALUE_INDEX_LIST:
        if (((const index_list *)value)->count > 0) emit_index_list(state, key, value);
        break;
    default:
        if (*(const char *)value || (row->flags & EXPECTED)) ingot_write_string(opened_writer(state), key, value);
    }
}

static void emit_value(emitter *state, const schema_field *row, const char *key, const void *value,
                       const void *fallback) {
    bool is_required = row->flags & REQUIRED;
    switch (row->kind) {
    case VALUE_INTEGER:
        if (is_required || load_u32(value) != load_u32(fallback))
            ingot_write_unsigned(opened_writer(state), key, load_u32(value));
        break;
    case VALUE_SIZE:
        if (is_required || load_u64(value) != load_u64(fallback))
            ingot_write_unsigned(opened_writer(state), key, load_u64(value));
        break;
    case VALUE_BOOL:
        if (*(const bool *)value != *(const bool *)fallback)
            ingot_write_bool(opened_writer(state), key, *(const bool *)value);
        break;
    case VALUE_KEYWORD:
        if (is_required || load_u32(value) != load_u32(fallback))
            ingot_write_json(opened_writer(state), key, row->keywords[load_u32(value)].text);
        break;
    case VALUE_FLOATS: emit_floats(state, key, value, fallback, row->detail); break;
    case VALUE_UNUSED_NAME:
    case VALUE_STRING_LIST: break;  // The lists of extensions come last, when they are known.
    default: emit_referred_value(state, row, key, *(const void *const *)value);
    }
}

static void emit_field(emitter *state, const schema_field *row, const char *key, const void *object,
                       const void *defaults, bool is_present) {
    if (row->kind < VALUE_PART) {
        emit_value(state, row, key, (const uint8_t *)object + row->offset, (const uint8_t *)defaults + row->offset);
        return;
    }
    begin_lazily(state, key, strlen(key));
    if (is_present) opened_writer(state);
    emit_container(state, row, object, defaults);
    end_lazily(state);
}

// The last segment of a pointer within a material, if that names a member of the object at `parent`; else NULL.
static const char *key_within(const char *pointer, const char *parent, size_t length) {
    bool is_below = strncmp(pointer, parent, length) == 0 && pointer[length] == '/';
    return is_below && !strchr(pointer + length + 1, '/') ? pointer + length + 1 : NULL;
}

static void emit_material_members(emitter *state, const doc_material *material) {
    const uint32_t material_depth = 3;  // The document, "materials" and an index.
    char parent[POINTER_CAPACITY];
    size_t length = pointer_from(parent, state, material_depth);
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        const char *key = key_within(parameter->pointer, parent, length);
        const float fallback = parameter->default_value, defaults[] = {fallback, fallback, fallback, fallback};
        const void *values = (const uint8_t *)&material->values + parameter->offset;
        if (key) emit_floats(state, key, values, defaults, parameter->component_count);
    }
    const ingot_texture_role_info *role;
    for (uint32_t i = 0; (role = ingot_texture_role_at(i)); i++) {
        const char *key = material->slots[i] ? key_within(role->pointer, parent, length) : NULL;
        schema_field row;
        if (key && ingot__material_field(&row, role->pointer)) emit_field(state, &row, key, material, material, false);
    }
}

static uint64_t extensions_bound_to(emitter *state, const schema *parent) {
    for (uint32_t i = 0; i < state->bound_count; i++) {
        if (state->bound[i].parent == parent) return state->bound[i].ids;
    }
    uint64_t ids = 0;
    for (uint32_t id = 0; id < EXTENSION_COUNT; id++) {
        const schema_field *row = ingot__extension_field(id, parent);
        // The two meshopt extensions share a buffer's flag.
        if (row && row->kind != VALUE_EXTRAS && id != ID_KHR_meshopt_compression) ids |= (uint64_t)1 << id;
    }
    assert(state->bound_count < COUNT_OF(state->bound));
    state->bound[state->bound_count++] = (bound_extensions){parent, ids};
    return ids;
}

static void emit_bound_extension(emitter *state, extension_id id, const schema *parent, const void *object,
                                 const void *defaults) {
    uint32_t feature = ingot__extension_feature(id);
    if (feature && !(((const doc_material *)object)->values.features & feature)) return;
    const char *name = ingot_extension_at(id)->name;
    begin_lazily(state, name, strlen(name));
    if (feature) opened_writer(state);
    emit_container(state, ingot__extension_field(id, parent), object, defaults);
    if (state->open_depth == state->depth) state->out->used |= (uint64_t)1 << id;
    end_lazily(state);
}

static void emit_extensions(emitter *state, const schema *parent, const void *object, const void *defaults,
                            const char *passed) {
    uint64_t ids = extensions_bound_to(state, parent);
    if (!ids && !*passed) return;
    begin_lazily(state, "extensions", strlen("extensions"));
    for (uint32_t id = 0; ids >> id; id++) {
        if (ids >> id & 1) emit_bound_extension(state, (extension_id)id, parent, object, defaults);
    }
    if (*passed) {
        // Its members go in as one value, without the braces around them.
        ingot_write_json(opened_writer(state), NULL, "");
        ingot_write_bytes(&state->writer, passed + 1, strlen(passed) - 2);
    }
    end_lazily(state);
}

// Takes the annotation of the current object, and leaves it without a pointer to show that it was written.
static ingot_annotation take_annotation(const emitter *state) {
    const keyed_list *annotations = &state->out->annotations;
    char pointer[POINTER_CAPACITY];
    uint32_t index = annotations->list.count == 0
                         ? INGOT_NONE
                         : ingot__table_find(&annotations->index_by_key, pointer, pointer_from(pointer, state, 1));
    if (index == INGOT_NONE) return (ingot_annotation){NULL, "", ""};
    ingot_annotation *found = (ingot_annotation *)annotations->list.items + index;
    found->pointer = NULL;
    return *found;
}

static void emit_members(emitter *state, const schema *shape, const void *object, const void *defaults) {
    ingot_annotation texts = take_annotation(state);
    uint32_t present = shape->present_offset ? load_u32((const uint8_t *)object + shape->present_offset) : 0;
    for (uint32_t i = 0; i < shape->field_count; i++) {
        const schema_field *row = &shape->fields[i];
        const char *const *text = (const void *)((const uint8_t *)object + row->offset);
        if (row->kind == VALUE_EXTRAS && *text) texts.extras = *text;
        if (row->kind == VALUE_EXTENSIONS && *text) texts.extensions = *text;
        if (row->kind >= VALUE_EXTRAS) continue;
        char key[sizeof row->key.text];
        memcpy(key, row->key.text + 1, sizeof key - 1);
        key[row->key.length - 2] = 0;
        emit_field(state, row, key, object, defaults, present >> i & 1);
    }
    if (shape->is_of_material) emit_material_members(state, object);
    emit_extensions(state, shape, object, defaults, texts.extensions);
    if (*texts.extras) ingot_write_json(opened_writer(state), "extras", texts.extras);
}

static int compare_extension_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// A name that stands on no object, such as GODOT_single_root, is a statement of its own, and stays.
static bool is_declared(const passed_name *passed) {
    const ingot_extension_info *info = ingot_find_extension(passed->name);
    return passed->is_written || (!passed->is_dropped && !info);
}

static bool emit_extension_list(emitter *state, const char *key, uint64_t ids, const list *passed) {
    const char **names = NEW(&state->out->work->scratch, const char *, EXTENSION_COUNT + passed->count);
    if (!names) return false;
    size_t count = 0;
    for (uint32_t id = 0; ids >> id; id++) {
        if (ids >> id & 1) names[count++] = ingot_extension_at(id)->name;
    }
    for (size_t i = 0; i < passed->count; i++) {
        const passed_name *each = (const passed_name *)passed->items + i;
        if (is_declared(each)) names[count++] = each->name;
    }
    qsort((void *)names, count, sizeof *names, compare_extension_names);
    begin_lazily(state, key, strlen(key))->is_array = true;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(names[i - 1], names[i]) != 0) ingot_write_string(opened_writer(state), NULL, names[i]);
    }
    end_lazily(state);
    return true;
}

static bool collect_json(void *user, const void *data, size_t size) {
    exporter *out = user;
    const void *copy = job_pace(out->work, 10 * (uint64_t)size) ? NEW_COPY(&out->work->result, char, data, size) : NULL;
    out->failed |= !copy;
    if (copy) ingot__add_piece(out, &out->json, copy, size);
    return !out->failed;
}

static void link_document(exporter *out) {
    document *doc = &out->doc;
#define LINK_LIST(member, from) (doc->member.at = (from).items, doc->member.count = (uint32_t)(from).count)
    LINK_LIST(accessors, out->objects[IN_ACCESSORS]);
    LINK_LIST(buffers, out->objects[IN_BUFFERS]);
    LINK_LIST(views, out->objects[IN_VIEWS]);
    LINK_LIST(cameras, out->objects[IN_CAMERAS]);
    LINK_LIST(images, out->objects[IN_IMAGES]);
    LINK_LIST(lights, out->objects[IN_LIGHTS]);
    LINK_LIST(materials, out->objects[IN_MATERIALS]);
    LINK_LIST(meshes, out->objects[IN_MESHES]);
    LINK_LIST(nodes, out->objects[IN_NODES]);
    LINK_LIST(samplers, out->objects[IN_SAMPLERS]);
    LINK_LIST(scenes, out->objects[IN_SCENES]);
    LINK_LIST(skins, out->objects[IN_SKINS]);
    LINK_LIST(textures, out->objects[IN_TEXTURES]);
    LINK_LIST(variants, out->objects[IN_VARIANTS]);
    LINK_LIST(animations, out->animations);
#undef LINK_LIST
}

bool ingot__emit_document(exporter *out) {
    link_document(out);
    emitter *state = NEW_ZEROED(&out->work->scratch, emitter, 1);
    if (!state) return false;
    state->out = out;
    // A .gltf is for people too, and has a line for each object.
    ingot_writer_start(&state->writer, (ingot_sink){collect_json, out}, out->is_glb ? 0 : 2);
    begin_lazily(state, "", 0);
    emit_object(state, &ingot__document_schema, &out->doc);
    if (out->failed ||
        !emit_extension_list(state, "extensionsUsed", out->used | out->required, &out->passed_names.list) ||
        !emit_extension_list(state, "extensionsRequired", out->required, &(list){0}))
        return false;
    end_lazily(state);
    for (size_t i = 0; i < out->annotations.list.count; i++) {
        const char *pointer = ((const ingot_annotation *)out->annotations.list.items)[i].pointer;
        if (pointer) NOTE(out->report, REPORT_ANNOTATION_DROPPED, AT_POINTER(pointer));
    }
    return ingot_writer_finish(&state->writer, NULL);
}
