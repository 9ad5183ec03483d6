// Tells CNJ from other JSON. A build without INGOT_WITH_XNA does so too, to say why it refuses the file.
#include "formats/xna/cnj/read.h"
#include "json/scan.h"

ingot_json ingot__cnj_peek(const char *text, size_t size, const char *key) {
    const char *end = text + size, *start = json_skip_space(text, end);
    if (*start != '{') return (ingot_json){0};
    // Iterating stops at the first fault, so a damaged descriptor is still recognised.
    ingot_json_iterator each = ingot_json_iterate((ingot_json){INGOT_JSON_OBJECT, start, (size_t)(end - start), end});
    while (ingot_json_next(&each)) {
        if (ingot_json_string_equals(each.key, key)) return each.value;
    }
    return (ingot_json){0};
}
