// Each form is tried by encoding the values, decoding them as the importer does, and comparing. An attempt ends at the
// first value that differs, so arrays that were never quantized cost next to nothing.
#include "codec/exact_form.h"

#include "base/vector.h"
#include "codec/meshopt_filters.h"

enum {
    DIRECTION_BATCH = 64
};

typedef struct form_attempt {
    const float *values;
    size_t count, width;
    uint8_t *bytes;  // Room for the values as floats.
    stored_array *stored;
    bool vectors;
} form_attempt;

static int32_t nearest_integer(float value) {
    return (int32_t)(value + copysignf(0.5F, value));
}

static void store_code(uint8_t *to, const int32_t *components, size_t count, size_t size) {
    for (size_t k = 0; k < count; k++) {
        if (size == 1) to[k] = (uint8_t)components[k];
        if (size == 2) memcpy(to + 2 * k, &(uint16_t){(uint16_t)components[k]}, 2);
    }
}

static ingot_vec3 snorm_vector(const int32_t components[3], float one) {
    return (ingot_vec3){(float)components[0] / one, (float)components[1] / one, (float)components[2] / one};
}

static ingot_vec3 normalized_as_imported(ingot_vec3 v) {
    double scale = 1 / vec3_length(v);
    return (ingot_vec3){(float)((double)v.x * scale), (float)((double)v.y * scale), (float)((double)v.z * scale)};
}

static bool is_direction(ingot_vec3 decoded, const float *wanted) {
    if (decoded.x == wanted[0] && decoded.y == wanted[1] && decoded.z == wanted[2]) return true;
    decoded = normalized_as_imported(decoded);
    return decoded.x == wanted[0] && decoded.y == wanted[1] && decoded.z == wanted[2];
}

void ingot__octahedral_code(int32_t code[3], const float *v, int32_t one) {
    float sum = MAX(fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2]), FLT_MIN), x = v[0] / sum, y = v[1] / sum;
    code[2] = one;
    code[0] = nearest_integer((v[2] < 0 ? copysignf(1 - fabsf(y), x) : x) * (float)code[2]);
    code[1] = nearest_integer((v[2] < 0 ? copysignf(1 - fabsf(x), y) : y) * (float)code[2]);
}

// At most a batch of them, so that the filter can use its vector kernel.
static void decode_octahedrals(ingot_vec3 *decoded, const int32_t *codes, size_t count, uint32_t bits, bool vectors) {
    int16_t shorts[4 * DIRECTION_BATCH];
    int8_t bytes[4 * DIRECTION_BATCH];
    size_t i = 0;
    if (bits > 8) {
        do shorts[i] = (int16_t)codes[i];
        while (++i < 4 * count);
        ingot__meshopt_unfilter(shorts, count, 4 * sizeof *shorts, MESHOPT_FILTER_OCTAHEDRAL, vectors);
        for (i = 0; i < count; i++)
            decoded[i] = snorm_vector((int32_t[]){shorts[4 * i], shorts[4 * i + 1], shorts[4 * i + 2]}, INT16_MAX);
        return;
    }
    do bytes[i] = (int8_t)codes[i];
    while (++i < 4 * count);
    ingot__meshopt_unfilter(bytes, count, 4 * sizeof *bytes, MESHOPT_FILTER_OCTAHEDRAL, vectors);
    for (i = 0; i < count; i++)
        decoded[i] = snorm_vector((int32_t[]){bytes[4 * i], bytes[4 * i + 1], bytes[4 * i + 2]}, INT8_MAX);
}

// The nearest codes of some directions, four numbers for each, and what those decode to.
typedef struct direction_batch {
    int32_t codes[4 * DIRECTION_BATCH];
    ingot_vec3 decoded[DIRECTION_BATCH];
} direction_batch;

static void round_direction_batch(direction_batch *batch, const float *values, size_t count, size_t width,
                                  uint32_t bits, bool vectors) {
    size_t i = 0;
    do {
        ingot__octahedral_code(batch->codes + 4 * i, values + i * width, (1 << (bits - 1)) - 1);
        batch->codes[4 * i + 3] = 0;
    } while (++i < count);
    decode_octahedrals(batch->decoded, batch->codes, count, bits, vectors);
}

void ingot__snap_directions(float *values, size_t count, size_t width, uint32_t bits, bool vectors) {
    for (size_t first = 0; first < count; first += DIRECTION_BATCH) {
        size_t length = MIN(count - first, (size_t)DIRECTION_BATCH);
        direction_batch batch;
        round_direction_batch(&batch, values + first * width, length, width, bits, vectors);
        for (size_t i = 0; i < length; i++) {
            ingot_vec3 snapped = normalized_as_imported(batch.decoded[i]);
            memcpy(values + (first + i) * width, &snapped, sizeof snapped);
        }
    }
}

