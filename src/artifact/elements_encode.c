// Finds the codes of an array's elements. codec/exact_form.h proposes a form, and each block is then decoded again and
// compared, so nothing rests on the two agreeing: an array that does not come back is stored as plain words.
#include <math.h>

#include "artifact/elements.h"
#include "codec/exact_form.h"
#include "codec/meshopt_encode.h"
#include "model/kernels/kernels.h"

enum {
    WIDTH_SAMPLES = 192
};

// Working memory for one block.
typedef struct code_block {
    code_column codes[WIDEST_ELEMENT], spare[WIDEST_ELEMENT], predicted[4];
    uint8_t decoded[COLUMN_BLOCK * WIDEST_ELEMENT * sizeof(uint32_t)];
} code_block;

typedef struct element_encoder {
    const element_array *array;
    stored_array stored;
    element_format format;
    code_block *room;
    bool vectors;
} element_encoder;

static uint32_t load_component(const void *data, size_t index, ingot_component_type type) {
    const uint8_t *at = (const uint8_t *)data + index * component_bytes(type);
    switch (type) {
    case INGOT_INT8: return (*at ^ 0x80U) - 0x80U;
    case INGOT_UINT8: return *at;
    case INGOT_INT16: return (load_u16(at) ^ 0x8000U) - 0x8000U;
    case INGOT_UINT16: return load_u16(at);
    default: return load_u32(at);
    }
}

uint32_t ingot__guess_element_width(const void *data, array_spec spec) {
    if (spec.rule == RULE_UNIT_VECTORS && spec.value_count % 3 == 0) return 3;
    if (spec.rule >= RULE_TANGENTS && spec.rule <= RULE_FRACTIONS && spec.value_count % 4 == 0) return 4;
    size_t count = (size_t)spec.value_count, step = count / WIDTH_SAMPLES;
    // A step that shares no factor with any width meets every component.
    while (step % 2 == 0 || step % 3 == 0 || step % 5 == 0 || step % 7 == 0) step++;
    uint32_t best = 1, least_bits = UINT32_MAX;
    for (uint32_t width = 1; width <= WIDEST_ELEMENT; width++) {
        if (count % width) continue;
        // A wider element must be clearly better, since each column costs a few bytes.
        uint32_t bits = 16 * width;
        for (size_t i = 0; i < count; i += step) {
            uint32_t before = i < width ? 0 : load_component(data, i - width, spec.type);
            bits += 32 - LEADING_ZEROS_32(zigzag_difference(load_component(data, i, spec.type), before) | 1);
        }
        if (bits < least_bits) best = width;
        least_bits = MIN(least_bits, bits);
    }
    return best;
}

static uint32_t forms_worth_trying(const job *work, const element_array *array) {
    float_range range;
    if (array->spec.type != INGOT_FLOAT ||
        !kernels_of(work)->measure_floats(&range, array->data, (size_t)array->count * array->width, 1))
        return 0;
    uint32_t forms = FORM_UNORM8 | FORM_UNORM16 | FORM_SNORM16 | FORM_EXPONENTIAL;
    if (range.min[0] < -1 || range.max[0] > 1) return forms;
    array_rule rule = array->spec.rule;
    if ((rule == RULE_UNIT_VECTORS && array->width == 3) || (rule == RULE_TANGENTS && array->width == 4))
        return forms | FORM_OCTAHEDRAL | FORM_UNIT_SNORM;
    return rule == RULE_FINITE && array->width == 4 ? forms | FORM_QUATERNION : forms;
}

static void use_plain_form(element_encoder *state) {
    const element_array *array = state->array;
    uint32_t size = (uint32_t)component_bytes(array->spec.type);
    state->stored = (stored_array){array->data, size * array->width, array->spec.type, false, MESHOPT_FILTER_NONE};
    state->format = (element_format){size == 4 ? ELEMENTS_OF_WORDS : size - 1, array->width, 0};
}

static bool choose_element_form(job *work, element_encoder *state) {
    const element_array *array = state->array;
    uint32_t forms = forms_worth_trying(work, array);
    stored_array *stored = &state->stored;
    if (forms && !ingot__find_exact_form(work, stored, array->data, array->count, array->width, forms)) return false;
    if (!forms || stored->data == array->data) {
        use_plain_form(state);
        return true;
    }
    int32_t one = stored->type == INGOT_INT8    ? INT8_MAX
                  : stored->type == INGOT_UINT8 ? UINT8_MAX
                  : stored->type == INGOT_INT16 ? INT16_MAX
                                                : UINT16_MAX;
    element_form form = ELEMENTS_OF_FRACTIONS;
    if (stored->filter == MESHOPT_FILTER_EXPONENTIAL) {
        form = ELEMENTS_ON_A_GRID;
        one = (int32_t)load_component(stored->data, 3, INGOT_INT8);
    } else if (stored->filter == MESHOPT_FILTER_OCTAHEDRAL) {
        form = ELEMENTS_OCTAHEDRAL;
        one = (int32_t)load_component(stored->data, 2, stored->type);
    } else if (stored->filter == MESHOPT_FILTER_QUATERNION) {
        form = ELEMENTS_OF_ROTATIONS;
    } else if ((forms & FORM_UNIT_SNORM) && stored->stride == 4 * component_bytes(stored->type) && one != UINT8_MAX &&
               one != UINT16_MAX) {
        form = ELEMENTS_OF_DIRECTIONS;
    }
    state->format = (element_format){form, array->width, one};
    return true;
}

