// Turns codes into elements. The loops run down the columns of a block, so that the compiler vectorises them. Files
// depend on every bit that this gives: the operations and their order can never change.
#include <math.h>

#include "artifact/elements.h"
#include "codec/exact_form.h"
#include "codec/meshopt_filters.h"

bool ingot__element_format_is_sound(element_format format) {
    if (format.form >= ELEMENT_FORM_COUNT || format.width - 1 >= WIDEST_ELEMENT) return false;
    switch (format.form) {
    case ELEMENTS_ON_A_GRID: return format.parameter >= -100 && format.parameter <= 100;
    case ELEMENTS_OF_FRACTIONS: return format.parameter > 0;
    case ELEMENTS_OCTAHEDRAL:
    case ELEMENTS_OF_DIRECTIONS:
        return (format.width == 3 || format.width == 4) && format.parameter > 0 && format.parameter <= INT16_MAX;
    case ELEMENTS_OF_ROTATIONS: return format.width == 4;
    default: return true;
    }
}

static float power_of_two(int32_t exponent) {
    return load_float(&(uint32_t){(uint32_t)(exponent + 127) << 23});
}

// Undoes a meshopt filter on the first three columns and a fourth, whose low 16 bits are signed numbers.
ALWAYS_INLINE void unfilter_wide_codes(code_column *columns, size_t count, meshopt_filter filter, bool vectors) {
    int16_t quads[4 * COLUMN_BLOCK];
    size_t i = 0;
    do {
        UNROLLED for (size_t k = 0; k < 4; k++) quads[4 * i + k] = (int16_t)columns[k].words[i];
    } while (++i < count);
    ingot__meshopt_unfilter(quads, count, 4 * sizeof *quads, filter, vectors);
    for (i = 0; i < count; i++) {
        UNROLLED for (size_t k = 0; k < 4; k++) columns[k].integers[i] = quads[4 * i + k];
    }
}

// Leaves the columns as those of ELEMENTS_OF_DIRECTIONS, and returns the code that then stands for 1.
ALWAYS_INLINE int32_t unfold_octahedral_codes(code_column *columns, size_t count, int32_t one, bool vectors) {
    code_column *x = columns, *y = x + 1, *z = x + 2, *flags = x + 3;
    memcpy(flags, z, count * sizeof(uint32_t));
    if (one > INT8_MAX) {
        for (size_t i = 0; i < count; i++) z->integers[i] = one;
        unfilter_wide_codes(columns, count, MESHOPT_FILTER_OCTAHEDRAL, vectors);
        return INT16_MAX;
    }
    for (size_t i = 0; i < count; i++)
        z->words[i] = (x->words[i] & 0xff) | (y->words[i] & 0xff) << 8 | (uint32_t)one << 16;
    ingot__meshopt_unfilter(z, count, 4, MESHOPT_FILTER_OCTAHEDRAL, vectors);
    for (size_t i = 0; i < count; i++) {
        uint32_t quad = z->words[i];
        UNROLLED for (size_t k = 0; k < 3; k++) columns[k].integers[i] =
            (int32_t)((quad >> 8 * k & 0xff) ^ 0x80) - 0x80;
    }
    return INT8_MAX;
}

// As an import reads and normalises them.
ALWAYS_INLINE void expand_direction_codes(code_column *columns, size_t count, int32_t one) {
    for (size_t i = 0; i < count; i++) {
        double v[3];
        UNROLLED for (size_t k = 0; k < 3; k++) v[k] = (float)columns[k].integers[i] / (float)one;
        int32_t flags = columns[3].integers[i];
        double is_kept = (double)(flags & NOT_NORMALIZED) / NOT_NORMALIZED;
        double scale = 1 / sqrt((v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) * (1 - is_kept) + is_kept);
        UNROLLED for (size_t k = 0; k < 3; k++) columns[k].floats[i] = (float)(v[k] * scale);
        columns[3].floats[i] = (float)(1 - 2 * (flags & NEGATIVE_W));
    }
}

ALWAYS_INLINE void expand_rotation_codes(code_column *columns, size_t count, bool vectors) {
    code_column *signs = columns + 4;
    for (size_t i = 0; i < count; i++) signs->integers[i] = columns[3].words[i] & NEGATED_ROTATION ? -1 : 1;
    unfilter_wide_codes(columns, count, MESHOPT_FILTER_QUATERNION, vectors);
    for (size_t i = 0; i < count; i++) {
        UNROLLED for (size_t k = 0; k < 4; k++) columns[k].floats[i] =
            (float)(columns[k].integers[i] * signs->integers[i]) / INT16_MAX;
    }
}