// The filter rounds what it decodes, so the code that gave a direction may be a neighbour of its nearest one.
static bool find_octahedral(int32_t code[4], const float *v, uint32_t bits) {
    static const int8_t steps[][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    int32_t nearest[3];
    ingot__octahedral_code(nearest, v, (1 << (bits - 1)) - 1);
    int32_t one = code[2] = nearest[2];
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        code[0] = MIN(MAX(nearest[0] + steps[i][0], -one), one);
        code[1] = MIN(MAX(nearest[1] + steps[i][1], -one), one);
        ingot_vec3 decoded;
        decode_octahedrals(&decoded, code, 1, bits, false);
        if (is_direction(decoded, v)) return true;
    }
    return false;
}

// Normalising may have moved the largest component by a step. The others follow from it.
static bool find_unit_snorm(int32_t code[4], const float *v, uint32_t bits) {
    static const int8_t steps[] = {0, 1, -1};
    int32_t one = (1 << (bits - 1)) - 1;
    float largest = MAX(MAX(fabsf(v[0]), fabsf(v[1])), fabsf(v[2]));
    for (size_t i = 0; i < COUNT_OF(steps) && largest > 0.5F; i++) {
        float scale = (float)MIN(nearest_integer(largest * (float)one) + steps[i], one) / largest;
        for (size_t k = 0; k < 3; k++) code[k] = nearest_integer(v[k] * scale);
        if (is_direction(snorm_vector(code, (float)one), v)) return true;
    }
    return false;
}

static bool try_directions(const form_attempt *attempt, uint32_t bits, meshopt_filter filter) {
    size_t size = bits > 8 ? 2 : 1;
    direction_batch batch;
    for (size_t i = 0; i < attempt->count; i++) {
        const float *v = attempt->values + i * attempt->width;
        int32_t code[4] = {0};
        // The first is tried alone, since most attempts end there.
        bool is_batched = filter == MESHOPT_FILTER_OCTAHEDRAL && i > 0;
        size_t in_batch = (i - 1) % DIRECTION_BATCH;
        if (is_batched && in_batch == 0)
            round_direction_batch(&batch, v, MIN(attempt->count - i, (size_t)DIRECTION_BATCH), attempt->width, bits,
                                  attempt->vectors);
        if (is_batched && is_direction(batch.decoded[in_batch], v)) {
            memcpy(code, batch.codes + 4 * in_batch, sizeof code);
        } else if (!(filter == MESHOPT_FILTER_NONE ? find_unit_snorm : find_octahedral)(code, v, bits)) {
            return false;
        }
        if (attempt->width == 4) code[3] = (v[3] < 0 ? -1 : 1) * (bits > 8 ? INT16_MAX : INT8_MAX);
        store_code(attempt->bytes + 4 * size * i, code, 4, size);
    }
    *attempt->stored = (stored_array){NULL, (uint32_t)(4 * size), bits > 8 ? INGOT_INT16 : INGOT_INT8, true, filter};
    return true;
}

static void encode_quaternion(int16_t code[4], const float *q, size_t omitted, uint32_t bits) {
    int32_t one = (1 << (bits - 1)) - 1;
    float scale = copysignf((float)one / QUATERNION_RANGE, q[omitted]);
    for (size_t k = 0; k < 3; k++)
        code[k] = (int16_t)MIN(MAX(nearest_integer(q[(omitted + 1 + k) % 4] * scale), -one), one);
    code[3] = (int16_t)((one & ~3) | (int32_t)omitted);
}

static void decode_quaternion(float q[4], const int16_t code[4]) {
    int16_t shorts[4] = {code[0], code[1], code[2], code[3]};
    ingot__meshopt_unfilter(shorts, 1, sizeof shorts, MESHOPT_FILTER_QUATERNION, false);
    for (size_t k = 0; k < 4; k++) q[k] = (float)shorts[k] / INT16_MAX;
}

static size_t largest_component(const float *q) {
    size_t largest = 0;
    for (size_t k = 1; k < 4; k++) largest = fabsf(q[k]) > fabsf(q[largest]) ? k : largest;
    return largest;
}

void ingot__snap_rotation(float rotation[4], uint32_t bits) {
    int16_t code[4];
    encode_quaternion(code, rotation, largest_component(rotation), bits);
    decode_quaternion(rotation, code);
}

// Where two components are nearly equal, rounding may have made another one the largest.
static bool find_quaternion(int16_t code[4], const float *q, uint32_t bits) {
    for (size_t i = 0, largest = largest_component(q); i < 4; i++) {
        size_t omitted = (largest + i) % 4;
        float decoded[4], sign = copysignf(1, q[omitted]);
        encode_quaternion(code, q, omitted, bits);
        decode_quaternion(decoded, code);
        bool is_equal = true;
        for (size_t k = 0; k < 4; k++) is_equal &= decoded[k] == sign * q[k];
        if (is_equal) return true;
    }
    return false;
}

static bool try_quaternions(const form_attempt *attempt, uint32_t bits) {
    for (size_t i = 0; i < attempt->count; i++) {
        if (!find_quaternion((int16_t *)attempt->bytes + 4 * i, attempt->values + 4 * i, bits)) return false;
    }
    *attempt->stored = (stored_array){NULL, 8, INGOT_INT16, true, MESHOPT_FILTER_QUATERNION};
    return true;
}

