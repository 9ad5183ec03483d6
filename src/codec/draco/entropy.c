// Opens and decodes runs of bits and symbols: "Rans Decoding" in the specification.
//
// Each symbol needs the state that the last one left, so one run keeps a processor mostly waiting. Several runs are
// therefore decoded in step.
#include "codec/draco/entropy.h"

enum {
    TAGGED_SCHEME = 0,
    RAW_SCHEME = 1,
    LEAST_PRECISION = 12,
    MOST_PRECISION = 20,
    MOST_RAW_SYMBOL_BITS = 18,
    SLOTS_PER_STORE = 16,
    MOST_REFILL_BYTES = 3,
    RUNS_IN_STEP = 3
};

// The data ends with the first state, in as many bytes as its top two bits say.
static bool open_ans(draco_decoder *decoder, draco_ans *ans, uint32_t lowest_state) {
    uint32_t size = draco_read_varint(&decoder->in);
    const uint8_t *data = draco_take(&decoder->in, size);
    if (!draco_check_reader(decoder)) return false;
    uint32_t state_size = size > 0 ? (data[size - 1] >> 6) + 1U : 1;
    if (size < state_size) return DRACO_DAMAGED(decoder->work, decoder, "an entropy coder has no first state");
    uint32_t state = (load_u32(data + size - 4) & 0x3fffffff) >> (32 - 8 * state_size);
    *ans = (draco_ans){data, data + size - state_size, state + lowest_state};
    return ans->state < 256 * lowest_state ||
           DRACO_DAMAGED(decoder->work, decoder, "an entropy coder's first state is out of range");
}

bool ingot__draco_open_bits(draco_decoder *decoder, draco_bits *bits) {
    bits->chance_of_one = (256 - draco_read_byte(&decoder->in)) & 0xff;
    return open_ans(decoder, &bits->ans, DRACO_LOWEST_BIT_STATE);
}

// Where ones are rare, a predicted branch beats computing both outcomes.
ALWAYS_INLINE uint64_t next_sparse_word(draco_ans *ans, uint32_t chance_of_one) {
    uint64_t word = 0;
    for (uint32_t i = 0; i < 64; i++) {
        draco_refill_bits(ans);
        uint32_t scaled = (ans->state >> 8) * chance_of_one, slot = ans->state & 0xff;
        if (UNLIKELY(slot < chance_of_one)) {
            ans->state = scaled + slot;
            word |= (uint64_t)1 << i;
        } else {
            ans->state = ans->state - chance_of_one - scaled;
        }
    }
    return word;
}

bool ingot__draco_decode_bits(job *work, uint64_t *words, draco_bits bits, size_t count) {
    size_t word_count = (count + 63) / 64;
    for (size_t w = 0; w < word_count; w++) {
        if (!draco_goes_on(work, w, word_count)) return false;
        uint64_t word = 0;
        if (bits.chance_of_one == 1) {
            word = next_sparse_word(&bits.ans, 1);
        } else if (bits.chance_of_one <= 24) {
            word = next_sparse_word(&bits.ans, bits.chance_of_one);
        } else {
            for (uint32_t i = 0; i < 64; i++) word |= (uint64_t)draco_next_bit(&bits) << i;
        }
        words[w] = word;
    }
    return true;
}

// Writes whole stores, so it may run over into the next share's slots or the table's padding.
static void fill_slots(uint16_t *slots, uint32_t count, uint16_t share) {
    const uint16_t *end = slots + count;
    do {
        for (size_t i = 0; i < SLOTS_PER_STORE; i++) slots[i] = share;
        slots += SLOTS_PER_STORE;
    } while (slots < end);
}

