// Reads typed values from a CNJ file. A field knows its parent, so its JSON pointer is spelled out only for an error.
// Sidecars are opened through the fields that name them, and consumed from the front.
#include "formats/xna/cnj/fields.h"

#include <stdio.h>

#include "base/checked.h"
#include "base/vector.h"
#include "formats/xna/cnj/format.h"

enum {
    DEEPEST_FIELD = 12
};

static void list_members(cnj_field *object, cnj_members *members) {
    object->members = NULL;
    members->count = 0;
    if (object->json.type != INGOT_JSON_OBJECT) return;
    for (ingot_json_iterator each = ingot_json_iterate(object->json); ingot_json_next(&each); members->count++) {
        if (members->count == COUNT_OF(members->pairs)) return;
        members->pairs[members->count].key = each.key;
        members->pairs[members->count].value = each.value;
    }
    object->members = members;
}

cnj_field ingot__cnj_member(const cnj_field *object, const char *key) {
    cnj_field member = {.document = object->document, .parent = object, .key = key};
    const cnj_members *members = object->members;
    if (!members) member.json = ingot_json_member(object->json, key);
    for (size_t i = 0; members && i < members->count; i++) {
        if (ingot_json_string_equals(members->pairs[i].key, key)) member.json = members->pairs[i].value;
    }
    return member;
}

bool ingot__cnj_next(cnj_elements *each) {
    bool found = ingot_json_next(&each->iterator);
    each->field.json = each->iterator.value;
    each->field.index = each->iterator.index;
    list_members(&each->field, &each->members);
    return found;
}

// The keys are the format's own, and need no escapes.
static void format_pointer(char pointer[POINTER_CAPACITY], const cnj_field *field) {
    const cnj_field *way[DEEPEST_FIELD];
    size_t depth = 0;
    for (; field->parent && depth < DEEPEST_FIELD; field = field->parent) way[depth++] = field;
    pointer[0] = 0;
    while (depth > 0) {
        field = way[--depth];
        size_t used = strlen(pointer);
        if (field->key) {
            (void)snprintf(pointer + used, POINTER_CAPACITY - used, "/%s", field->key);
        } else {
            (void)snprintf(pointer + used, POINTER_CAPACITY - used, "/%llu", (unsigned long long)field->index);
        }
    }
}

// Puts the file's name before the error's message, unless it is the file that the caller named.
static void name_document(const cnj_document *document) {
    if (!document->name) return;
    ingot_error *error = document->builder->work->error, cause = *error;
    ingot__error_set(error, cause.code, AT_POINTER(cause.location), "in \"%s\": %s", document->name, cause.message);
    error->line = cause.line;
    error->column = cause.column;
    error->offset = cause.offset;
}

void ingot__cnj_set_error(const cnj_field *field, ingot_error_code code, const char *format, ...) {
    char pointer[POINTER_CAPACITY], message[MESSAGE_CAPACITY];
    format_pointer(pointer, field);
    va_list arguments;
    va_start(arguments, format);
    ingot__message_format(message, format, arguments);
    va_end(arguments);
    ingot_error *error = field->document->builder->work->error;
    ingot__error_set(error, code, AT_POINTER(pointer), "%s", message);
    ingot_json_locate(error, field->document->text, cnj_present(field) ? field->json : field->parent->json);
    name_document(field->document);
}

static bool refuse_value(const cnj_field *field, const char *expected) {
    enum {
        SHOWN = 60
    };
    return CNJ_INVALID(field, "expected %s, but found %.*s%s", expected, (int)MIN(field->json.size, SHOWN),
                       field->json.text, field->json.size > SHOWN ? "..." : "");
}

bool ingot__cnj_expect(const cnj_field *field, ingot_json_type type) {
    static const char *const names[] = {[INGOT_JSON_BOOL] = "true or false",
                                        [INGOT_JSON_STRING] = "a string",
                                        [INGOT_JSON_ARRAY] = "an array",
                                        [INGOT_JSON_OBJECT] = "an object"};
    assert((size_t)type < COUNT_OF(names) && names[type]);
    return !cnj_present(field) || field->json.type == type || refuse_value(field, names[type]);
}

