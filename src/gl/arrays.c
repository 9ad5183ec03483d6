// Lays arrays out one after another in a buffer, and finds each again by its address.
#include "gl/arrays.h"

typedef struct span {
    const void *data;
    size_t size, offset;
} span;

void ingot__gl_add_array(job *work, array_buffer *buffer, const void *data, size_t size) {
    span *known = data ? KEYED_ITEM(&work->result, &buffer->spans, span, &data, sizeof data, NULL) : NULL;
    if (known) *known = (span){data, MAX(known->size, size), 0};
}

void ingot__gl_place_arrays(array_buffer *buffer) {
    span *spans = buffer->spans.list.items;
    for (size_t i = 0; i < buffer->spans.list.count; i++) {
        spans[i].offset = buffer->size;
        buffer->size += (spans[i].size + 3) / 4 * 4;
    }
}

void ingot__gl_upload_arrays(ingot_gl *gl, array_buffer *buffer) {
    const span *spans = buffer->spans.list.items;
    gl->CreateBuffers(1, &buffer->name);
    ingot__gl_fill(gl, buffer->name, NULL, buffer->size, GL_STATIC_DRAW);
    for (size_t i = 0; i < buffer->spans.list.count; i++) {
        gl->NamedBufferSubData(buffer->name, (GLintptr)spans[i].offset, (GLsizeiptr)spans[i].size, spans[i].data);
    }
}

size_t ingot__gl_array_offset(const array_buffer *buffer, const void *data) {
    uint32_t index = ingot__table_find(&buffer->spans.index_by_key, &data, sizeof data);
    assert(index != INGOT_NONE);
    return ((const span *)buffer->spans.list.items)[index].offset;
}
