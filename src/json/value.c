// The public JSON reader of ingot/extras.h. A value is a view of its text, with no tree and no allocation, so each
// lookup scans the container again. A view only ever covers text that has been checked.
#include "ingot/extras.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "json/number.h"
#include "json/scan.h"

#define ABSENT ((ingot_json){.type = INGOT_JSON_ABSENT})

enum {
    NOT_STRICT_JSON = JSON_SAW_NOT_UTF8 | JSON_SAW_NOT_FINITE | JSON_SAW_CONTROL
};

static json_scanner scanner_until(const char *limit) {
    return (json_scanner){.end = limit, .depth_limit = JSON_MAX_DEPTH};
}

static ingot_json_type type_at(const char *at) {
    switch (*at) {
    case '{': return INGOT_JSON_OBJECT;
    case '[': return INGOT_JSON_ARRAY;
    case '"': return INGOT_JSON_STRING;
    case 't':
    case 'f': return INGOT_JSON_BOOL;
    default: return at[0] == 'n' && at[1] == 'u' ? INGOT_JSON_NULL : INGOT_JSON_NUMBER;
    }
}

// The value that starts at the first token from `at`; absent, with the scanner's fault set, if it is malformed.
static ingot_json scan_value(json_scanner *scanner, const char *at) {
    at = json_skip_space(at, scanner->end);
    const char *after = ingot__json_skip_value(scanner, at, 0);
    return after ? (ingot_json){type_at(at), at, (size_t)(after - at), scanner->end} : ABSENT;
}

static const char *token_after(ingot_json value) {
    return json_skip_space(value.text + value.size, value.limit);
}

ingot_json_iterator ingot_json_iterate(ingot_json container) {
    ingot_json_iterator each = {.container = container};
    if (container.type == INGOT_JSON_ARRAY || container.type == INGOT_JSON_OBJECT) {
        const char *first = json_skip_space(container.text + 1, container.limit);
        if (*first != ']' && *first != '}') each.next = first;
    }
    return each;
}

bool ingot_json_next(ingot_json_iterator *iterator) {
    const char *at = iterator->next;
    if (iterator->value.type != INGOT_JSON_ABSENT) iterator->index++;
    iterator->key = iterator->value = ABSENT;
    iterator->next = NULL;
    if (!at) return false;
    json_scanner scanner = scanner_until(iterator->container.limit);
    if (iterator->container.type == INGOT_JSON_OBJECT) {
        iterator->key = scan_value(&scanner, at);
        if (iterator->key.type != INGOT_JSON_STRING) return false;
        at = token_after(iterator->key);
        if (*at++ != ':') return false;
    }
    iterator->value = scan_value(&scanner, at);
    if (iterator->value.type == INGOT_JSON_ABSENT) return false;
    at = token_after(iterator->value);
    if (*at == ',') iterator->next = at + 1;
    return true;
}

size_t ingot_json_count(ingot_json value) {
    ingot_json_iterator each = ingot_json_iterate(value);
    while (ingot_json_next(&each)) continue;
    return each.index;
}

// Gives the decoded bytes of a string one by one.
typedef struct string_reader {
    const char *at, *end;
    char decoded[4];  // The bytes of the latest escape.
    size_t taken, count;
} string_reader;

static string_reader read_bytes_of(ingot_json string) {
    return (string_reader){.at = string.text + 1, .end = string.text + string.size - 1};
}

// Zero at the end.
static char next_byte(string_reader *reader) {
    if (reader->taken < reader->count) return reader->decoded[reader->taken++];
    if (reader->at == reader->end) return 0;
    if (*reader->at != '\\') return *reader->at++;
    reader->count = ingot__json_unescape_one(reader->decoded, &reader->at, reader->end);
    if (reader->decoded[0] == 0) reader->count = ingot__utf8_encode(reader->decoded, 0xFFFD);
    reader->taken = 1;
    return reader->decoded[0];
}

bool ingot_json_string_equals(ingot_json value, const char *text) {
    if (value.type != INGOT_JSON_STRING) return false;
    string_reader reader = read_bytes_of(value);
    while (next_byte(&reader) == *text) {
        if (*text++ == 0) return true;
    }
    return false;
}

bool ingot_json_read_string(ingot_json value, char *text, size_t capacity) {
    if (value.type != INGOT_JSON_STRING) return false;
    string_reader reader = read_bytes_of(value);
    if (capacity < value.size) {
        size_t length = 0;
        for (string_reader counter = reader; next_byte(&counter) != 0;) length++;
        if (length >= capacity) return false;
    }
    do *text = next_byte(&reader);
    while (*text++ != 0);
    return true;
}

static bool ends_segment(char c) {
    return c == 0 || c == '/';
}

