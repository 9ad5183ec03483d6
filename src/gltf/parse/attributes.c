// Reads an object that maps attribute names to accessors, as primitives, morph targets and instances have. Names are
// split into a semantic and a set, and kept sorted. The standard names take a fast path that allocates nothing.
#include "gltf/parse/reader.h"
#include "ingot/extras.h"
#include "json/number.h"

// In the order of ingot_semantic.
static const keyword FIRST_SETS[] = {KEYWORD("POSITION"),   KEYWORD("NORMAL"),  KEYWORD("TANGENT"),
                                     KEYWORD("TEXCOORD_0"), KEYWORD("COLOR_0"), KEYWORD("JOINTS_0"),
                                     KEYWORD("WEIGHTS_0")};

// The number that ends a name such as "COLOR_12", or -1 unless it is spelled as the specification requires.
static int32_t parse_set(const char *digits, size_t length) {
    int32_t set = length == 0 || length > 4 || (length > 1 && digits[0] == '0') ? -1 : 0;
    for (size_t i = 0; set >= 0 && i < length; i++)
        set = digits[i] >= '0' && digits[i] <= '9' ? 10 * set + digits[i] - '0' : -1;
    return set;
}

static doc_attribute classify_attribute(text_span name) {
    for (size_t semantic = 0; semantic < COUNT_OF(FIRST_SETS); semantic++) {
        bool has_sets = semantic >= INGOT_SEMANTIC_TEXCOORD;
        size_t stem = FIRST_SETS[semantic].length - 2U - has_sets;
        if (name.length < stem || memcmp(name.text, FIRST_SETS[semantic].text + 1, stem) != 0) continue;
        int32_t set = has_sets ? parse_set(name.text + stem, name.length - stem) : name.length == stem ? 0 : -1;
        if (set >= 0) return (doc_attribute){.semantic = (uint16_t)semantic, .set = (uint16_t)set};
    }
    return (doc_attribute){.semantic = INGOT_SEMANTIC_CUSTOM};
}

ALWAYS_INLINE const char *read_standard_attribute(gltf_reader *state, const char *at, const schema_field *row,
                                                  doc_attribute *attribute) {
    UNROLLED for (size_t semantic = 0; semantic < COUNT_OF(FIRST_SETS); semantic++) {
        if (!keyword_is_at(&FIRST_SETS[semantic], at)) continue;
        *attribute = (doc_attribute){.semantic = (uint16_t)semantic};
        at = skip_space(state, at + FIRST_SETS[semantic].length);
        at = *at == ':' ? json_quick_integer(skip_space(state, at + 1), &attribute->accessor) : NULL;
        return at && row->detail != IN_NOTHING && take_reference(state, row->detail, attribute->accessor) ? at : NULL;
    }
    return NULL;
}

static bool is_name_key(text_span key) {
    return key.length == 4 && memcmp(key.text, "name", 4) == 0;
}

// Whether a member is no attribute: its key is neither a semantic nor begins with an underscore, and its value is an
// array or a text. An object is none under any key but a semantic.
static bool is_stray_member(const doc_attribute *attribute, text_span key, const char *value) {
    if (attribute->semantic != INGOT_SEMANTIC_CUSTOM) return false;
    bool is_text = *value == '"' && (value[1] < '0' || value[1] > '9' || is_name_key(key));
    return *value == '{' || (key.length > 0 && *key.text != '_' && (*value == '[' || is_text));
}

// Passes over such a member. An object's "name", or a text under that key, may name a morph target.
static const char *read_stray_member(gltf_reader *state, const char *at, const char **target_name) {
    if (!ingot__reader_note(state, REPORT_PROPERTY_MISPLACED)) return NULL;
    const char *after = ingot__json_skip_value(&state->scanner, at, state->depth);
    if (!after || !target_name || *at == '[') return after;
    ingot_json name = {*at == '{' ? INGOT_JSON_OBJECT : INGOT_JSON_STRING, at, (size_t)(after - at),
                       state->scanner.end};
    if (name.type == INGOT_JSON_OBJECT) name = ingot_json_member(name, "name");
    if (name.type != INGOT_JSON_STRING) return after;
    return ingot__read_value(state, name.text, &(schema_field){.kind = VALUE_STRING}, target_name) ? after : NULL;
}

