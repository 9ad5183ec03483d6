// The hash sees values alone, each in a fixed width: never padding, addresses, or which arrays are shared.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/compiler.h"
#include "model/schema/fields.h"

enum {
    BLOCK_SIZE = 4096,
    WORTH_REMEMBERING = 256,  // Bytes.
    MEMO_SET_BITS = 7,
    MEMO_WAYS = 4
};

typedef enum content {
    CONTENT_BYTES,
    CONTENT_FLOATS,
    CONTENT_TEXT
} content;

typedef struct remembered {
    const void *data;
    size_t size;
    uint64_t digest;
    content kind;
} remembered;

typedef struct hasher {
    const ingot_model *model;
    uint64_t digest;  // Of the blocks before this one.
    size_t used;
    uint8_t block[BLOCK_SIZE];
    // The hash may not allocate, so the memo is bounded. It keeps the largest arrays, which cost the most to repeat.
    remembered memo[1 << MEMO_SET_BITS][MEMO_WAYS];
} hasher;

static void absorb(hasher *state, uint64_t value) {
    if (state->used == BLOCK_SIZE) {
        state->digest = XXH3_64bits_withSeed(state->block, BLOCK_SIZE, state->digest);
        state->used = 0;
    }
    memcpy(state->block + state->used, &value, sizeof value);
    state->used += sizeof value;
}

static uint32_t without_negative_zero(uint32_t bits) {
    return bits == 0x80000000U ? 0 : bits;
}

static uint64_t digest_floats(const uint8_t *data, size_t size) {
    uint32_t block[BLOCK_SIZE / 4];
    uint64_t digest = 0;
    for (size_t done = 0; done < size; done += BLOCK_SIZE) {
        size_t count = MIN(size - done, BLOCK_SIZE) / 4;
        for (size_t i = 0; i < count; i++) block[i] = without_negative_zero(load_u32(data + done + 4 * i));
        digest = XXH3_64bits_withSeed(block, 4 * count, digest);
    }
    return digest;
}

static uint64_t digest_of(const void *data, size_t size, content kind) {
    return kind == CONTENT_FLOATS ? digest_floats(data, size) : XXH3_64bits(data, size);
}

// A text's size is found only if it is not remembered.
static uint64_t recall(hasher *state, const void *data, size_t size, content kind) {
    remembered *set = state->memo[((uintptr_t)data * 0x9e3779b97f4a7c15ULL) >> (64 - MEMO_SET_BITS)], *smallest = set;
    for (remembered *way = set; way < set + MEMO_WAYS; way++) {
        if (way->data == data && way->kind == kind && (kind == CONTENT_TEXT || way->size == size)) return way->digest;
        if (way->size < smallest->size) smallest = way;
    }
    if (kind == CONTENT_TEXT) size = strlen(data);
    uint64_t digest = digest_of(data, size, kind);
    if (size >= WORTH_REMEMBERING) *smallest = (remembered){data, size, digest, kind};
    return digest;
}

static void absorb_array(hasher *state, const void *data, array_spec spec) {
    size_t size = data ? (size_t)array_bytes(spec) : 0;
    absorb(state, size);
    if (size) absorb(state, recall(state, data, size, spec.type == INGOT_FLOAT ? CONTENT_FLOATS : CONTENT_BYTES));
}

static void absorb_lanes(hasher *state, const uint8_t *at, const field *member) {
    for (size_t i = 0; i < member->lanes; i++) {
        uint64_t bits =
            member->kind == FIELD_FLOATS ? without_negative_zero(load_u32(at + 4 * i)) : load_u64(at + 8 * i);
        absorb(state, bits == 1ULL << 63 ? 0 : bits);
    }
}

// The recursion is as deep as the table of fields, whatever the input.
static void absorb_record(hasher *state, const record_type *type, const void *record, const void *owner) {
    for (const field *member = type->fields; member < type->end; member++) {
        if (member->traits & (ALIAS | UNHASHED)) continue;
        if (member->traits & ADDED) {
            if (ingot__holds_default(record, member, (record_context){state->model, owner})) continue;
            // Its name tells it from other fields that may be left out.
            absorb(state, XXH3_64bits(member->name, strlen(member->name)));
        }
        const uint8_t *at = field_at(record, member);
        switch (member->kind) {
        case FIELD_NUMBER:
        case FIELD_ENUM:
        case FIELD_INDEX: absorb(state, load_u32(at)); break;
        case FIELD_TOTAL: absorb(state, load_u64(at)); break;
        case FIELD_SIZE: absorb(state, field_size_value(record, member)); break;
        case FIELD_FLAG: absorb(state, *at); break;
        case FIELD_FLOATS:
        case FIELD_DOUBLES: absorb_lanes(state, at, member); break;
        case FIELD_TEXT: absorb(state, recall(state, field_pointer(record, member), 0, CONTENT_TEXT)); break;
        case FIELD_ARRAY:
            absorb_array(state, field_pointer(record, member),
                         member->describe(record, (record_context){state->model, owner}));
            break;
        case FIELD_GROUP: absorb_record(state, member->child, at, record); break;
        case FIELD_LIST:
            absorb(state, field_count(record, member));
            for (size_t i = 0; i < field_count(record, member); i++) {
                const uint8_t *children = field_pointer(record, member);
                absorb_record(state, member->child, children + i * member->child->size, record);
            }
            break;
        }
    }
}

uint64_t ingot__hash_record(const ingot_model *model, const record_type *type, const void *record) {
    hasher state = {.model = model};
    absorb_record(&state, type, record, NULL);
    return XXH3_64bits_withSeed(state.block, state.used, state.digest);
}

uint64_t ingot_model_hash(const ingot_model *model) {
    return ingot__hash_record(model, &ingot__model_type, model);
}