static bool key_equals_segment(ingot_json key, const char *segment) {
    string_reader reader = read_bytes_of(key);
    while (!ends_segment(*segment)) {
        char wanted = *segment++;
        if (wanted == '~') {
            if (*segment != '0' && *segment != '1') return false;
            if (*segment++ == '1') wanted = '/';
        }
        if (next_byte(&reader) != wanted) return false;
    }
    return next_byte(&reader) == 0;
}

static ingot_json last_member(ingot_json object, const char *name, bool (*matches)(ingot_json, const char *)) {
    ingot_json found = ABSENT;
    if (object.type != INGOT_JSON_OBJECT) return found;
    for (ingot_json_iterator each = ingot_json_iterate(object); ingot_json_next(&each);) {
        if (matches(each.key, name)) found = each.value;
    }
    return found;
}

ingot_json ingot_json_member(ingot_json object, const char *key) {
    return last_member(object, key, ingot_json_string_equals);
}

ingot_json ingot_json_element(ingot_json array, size_t index) {
    if (array.type != INGOT_JSON_ARRAY) return ABSENT;
    ingot_json_iterator each = ingot_json_iterate(array);
    while (ingot_json_next(&each) && each.index < index) continue;
    return each.value;
}

// SIZE_MAX, which no array reaches, for a segment that is no index.
static size_t segment_index(const char *segment) {
    if (ends_segment(*segment) || (*segment == '0' && !ends_segment(segment[1]))) return SIZE_MAX;
    size_t index = 0;
    for (; !ends_segment(*segment); segment++) {
        if (*segment < '0' || *segment > '9' || index >= SIZE_MAX / 10) return SIZE_MAX;
        index = index * 10 + (size_t)(*segment - '0');
    }
    return index;
}

ingot_json ingot_json_find(ingot_json value, const char *pointer) {
    while (*pointer == '/' && value.type != INGOT_JSON_ABSENT) {
        pointer++;
        value = value.type == INGOT_JSON_ARRAY ? ingot_json_element(value, segment_index(pointer))
                                               : last_member(value, pointer, key_equals_segment);
        pointer += strcspn(pointer, "/");
    }
    return *pointer == 0 ? value : ABSENT;
}

bool ingot_json_read_bool(ingot_json value, bool *result) {
    if (value.type != INGOT_JSON_BOOL) return false;
    *result = *value.text == 't';
    return true;
}

bool ingot_json_read_double(ingot_json value, double *result) {
    double number = 0;
    if (value.type != INGOT_JSON_NUMBER || !ingot__json_double(value.text, value.limit, &number)) return false;
    if (!(fabs(number) <= DBL_MAX)) return false;
    *result = number;
    return true;
}

bool ingot_json_read_float(ingot_json value, float *result) {
    float number = 0;
    if (value.type != INGOT_JSON_NUMBER || !ingot__json_float(value.text, value.limit, &number)) return false;
    if (!(fabsf(number) <= FLT_MAX)) return false;
    *result = number;
    return true;
}

bool ingot_json_read_integer(ingot_json value, int64_t *result) {
    if (value.type != INGOT_JSON_NUMBER) return false;
    char *end;
    errno = 0;
    long long whole = strtoll(value.text, &end, 10);
    if (end != value.text + value.size || errno != 0) {
        // With a fraction or an exponent it may still be a whole number, if a double holds it exactly.
        double number = 0;
        if (!ingot_json_read_double(value, &number) || fabs(number) >= 0x1p53 || number != floor(number)) return false;
        whole = (long long)number;
    }
    *result = whole;
    return true;
}

bool ingot_json_read_floats(ingot_json value, float *results, uint32_t count) {
    if (value.type != INGOT_JSON_ARRAY) return false;
    ingot_json_iterator each = ingot_json_iterate(value);
    for (float unused = 0; ingot_json_next(&each);) {
        if (each.index >= count || !ingot_json_read_float(each.value, &unused)) return false;
    }
    if (each.index != count) return false;
    for (each = ingot_json_iterate(value); ingot_json_next(&each);) {
        ingot_json_read_float(each.value, &results[each.index]);
    }
    return true;
}

static ingot_json scan_whole_text(json_scanner *scanner, const char *text) {
    ingot_json root = scan_value(scanner, text);
    if (root.type == INGOT_JSON_ABSENT || token_after(root) == scanner->end) return root;
    ingot__json_fault(scanner, token_after(root), "the end of the text");
    return ABSENT;
}

ingot_json ingot_extras_find(const char *json, const char *pointer) {
    if (!json || *json == 0) return ABSENT;
    json_scanner scanner = scanner_until(json + strlen(json));
    return ingot_json_find(scan_whole_text(&scanner, json), pointer);
}

bool ingot_extras_bool(const char *json, const char *pointer, bool fallback) {
    ingot_json_read_bool(ingot_extras_find(json, pointer), &fallback);
    return fallback;
}

