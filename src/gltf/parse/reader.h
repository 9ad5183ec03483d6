// Reads JSON text straight into the document's structs, in one pass and with no tree.
//
// As in json/scan.h, a function takes the position of a token and returns the position after it, or NULL. The text is
// followed by TEXT_PADDING zeros. Recursion follows the schema, whose depth is fixed, and never the input.
#ifndef INGOT_GLTF_PARSE_READER_H
#define INGOT_GLTF_PARSE_READER_H

#include <assert.h>

#include "gltf/schema.h"
#include "model/report/report_builder.h"
#include "json/scan.h"

enum {
    MAX_PATH_STEPS = 16
};

typedef struct path_step {
    const char *key;  // NULL in an array.
    size_t value;     // The key's length, or the index.
} path_step;

// What a reader has learnt that concerns the whole document.
typedef struct reader_summary {
    uint32_t reference_end[COLLECTION_COUNT + 1];  // One more than the highest reference into each collection.
    uint64_t extensions_found;
} reader_summary;

// Consecutive elements of some array, read ahead on another thread.
typedef struct element_run {
    const char *begin, *end;
    const schema *schema;
    object_list objects;
    reader_summary summary;
} element_run;

struct gltf_reader {
    json_scanner scanner;
    job *work;
    arena *memory;  // Of the document.
    // NULL while reading ahead. Such a reader does not know its JSON pointer, so it gives up at anything to report.
    report_builder *report;
    const char *give_up_at;  // Bounds how far a reader that reads ahead may run past its piece.
    const ingot_load_options *options;
    const ingot_limits *limits;  // NULL while reading ahead.
    const char *text;
    document *doc;

    reader_summary summary;
    const uint32_t *collection_sizes;  // Set on a second reading, to find the reference that is out of range.
    report_builder *dangling;          // Set with it, for the references that may dangle.
    const element_run *next_run, *runs_end;
    const char *quoteless_begin, *quoteless_end;  // A stretch that reading ahead found to hold no quote.

    list stack;  // Bytes: the items of the open arrays.
    table annotation_by_pointer;
    uint32_t depth;
    path_step path[MAX_PATH_STEPS];
};

// reader.c: objects and their lists.

const char *ingot__read_object(gltf_reader *state, const char *at, const schema *shape, void *object);
// From the key's opening quote. `present` has a bit for each row that was found.
const char *ingot__read_member(gltf_reader *state, const char *at, const schema *shape, void *object,
                               uint32_t *present);
// A value that is not null. It adds the key to the path, if the row has one.
const char *ingot__read_field(gltf_reader *state, const char *at, const schema *shape, const schema_field *row,
                              void *object);
// `at` is where the closing brace should be. Refuses an object that lacks a required field.
const char *ingot__close_object(gltf_reader *state, const char *at, const schema *shape, uint32_t present);
// Reads elements onto the stack until the array ends or one begins at or after `stop`, and returns the end of the last.
// On failure the stack and `*read_until` tell how far it got.
const char *ingot__read_elements(gltf_reader *state, const char *at, const schema *shape, const char *stop,
                                 const char **read_until);

// values.c: numbers, strings and their lists.

const char *ingot__read_value(gltf_reader *state, const char *at, const schema_field *row, void *value);
// Reads a key and its colon, and returns the position of the value.
const char *ingot__read_key(gltf_reader *state, const char *at, text_span *key);
// `*value` is left as it is for the -1 of an optional reference, and for one that dangles.
const char *ingot__read_index(gltf_reader *state, const char *at, const schema_field *row, uint32_t *value);
// UTF-8 in the job's result; NULL on failure.
const char *ingot__keep_text(gltf_reader *state, const char *text, size_t length);

// attributes.c and extras.c

// `target_name` is NULL unless the attributes are a morph target, whose name may stand among them.
const char *ingot__read_attributes(gltf_reader *state, const char *at, const schema_field *row,
                                   doc_attributes *attributes, const char **target_name);
// These two store their text in `*json`, or with NULL as an annotation.
const char *ingot__read_extras(gltf_reader *state, const char *at, const char **json);
const char *ingot__read_extensions(gltf_reader *state, const char *at, const schema *parent, void *object,
                                   const char **json);

