// One GPU buffer for many of a model's arrays. An array that several primitives share is stored once.
#ifndef INGOT_GL_ARRAYS_H
#define INGOT_GL_ARRAYS_H

#include "gl/context.h"

typedef struct array_buffer {
    GLuint name;
    keyed_list spans;  // By the array's address.
    size_t size;
} array_buffer;

// Notes an array, unless it is NULL. It may set the job's error.
void ingot__gl_add_array(job *work, array_buffer *buffer, const void *data, size_t size);
// Gives each noted array its place, and sets the buffer's size.
void ingot__gl_place_arrays(array_buffer *buffer);
void ingot__gl_upload_arrays(ingot_gl *gl, array_buffer *buffer);
// Where a placed array is, in bytes: a multiple of 4.
size_t ingot__gl_array_offset(const array_buffer *buffer, const void *data);

#endif