static void read_codes(const element_encoder *state, size_t first, size_t count) {
    const stored_array *stored = &state->stored;
    element_form form = (element_form)state->format.form;
    size_t width = stored->stride / component_bytes(stored->type);
    code_column *codes = state->room->codes;
    for (size_t k = 0; k < width; k++) {
        for (size_t i = 0; i < count; i++)
            codes[k].words[i] = load_component(stored->data, (first + i) * width + k, stored->type);
        for (size_t i = 0; form == ELEMENTS_ON_A_GRID && i < count; i++)
            codes[k].words[i] = ((codes[k].words[i] & 0xffffff) ^ 0x800000) - 0x800000;
    }
    for (size_t i = 0; (form == ELEMENTS_OCTAHEDRAL || form == ELEMENTS_OF_DIRECTIONS) && i < count; i++)
        codes[code_count(state->format) - 1].words[i] = codes[3].integers[i] < 0 ? (uint32_t)NEGATIVE_W : 0;
}

// Sets room->decoded, and tells whether that is what is wanted.
static bool codes_give(const element_encoder *state, const code_column *codes, const uint8_t *wanted, size_t count) {
    code_block *room = state->room;
    for (size_t k = 0; k < code_count(state->format); k++) memcpy(&room->spare[k], &codes[k], count * sizeof(uint32_t));
    ingot__elements_from_codes(room->decoded, room->spare, count, state->format, state->vectors);
    return memcmp(room->decoded, wanted, count * element_bytes(state->format)) == 0;
}

static bool is_decoded_as(const element_encoder *state, const uint8_t *wanted, size_t index) {
    size_t size = element_bytes(state->format);
    return memcmp(state->room->decoded + index * size, wanted + index * size, size) == 0;
}

// The exact form leaves open whether a direction is normalised, and which sign a rotation has.
static bool settle_flags(const element_encoder *state, const uint8_t *wanted, size_t count) {
    code_column *codes = state->room->codes, *flags = &codes[code_count(state->format) - 1];
    if (state->format.form <= ELEMENTS_OF_WORDS || codes_give(state, codes, wanted, count)) return true;
    if (state->format.form < ELEMENTS_OCTAHEDRAL) return false;
    for (size_t i = 0; i < count; i++) {
        if (is_decoded_as(state, wanted, i)) continue;
        flags->words[i] ^= state->format.form == ELEMENTS_OF_ROTATIONS ? NEGATED_ROTATION : NOT_NORMALIZED;
    }
    return codes_give(state, codes, wanted, count);
}

// Several codes may give one direction, so a prediction is right wherever it decodes to the element.
static void subtract_prediction(const element_encoder *state, const uint8_t *wanted, size_t first, size_t count) {
    code_block *room = state->room;
    ingot__nearest_codes(room->predicted, state->array->prediction + first * state->format.width, count, state->format);
    (void)codes_give(state, room->predicted, wanted, count);
    for (size_t i = 0; i < count; i++) {
        bool is_right = is_decoded_as(state, wanted, i);
        for (size_t k = 0; k < code_count(state->format); k++)
            room->codes[k].words[i] = is_right ? 0 : room->codes[k].words[i] - room->predicted[k].words[i];
    }
}

// Returns the end; NULL if the form is not exact after all.
static uint8_t *encode_element_blocks(const element_encoder *state, uint8_t *to) {
    const element_array *array = state->array;
    uint32_t previous[WIDEST_ELEMENT] = {0};
    for (size_t first = 0; first < array->count; first += COLUMN_BLOCK) {
        size_t length = MIN(array->count - first, (size_t)COLUMN_BLOCK);
        const uint8_t *wanted = (const uint8_t *)array->data + first * element_bytes(state->format);
        read_codes(state, first, length);
        if (!settle_flags(state, wanted, length)) return NULL;
        if (array->prediction && can_be_predicted(state->format)) subtract_prediction(state, wanted, first, length);
        for (size_t k = 0; k < code_count(state->format); k++) {
            to = ingot__encode_column(to, state->room->codes[k].words, length, previous[k]);
            previous[k] = state->room->codes[k].words[length - 1];
        }
    }
    return to;
}

bool ingot__encode_elements(job *work, coded_elements *coded, const element_array *array) {
    assert(array->count > 0 && array->width >= 1 && array->width <= WIDEST_ELEMENT);
    element_encoder state = {array, .vectors = work->vectors};
    if (!choose_element_form(work, &state)) return false;
    state.room = ingot__job_workspace(work, sizeof(code_block) + column_bound(array->count) * (array->width + 1));
    if (!state.room) return false;
    uint8_t *start = (uint8_t *)(state.room + 1), *end = encode_element_blocks(&state, start);
    if (!end) {
        use_plain_form(&state);
        end = encode_element_blocks(&state, start);
    }
    size_t size = (size_t)(end - start);
    *coded = (coded_elements){state.format, NEW_COPY(&work->scratch, uint8_t, start, size), size};
    return coded->bytes && job_pace(work, 5 * (uint64_t)array->count * array->width);
}
