// Finds the smallest of glTF's number formats and meshopt filters from which an array reads back as the same floats.
// So a writer needs no record of how a model was quantized, and never loses precision itself.
#ifndef INGOT_CODEC_EXACT_FORM_H
#define INGOT_CODEC_EXACT_FORM_H

#include "codec/mesh_codecs.h"

// They are tried in this order.
enum {
    FORM_OCTAHEDRAL = 0x1,  // For normals and tangents, like the next. A reader may normalise what it decodes.
    FORM_UNIT_SNORM = 0x2,
    FORM_QUATERNION = 0x4,  // A rotation may read back as its negative.
    FORM_UINT8 = 0x8,
    FORM_UNORM8 = 0x10,
    FORM_INT16 = 0x20,
    FORM_UINT16 = 0x40,
    FORM_UNORM16 = 0x80,
    FORM_SNORM16 = 0x100,
    FORM_EXPONENTIAL = 0x200,  // Whole multiples of one power of two.
    FORM_PADDED = 0x400        // No form: elements are padded to a multiple of four bytes, as vertices must be.
};

typedef struct stored_array {
    const void *data;  // With the filter still to be undone.
    uint32_t stride;
    ingot_component_type type;
    bool normalized;
    meshopt_filter filter;
} stored_array;

// Gives the floats themselves if none of `forms` is exact, else data in the job's result. Uses the job's workspace.
bool ingot__find_exact_form(job *work, stored_array *stored, const float *values, uint32_t count, uint32_t width,
                            uint32_t forms);

// The nearest input of the octahedral filter, in which `one` stands for 1. Compressed artifacts depend on its bits.
void ingot__octahedral_code(int32_t code[3], const float *v, int32_t one);

// These move unit vectors, which start every `width` floats, or a rotation to the values that their filters give with 4
// to 16 bits. The rotation's largest component becomes positive. It has an exact form with up to 14 bits.
void ingot__snap_directions(float *values, size_t count, size_t width, uint32_t bits, bool vectors);
void ingot__snap_rotation(float rotation[4], uint32_t bits);

#endif
