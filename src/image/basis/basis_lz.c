// Decodes BasisLZ: the two code books, then each slice's indices into them.
//
// A slice is one serial stream. A block's endpoint repeats that of a neighbour or adds to the last one; its selector
// is new or comes from a history of recent ones. The slices of the levels, colour and alpha, decode in parallel.
#include <inttypes.h>

#include "image/basis/etc1s.h"
#include "image/basis/huffman.h"
#include "image/decoders.h"
#include "image/ktx2.h"

// The tables that all slices share, in the order of the file.
enum {
    LZ_PREDICTIONS,
    LZ_ENDPOINT_STEPS,
    LZ_SELECTORS,
    LZ_RUN_LENGTHS,
    LZ_TABLE_COUNT
};

enum {
    LZ_REPEAT_PREDICTIONS = 256,  // The symbols below it hold two bits for each block of a square of four.
    LZ_LONG_RUN = 63,
    LZ_SHORTEST_RUN = 3,
    LZ_NO_NEIGHBOR = 0xffff,  // Never in the range of endpoints.
    LZ_P_FRAME = 2
};

typedef struct lz_decoder {
    const ingot_ktx2 *ktx2;
    etc1s_image *image;
    huffman_table tables[LZ_TABLE_COUNT];
    uint32_t history_size;
} lz_decoder;

// What a slice's decoding carries from row to row.
typedef struct slice_state {
    lz_stream stream;
    uint8_t *predictions;  // For each square in the current two rows.
    uint16_t *history;
    uint64_t repeats_left, run_left;
    uint32_t last_predictions, last_endpoint, history_next;
} slice_state;

static bool read_endpoint_book(job *work, etc1s_image *image, lz_stream section) {
    huffman_table tables[4];  // For steps from a low, a middle and a high base, and for the intensity.
    etc1s_endpoint *endpoints = NEW(&work->scratch, etc1s_endpoint, image->endpoint_count);
    if (!endpoints || !ingot__huffman_read(work, tables, 4, &section)) return false;
    lz_stream stream = section;  // A copy can stay in registers.
    bool is_grey = lz_take(&stream, 1);
    uint32_t intensity = 0, bases[3] = {16, 16, 16}, all_symbols = 0;
    for (uint32_t i = 0; i < image->endpoint_count; i++) {
        uint32_t step = lz_symbol(&stream, tables[3]);
        all_symbols |= step;
        intensity = (intensity + step) & 7;
        UNROLLED for (size_t c = 0; c < 3; c++) {
            if (is_grey && c > 0) break;
            step = lz_symbol(&stream, tables[(bases[c] > 9) + (bases[c] > 21)]);
            all_symbols |= step;
            bases[c] = (bases[c] + step) & 31;
        }
        if (is_grey) bases[1] = bases[2] = bases[0];
        UNROLLED for (size_t c = 0; c < 3; c++) endpoints[i].ramps[c] = (uint8_t)(bases[c] << 3 | intensity);
    }
    image->endpoints = endpoints;
    return (all_symbols < 32 && !lz_overran(&stream)) ||
           FAIL_DAMAGED(work, "KTX2", "its endpoint code book is invalid");
}

// After the first, each row of a selector is coded as its difference from that of the one before. The stream is a copy,
// so that it can stay in registers.
static bool read_selector_differences(uint32_t *selectors, size_t count, huffman_table table, lz_stream stream) {
    uint32_t all_symbols = 0, selector = selectors[0];
    for (size_t i = 1; i < count; i++) {
        UNROLLED for (uint32_t row = 0; row < 4; row++) {
            uint32_t difference = lz_symbol(&stream, table);
            all_symbols |= difference;
            selector ^= difference << 8 * row;
        }
        selectors[i] = selector;
    }
    return all_symbols < 256 && !lz_overran(&stream);
}

static bool read_selector_book(job *work, etc1s_image *image, lz_stream stream) {
    static const char invalid[] = "its selector code book is invalid";
    if (lz_take(&stream, 2) != 0) return FAIL_DAMAGED(work, "KTX2", invalid);  // Reserved.
    bool is_raw = lz_take(&stream, 1);
    huffman_table table = {0};
    uint32_t *selectors = NEW(&work->scratch, uint32_t, image->selector_count);
    if (!selectors || (!is_raw && !ingot__huffman_read(work, &table, 1, &stream))) return false;
    for (uint32_t i = 0; i < (is_raw ? image->selector_count : 1); i++) {
        selectors[i] = lz_take(&stream, 16);
        selectors[i] |= lz_take(&stream, 16) << 16;
    }
    image->selectors = selectors;
    bool is_valid =
        is_raw ? !lz_overran(&stream) : read_selector_differences(selectors, image->selector_count, table, stream);
    return is_valid || FAIL_DAMAGED(work, "KTX2", invalid);
}

