// Parses in parallel without knowing the structure first. Each task takes a piece of the text, looks for something
// that seems to be an element of a long array, guesses its schema from its keys, and reads on from there. The real
// reader later uses such a run only if it arrives at its very first byte expecting that very schema, so a wrong guess
// costs time and changes nothing.
#include "gltf/parse/reader.h"

enum {
    MIN_PIECE_SIZE = THRESHOLD(64 << 10, 64),
    MIN_PIECES = THRESHOLD(4, 2),
    PIECES_PER_THREAD = 16,
    MAX_KEYS_TO_GUESS = 4,
    // Deeper than any list of a bulk schema, so that what is within the depth limit here is within it there too.
    ASSUMED_DEPTH = 6
};

typedef struct text_pieces {
    const gltf_reader *main;
    size_t size;
    list *runs;  // Of element_run, for each piece.
    bool *has_quotes;
} text_pieces;

// The bulk schema that has the key at `at`, if only one does.
static const schema *only_owner(const char *at) {
    const schema *owner = NULL;
    for (const schema *const *shape = ingot__bulk_schemas; *shape; shape++) {
        for (uint32_t i = 0; i < (*shape)->field_count; i++) {
            if (!keyword_is_at(&(*shape)->fields[i].key, at)) continue;
            if (owner) return NULL;
            owner = *shape;
        }
    }
    return owner;
}

static const schema *guess_schema(gltf_reader *state, const char *brace) {
    const char *before = brace - 1;
    while (before > state->text && json_is_space(*before)) before--;
    if (*before != ',' && *before != '[') return NULL;
    const char *at = skip_space(state, brace + 1);
    for (int i = 0; i < MAX_KEYS_TO_GUESS && *at == '"'; i++) {
        const schema *owner = only_owner(at);
        if (owner) return owner;
        text_span key;
        at = ingot__read_key(state, at, &key);
        // Only plain values are passed over, so that nested objects cannot make the search quadratic.
        at = at && *at != '{' && *at != '[' ? ingot__json_skip_value(&state->scanner, at, 0) : NULL;
        if (!at || !next_item(state, &at)) return NULL;
    }
    return NULL;
}

static bool read_text_piece(job *work, void *context, size_t index) {
    const text_pieces *all = context;
    const gltf_reader *main = all->main;
    const char *text_end = main->scanner.end;
    const char *at = main->text + MAX(index * all->size, 1U);
    const char *end = at + MIN(all->size - (index == 0), (size_t)(text_end - at));
    all->has_quotes[index] = index == 0 || memchr(at, '"', (size_t)(end - at));
    if (!all->has_quotes[index]) return true;
    gltf_reader state = {.scanner = main->scanner,
                         .work = work,
                         .memory = main->memory == &main->work->staging ? &work->staging : &work->scratch,
                         .options = main->options,
                         .text = main->text};
    state.give_up_at = end + MIN(all->size, (size_t)(text_end - end));

    // Each miss may have cost as much as the piece, so a piece that keeps missing is left to the real reader.
    for (int misses = 0; misses < 8 && at < end && (at = memchr(at, '{', (size_t)(end - at)));) {
        const schema *shape = guess_schema(&state, at);
        const char *read_until = NULL;
        state.summary = (reader_summary){0};
        state.stack.count = 0;
        state.depth = ASSUMED_DEPTH;
        state.path[ASSUMED_DEPTH - 1] = (path_step){0};
        if (shape && !ingot__read_elements(&state, at, shape, end, &read_until)) misses++;
        if (work->error->code != INGOT_OK) return false;
        if (!read_until) {
            at++;
            continue;
        }
        element_run *run = APPEND(&work->scratch, &all->runs[index], element_run);
        if (!run) return false;
        uint32_t count = (uint32_t)(state.stack.count / sizeof(void *));
        *run = (element_run){at, read_until, shape, {pop_bytes(&state, state.memory, 0, 0), count}, state.summary};
        if (!run->objects.at) return false;
        at = read_until;
    }
    return true;
}

bool ingot__read_ahead(gltf_reader *state) {
    job *work = state->work;
    size_t size = (size_t)(state->scanner.end - state->text);
    if (size < (size_t)MIN_PIECES * MIN_PIECE_SIZE || ingot__thread_count(work) == 1) return true;
    size_t piece_size = MAX(size / ((size_t)PIECES_PER_THREAD * ingot__thread_count(work)), (size_t)MIN_PIECE_SIZE);
    size_t count = (size + piece_size - 1) / piece_size;
    text_pieces all = {state, piece_size, NEW_ZEROED(&work->scratch, list, count), NEW(&work->scratch, bool, count)};
    if (!all.runs || !all.has_quotes || !ingot__parallel(work, count, read_text_piece, &all)) return false;

    // The longest stretch without a quote is most likely the payload of a data URI.
    state->quoteless_begin = state->quoteless_end = state->text;
    for (size_t i = 0, first = 0; i < count; i++) {
        const char *begin = state->text + first * piece_size, *end = state->text + MIN((i + 1) * piece_size, size);
        if (all.has_quotes[i]) {
            first = i + 1;
        } else if (end - begin > state->quoteless_end - state->quoteless_begin) {
            state->quoteless_begin = begin;
            state->quoteless_end = end;
        }
    }

    // The runs of all pieces, in the order of the text.
    size_t run_count = 0;
    for (size_t i = 0; i < count; i++) run_count += all.runs[i].count;
    element_run *runs = NEW(&work->scratch, element_run, run_count);
    if (!runs) return false;
    state->next_run = runs;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < all.runs[i].count; k++) *runs++ = ((const element_run *)all.runs[i].items)[k];
    }
    state->runs_end = runs;
    return true;
}