bool ingot__cnj_require(const cnj_field *object, const char *key) {
    if (!ingot__cnj_expect(object, INGOT_JSON_OBJECT)) return false;
    cnj_field field = ingot__cnj_member(object, key);
    return cnj_present(&field) || CNJ_INVALID(&field, "the required member \"%s\" is missing", key);
}

bool ingot__cnj_array(const cnj_field *object, const char *key, cnj_field *array) {
    *array = ingot__cnj_member(object, key);
    return ingot__cnj_expect(array, INGOT_JSON_ARRAY);
}

bool ingot__cnj_bool(const cnj_field *object, const char *key, bool *value) {
    cnj_field field = ingot__cnj_member(object, key);
    return ingot_json_read_bool(field.json, value) || ingot__cnj_expect(&field, INGOT_JSON_BOOL);
}

bool ingot__cnj_integer_value(const cnj_field *field, int64_t min, int64_t max, int64_t *value) {
    if (!ingot_json_read_integer(field->json, value)) return refuse_value(field, "an integer");
    if (*value >= min && *value <= max) return true;
    if (max < min) return CNJ_INVALID(field, "found %lld, but there is nothing to refer to", (long long)*value);
    return CNJ_INVALID(field, "expected %lld to %lld, but found %lld", (long long)min, (long long)max,
                       (long long)*value);
}

bool ingot__cnj_integer(const cnj_field *object, const char *key, int64_t min, int64_t max, int64_t *value) {
    cnj_field field = ingot__cnj_member(object, key);
    return !cnj_present(&field) || ingot__cnj_integer_value(&field, min, max, value);
}

bool ingot__cnj_number(const cnj_field *object, const char *key, float *value) {
    cnj_field field = ingot__cnj_member(object, key);
    return !cnj_present(&field) || ingot_json_read_float(field.json, value) || refuse_value(&field, "a finite number");
}

bool ingot__cnj_numbers(const cnj_field *object, const char *key, void *floats, uint32_t count) {
    cnj_field field = ingot__cnj_member(object, key);
    if (!cnj_present(&field) || ingot_json_read_floats(field.json, floats, count)) return true;
    char expected[48];
    (void)snprintf(expected, sizeof expected, "an array of %u finite number%s", count, count == 1 ? "" : "s");
    return refuse_value(&field, expected);
}

bool ingot__cnj_choice(const cnj_field *object, const char *key, const char *const *names, uint32_t count,
                       uint32_t *choice) {
    cnj_field field = ingot__cnj_member(object, key);
    if (!cnj_present(&field)) return true;
    for (*choice = 0; *choice < count; ++*choice) {
        if (ingot_json_string_equals(field.json, names[*choice])) return true;
    }
    char expected[MESSAGE_CAPACITY] = "";
    for (uint32_t i = 0; i < count; i++) {
        size_t used = strlen(expected);
        const char *separator = i + 1 < count ? ", " : " or ";
        (void)snprintf(expected + used, sizeof expected - used, "%s\"%s\"", i ? separator : "", names[i]);
    }
    return refuse_value(&field, expected);
}

bool ingot__cnj_string_value(const cnj_field *field, const char **text) {
    if (!cnj_present(field)) return true;
    if (!ingot__cnj_expect(field, INGOT_JSON_STRING)) return false;
    char *copy = NEW(&field->document->builder->work->result, char, field->json.size);
    *text = copy;
    return copy && ingot_json_read_string(field->json, copy, field->json.size);
}

bool ingot__cnj_string(const cnj_field *object, const char *key, const char **text) {
    cnj_field field = ingot__cnj_member(object, key);
    return ingot__cnj_string_value(&field, text);
}