// The container's reader has checked that the three sections lie within the global data.
static bool read_global_data(job *work, lz_decoder *decoder) {
    const uint8_t *header = decoder->ktx2->global_data;
    lz_stream sections[3];
    const uint8_t *next = basis_lz_slice_entry(decoder->ktx2, decoder->ktx2->level_count);
    for (size_t i = 0; i < 3; next += sections[i++].size)
        sections[i] = (lz_stream){next, load_u32(header + 4 + 4 * i), 0};
    decoder->image->endpoint_count = load_u16(header);
    decoder->image->selector_count = load_u16(header + 2);
    if (!decoder->image->endpoint_count || !decoder->image->selector_count) {
        return FAIL_DAMAGED(work, "KTX2", "a code book is empty");
    }
    if (!read_endpoint_book(work, decoder->image, sections[0]) ||
        !read_selector_book(work, decoder->image, sections[1]) ||
        !ingot__huffman_read(work, decoder->tables, LZ_TABLE_COUNT, &sections[2])) {
        return false;
    }
    decoder->history_size = lz_take(&sections[2], 13);
    return !lz_overran(&sections[2]) || FAIL_DAMAGED(work, "KTX2", "its BasisLZ tables are cut short");
}

// A number in chunks from its lowest bits, each with a top bit that says whether another follows. False if it is
// longer than 32 bits.
ALWAYS_INLINE bool add_long_count(uint64_t *count, lz_stream *stream, uint32_t chunk_bits) {
    for (uint32_t shift = 0; shift < 32; shift += chunk_bits) {
        uint32_t chunk = lz_take(stream, chunk_bits + 1);
        *count += (uint64_t)(chunk & ((1U << chunk_bits) - 1)) << shift;
        if (chunk >> chunk_bits == 0) return true;
    }
    return false;
}

ALWAYS_INLINE bool read_predictions(slice_state *state, huffman_table table) {
    if (state->repeats_left > 0) {
        state->repeats_left--;
        return true;
    }
    uint32_t symbol = lz_symbol(&state->stream, table);
    if (symbol < LZ_REPEAT_PREDICTIONS) {
        state->last_predictions = symbol;
        return true;
    }
    state->repeats_left = LZ_SHORTEST_RUN - 1;
    return symbol == LZ_REPEAT_PREDICTIONS && add_long_count(&state->repeats_left, &state->stream, 4);
}

// A run repeats the front of the history. Its first block is the one that is being read.
ALWAYS_INLINE bool start_selector_run(slice_state *state, huffman_table table) {
    uint32_t length = lz_symbol(&state->stream, table);
    state->run_left = LZ_SHORTEST_RUN - 1 + (length == LZ_LONG_RUN ? 0 : length);
    return length < LZ_LONG_RUN || (length == LZ_LONG_RUN && add_long_count(&state->run_left, &state->stream, 7));
}

// New selectors fill the back half of the history in a ring, and one that is used again moves halfway to the front.
ALWAYS_INLINE bool read_selector(uint16_t *selector, slice_state *state, const lz_decoder *decoder, uint32_t count) {
    uint16_t *history = state->history;
    if (state->run_left > 0) {
        state->run_left--;
        *selector = history[0];
        return true;
    }
    uint32_t symbol = lz_symbol(&state->stream, decoder->tables[LZ_SELECTORS]), age = symbol - count;
    if (symbol < count) {
        history[state->history_next++] = *selector = (uint16_t)symbol;
        if (state->history_next >= decoder->history_size) state->history_next = decoder->history_size / 2;
        return true;
    }
    if (age < decoder->history_size) {
        *selector = history[age];
        history[age] = history[age / 2];
        history[age / 2] = *selector;
        return true;
    }
    *selector = history[0];
    return age == decoder->history_size && age > 0 && start_selector_run(state, decoder->tables[LZ_RUN_LENGTHS]);
}

