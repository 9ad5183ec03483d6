#include "mutate_json.h"

#include "ingot/extras.h"

enum {
    MOST_SITES = 4096,
    MOST_DEPTH = 16
};

// One value of a document.
typedef struct site {
    ingot_json value;
    ingot_json name;    // Its own key; or, within an array, the array's.
    const char *start;  // Of its key, if it has one.
} site;

typedef struct site_list {
    site sites[MOST_SITES];
    size_t count;
} site_list;

static size_t below(uint64_t *seed, size_t limit) {
    return (size_t)(random_next(seed) % limit);
}

#define ANY_OF(seed, array) ((array)[below(seed, COUNT_OF(array))])

// The first site is the root. False if the text is not JSON.
static bool find_sites(site_list *list, test_bytes json) {
    ingot_json root;
    if (!json.data || !ingot_json_parse(&root, json.data, json.size, NULL)) return false;
    ingot_json_iterator open[MOST_DEPTH] = {ingot_json_iterate(root)};
    ingot_json names[MOST_DEPTH] = {0};
    list->sites[0] = (site){.value = root, .start = root.text};
    list->count = 1;
    for (size_t depth = 1; depth > 0 && list->count < MOST_SITES;) {
        ingot_json_iterator *each = &open[depth - 1];
        if (!ingot_json_next(each)) {
            depth--;
            continue;
        }
        bool has_key = each->key.type == INGOT_JSON_STRING;
        site found = {each->value, has_key ? each->key : names[depth - 1], has_key ? each->key.text : each->value.text};
        list->sites[list->count++] = found;
        if (depth == MOST_DEPTH) continue;
        names[depth] = found.name;
        open[depth++] = ingot_json_iterate(each->value);
    }
    return true;
}

// A site of this type, and of this name unless that is NULL; or else any.
static const site *pick_site(const site_list *list, uint64_t *seed, ingot_json_type type, const char *name,
                             size_t length) {
    const site *chosen = &list->sites[below(seed, list->count)];
    size_t matches = 0;
    for (const site *each = list->sites; each < list->sites + list->count; each++) {
        bool is_named =
            !name || (each->name.size ? each->name.size == length + 2 && memcmp(each->name.text + 1, name, length) == 0
                                      : length == 0);
        if (each->value.type == type && is_named && below(seed, ++matches) == 0) chosen = each;
    }
    return chosen;
}

static const site *pick_like(const site_list *list, uint64_t *seed, const site *model) {
    bool has_name = model->name.size > 0;
    return pick_site(list, seed, model->value.type, has_name ? model->name.text + 1 : "",
                     has_name ? model->name.size - 2 : 0);
}

static const char *end_of(const site *at) {
    return at->value.text + at->value.size;
}

// Puts `text` in place of the part of the JSON from `start` to `end`, and frees it.
static void replace(test_bytes *json, const char *start, const char *end, test_bytes text) {
    test_bytes changed = {0};
    append_bytes(&changed, json->data, (size_t)(start - json->data));
    append_bytes(&changed, text.data, text.size);
    append_bytes(&changed, end, (size_t)(json->data + json->size - end));
    free(json->data);
    free(text.data);
    *json = changed;
}

static test_bytes copy_of(const char *start, const char *end) {
    test_bytes text = {0};
    append_bytes(&text, start, (size_t)(end - start));
    return text;
}

static void remove_site(test_bytes *json, const site *at) {
    const char *start = at->start, *end = end_of(at) + strspn(end_of(at), " \t\r\n");
    if (*end == ',') {
        end++;
    } else {
        while (start > json->data && !strchr(",[{", start[-1])) start--;
        if (start > json->data && start[-1] == ',') start--;
    }
    replace(json, start, end, (test_bytes){0});
}

// At the end, where a member wins over an earlier one of its name. Frees `member`.
static void add_to(test_bytes *json, const site *container, test_bytes member) {
    test_bytes text = {0};
    if (ingot_json_count(container->value) > 0) append_json(&text, ",");
    append_bytes(&text, member.data, member.size);
    free(member.data);
    replace(json, end_of(container) - 1, end_of(container) - 1, text);
}

static test_bytes new_number(ingot_json old, uint64_t *seed) {
    static const char *const numbers[] = {
        "-1",   "0.5",  "1e-30", "1e-45", "1e19",       "3e38",       "-3e38",      "1e39",
        "-0.0", "NaN",  "255",   "256",   "5120",       "5121",       "5122",       "5123",
        "5125", "5126", "65535", "65536", "2147483647", "4294967295", "4294967296", "18446744073709551615"};
    test_bytes text = {0};
    int64_t value = 0;
    size_t choice = below(seed, 4);
    if (choice == 0) {
        append_json(&text, "%s", ANY_OF(seed, numbers));
    } else if (choice == 1 && ingot_json_read_integer(old, &value) && value > -INT32_MAX / 2 && value < INT32_MAX / 2) {
        int near[] = {(int)value - 1, (int)value + 1, (int)value - 4, (int)value + 4, (int)value * 2, (int)value / 2};
        append_json(&text, "%d", ANY_OF(seed, near));
    } else {
        append_json(&text, "%d", (int)below(seed, choice == 2 ? 4 : 17));
    }
    return text;
}

// libFuzzer's own mutations know the words that the code compares with.
static test_bytes new_string(ingot_json old) {
    uint8_t letters[256];
    size_t size = MIN(old.size - 2, sizeof letters);
    memcpy(letters, old.text + 1, size);
    size = LLVMFuzzerMutate(letters, size, sizeof letters);
    test_bytes text = {0};
    append_json(&text, "'");
    for (size_t i = 0; i < size; i++) {
        if (letters[i] >= ' ' && letters[i] != '"') append_bytes(&text, &letters[i], 1);
    }
    append_json(&text, "'");
    return text;
}

