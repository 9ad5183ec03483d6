// The members that stay are copied as they were written.
#include "json/members.h"

bool ingot__filter_members(job *work, const char **object, member_filter filter, void *context) {
    size_t size = strlen(*object), length = 0;
    char *rest = NEW(&work->scratch, char, size);
    if (!rest || !job_pace(work, 10 * size)) return false;
    bool is_whole = true, is_kept;
    for (ingot_json_iterator each = ingot_json_iterate(ingot_extras_find(*object, "")); ingot_json_next(&each);) {
        if (!filter(context, &each, &is_kept)) return false;
        is_whole &= is_kept;
        if (!is_kept) continue;
        size_t member_size = (size_t)(each.value.text + each.value.size - each.key.text);
        rest[length] = length == 0 ? '{' : ',';
        memcpy(rest + length + 1, each.key.text, member_size);
        length += 1 + member_size;
    }
    if (is_whole) return true;
    if (length > 0) rest[length++] = '}';
    const char *kept = ingot__arena_string(&work->result, rest, length);
    if (kept) *object = kept;
    return kept != NULL;
}
