// Places in a file, and filling in an ingot_error.
#ifndef INGOT_BASE_ERROR_H
#define INGOT_BASE_ERROR_H

#include <stdarg.h>

#include "base/compiler.h"
#include "ingot/base.h"

// A JSON pointer that is spelled out only if something is found there.
typedef struct place {
    const char *pattern;  // Each '#' stands for the next index.
    uint32_t indices[3];
    const char *key;      // If set, a last segment, which is escaped.
    const char *literal;  // If set, the whole pointer as it is.
} place;

#define AT(text, ...) ((place){.pattern = (text), .indices = {__VA_ARGS__}})
#define AT_KEY(name, text, ...) ((place){.pattern = (text), .indices = {__VA_ARGS__}, .key = (name)})
#define AT_POINTER(pointer) ((place){.literal = (pointer)})
#define WHOLE_FILE AT_POINTER("")

enum {
    POINTER_CAPACITY = sizeof(((ingot_error *)0)->location),
    MESSAGE_CAPACITY = sizeof(((ingot_error *)0)->message)
};

// Writes terminated UTF-8, cut short if it must be.
void ingot__place_format(char pointer[POINTER_CAPACITY], place where);

// Like vsnprintf, but the result is always UTF-8. No floating-point conversions: they follow the locale.
void ingot__message_format(char message[MESSAGE_CAPACITY], const char *format, va_list arguments);

// Both accept NULL. ingot__error_set returns false, so that a failing function can return it.
void ingot__error_clear(ingot_error *error);
COLD PRINTF_LIKE(4) bool ingot__error_set(ingot_error *error, ingot_error_code code, place where, const char *format,
                                          ...);

#endif