// The accessor stays INGOT_NONE where the file has null or -1, or the member is no attribute.
static const char *read_any_attribute(gltf_reader *state, const char *at, const schema_field *row,
                                      doc_attribute *attribute, const char **target_name) {
    text_span name;
    at = ingot__read_key(state, at, &name);
    if (!at) return NULL;
    *attribute = classify_attribute(name);
    attribute->accessor = INGOT_NONE;
    enter(state, name.text, name.length);
    if (is_stray_member(attribute, name, at))
        return leave(state, read_stray_member(state, at, *at == '{' || is_name_key(name) ? target_name : NULL));
    if (attribute->semantic == INGOT_SEMANTIC_CUSTOM || attribute->set > 0) {
        attribute->name = ingot__keep_text(state, name.text, name.length);
        if (!attribute->name) return NULL;
    }
    if (is_null(at)) return leave(state, ingot__reader_note(state, REPORT_NULL_VALUE) ? at + 4 : NULL);
    const schema_field reference = {.kind = VALUE_INTEGER, .detail = row->detail};
    return leave(state, ingot__read_index(state, at, &reference, &attribute->accessor));
}

// By semantic, then set, then name.
static int attribute_order(const doc_attribute *a, const doc_attribute *b) {
    if (a->semantic != b->semantic) return a->semantic - b->semantic;
    return a->semantic == INGOT_SEMANTIC_CUSTOM ? strcmp(a->name, b->name) : a->set - b->set;
}

// Keeps the attributes on the stack in order, so that a repeated name shows.
static bool insert_attribute(gltf_reader *state, size_t mark, const doc_attribute *attribute) {
    if (!push_bytes(state, attribute, sizeof *attribute)) return false;
    uint8_t *first = (uint8_t *)state->stack.items + mark;
    uint8_t *last = (uint8_t *)state->stack.items + state->stack.count - sizeof *attribute, *slot = last;
    for (; slot > first; slot -= sizeof *attribute) {
        doc_attribute before;
        memcpy(&before, slot - sizeof before, sizeof before);
        int order = attribute_order(&before, attribute);
        if (order < 0) break;
        if (order > 0) continue;
        memcpy(slot - sizeof before, attribute, sizeof before);
        state->stack.count -= sizeof before;
        return ingot__reader_note(state, REPORT_DUPLICATE_KEY);
    }
    if (slot == last) return true;
    memmove(slot + sizeof *attribute, slot, (size_t)(last - slot));
    memcpy(slot, attribute, sizeof *attribute);
    return true;
}

const char *ingot__read_attributes(gltf_reader *state, const char *at, const schema_field *row,
                                   doc_attributes *attributes, const char **target_name) {
    // Far more than any GPU takes. It bounds the work that is quadratic in their number.
    const size_t most = 1024;
    if (*at != '{') return ingot__reader_refuse_type(state, at, "an object");
    size_t mark = state->stack.count;
    at = skip_space(state, at + 1);
    if (*at == '}' && !ingot__reader_note(state, REPORT_EMPTY_COLLECTION)) return NULL;
    for (bool has_more = *at != '}'; has_more; has_more = next_item(state, &at)) {
        doc_attribute attribute;
        const char *after = read_standard_attribute(state, at, row, &attribute);
        at = after ? after : read_any_attribute(state, at, row, &attribute, target_name);
        if (!at || (attribute.accessor != INGOT_NONE && !insert_attribute(state, mark, &attribute))) return NULL;
        if (state->stack.count - mark > most * sizeof attribute)
            return ingot__reader_refuse(state, at, "more than %zu attributes", most);
    }
    attributes->count = (uint32_t)((state->stack.count - mark) / sizeof(doc_attribute));
    attributes->at = pop_bytes(state, state->memory, mark, 0);
    return attributes->at ? close_with(state, at, '}') : NULL;
}
