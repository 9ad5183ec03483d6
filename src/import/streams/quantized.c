// Converts integers to floats straight from their view, whatever its stride, and normalises directions in doubles.
#include "import/streams/quantized.h"

#include <float.h>

#include "gltf/storage/storage.h"
#include "import/streams/streams.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>

#define QUANTIZED_STEP ALWAYS_INLINE TARGET_AVX2

// The first eight components of `packed`. Only a division rounds as the specification's formula does.
QUANTIZED_STEP __m256 eight_floats(__m128i packed, ingot_component_type type, bool normalized) {
    __m256 values = _mm256_cvtepi32_ps(type == INGOT_INT8    ? _mm256_cvtepi8_epi32(packed)
                                       : type == INGOT_UINT8 ? _mm256_cvtepu8_epi32(packed)
                                       : type == INGOT_INT16 ? _mm256_cvtepi16_epi32(packed)
                                                             : _mm256_cvtepu16_epi32(packed));
    if (!normalized) return values;
    float highest = type == INGOT_INT8    ? INT8_MAX
                    : type == INGOT_UINT8 ? UINT8_MAX
                    : type == INGOT_INT16 ? INT16_MAX
                                          : UINT16_MAX;
    return _mm256_max_ps(_mm256_div_ps(values, _mm256_set1_ps(highest)), _mm256_set1_ps(-1));
}

QUANTIZED_STEP size_t dequantize_as(float *floats, const doc_accessor *accessor, ingot_component_type type,
                                    bool normalized) {
    const uint8_t *data = accessor->data;
    size_t size = component_size(type), width = accessor->width, stride = accessor->stride, done = 0;
    if (stride == width * size) {
        for (size_t count = width * accessor->count; done + 8 <= count; done += 8) {
            const void *next = data + done * size;
            __m128i packed = size == 1 ? _mm_loadl_epi64(next) : _mm_loadu_si128(next);
            _mm256_storeu_ps(floats + done, eight_floats(packed, type, normalized));
        }
        return done / width;
    }
    // Two elements at a time, each read and written as four components. The three that follow make room for that.
    for (size_t count = accessor->count; done + 2 + 3 <= count; done += 2, data += 2 * stride) {
        __m128i packed = size == 1 ? _mm_setr_epi32((int32_t)load_u32(data), (int32_t)load_u32(data + stride), 0, 0)
                                   : _mm_unpacklo_epi64(_mm_loadl_epi64((const void *)data),
                                                        _mm_loadl_epi64((const void *)(data + stride)));
        __m256 pair = eight_floats(packed, type, normalized);
        _mm_storeu_ps(floats + done * width, _mm256_castps256_ps128(pair));
        _mm_storeu_ps(floats + (done + 1) * width, _mm256_extractf128_ps(pair, 1));
    }
    return done;
}

static TARGET_AVX2 size_t dequantize_wide(float *floats, const doc_accessor *accessor, bool normalized) {
    switch (accessor->component_type) {
    case INGOT_INT8: return dequantize_as(floats, accessor, INGOT_INT8, normalized);
    case INGOT_UINT8: return dequantize_as(floats, accessor, INGOT_UINT8, normalized);
    case INGOT_INT16: return dequantize_as(floats, accessor, INGOT_INT16, normalized);
    default: return dequantize_as(floats, accessor, INGOT_UINT16, normalized);
    }
}

// Of four normals, in the order 0 3 2 1. The rows are their twelve components as they lie.
QUANTIZED_STEP __m256d squared_normal_lengths(const __m256d rows[3]) {
    __m256d a = _mm256_mul_pd(rows[0], rows[0]), b = _mm256_mul_pd(rows[1], rows[1]);
    __m256d c = _mm256_mul_pd(rows[2], rows[2]);
    __m256d x = _mm256_blend_pd(_mm256_blend_pd(a, b, 4), c, 2), y = _mm256_blend_pd(_mm256_blend_pd(b, c, 4), a, 2);
    __m256d z = _mm256_blend_pd(_mm256_blend_pd(c, a, 4), b, 2);
    return _mm256_add_pd(_mm256_add_pd(x, _mm256_permute4x64_pd(y, _MM_SHUFFLE(0, 3, 2, 1))),
                         _mm256_permute4x64_pd(z, _MM_SHUFFLE(1, 0, 3, 2)));
}

// Of four tangents, in order. NaN for one whose sign is not +1 or -1.
QUANTIZED_STEP __m256d squared_tangent_lengths(const __m256d rows[4]) {
    __m256d squares[4];
    UNROLLED for (size_t i = 0; i < 4; i++) squares[i] = _mm256_mul_pd(rows[i], rows[i]);
    __m256d xz01 = _mm256_unpacklo_pd(squares[0], squares[1]), yw01 = _mm256_unpackhi_pd(squares[0], squares[1]);
    __m256d xz23 = _mm256_unpacklo_pd(squares[2], squares[3]), yw23 = _mm256_unpackhi_pd(squares[2], squares[3]);
    __m256d sum = _mm256_add_pd(_mm256_permute2f128_pd(xz01, xz23, 0x20), _mm256_permute2f128_pd(yw01, yw23, 0x20));
    __m256d has_bad_sign = _mm256_cmp_pd(_mm256_permute2f128_pd(yw01, yw23, 0x31), _mm256_set1_pd(1), _CMP_NEQ_UQ);
    return _mm256_or_pd(_mm256_add_pd(sum, _mm256_permute2f128_pd(xz01, xz23, 0x31)), has_bad_sign);
}

