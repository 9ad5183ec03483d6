#include "model/validate/range_precheck.h"

enum {
    MOST_WORDS = 128
};

#define SIGN_BIT 0x80000000U

typedef uint32_t words __attribute__((vector_size(16)));
typedef int32_t signed_words __attribute__((vector_size(16)));

// A word passes if (word & mask) + shift <= top. Both sides have their sign bit flipped, as SSE2 compares only signed.
typedef struct word_ranges {
    uint32_t masks[MOST_WORDS], shifts[MOST_WORDS], tops[MOST_WORDS];
} word_ranges;

static void allow(word_ranges *ranges, size_t word, uint32_t mask, uint32_t shift, uint32_t top) {
    ranges->masks[word] = mask;
    ranges->shifts[word] = shift ^ SIGN_BIT;
    ranges->tops[word] = top ^ SIGN_BIT;
}

static bool allow_choices(word_ranges *ranges, size_t word, const enum_name *enum_names) {
    uint32_t count = 0;
    for (; enum_names[count].name; count++) {
        if (enum_names[count].value != enum_names->value + count) return false;
    }
    allow(ranges, word, UINT32_MAX, 0 - enum_names->value, count - 1);
    return true;
}

static void allow_indices(word_ranges *ranges, size_t word, uint32_t count, bool may_be_absent) {
    if (may_be_absent) {
        allow(ranges, word, UINT32_MAX, 1, count);
    } else if (count) {
        allow(ranges, word, UINT32_MAX, 0, count - 1);
    } else {
        allow(ranges, word, 0, 1, 0);
    }
}

// Returns whether nothing of the field is left to check.
static bool cover(word_ranges *ranges, const ingot_model *model, const field *member, size_t base) {
    size_t offset = base + member->offset, word = offset / 4;
    bool covered = true;
    switch (member->kind) {
    case FIELD_NUMBER:
    case FIELD_TOTAL:
    case FIELD_SIZE: return true;
    case FIELD_FLAG: allow(ranges, word, ranges->masks[word] | 0xfeU << 8 * (offset % 4), 0, 0); return true;
    case FIELD_ENUM: return allow_choices(ranges, word, member->enum_names);
    case FIELD_INDEX:
        allow_indices(ranges, word, field_count(model, member), member->traits & MAY_BE_ABSENT);
        return true;
    case FIELD_FLOATS:
        for (size_t lane = 0; lane < member->lanes; lane++) allow(ranges, word + lane, 0x7fffffff, 0, 0x7f7fffff);
        return true;
    case FIELD_GROUP:
        for (const field *inner = member->child->fields; inner < member->child->end; inner++) {
            covered &= cover(ranges, model, inner, offset);
        }
        return covered;
    case FIELD_ARRAY: return member->traits & ALIAS;
    default: return false;
    }
}

static bool make_screen(job *work, screen *made, const ingot_model *model, const record_type *type, bool trusts_text) {
    if (type->size < sizeof(words) || type->size > sizeof(uint32_t) * MOST_WORDS) return true;
    *made = (screen){NEW(&work->scratch, word_ranges, 1), type->size,
                     NEW(&work->scratch, const field *, (size_t)(type->end - type->fields)), 0};
    if (!made->ranges || !made->others) return false;
    for (size_t word = 0; word < type->size / 4; word++) allow(made->ranges, word, 0, 0, 0);
    for (const field *member = type->fields; member < type->end; member++) {
        if (cover(made->ranges, model, member, 0) || (trusts_text && member->kind == FIELD_TEXT)) continue;
        made->others[made->other_count++] = member;
    }
    return true;
}

const screen *ingot__make_screens(job *work, const ingot_model *model, bool trusts_text) {
    const field *lists[LIST_COUNT];
    ingot__find_lists(lists);
    screen *screens = NEW_ZEROED(&work->scratch, screen, LIST_COUNT);
    for (size_t id = LIST_MODEL + 1; screens && id < LIST_COUNT; id++) {
        if (!make_screen(work, &screens[id], model, lists[id]->child, trusts_text)) return NULL;
    }
    return screens;
}

static words load_words(const void *bytes, size_t offset) {
    words loaded;
    memcpy(&loaded, (const uint8_t *)bytes + offset, sizeof loaded);
    return loaded;
}

static signed_words failures_at(const word_ranges *ranges, const uint8_t *record, size_t offset) {
    words shifted =
        (load_words(record, offset) & load_words(ranges->masks, offset)) + load_words(ranges->shifts, offset);
    return (signed_words)shifted > (signed_words)load_words(ranges->tops, offset);
}

bool ingot__screen_passes(const screen *test, const uint8_t *records, size_t count) {
    size_t last = test->record_size - sizeof(words);
    signed_words failed = {0};
    for (size_t i = 0; i < count; i++, records += test->record_size) {
        for (size_t offset = 0; offset < last; offset += sizeof(words))
            failed |= failures_at(test->ranges, records, offset);
        failed |= failures_at(test->ranges, records, last);
    }
    return !(failed[0] | failed[1] | failed[2] | failed[3]);
}
