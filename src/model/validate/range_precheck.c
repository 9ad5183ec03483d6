// Turns the field table into a mask, a shift and a top for each word of a record, and compares records with those.
//
// Without it, opening a mapped artifact took 1.18 times as long for the benchmark's city, and 1.08 times as long for a
// rigged character with many clips (`ingot bench --map --threads 1`, the least of interleaved runs, on x86-64).
#include "model/validate/range_precheck.h"

#include <assert.h>

#include "base/lanes.h"

enum {
    MOST_RECORD_WORDS = 128
};

#define WORD_SIGN 0x80000000U

// A word passes if (word & mask) + shift <= top. Both sides have their sign bit flipped, as SSE2 compares only signed.
typedef struct word_ranges {
    uint32_t masks[MOST_RECORD_WORDS], shifts[MOST_RECORD_WORDS], tops[MOST_RECORD_WORDS];
} word_ranges;

static void allow_range(word_ranges *ranges, size_t word, uint32_t mask, uint32_t shift, uint32_t top) {
    assert(word < MOST_RECORD_WORDS);
    ranges->masks[word] = mask;
    ranges->shifts[word] = shift ^ WORD_SIGN;
    ranges->tops[word] = top ^ WORD_SIGN;
}

static bool allow_enum(word_ranges *ranges, size_t word, const enum_name *enum_names) {
    uint32_t count = 0;
    for (; enum_names[count].name; count++) {
        if (enum_names[count].value != enum_names->value + count) return false;
    }
    allow_range(ranges, word, UINT32_MAX, 0 - enum_names->value, count - 1);
    return true;
}

static void allow_indices(word_ranges *ranges, size_t word, uint32_t count, bool may_be_absent) {
    if (may_be_absent) {
        // INGOT_NONE plus one is 0.
        allow_range(ranges, word, UINT32_MAX, 1, count);
    } else if (count) {
        allow_range(ranges, word, UINT32_MAX, 0, count - 1);
    } else {
        // No index is in range.
        allow_range(ranges, word, 0, 1, 0);
    }
}

// Enters the ranges of a field. Returns whether they test all that is promised of it.
static bool cover_field(word_ranges *ranges, const ingot_model *model, const field *member, size_t base) {
    size_t offset = base + member->offset, word = offset / 4;
    bool covered = true;
    switch (member->kind) {
    case FIELD_NUMBER:
    case FIELD_TOTAL:
    case FIELD_SIZE: return true;
    case FIELD_FLAG: allow_range(ranges, word, ranges->masks[word] | 0xfeU << 8 * (offset % 4), 0, 0); return true;
    case FIELD_ENUM: return allow_enum(ranges, word, member->enum_names);
    case FIELD_INDEX:
        allow_indices(ranges, word, field_count(model, member), member->traits & MAY_BE_ABSENT);
        return true;
    case FIELD_FLOATS:
        for (size_t lane = 0; lane < member->lanes; lane++) allow_range(ranges, word + lane, 0x7fffffff, 0, 0x7f7fffff);
        return true;
    case FIELD_GROUP:
        for (const field *inner = member->child->fields; inner < member->child->end; inner++) {
            covered &= cover_field(ranges, model, inner, offset);
        }
        return covered;
    case FIELD_ARRAY: return member->traits & ALIAS;
    default: return false;
    }
}

static bool make_precheck(job *work, range_precheck *made, const ingot_model *model, const record_type *type,
                          bool trusts_text) {
    if (type->size < sizeof(int4) || type->size > sizeof(uint32_t) * MOST_RECORD_WORDS) return true;
    *made = (range_precheck){NEW(&work->scratch, word_ranges, 1), type->size,
                             NEW(&work->scratch, const field *, (size_t)(type->end - type->fields)), 0};
    if (!made->ranges || !made->others) return false;
    for (size_t word = 0; word < type->size / 4; word++) allow_range(made->ranges, word, 0, 0, 0);
    for (const field *member = type->fields; member < type->end; member++) {
        if (cover_field(made->ranges, model, member, 0) || (trusts_text && member->kind == FIELD_TEXT)) continue;
        made->others[made->other_count++] = member;
    }
    return true;
}

const range_precheck *ingot__make_prechecks(job *work, const ingot_model *model, bool trusts_text) {
    const field *lists[LIST_COUNT];
    ingot__find_lists(lists);
    range_precheck *prechecks = NEW_ZEROED(&work->scratch, range_precheck, LIST_COUNT);
    for (size_t id = LIST_MODEL + 1; prechecks && id < LIST_COUNT; id++) {
        if (!make_precheck(work, &prechecks[id], model, lists[id]->child, trusts_text)) return NULL;
    }
    return prechecks;
}

static int4 load_words(const void *bytes, size_t offset) {
    int4 words;
    memcpy(&words, (const uint8_t *)bytes + offset, sizeof words);
    return words;
}

static mask4 words_out_of_range(const word_ranges *ranges, const uint8_t *record, size_t offset) {
    int4 masked = int4_and(load_words(record, offset), load_words(ranges->masks, offset));
    return int4_less(load_words(ranges->tops, offset), int4_add(masked, load_words(ranges->shifts, offset)));
}

bool ingot__precheck_passes(const range_precheck *test, const uint8_t *records, size_t count) {
    assert(test->ranges);
    // The last four words of a record may overlap those before them.
    size_t last = test->record_size - sizeof(int4);
    mask4 failed = int4_all(0);
    for (size_t i = 0; i < count; i++, records += test->record_size) {
        for (size_t offset = 0; offset < last; offset += sizeof(int4)) {
            failed = int4_or(failed, words_out_of_range(test->ranges, records, offset));
        }
        failed = int4_or(failed, words_out_of_range(test->ranges, records, last));
    }
    return mask4_all(int4_xor(failed, int4_all(-1)));
}
