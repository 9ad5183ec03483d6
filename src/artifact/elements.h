// The elements of an array in a compressed artifact. Each component becomes a small integer, its code, from which the
// same bits come back, and the codes are stored as columns. Where the array can be predicted, only what the codes
// differ by from those of the prediction is stored.
#ifndef INGOT_ARTIFACT_ELEMENTS_H
#define INGOT_ARTIFACT_ELEMENTS_H

#include "base/job.h"
#include "codec/columns.h"
#include "model/schema/fields.h"

// The numbers are on disk. All but the first three give floats.
typedef enum element_form {
    ELEMENTS_OF_BYTES,
    ELEMENTS_OF_SHORTS,
    ELEMENTS_OF_WORDS,
    ELEMENTS_ON_A_GRID,     // The code times 2 to the parameter.
    ELEMENTS_OF_FRACTIONS,  // The code over the parameter.
    // For the rest, the last code has flags. For the next two, the parameter is the code that stands for 1.
    ELEMENTS_OCTAHEDRAL,
    ELEMENTS_OF_DIRECTIONS,
    ELEMENTS_OF_ROTATIONS,
    ELEMENT_FORM_COUNT
} element_form;

enum {
    WIDEST_ELEMENT = 16,
    // The last code of a direction.
    NEGATIVE_W = 0x1,
    NOT_NORMALIZED = 0x2,
    // That of a rotation, above what its filter has there.
    NEGATED_ROTATION = 0x10000
};

// Laid out as on disk.
typedef struct element_format {
    uint32_t form, width;  // The width counts components.
    int32_t parameter;
} element_format;

// One code of each element of a block, and later one component.
typedef union code_column {
    uint32_t words[COLUMN_BLOCK];
    int32_t integers[COLUMN_BLOCK];
    float floats[COLUMN_BLOCK];
} code_column;

static inline size_t element_bytes(element_format format) {
    return (size_t)format.width << MIN(format.form, (uint32_t)ELEMENTS_OF_WORDS);
}

static inline size_t code_count(element_format format) {
    return format.form == ELEMENTS_OCTAHEDRAL ? 3 : format.form == ELEMENTS_OF_DIRECTIONS ? 4 : format.width;
}

static inline bool can_be_predicted(element_format format) {
    return format.form == ELEMENTS_OF_WORDS || format.form == ELEMENTS_ON_A_GRID || format.form == ELEMENTS_OCTAHEDRAL;
}

bool ingot__element_format_is_sound(element_format format);

// Turns a block of codes into elements, and spoils the columns, of which there are WIDEST_ELEMENT.
void ingot__elements_from_codes(void *elements, code_column *columns, size_t count, element_format format,
                                bool vectors);

// The codes of a block of finite floats, for a format that can be predicted.
void ingot__nearest_codes(code_column *columns, const float *values, size_t count, element_format format);

// With `is_predicted`, `elements` holds the prediction. `columns` is working memory for WIDEST_ELEMENT + 4 of them.
// False if the bytes run out.
bool ingot__decode_elements(column_reader *in, void *elements, size_t count, element_format format, bool is_predicted,
                            code_column *columns);

typedef struct element_array {
    const void *data;  // No float is a negative zero.
    uint32_t count, width;
    array_spec spec;          // For its type and its rule.
    const float *prediction;  // May be NULL. It is used only if the format that comes out can be predicted.
} element_array;

typedef struct coded_elements {
    element_format format;
    const uint8_t *bytes;  // In scratch memory.
    size_t size;
} coded_elements;

// Finds the shortest form that is exact. Uses the job's workspace.
bool ingot__encode_elements(job *work, coded_elements *coded, const element_array *array);

// The width at which neighbouring elements are most alike. So any array that the field table describes compresses
// well, whatever it means.
uint32_t ingot__guess_element_width(const void *data, array_spec spec);

#endif