static void change_scalar(test_bytes *json, const site_list *list, uint64_t *seed) {
    static const char *const odd_values[] = {"null", "true", "false", "[]", "{}", "''", "[[]]", "[0]", "'\\u0000'"};
    size_t choice = below(seed, 8);
    const site *at = pick_site(list, seed,
                               choice < 6    ? INGOT_JSON_NUMBER
                               : choice == 6 ? INGOT_JSON_STRING
                                             : INGOT_JSON_ABSENT,
                               NULL, 0);
    test_bytes text = {0};
    if (choice < 6) {
        text = new_number(at->value, seed);
    } else if (at->value.type == INGOT_JSON_STRING) {
        text = new_string(at->value);
    } else {
        append_json(&text, "%s", ANY_OF(seed, odd_values));
    }
    replace(json, at->value.text, end_of(at), text);
}

// Takes a value from `source` to a like place in `json`: as a whole, or one of its members.
static void transplant(test_bytes *json, const site_list *list, const site_list *source, uint64_t *seed) {
    const site *from = &source->sites[below(seed, source->count)], *to = pick_like(list, seed, from);
    size_t count = ingot_json_count(from->value);
    if (count == 0 || to->value.type != from->value.type || below(seed, 3) == 0) {
        replace(json, to->value.text, end_of(to), copy_of(from->value.text, end_of(from)));
        return;
    }
    ingot_json_iterator each = ingot_json_iterate(from->value);
    for (size_t steps = 1 + below(seed, count); steps > 0; steps--) ingot_json_next(&each);
    add_to(json, to, copy_of(each.key.size ? each.key.text : each.value.text, each.value.text + each.value.size));
}

static void insert_member(test_bytes *json, const site_list *list, const fuzz_format *format, uint64_t *seed) {
    const char *member = format->members[below(seed, format->member_count)];
    size_t name_length = strcspn(member, " ");
    const site *to = pick_site(list, seed, INGOT_JSON_OBJECT, member, name_length);
    if (to->value.type != INGOT_JSON_OBJECT) return;
    test_bytes text = {0};
    append_json(&text, "%s", member + name_length + 1);
    add_to(json, to, text);
}

static void change_json(test_bytes *json, const fuzz_format *format, uint64_t *seed) {
    static site_list list;
    if (!find_sites(&list, *json)) return;
    switch (below(seed, 8)) {
    case 0: remove_site(json, &list.sites[below(seed, list.count)]); break;
    case 1:
    case 2: transplant(json, &list, &list, seed); break;
    case 3: insert_member(json, &list, format, seed); break;
    default: change_scalar(json, &list, seed); break;
    }
}

// Keeps the size, so that every offset in the JSON still holds.
static void change_binary(test_bytes binary, uint64_t *seed) {
    // As floats: zeros, the least, 1, -1, 1e19, the greatest, infinity and NaN.
    static const uint32_t words[] = {0,          0x80000000, 1,          0x3f800000, 0xbf800000,
                                     0x5f0ac723, 0x7f7fffff, 0xff7fffff, 0x7f800000, 0xffffffff};
    size_t start = below(seed, binary.size), size = 1 + below(seed, MIN(binary.size - start, 32));
    if (binary.size < 4 || below(seed, 2)) {
        LLVMFuzzerMutate((uint8_t *)binary.data + start, size, size);
        return;
    }
    uint32_t word = ANY_OF(seed, words);
    for (size_t at = start & ~(size_t)3, left = 1 + below(seed, 4); left > 0 && at + 4 <= binary.size;
         left--, at += 4) {
        memcpy(binary.data + at, &word, sizeof word);
    }
}

static void free_parts(fuzz_parts parts) {
    free(parts.json.data);
    free(parts.binary.data);
}

// Frees the parts. Returns 0 if they do not fit.
static size_t join_into(uint8_t *data, size_t max_size, const fuzz_format *format, fuzz_parts parts) {
    test_bytes file = format->join(&parts);
    size_t size = file.size <= max_size ? file.size : 0;
    if (size > 0) memcpy(data, file.data, size);
    free(file.data);
    free_parts(parts);
    return size;
}

size_t mutate_file(const fuzz_format *format, uint8_t *data, size_t size, size_t max_size, uint64_t seed) {
    fuzz_parts parts = {0};
    if (below(&seed, 10) == 0 || !format->split(&parts, data, size)) return LLVMFuzzerMutate(data, size, max_size);
    if (parts.binary.size > 0 && below(&seed, 3) == 0) {
        change_binary(parts.binary, &seed);
    } else {
        change_json(&parts.json, format, &seed);
    }
    size_t new_size = join_into(data, max_size, format, parts);
    return new_size ? new_size : LLVMFuzzerMutate(data, size, max_size);
}

size_t cross_files(const fuzz_format *format, const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                   uint8_t *child, size_t max_size, uint64_t seed) {
    static site_list list, other_list;
    fuzz_parts parts = {0}, other_parts = {0};
    if (!format->split(&parts, data, size)) return 0;
    if (format->split(&other_parts, other, other_size) && find_sites(&list, parts.json) &&
        find_sites(&other_list, other_parts.json)) {
        transplant(&parts.json, &list, &other_list, &seed);
    }
    free_parts(other_parts);
    return join_into(child, max_size, format, parts);
}
