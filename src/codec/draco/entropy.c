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

// Where ones are rare, so are refills, and predicted branches beat masks.
ALWAYS_INLINE uint64_t next_sparse_word(draco_ans *ans, uint32_t chance_of_one) {
    uint64_t word = 0;
    for (uint32_t i = 0; i < 64; i++) {
        if (UNLIKELY(ans->state < DRACO_LOWEST_BIT_STATE) && ans->next > ans->begin) {
            ans->state = ans->state << 8 | *--ans->next;
        }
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
    draco_share *shares = NEW(&decoder->memory, draco_share, MIN(MIN(symbol_count, slot_count), draco_bytes_left(&in)));
    uint16_t *slots = shares ? NEW(&decoder->memory, uint16_t, slot_count + SLOTS_PER_STORE) : NULL;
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
        shares[share_count++] =
            (draco_share){used, size, is_signed ? draco_unzigzag((uint32_t)symbol) : (uint32_t)symbol};
        used += size;
    }
    decoder->in = in;
    if (!draco_check_reader(decoder)) return false;
    if (used != slot_count) return DRACO_DAMAGED(decoder->work, decoder, "probabilities add up to less than one");
    symbols->precision = precision;
    symbols->share_count = share_count;
    symbols->shares = shares;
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
        *at.next++ = share->value;
    }
    *run = at;
}

// How many symbols can surely be decoded without those checks.
static size_t unchecked_count(const draco_symbols *run) {
    if (run->share_count > UINT16_MAX + 1) return 0;
    return MIN((size_t)(run->end - run->next), (size_t)(run->ans.next - run->ans.begin) / MOST_REFILL_BYTES);
}

ALWAYS_INLINE void decode_in_step(draco_symbols *const *runs, size_t run_count, size_t count) {
    draco_symbols at[RUNS_IN_STEP];
    UNROLLED for (size_t r = 0; r < run_count; r++) at[r] = *runs[r];
    for (size_t i = 0; i < count; i++) {
        UNROLLED for (size_t r = 0; r < run_count; r++) {
            uint32_t state = at[r].ans.state, lowest = 4U << at[r].precision;
            uint32_t refill = (uint32_t)(state < lowest) + (state < lowest >> 8) + (state < lowest >> 16);
            state = (uint32_t)(((uint64_t)state << 32 | load_u32(at[r].ans.next - 4)) << 8 * refill >> 32);
            at[r].ans.next -= refill;
            uint32_t slot = state & ((1U << at[r].precision) - 1);
            const draco_share *share = &at[r].shares[at[r].share_of_slot[slot]];
            at[r].ans.state = (state >> at[r].precision) * share->slot_count + (slot - share->first_slot);
            at[r].next[i] = share->value;
        }
    }
    UNROLLED for (size_t r = 0; r < run_count; r++) {
        runs[r]->ans = at[r].ans;
        runs[r]->next += count;
    }
}

// Takes each run a stretch further.
static void advance_runs(draco_symbols *const *runs, size_t run_count) {
    size_t count = DRACO_STEPS_PER_CHECK;
    for (size_t r = 0; r < run_count; r++) {
        size_t safe = unchecked_count(runs[r]);
        if (safe == 0) {
            decode_with_checks(runs[r], MIN((size_t)(runs[r]->end - runs[r]->next), (size_t)DRACO_STEPS_PER_CHECK));
            return;
        }
        count = MIN(count, safe);
    }
    switch (run_count) {
    case 1: decode_in_step(runs, 1, count); break;
    case 2: decode_in_step(runs, 2, count); break;
    default: decode_in_step(runs, RUNS_IN_STEP, count); break;
    }
}

// The widths wait at the end of the values' own memory, which is overwritten only after they have been read.
// The specification has the bits highest first and padded after each element. They are lowest first, and not padded.
static bool unpack_tagged(job *work, draco_symbols *run) {
    draco_symbols at = *run;
    size_t element_count = (size_t)(at.end - at.next) / at.component_count;
    const uint32_t *widths = at.end - element_count;
    uint64_t position = 0;
    for (size_t i = 0; i < element_count; i++) {
        if (!draco_goes_on(work, i, element_count)) return false;
        uint32_t width = widths[i];
        for (uint32_t c = 0; c < at.component_count; c++, position += width) {
            const uint8_t *bytes = at.packed + position / 8;
            uint64_t window = 0;
            if (LIKELY(at.packed_end - bytes >= 8)) {
                window = load_u64(bytes);
            } else {
                for (size_t b = 0; bytes + b < at.packed_end; b++) window |= (uint64_t)bytes[b] << 8 * b;
            }
            uint32_t value = (uint32_t)(window >> position % 8 & (((uint64_t)1 << width) - 1));
            *at.next++ = at.is_signed ? draco_unzigzag(value) : value;
        }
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
        advance_runs(active, active_count);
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
    if (tags.shares[tags.share_count - 1].value > 32) {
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