typedef struct integer_form {
    uint32_t form;
    ingot_component_type type;
    float one, min, max;  // The integer that stands for 1, and the range of the values.
} integer_form;

static const integer_form INTEGER_FORMS[] = {
    {FORM_UINT8, INGOT_UINT8, 1, 0, UINT8_MAX},         {FORM_UNORM8, INGOT_UINT8, UINT8_MAX, 0, 1},
    {FORM_INT16, INGOT_INT16, 1, INT16_MIN, INT16_MAX}, {FORM_UINT16, INGOT_UINT16, 1, 0, UINT16_MAX},
    {FORM_UNORM16, INGOT_UINT16, UINT16_MAX, 0, 1},     {FORM_SNORM16, INGOT_INT16, INT16_MAX, -1, 1}};

static bool try_integers(const form_attempt *attempt, const integer_form *form, bool is_padded) {
    size_t size = form->type == INGOT_UINT8 ? 1 : 2, stride = align_up(size * attempt->width, is_padded ? 4 : 1);
    for (size_t i = 0; i < attempt->count; i++) {
        int32_t code[16] = {0};
        for (size_t k = 0; k < attempt->width; k++) {
            float value = attempt->values[i * attempt->width + k];
            if (!(value >= form->min && value <= form->max)) return false;
            code[k] = nearest_integer(value * form->one);
            if ((float)code[k] / form->one != value) return false;
        }
        store_code(attempt->bytes + i * stride, code, stride / size, size);
    }
    *attempt->stored = (stored_array){NULL, (uint32_t)stride, form->type, form->one != 1, MESHOPT_FILTER_NONE};
    return true;
}

// One exponent serves all values: the largest at which each is whole. The filter allows -100 to 100.
static bool try_exponential(const form_attempt *attempt) {
    size_t count = attempt->count * attempt->width;
    int32_t exponent = 100;
    float scale = 0x1p-100F, largest = 0;
    for (size_t i = 0; i < count; i++) {
        float value = fabsf(attempt->values[i]);
        largest = MAX(largest, value);
        for (;; exponent--) {
            if (exponent < -100 || largest * scale >= 0x1p23F) return false;
            int32_t mantissa = (int32_t)(value * scale);
            if ((float)mantissa == value * scale && (mantissa != 0 || value == 0)) break;
            scale *= 2;
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t mantissa = (uint32_t)(int32_t)(attempt->values[i] * scale);
        ((uint32_t *)attempt->bytes)[i] = (uint32_t)exponent << 24 | (mantissa & 0xffffff);
    }
    attempt->stored->filter = MESHOPT_FILTER_EXPONENTIAL;
    return true;
}

static bool try_forms(const form_attempt *attempt, uint32_t forms) {
    // The usual precision comes first, so that short arrays which fit several agree with their neighbours.
    static const uint8_t direction_bits[] = {8, 7, 6, 5, 4, 9, 10, 11, 12, 13, 14, 15, 16};
    static const uint8_t rotation_bits[] = {12, 13, 14, 15, 16, 11, 10, 9, 8, 7, 6, 5, 4};
    for (size_t i = 0; (forms & FORM_OCTAHEDRAL) && i < COUNT_OF(direction_bits); i++) {
        if (try_directions(attempt, direction_bits[i], MESHOPT_FILTER_OCTAHEDRAL)) return true;
    }
    for (uint32_t bits = 8; (forms & FORM_UNIT_SNORM) && bits <= 16; bits += 8) {
        if (try_directions(attempt, bits, MESHOPT_FILTER_NONE)) return true;
    }
    for (size_t i = 0; (forms & FORM_QUATERNION) && i < COUNT_OF(rotation_bits); i++) {
        if (try_quaternions(attempt, rotation_bits[i])) return true;
    }
    for (const integer_form *form = INTEGER_FORMS; form < INTEGER_FORMS + COUNT_OF(INTEGER_FORMS); form++) {
        if ((forms & form->form) && try_integers(attempt, form, forms & FORM_PADDED)) return true;
    }
    return (forms & FORM_EXPONENTIAL) && try_exponential(attempt);
}

bool ingot__find_exact_form(job *work, stored_array *stored, const float *values, uint32_t count, uint32_t width,
                            uint32_t forms) {
    assert(width >= 1 && width <= 16);
    *stored = (stored_array){values, width * (uint32_t)sizeof(float), INGOT_FLOAT, false, MESHOPT_FILTER_NONE};
    if ((forms & ~(uint32_t)FORM_PADDED) == 0) return true;
    form_attempt attempt = {values, count,        width, ingot__job_workspace(work, (uint64_t)count * stored->stride),
                            stored, work->vectors};
    if (!attempt.bytes) return false;
    if (try_forms(&attempt, forms))
        stored->data = ingot__arena_copy(&work->result, attempt.bytes, count, stored->stride);
    return stored->data && job_pace(work, 5 * (uint64_t)count * width);
}
