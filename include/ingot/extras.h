// Reads the JSON text that a model keeps in `extras` and `extensions`, or any other, without a JSON library.
//
//     double mass = ingot_extras_number(node->extras, "/physics/mass", 1.0);
//
//     ingot_json_iterator each = ingot_json_iterate(ingot_extras_find(node->extras, "/tags"));
//     while (ingot_json_next(&each)) is_door |= ingot_json_string_equals(each.value, "door");
//
// Pointers are those of RFC 6901: "" is the whole, "/a/0" the first element of member a, "~1" a slash, "~0" a tilde.
// Where an object has a key twice, a look-up finds the last. Nothing here allocates, and all is safe on any thread.
// There is no tree: a look-up reads through the text, so iterate where you want many members of a large value.
#ifndef INGOT_EXTRAS_H
#define INGOT_EXTRAS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ingot_json_type {
    INGOT_JSON_ABSENT = 0,  // What a look-up gives when it finds nothing. Every function accepts it.
    INGOT_JSON_NULL = 1,
    INGOT_JSON_BOOL = 2,
    INGOT_JSON_NUMBER = 3,
    INGOT_JSON_STRING = 4,
    INGOT_JSON_ARRAY = 5,
    INGOT_JSON_OBJECT = 6
} ingot_json_type;

// A view of one value. It points into the text that it was found in, and is valid for as long as that is.
typedef struct ingot_json {
    ingot_json_type type;
    const char *text;  // The value as written, with its quotes or brackets. Not terminated.
    size_t size;
    const char *limit;  // The zero byte that ends the whole text.
} ingot_json;

// The value at `pointer` in terminated JSON text. Absent if there is none, or if the text is NULL, empty or malformed.
INGOT_API ingot_json ingot_extras_find(const char *json, const char *pointer);

// Short cuts that find and read. These two give `fallback` where the value is absent or of another type.
INGOT_API bool ingot_extras_bool(const char *json, const char *pointer, bool fallback);
INGOT_API double ingot_extras_number(const char *json, const char *pointer, double fallback);
// False, with the destination as it was, if the value is absent, is of another type or does not fit.
INGOT_API bool ingot_extras_string(const char *json, const char *pointer, char *text, size_t capacity);
INGOT_API bool ingot_extras_vector(const char *json, const char *pointer, float *values, uint32_t count);

// Checks that text from outside is exactly one JSON value, in UTF-8, after a byte order mark if it has one. There must
// be a zero byte at text[size]. On failure `root` is absent, and `error` has the fault's line, column and pointer.
INGOT_API bool ingot_json_parse(ingot_json *root, const char *text, size_t size, ingot_error *error);

// Sets the line, column and offset of `error` to those of a value within `text`, for a complaint of your own.
INGOT_API void ingot_json_locate(ingot_error *error, const char *text, ingot_json value);

// What lies within a value, or an absent one. `key` is taken literally.
INGOT_API ingot_json ingot_json_find(ingot_json value, const char *pointer);
INGOT_API ingot_json ingot_json_member(ingot_json object, const char *key);
INGOT_API ingot_json ingot_json_element(ingot_json array, size_t index);
// The elements of an array or the members of an object; 0 for anything else.
INGOT_API size_t ingot_json_count(ingot_json value);

// Each returns false, and leaves the result as it was, unless the value is of that type and the result can hold it.
INGOT_API bool ingot_json_read_bool(ingot_json value, bool *result);
INGOT_API bool ingot_json_read_double(ingot_json value, double *result);
INGOT_API bool ingot_json_read_float(ingot_json value, float *result);
// Exact. 100, 100.0 and 1e2 are all integers; beyond 2^53 only plain digits are.
INGOT_API bool ingot_json_read_integer(ingot_json value, int64_t *result);
// An array of exactly `count` numbers.
INGOT_API bool ingot_json_read_floats(ingot_json value, float *results, uint32_t count);
// Decoded and terminated. A capacity of value.size is always enough. U+0000 and half a surrogate pair become U+FFFD.
INGOT_API bool ingot_json_read_string(ingot_json value, char *text, size_t capacity);

// Whether it is a string that decodes to `text`.
INGOT_API bool ingot_json_string_equals(ingot_json value, const char *text);

typedef struct ingot_json_iterator {
    ingot_json container;
    ingot_json key;    // A string within an object; absent within an array.
    ingot_json value;  // Absent before the first step and after the last.
    size_t index;      // Of `value`, from 0.
    const char *next;
} ingot_json_iterator;

// Stands before the first element or member. Anything but an array or an object has none.
INGOT_API ingot_json_iterator ingot_json_iterate(ingot_json container);
// Steps to the next, in the order written. False at the end.
INGOT_API bool ingot_json_next(ingot_json_iterator *iterator);

#ifdef __cplusplus
}
#endif
#endif