// `above` may be `row` itself. The state is copied so that it can stay in registers.
static bool read_block_row(etc1s_block *row, const etc1s_block *above, size_t width, bool is_lower,
                           slice_state *carried, const lz_decoder *decoder) {
    slice_state state = *carried;
    uint32_t endpoint_count = decoder->image->endpoint_count, selector_count = decoder->image->selector_count;
    huffman_table steps = decoder->tables[LZ_ENDPOINT_STEPS];
    uint32_t predictions = 0, left = LZ_NO_NEIGHBOR, corner = LZ_NO_NEIGHBOR;
    for (size_t x = 0; x < width; x++, predictions >>= 2) {
        if (x % 2 == 0 && is_lower) {
            predictions = state.predictions[x / 2];
        } else if (x % 2 == 0) {
            if (!read_predictions(&state, decoder->tables[LZ_PREDICTIONS])) return false;
            predictions = state.last_predictions;
            state.predictions[x / 2] = (uint8_t)(predictions >> 4);
        }
        uint32_t neighbors[] = {left, above[x].endpoint, corner}, endpoint;
        if ((predictions & 3) == 3) {
            endpoint = state.last_endpoint + lz_symbol(&state.stream, steps);
            endpoint -= endpoint >= endpoint_count ? endpoint_count : 0;
        } else {
            endpoint = neighbors[predictions & 3];
        }
        if (endpoint >= endpoint_count || !read_selector(&row[x].selector, &state, decoder, selector_count))
            return false;
        corner = neighbors[1];
        state.last_endpoint = left = endpoint;
        row[x].endpoint = (uint16_t)endpoint;
    }
    *carried = state;
    return true;
}

// The tasks are each level's colour and then its alpha, so the largest start first.
static bool read_slice(job *work, void *context, size_t index) {
    const lz_decoder *decoder = context;
    size_t slice_count = decoder->image->slices[1] ? 2 : 1, slice = index % slice_count;
    uint32_t at = (uint32_t)(index / slice_count);
    const ingot_ktx2_level *level = &decoder->ktx2->levels[at];
    const uint8_t *entry = basis_lz_slice_entry(decoder->ktx2, at);
    if (load_u32(entry) & LZ_P_FRAME) return FAIL_DAMAGED(work, "KTX2", "its only frame refers to an earlier one");

    size_t width = blocks_along(level->width), height = blocks_along(level->height);
    slice_state state = {.stream = {level->data + load_u32(entry + 4 + 8 * slice), load_u32(entry + 8 + 8 * slice), 0},
                         .predictions = NEW(&work->scratch, uint8_t, width / 2 + 1),
                         .history_next = decoder->history_size / 2};
    state.history = state.predictions ? NEW_ZEROED(&work->scratch, uint16_t, decoder->history_size + 1) : NULL;
    if (!state.history) return false;
    etc1s_block *row = decoder->image->slices[slice] + decoder->image->level_starts[at];
    for (size_t x = 0; x < width; x++) row[x].endpoint = LZ_NO_NEIGHBOR;
    for (size_t y = 0; y < height; y++, row += width) {
        bool is_valid = read_block_row(row, y ? row - width : row, width, y % 2, &state, decoder);
        if (is_valid && !lz_overran(&state.stream)) continue;
        return FAIL(work, INGOT_ERROR_INVALID, WHOLE_FILE, "the KTX2 image is damaged: the %s of level %" PRIu32 " %s",
                    slice ? "alpha" : "colour", at, is_valid ? "ends early" : "has an invalid code");
    }
    return true;
}

bool ingot__basis_lz_decode(job *work, etc1s_image *image, const transcoding *target) {
    *image = (etc1s_image){0};
    lz_decoder decoder = {.ktx2 = target->ktx2, .image = image};
    if (!read_global_data(work, &decoder)) return false;
    for (uint32_t i = 0; i < target->level_count; i++) {
        const ingot_ktx2_level *level = &target->ktx2->levels[i];
        image->level_starts[i] = image->block_count;
        image->block_count += blocks_along(level->width) * blocks_along(level->height);
    }
    bool keeps_alpha = target->format != INGOT_GPU_ETC1 && target->format != INGOT_GPU_BC1;
    size_t slice_count = keeps_alpha && basis_lz_has_second_slice(target->ktx2) ? 2 : 1;
    image->slices[0] = ingot__job_workspace(work, (uint64_t)image->block_count * slice_count * sizeof(etc1s_block));
    if (!image->slices[0]) return false;
    if (slice_count == 2) image->slices[1] = image->slices[0] + image->block_count;
    return ingot__basis_spread(work, target, slice_count * target->level_count, read_slice, &decoder);
}