static bool check_envelope(const cnj_field *root, bool *is_clip) {
    static const char *const types[] = {"AnimationClip", "Model"};
    int64_t version = 0;
    uint32_t type = 0;
    if (!ingot__cnj_require(root, "cnjVersion") || !ingot__cnj_require(root, "type") ||
        !ingot__cnj_integer(root, "cnjVersion", INT64_MIN, INT64_MAX, &version) ||
        !ingot__cnj_choice(root, "type", types, *is_clip ? 1 : 2, &type)) {
        return false;
    }
    *is_clip = type == 0;
    if (version < 1 || version > (*is_clip ? 1 : 2)) {
        cnj_field field = ingot__cnj_member(root, "cnjVersion");
        ingot__cnj_set_error(&field, INGOT_ERROR_VERSION, "this %s has version %lld, but ingot reads %s", types[type],
                             (long long)version, *is_clip ? "version 1" : "versions 1 and 2");
        return false;
    }
    cnj_field source = ingot__cnj_member(root, "sourceFile");
    return source.json.type != INGOT_JSON_STRING ||
           CNJ_INVALID(&source, "a %s may not refer to a source file; load that file itself", types[type]);
}

bool ingot__cnj_open_document(cnj_field *root, const cnj_document *document, size_t size, bool *is_clip) {
    model_builder *builder = document->builder;
    *root = (cnj_field){.document = document};
    cnj_members *members = NEW(&builder->work->scratch, cnj_members, 1);
    if (!members || builder->report.failed) return false;  // Parsing would clear the error.
    if (CHECK_LIMIT(builder->work, &builder->limits, json_bytes, size, WHOLE_FILE) &&
        ingot_json_parse(&root->json, document->text, size, builder->work->error)) {
        list_members(root, members);
        return check_envelope(root, is_clip);
    }
    name_document(document);
    return false;
}

// A name starts from the content root. Failing that, it may lie beside the descriptor, as a converter leaves it.
static lookup find_file(const cnj_document *document, input *file, const char *name, place where) {
    job *work = document->builder->work;
    sources *from = document->from, *from_root = document->from_root;
    if (from_root->folder && from->folder) {
        from_root->total_size = from->total_size;
        lookup outcome = ingot__input_open_related(work, file, from_root, name, where);
        from->total_size = from_root->total_size;
        if (outcome != LOOKUP_MISSING) return outcome;
    }
    return ingot__input_open_related(work, file, from, name, where);
}

bool ingot__cnj_open_file(const cnj_field *field, input *file, const char **name) {
    model_builder *builder = field->document->builder;
    *name = "";
    if (!ingot__cnj_string_value(field, name)) return false;
    if (!**name) return CNJ_INVALID(field, "expected the name of a file, but found an empty string");
    char pointer[POINTER_CAPACITY];
    format_pointer(pointer, field);
    place where = AT_POINTER(pointer);
    char *path = ingot__arena_string(&builder->work->scratch, *name, strlen(*name));
    if (!path) return false;
    if (strchr(path, '\\')) NOTE(&builder->report, REPORT_URI_BACKSLASH, where, .detail = *name);
    for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
    lookup outcome = find_file(field->document, file, path, where);
    if (outcome == LOOKUP_FOUND_IN_OTHER_CASE)
        NOTE(&builder->report, file->is_in_other_form ? REPORT_URI_UNICODE_FORM : REPORT_URI_LETTER_CASE, where,
             .detail = *name);
    if (outcome == LOOKUP_FOUND || outcome == LOOKUP_FOUND_IN_OTHER_CASE) return true;
    if (outcome != LOOKUP_FAILED) ingot__input_refuse(builder->work, file, outcome, path, where);
    name_document(field->document);
    return false;
}

