// Reads Radiance's .hdr files (Ward, "Real Pixels") a row at a time, so that a large one needs little memory.
#ifndef INGOT_GL_RADIANCE_H
#define INGOT_GL_RADIANCE_H

#include "gl/context.h"

typedef struct radiance_file {
    const uint8_t *next, *end;
    uint32_t width, height, rows_read;
    bool starts_at_bottom, starts_at_right;
    uint8_t (*encoded)[4];  // One row.
    ingot_vec3 *row;        // The same decoded, from left to right.
} radiance_file;

// These return false after setting the job's error.
bool ingot__gl_open_radiance(job *work, radiance_file *file, const uint8_t *data, size_t size);
// Fills `file->row` with the file's next row, and says how far that is from the top.
bool ingot__gl_read_radiance_row(job *work, radiance_file *file, uint32_t *y);

#endif