// Reads how many slots each symbol has, and the first state.
static bool open_rans(draco_decoder *decoder, draco_symbols *symbols, uint32_t precision, bool is_signed) {
    draco_reader in = decoder->in;
    uint32_t symbol_count = draco_read_varint(&in), slot_count = 1U << precision;
    size_t most_shares = MIN(MIN(symbol_count, slot_count), draco_bytes_left(&in));
    draco_share *shares = NEW(&decoder->memory, draco_share, most_shares);
    uint32_t *values = shares ? NEW(&decoder->memory, uint32_t, most_shares) : NULL;
    uint16_t *slots = values ? NEW(&decoder->memory, uint16_t, slot_count + SLOTS_PER_STORE) : NULL;
    if (!slots) return false;
    uint32_t share_count = 0, used = 0;
    for (uint64_t symbol = 0, step = 0; symbol < symbol_count && !in.failed; symbol++) {
        if (!draco_goes_on(decoder->work, (size_t)step++, symbol_count)) return false;
        // The low two bits count further bytes, or with 3 mark a stretch of unused symbols.
        uint32_t first = draco_read_byte(&in), size = first >> 2;
        if ((first & 3) == 3) {
            symbol += size;
            continue;
        }
        if (first & 3) size |= draco_read_byte(&in) << 6;
        if (first & 2) size |= draco_read_byte(&in) << 14;
        if (size == 0) continue;
        if (size > slot_count - used) return DRACO_DAMAGED(decoder->work, decoder, "probabilities add up to over one");
        fill_slots(slots + used, size, (uint16_t)share_count);
        values[share_count] = is_signed ? draco_unzigzag((uint32_t)symbol) : (uint32_t)symbol;
        shares[share_count++] = (draco_share){used, size};
        used += size;
    }
    decoder->in = in;
    if (!draco_check_reader(decoder)) return false;
    if (used != slot_count) return DRACO_DAMAGED(decoder->work, decoder, "probabilities add up to less than one");
    symbols->precision = precision;
    symbols->share_count = share_count;
    symbols->shares = shares;
    symbols->value_of_share = values;
    symbols->share_of_slot = slots;
    return open_ans(decoder, &symbols->ans, 4 * slot_count);
}

// The general way, for the last few bytes of a run and for more shares than the table of slots can tell apart.
static void decode_with_checks(draco_symbols *run, size_t count) {
    draco_symbols at = *run;
    uint32_t slot_count = 1U << at.precision;
    for (size_t i = 0; i < count; i++) {
        while (at.ans.state < 4 * slot_count && at.ans.next > at.ans.begin) {
            at.ans.state = at.ans.state << 8 | *--at.ans.next;
        }
        uint32_t slot = at.ans.state & (slot_count - 1);
        const draco_share *share = &at.shares[at.share_of_slot[slot]];
        while (UNLIKELY(slot - share->first_slot >= share->slot_count)) share += UINT16_MAX + 1;
        at.ans.state = (at.ans.state >> at.precision) * share->slot_count + slot - share->first_slot;
        *at.next++ = at.value_of_share[share - at.shares];
    }
    *run = at;
}

// A run with one symbol has no state to follow.
static void repeat_only_symbol(draco_symbols *run, size_t count) {
    uint32_t *values = run->next, value = run->value_of_share[0];
    for (size_t i = 0; i < count; i++) values[i] = value;
    run->next += count;
}

ALWAYS_INLINE bool is_nearly_drained(const draco_ans *ans) {
    return ans->next - ans->begin < MOST_REFILL_BYTES;
}

// Takes as many bytes as bring the state back to `lowest`. It is as often one as none, so that takes no branch.
ALWAYS_INLINE uint32_t refilled_state(draco_ans *ans, uint32_t lowest) {
    uint64_t window = (uint64_t)ans->state << 32 | load_u32(ans->next - 4);
    size_t byte_count = (size_t)(ans->state < lowest) + (ans->state < lowest >> 8);
    if (UNLIKELY(ans->state < lowest >> 16)) byte_count = MOST_REFILL_BYTES;
    ans->next -= byte_count;
    return (uint32_t)(window >> (32 - 8 * byte_count));
}

