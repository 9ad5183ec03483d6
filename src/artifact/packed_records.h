// The records of a compressed artifact. A section of them is stored as a table of columns, whatever its fields are, and
// the matrices and boxes that follow from other fields are left out.
#ifndef INGOT_ARTIFACT_PACKED_RECORDS_H
#define INGOT_ARTIFACT_PACKED_RECORDS_H

#include "artifact/format.h"

// Appends the bytes of the section that stands for these records.
bool ingot__pack_records(job *work, list *bytes, const void *records, uint32_t count, uint32_t record_size);

// Gives the file new sections, in scratch memory, with those that were packed as they are in format 1. Only the
// sections of a model's records have blocks afterwards, and none has checksums.
bool ingot__unpack_records(job *work, artifact *file);

// A copy of the model, in scratch memory, in which each matrix and box that opening can work out is all infinity.
const ingot_model *ingot__omit_derived_fields(job *work, const ingot_model *model);

// Undoes that, in a model that has not been checked yet. What cannot be worked out stays, for the checker to refuse.
void ingot__restore_derived_fields(ingot_model *model, const array_region *region);

#endif