// The factor for each component of a row, from those of the four vectors.
QUANTIZED_STEP __m256d factors_of_row(__m256d factors, size_t row, size_t width) {
    if (width == 3) {
        return row == 0   ? _mm256_permute4x64_pd(factors, _MM_SHUFFLE(3, 0, 0, 0))
               : row == 1 ? _mm256_permute4x64_pd(factors, _MM_SHUFFLE(2, 2, 3, 3))
                          : _mm256_permute4x64_pd(factors, _MM_SHUFFLE(1, 1, 1, 2));
    }
    __m256d own = row == 0   ? _mm256_permute4x64_pd(factors, 0x00)
                  : row == 1 ? _mm256_permute4x64_pd(factors, 0x55)
                  : row == 2 ? _mm256_permute4x64_pd(factors, 0xaa)
                             : _mm256_permute4x64_pd(factors, 0xff);
    return _mm256_blend_pd(own, _mm256_set1_pd(1), 8);
}

QUANTIZED_STEP size_t normalize_groups(length_repairs *repairs, float *vectors, size_t count, size_t width) {
    const __m256d one = _mm256_set1_pd(1);
    __m128 worst = _mm_set1_ps(repairs->worst);
    size_t done = 0, repaired = 0;
    for (; done + 4 <= count; done += 4, vectors += 4 * width) {
        __m256d rows[4];
        UNROLLED for (size_t i = 0; i < 4; i++) rows[i] =
            i < width ? _mm256_cvtps_pd(_mm_loadu_ps(vectors + 4 * i)) : one;
        __m256d squared = width == 3 ? squared_normal_lengths(rows) : squared_tangent_lengths(rows);
        // The upper bound keeps each deviation within the range of floats.
        __m256d is_usable = _mm256_and_pd(_mm256_cmp_pd(squared, _mm256_setzero_pd(), _CMP_GT_OQ),
                                          _mm256_cmp_pd(squared, _mm256_set1_pd((double)FLT_MAX), _CMP_LE_OQ));
        if (UNLIKELY(_mm256_movemask_pd(is_usable) != 15)) break;
        __m256d lengths = _mm256_sqrt_pd(squared), factors = _mm256_div_pd(one, lengths);
        UNROLLED for (size_t i = 0; i < width; i++) {
            _mm_storeu_ps(vectors + 4 * i, _mm256_cvtpd_ps(_mm256_mul_pd(rows[i], factors_of_row(factors, i, width))));
        }
        __m128 deviations = _mm_andnot_ps(_mm_set1_ps(-0.0F), _mm256_cvtpd_ps(_mm256_sub_pd(lengths, one)));
        int are_off = _mm_movemask_ps(_mm_cmpgt_ps(deviations, _mm_set1_ps(UNIT_LENGTH_ROUNDING)));
        repaired += (size_t)_mm_popcnt_u32((unsigned)are_off);
        worst = _mm_max_ps(worst, deviations);
    }
    worst = _mm_max_ps(worst, _mm_movehl_ps(worst, worst));
    *repairs = (length_repairs){repairs->count + repaired, _mm_cvtss_f32(_mm_max_ss(worst, _mm_movehdup_ps(worst)))};
    return done;
}

static TARGET_AVX2 size_t normalize_wide(length_repairs *repairs, float *vectors, size_t count, size_t width) {
    return width == 3 ? normalize_groups(repairs, vectors, count, 3) : normalize_groups(repairs, vectors, count, 4);
}

size_t ingot__dequantize_start(const job *work, float *floats, const doc_accessor *accessor, bool normalized) {
    assert(accessor->data && !accessor->sparse && accessor->component_type < INGOT_UINT32);
    assert(accessor->type <= TYPE_VEC4);
    return work->vectors ? dequantize_wide(floats, accessor, normalized) : 0;
}

size_t ingot__normalize_start(const job *work, length_repairs *repairs, float *vectors, size_t count, size_t width) {
    assert(width == 3 || width == 4);
    return work->vectors ? normalize_wide(repairs, vectors, count, width) : 0;
}

#else

size_t ingot__dequantize_start(const job *work, float *floats, const doc_accessor *accessor, bool normalized) {
    (void)work, (void)floats, (void)accessor, (void)normalized;
    return 0;
}

size_t ingot__normalize_start(const job *work, length_repairs *repairs, float *vectors, size_t count, size_t width) {
    (void)work, (void)repairs, (void)vectors, (void)count, (void)width;
    return 0;
}

#endif