// Called with constants for the usual shapes.
ALWAYS_INLINE void interleave_columns(uint8_t *restrict to, const code_column *restrict columns, size_t count,
                                      size_t width, size_t size) {
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < width; k++) {
            uint32_t word = columns[k].words[i];
            uint16_t half = (uint16_t)word;
            if (size == 1) to[i * width + k] = (uint8_t)word;
            if (size == 2) memcpy(to + 2 * (i * width + k), &half, 2);
            if (size == 4) memcpy(to + 4 * (i * width + k), &word, 4);
        }
    }
}

ALWAYS_INLINE void expand_codes(void *elements, code_column *columns, size_t count, element_format format,
                                bool vectors) {
    int32_t one = format.parameter;
    if (format.form == ELEMENTS_OCTAHEDRAL) one = unfold_octahedral_codes(columns, count, one, vectors);
    if (format.form == ELEMENTS_OCTAHEDRAL || format.form == ELEMENTS_OF_DIRECTIONS)
        expand_direction_codes(columns, count, one);
    if (format.form == ELEMENTS_OF_ROTATIONS) expand_rotation_codes(columns, count, vectors);
    for (code_column *column = columns; column < columns + format.width; column++) {
        if (format.form == ELEMENTS_ON_A_GRID) {
            float step = power_of_two(format.parameter);
            for (size_t i = 0; i < count; i++) column->floats[i] = (float)column->integers[i] * step;
        } else if (format.form == ELEMENTS_OF_FRACTIONS) {
            for (size_t i = 0; i < count; i++) column->floats[i] = (float)column->integers[i] / (float)one;
        }
    }
    if (format.form == ELEMENTS_OF_BYTES) {
        interleave_columns(elements, columns, count, format.width, 1);
    } else if (format.form == ELEMENTS_OF_SHORTS) {
        if (format.width == 4) interleave_columns(elements, columns, count, 4, 2);
        if (format.width != 4) interleave_columns(elements, columns, count, format.width, 2);
    } else {
        switch (format.width) {
        case 1: memcpy(elements, columns, 4 * count); break;
        case 2: interleave_columns(elements, columns, count, 2, 4); break;
        case 3: interleave_columns(elements, columns, count, 3, 4); break;
        case 4: interleave_columns(elements, columns, count, 4, 4); break;
        default: interleave_columns(elements, columns, count, format.width, 4);
        }
    }
}

#ifdef HAVE_X86_KERNELS
static TARGET_AVX2 void expand_codes_avx2(void *elements, code_column *columns, size_t count, element_format format) {
    expand_codes(elements, columns, count, format, true);
}
#endif

void ingot__elements_from_codes(void *elements, code_column *columns, size_t count, element_format format,
                                bool vectors) {
    assert(count > 0 && count <= COLUMN_BLOCK);
#ifdef HAVE_X86_KERNELS
    if (vectors) {
        expand_codes_avx2(elements, columns, count, format);
        return;
    }
#endif
    expand_codes(elements, columns, count, format, vectors);
}

void ingot__nearest_codes(code_column *columns, const float *values, size_t count, element_format format) {
    assert(can_be_predicted(format));
    for (size_t i = 0; i < count; i++, values += format.width) {
        if (format.form == ELEMENTS_OCTAHEDRAL) {
            int32_t code[3];
            ingot__octahedral_code(code, values, format.parameter);
            for (size_t k = 0; k < 3; k++) columns[k].integers[i] = k < 2 ? code[k] : 0;
            continue;
        }
        for (size_t k = 0; k < format.width; k++) {
            columns[k].floats[i] = values[k] + 0.0F;
            if (format.form != ELEMENTS_ON_A_GRID) continue;
            float steps = values[k] * power_of_two(-format.parameter);
            columns[k].integers[i] = fabsf(steps) < 0x1p23F ? (int32_t)(steps + copysignf(0.5F, steps)) : 0;
        }
    }
}

bool ingot__decode_elements(column_reader *in, void *elements, size_t count, element_format format, bool is_predicted,
                            code_column *columns) {
    assert(!is_predicted || format.width <= 4);
    code_column *predicted = columns + WIDEST_ELEMENT;
    uint32_t previous[WIDEST_ELEMENT] = {0};
    for (size_t first = 0; first < count; first += COLUMN_BLOCK) {
        size_t length = MIN(count - first, (size_t)COLUMN_BLOCK);
        void *values = (uint8_t *)elements + first * element_bytes(format);
        if (is_predicted) ingot__nearest_codes(predicted, values, length, format);
        for (size_t k = 0; k < code_count(format); k++) {
            if (!ingot__decode_column(in, columns[k].words, length, previous[k])) return false;
            previous[k] = columns[k].words[length - 1];
            for (size_t i = 0; is_predicted && i < length; i++) columns[k].words[i] += predicted[k].words[i];
        }
        ingot__elements_from_codes(values, columns, length, format, in->vectors);
    }
    return true;
}