// Stops early when one of the runs comes to its last few bytes.
FOLDED void decode_in_step(draco_symbols *const *runs, size_t run_count, size_t count) {
    draco_symbols at[RUNS_IN_STEP];
    UNROLLED for (size_t r = 0; r < run_count; r++) at[r] = *runs[r];
    size_t done = 0;
    for (bool is_drained = false; done < count && LIKELY(!is_drained); done++) {
        UNROLLED for (size_t r = 0; r < run_count; r++) {
            uint32_t state = refilled_state(&at[r].ans, 4U << at[r].precision);
            uint32_t slot = state & ((1U << at[r].precision) - 1), index = at[r].share_of_slot[slot];
            draco_share share = at[r].shares[index];
            at[r].ans.state = (state >> at[r].precision) * share.slot_count + (slot - share.first_slot);
            at[r].next[done] = at[r].value_of_share[index];
            if (UNLIKELY(is_nearly_drained(&at[r].ans))) is_drained = true;
        }
    }
    UNROLLED for (size_t r = 0; r < run_count; r++) {
        runs[r]->ans = at[r].ans;
        runs[r]->next += done;
    }
}

ALWAYS_INLINE void decode_any_in_step(draco_symbols *const *runs, size_t run_count, size_t count) {
    switch (run_count) {
    case 1: decode_in_step(runs, 1, count); break;
    case 2: decode_in_step(runs, 2, count); break;
    default: decode_in_step(runs, RUNS_IN_STEP, count); break;
    }
}

TARGET_AVX2 static void decode_in_step_wide(draco_symbols *const *runs, size_t run_count, size_t count) {
    decode_any_in_step(runs, run_count, count);
}

// Takes each run a stretch further, or just one that needs a way of its own.
static void advance_runs(const job *work, draco_symbols *const *runs, size_t run_count) {
    size_t count = DRACO_STEPS_PER_CHECK;
    for (size_t r = 0; r < run_count; r++) {
        draco_symbols *run = runs[r];
        size_t left = MIN((size_t)(run->end - run->next), (size_t)DRACO_STEPS_PER_CHECK);
        if (run->share_count == 1 || run->share_count > UINT16_MAX + 1 || is_nearly_drained(&run->ans)) {
            (run->share_count == 1 ? repeat_only_symbol : decode_with_checks)(run, left);
            return;
        }
        count = MIN(count, left);
    }
    if (work->vectors) {
        decode_in_step_wide(runs, run_count, count);
    } else {
        decode_any_in_step(runs, run_count, count);
    }
}

// The 57 or more bits from `position` on, with zeros past the end of the stream.
ALWAYS_INLINE uint64_t packed_bits_at(const draco_symbols *run, uint64_t position) {
    const uint8_t *bytes = run->packed + position / 8;
    if (LIKELY(run->packed_end - bytes >= 8)) return load_u64(bytes) >> position % 8;
    uint64_t window = 0;
    for (size_t b = 0; bytes + b < run->packed_end; b++) window |= (uint64_t)bytes[b] << 8 * b;
    return window >> position % 8;
}

// The widths wait at the end of the values' own memory, which is overwritten only after they have been read.
// The specification has the bits highest first and padded after each element. They are lowest first, and not padded.
FOLDED bool unpack_elements(job *work, draco_symbols at, uint32_t component_count) {
    size_t element_count = (size_t)(at.end - at.next) / component_count;
    const uint32_t *widths = at.end - element_count;
    uint64_t position = 0;
    for (size_t i = 0; i < element_count; i++) {
        if (!draco_goes_on(work, i, element_count)) return false;
        uint32_t width = widths[i], mask = (uint32_t)(((uint64_t)1 << width) - 1);
        if (LIKELY(width * component_count <= 57)) {
            uint64_t window = packed_bits_at(&at, position);
            for (uint32_t c = 0; c < component_count; c++, window >>= width) *at.next++ = (uint32_t)window & mask;
            position += (uint64_t)width * component_count;
        } else {
            for (uint32_t c = 0; c < component_count; c++, position += width)
                *at.next++ = (uint32_t)packed_bits_at(&at, position) & mask;
        }
    }
    return true;
}