double ingot_extras_number(const char *json, const char *pointer, double fallback) {
    ingot_json_read_double(ingot_extras_find(json, pointer), &fallback);
    return fallback;
}

bool ingot_extras_string(const char *json, const char *pointer, char *text, size_t capacity) {
    return ingot_json_read_string(ingot_extras_find(json, pointer), text, capacity);
}

bool ingot_extras_vector(const char *json, const char *pointer, float *values, uint32_t count) {
    return ingot_json_read_floats(ingot_extras_find(json, pointer), values, count);
}

// The JSON pointer of the innermost value that is known to hold a fault, and where that value starts.
typedef struct fault_path {
    char pointer[POINTER_CAPACITY];
    size_t length;
    const char *at;
} fault_path;

// Leaves the pointer as it was if the segment does not fit.
static bool extend_path(fault_path *path, ingot_json key, size_t index) {
    char segment[POINTER_CAPACITY];
    if (key.type == INGOT_JSON_ABSENT) {
        (void)snprintf(segment, sizeof segment, "%llu", (unsigned long long)index);
    } else if (!ingot_json_read_string(key, segment, sizeof segment)) {
        return false;
    }
    char spelled[POINTER_CAPACITY];
    ingot__place_format(spelled, AT_KEY(segment, "", 0));
    size_t length = strlen(spelled);
    if (path->length + length + 1 >= POINTER_CAPACITY) return false;
    memcpy(path->pointer + path->length, spelled, length + 1);
    path->length += length;
    return true;
}

static bool is_strict(const char *at, const char *limit) {
    json_scanner scanner = scanner_until(limit);
    return scan_value(&scanner, at).type != INGOT_JSON_ABSENT && (scanner.seen & NOT_STRICT_JSON) == 0;
}

// Steps into the first faulty member of the container at path->at. False if the fault lies in none.
static bool descend_to_fault(fault_path *path, const char *limit) {
    ingot_json_iterator each = ingot_json_iterate((ingot_json){type_at(path->at), path->at, 0, limit});
    for (const char *at = each.next; at; at = each.next) {
        ingot_json_next(&each);
        at = json_skip_space(at, limit);
        if (each.container.type == INGOT_JSON_OBJECT) {
            if (each.key.type != INGOT_JSON_STRING || !is_strict(at, limit) || *token_after(each.key) != ':') {
                path->at = at;
                return false;
            }
            at = json_skip_space(token_after(each.key) + 1, limit);
        }
        if (is_strict(at, limit)) continue;
        path->at = at;
        return extend_path(path, each.key, each.index);
    }
    return false;
}

static const char *describe_leniency(const char *at, const char *limit) {
    json_scanner scanner = scanner_until(limit);
    scan_value(&scanner, at);
    if (scanner.seen & JSON_SAW_NOT_UTF8) return "a string is not UTF-8; save the file as UTF-8";
    if (scanner.seen & JSON_SAW_CONTROL) return "a string holds a raw control character; write it as an escape";
    return "JSON has no NaN or infinity; write a finite number";
}

// It starts with a byte order mark, or with two ASCII characters that each have a zero byte on the same side.
static bool is_utf16_json(const char *text, size_t size) {
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)) return true;
    return size >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3];
}

bool ingot_json_parse(ingot_json *root, const char *text, size_t size, ingot_error *error) {
    ingot__error_clear(error);
    *root = ABSENT;
    if (!text || text[size] != 0) {
        return ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the JSON text must end with a zero byte");
    }
    const char *start = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    json_scanner scanner = scanner_until(text + size);
    ingot_json value = scan_whole_text(&scanner, start);
    if (value.type != INGOT_JSON_ABSENT && (scanner.seen & NOT_STRICT_JSON) == 0) {
        *root = value;
        return true;
    }
    if (!error) return false;
    if (is_utf16_json(text, size)) {
        ingot__error_set(error, INGOT_ERROR_SYNTAX, WHOLE_FILE,
                         "the file is UTF-16 text, and JSON must be UTF-8; save it again as UTF-8");
        ingot__json_set_position(error, text, text);
        return false;
    }
    fault_path path = {.at = json_skip_space(start, scanner.end)};
    while (descend_to_fault(&path, scanner.end)) continue;
    if ((scanner.seen & NOT_STRICT_JSON) == 0) return ingot__json_describe_fault(error, &scanner, text, path.pointer);
    ingot__error_set(error, INGOT_ERROR_SYNTAX, AT_POINTER(path.pointer), "%s",
                     describe_leniency(path.at, scanner.end));
    ingot__json_set_position(error, text, path.at);
    return false;
}

void ingot_json_locate(ingot_error *error, const char *text, ingot_json value) {
    if (error && value.type != INGOT_JSON_ABSENT) ingot__json_set_position(error, text, value.text);
}