bool ingot__cnj_read_checksums(cnj_document *document, const cnj_field *root) {
    job *work = document->builder->work;
    cnj_field listed = ingot__cnj_member(root, CNJ_CHECKSUMS_KEY);
    if (!ingot__cnj_expect(&listed, INGOT_JSON_OBJECT)) return false;
    for (ingot_json_iterator each = ingot_json_iterate(listed.json); ingot_json_next(&each);) {
        char *name = ingot__job_workspace(work, each.key.size);
        if (!name || !ingot_json_read_string(each.key, name, each.key.size)) return false;
        ingot_json *checksum = KEYED_ITEM(&work->scratch, &document->checksums, ingot_json, name, strlen(name), NULL);
        if (!checksum) return false;
        *checksum = each.value;
    }
    return true;
}

static bool matches_checksum(const cnj_sidecar *sidecar) {
    const keyed_list *checksums = &sidecar->field.document->checksums;
    uint32_t index = ingot__table_find(&checksums->index_by_key, sidecar->name, strlen(sidecar->name));
    if (index == INGOT_NONE) return true;
    ingot_json listed = ((const ingot_json *)checksums->list.items)[index];
    if (ingot_json_string_equals(listed, ingot__cnj_checksum(sidecar->at, (size_t)sidecar->left).digits)) return true;
    ingot__cnj_set_error(&sidecar->field, INGOT_ERROR_ALTERED,
                         "\"%s\" is cut short, changed or from another export; export again, or to accept it, delete "
                         "its line under \"" CNJ_CHECKSUMS_KEY "\"",
                         sidecar->name);
    return false;
}

bool ingot__cnj_open_sidecar(cnj_sidecar *sidecar, cnj_field field) {
    job *work = field.document->builder->work;
    input file = {0};
    *sidecar = (cnj_sidecar){.field = field};
    if (!ingot__cnj_open_file(&field, &file, &sidecar->name)) return false;
    uint8_t *bytes = ingot__job_workspace(work, MAX(file.size, 1));
    bool read = bytes && ingot__input_read(work, &file, 0, bytes, (size_t)file.size);
    sidecar->at = bytes;
    sidecar->left = file.size;
    ingot__input_close(&file);
    return read && matches_checksum(sidecar);
}

const uint8_t *ingot__cnj_take(cnj_sidecar *sidecar, uint64_t size, const char *what) {
    if (size > sidecar->left) {
        ingot__cnj_set_error(&sidecar->field, INGOT_ERROR_TRUNCATED,
                             "\"%s\" ends within %s: %llu bytes are due, but %llu are left", sidecar->name, what,
                             (unsigned long long)size, (unsigned long long)sidecar->left);
        return NULL;
    }
    sidecar->at += size;
    sidecar->left -= size;
    return sidecar->at - size;
}

bool ingot__cnj_take_integer(cnj_sidecar *sidecar, int64_t min, int64_t max, const char *what, int64_t *value) {
    const uint8_t *bytes = ingot__cnj_take(sidecar, sizeof(int32_t), what);
    if (!bytes) return false;
    *value = (int32_t)load_u32(bytes);
    if (*value >= min && *value <= max) return true;
    if (min == max) {
        return CNJ_BAD_SIDECAR(sidecar, "%s is %lld, but must be %lld", what, (long long)*value, (long long)min);
    }
    return CNJ_BAD_SIDECAR(sidecar, "%s is %lld, but must be %lld to %lld", what, (long long)*value, (long long)min,
                           (long long)max);
}

float *ingot__cnj_take_floats(cnj_sidecar *sidecar, uint64_t count, const char *what) {
    const uint8_t *bytes = ingot__cnj_take(sidecar, count * sizeof(float), what);
    float *values = bytes ? NEW_COPY(&sidecar->field.document->builder->work->result, float, bytes, count) : NULL;
    for (uint64_t i = 0; values && i < count; i++) {
        if (is_finite(values[i])) continue;
        (void)CNJ_BAD_SIDECAR(sidecar, "number %llu of %s is not finite", (unsigned long long)i, what);
        return NULL;
    }
    return values;
}

bool ingot__cnj_take_end(const cnj_sidecar *sidecar) {
    return sidecar->left == 0 ||
           CNJ_BAD_SIDECAR(sidecar, "%llu extra bytes follow the data", (unsigned long long)sidecar->left);
}