static bool unpack_tagged(job *work, draco_symbols *run) {
    bool is_unpacked = run->component_count == 2   ? unpack_elements(work, *run, 2)
                       : run->component_count == 3 ? unpack_elements(work, *run, 3)
                                                   : unpack_elements(work, *run, run->component_count);
    if (!is_unpacked) return false;
    if (run->is_signed) {
        for (uint32_t *value = run->next; value < run->end; value++) *value = draco_unzigzag(*value);
    }
    run->next = run->end;
    return true;
}

bool ingot__draco_decode_symbols(job *work, draco_symbols *runs, size_t run_count) {
    draco_symbols *active[RUNS_IN_STEP];
    size_t active_count = 0, unreported = 0;
    for (size_t started = 0; started < run_count || active_count > 0;) {
        if (started < run_count && active_count < RUNS_IN_STEP) {
            draco_symbols *run = &runs[started++];
            if (run->packed && !unpack_tagged(work, run)) return false;
            if (run->next != run->end) active[active_count++] = run;
            continue;
        }
        for (size_t r = 0; r < active_count; r++) unreported += (size_t)(active[r]->end - active[r]->next);
        advance_runs(work, active, active_count);
        for (size_t r = active_count; r-- > 0;) {
            unreported -= (size_t)(active[r]->end - active[r]->next);
            if (active[r]->next == active[r]->end) active[r] = active[--active_count];
        }
        if (unreported < DRACO_STEPS_PER_CHECK) continue;
        unreported = 0;
        if (!ingot__draco_report_progress(work, started - active_count, run_count)) return false;
    }
    return true;
}

// Only the widths tell where the run ends, so they are decoded at once.
static bool open_tagged(draco_decoder *decoder, draco_symbols *symbols, uint32_t element_count) {
    uint32_t *widths = symbols->end - element_count;
    draco_symbols tags = {.next = widths, .end = symbols->end};
    if (!open_rans(decoder, &tags, LEAST_PRECISION, false)) return false;
    if (tags.value_of_share[tags.share_count - 1] > 32) {
        return DRACO_DAMAGED(decoder->work, decoder, "a value is wider than 32 bits");
    }
    if (!ingot__draco_decode_symbols(decoder->work, &tags, 1)) return false;
    uint64_t bit_count = 0;
    for (uint32_t i = 0; i < element_count; i++) bit_count += widths[i];
    symbols->packed = draco_take(&decoder->in, (bit_count * symbols->component_count + 7) / 8);
    symbols->packed_end = decoder->in.end;
    return draco_check_reader(decoder);
}

bool ingot__draco_open_symbols(draco_decoder *decoder, draco_symbols *symbols, uint32_t *values, uint32_t element_count,
                               uint32_t component_count, bool is_signed) {
    *symbols = (draco_symbols){.component_count = component_count, .is_signed = is_signed};
    symbols->next = values;
    symbols->end = values + (size_t)element_count * component_count;
    if (element_count == 0) return true;
    uint32_t scheme = draco_read_byte(&decoder->in);
    if (scheme == TAGGED_SCHEME) return open_tagged(decoder, symbols, element_count);
    uint32_t symbol_bits = draco_read_byte(&decoder->in);
    if (!draco_check_reader(decoder)) return false;
    if (scheme != RAW_SCHEME || symbol_bits == 0 || symbol_bits > MOST_RAW_SYMBOL_BITS) {
        return DRACO_DAMAGED(decoder->work, decoder, "symbols are coded in an unknown way");
    }
    uint32_t precision = MIN(MAX(3 * symbol_bits / 2, (uint32_t)LEAST_PRECISION), (uint32_t)MOST_PRECISION);
    return open_rans(decoder, symbols, precision, is_signed);
}
