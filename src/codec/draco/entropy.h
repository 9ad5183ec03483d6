// Draco's two entropy coders, both asymmetric numeral systems: rABS for bits and rANS for symbols. Each keeps a state
// that every value shrinks, and refills it with bytes taken backward from the end of its data.
//
// Opening a run checks all that can be wrong with it and moves the reader past it. Decoding it can then be left for
// later, or to another thread.
#ifndef INGOT_CODEC_DRACO_ENTROPY_H
#define INGOT_CODEC_DRACO_ENTROPY_H

#include "codec/draco/decoder.h"

typedef struct draco_ans {
    const uint8_t *begin, *next;  // The bytes before `next` are yet to be read. At least four precede `begin`.
    uint32_t state;
} draco_ans;

enum {
    DRACO_LOWEST_BIT_STATE = 4096
};

typedef struct draco_bits {
    draco_ans ans;
    uint32_t chance_of_one;  // Out of 256.
} draco_bits;

bool ingot__draco_open_bits(draco_decoder *decoder, draco_bits *bits);

// A run does not know its length: past its end it gives arbitrary bits. A refill comes at most every eighth bit, which
// is rare enough for a branch.
static inline void draco_refill_bits(draco_ans *ans) {
    if (UNLIKELY(ans->state < DRACO_LOWEST_BIT_STATE) && ans->next > ans->begin)
        ans->state = ans->state << 8 | *--ans->next;
}

static inline uint32_t draco_next_bit(draco_bits *bits) {
    draco_refill_bits(&bits->ans);
    uint32_t state = bits->ans.state, scaled = (state >> 8) * bits->chance_of_one, slot = state & 0xff;
    uint32_t bit = slot < bits->chance_of_one;
    uint32_t after_zero = state - bits->chance_of_one - scaled, after_one = scaled + slot;
    bits->ans.state = bit ? after_one : after_zero;
    return bit;
}

// Decodes `count` bits, and up to 63 more, into words from their lowest bit on.
bool ingot__draco_decode_bits(job *work, uint64_t *words, draco_bits bits, size_t count);

// A symbol's share of the slots that the low bits of the state choose from.
typedef struct draco_share {
    uint32_t first_slot, slot_count;
} draco_share;

typedef struct draco_symbols {
    uint32_t *next, *end;  // The values that are yet to be decoded.

    // Raw symbols are each coded with rANS.
    draco_ans ans;
    uint32_t precision;  // There are 2 to this power slots.
    uint32_t share_count;
    const draco_share *shares;
    const uint32_t *value_of_share;
    const uint16_t *share_of_slot;  // The low 16 bits of its index.

    // Tagged symbols are plain bits. Only their widths are coded, one for each element.
    const uint8_t *packed, *packed_end;  // NULL for raw symbols.
    uint32_t component_count;
    bool is_signed;
} draco_symbols;

// Opens a run of `element_count` times `component_count` symbols, for which `values` has room. Signed ones come out in
// two's complement.
bool ingot__draco_open_symbols(draco_decoder *decoder, draco_symbols *symbols, uint32_t *values, uint32_t element_count,
                               uint32_t component_count, bool is_signed);

// Decodes what is left of each run. Several at once are faster than one by one. Fails only if it is cancelled.
bool ingot__draco_decode_symbols(job *work, draco_symbols *runs, size_t run_count);

#endif