// position.c: saying where the reader is.

// The pointer made of the first `end` steps of the path.
void ingot__reader_pointer(char pointer[POINTER_CAPACITY], const gltf_reader *state, uint32_t end);
// False while reading ahead.
bool ingot__reader_note(gltf_reader *state, report_code code);
// Each of these returns NULL.
COLD PRINTF_LIKE(3) const char *ingot__reader_refuse(gltf_reader *state, const char *at, const char *format, ...);
COLD const char *ingot__reader_refuse_type(gltf_reader *state, const char *at, const char *expected);
// Passes over a value of the wrong type with a note if the field is lenient, and refuses it otherwise.
const char *ingot__reader_mismatch(gltf_reader *state, const char *at, const schema_field *row, const char *expected);

// read_ahead.c: finds and reads runs of elements all over the text in parallel, for `state` to pick up.
bool ingot__read_ahead(gltf_reader *state);

ALWAYS_INLINE const char *skip_space(const gltf_reader *state, const char *at) {
    return json_skip_space(at, state->scanner.end);
}

ALWAYS_INLINE bool is_null(const char *at) {
    return load_u32(at) == load_u32("null");
}

ALWAYS_INLINE bool keyword_is_at(const keyword *word, const char *at) {
    size_t length = word->length;
    assert(length > 0);
    uint64_t difference = load_u64(at) ^ load_u64(word->text);
    if (length <= 8) return difference << (64 - 8 * length) == 0;
    if (difference != 0 || load_u64(at + length - 8) != load_u64(word->text + length - 8)) return false;
    return length <= 16 || memcmp(at + 8, word->text + 8, length - 16) == 0;
}

// After an element or a member: moves to the next and returns true, or stays at what should be the closing bracket.
ALWAYS_INLINE bool next_item(const gltf_reader *state, const char **at) {
    if (**at != ',') *at = skip_space(state, *at);
    if (**at != ',') return false;
    *at = skip_space(state, *at + 1);
    return true;
}

static inline const char *close_with(gltf_reader *state, const char *at, char bracket) {
    return *at == bracket ? at + 1
                          : ingot__json_fault(&state->scanner, at, bracket == ']' ? "',' or ']'" : "',' or '}'");
}

ALWAYS_INLINE void enter(gltf_reader *state, const char *key, size_t value) {
    assert(state->depth < MAX_PATH_STEPS);  // The schemas nest less deeply.
    state->path[state->depth++] = (path_step){key, value};
}

// Takes the last step off the path, unless reading has failed: the error then needs it.
ALWAYS_INLINE const char *leave(gltf_reader *state, const char *after) {
    if (after) state->depth--;
    return after;
}

ALWAYS_INLINE bool push_bytes(gltf_reader *state, const void *item, size_t size) {
    list *stack = &state->stack;
    if (UNLIKELY(stack->capacity - stack->count < size) &&
        !ingot__list_reserve(state->memory, stack, stack->count + size + THRESHOLD(256U, 0U), 1)) {
        return false;
    }
    memcpy((uint8_t *)stack->items + stack->count, item, size);
    stack->count += size;
    return true;
}

// Moves what was pushed since `mark` into an allocation, after `header` bytes of its own.
static inline void *pop_bytes(gltf_reader *state, arena *into, size_t mark, size_t header) {
    assert(mark <= state->stack.count);
    size_t size = state->stack.count - mark;
    uint8_t *moved = NEW(into, uint8_t, (uint64_t)header + size);
    if (moved && size > 0) memcpy(moved + header, (uint8_t *)state->stack.items + mark, size);
    state->stack.count = mark;
    return moved;
}

// Records a reference into a collection. False if it is out of range, which only the second reading can know.
ALWAYS_INLINE bool take_reference(gltf_reader *state, size_t into, uint32_t index) {
    state->summary.reference_end[into] = MAX(state->summary.reference_end[into], index + 1);
    return LIKELY(!state->collection_sizes) || index < state->collection_sizes[into];
}

#endif
