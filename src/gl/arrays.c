#include "gl/arrays.h"

#include <stdlib.h>

typedef struct span {
    const void *data;
    size_t size, offset;
} span;

void ingot__gl_add_array(ingot_gl *gl, array_buffer *buffer, const void *data, size_t size) {
    span *added = data ? ingot__gl_append(gl, &buffer->spans, 1, sizeof *added) : NULL;
    if (added) *added = (span){data, size, 0};
}

static int compare_spans(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const span *)a)->data, second = (uintptr_t)((const span *)b)->data;
    return (first > second) - (first < second);
}

void ingot__gl_place_arrays(array_buffer *buffer) {
    span *spans = buffer->spans.items;
    size_t count = 0;
    if (spans) qsort(spans, buffer->spans.count, sizeof *spans, compare_spans);
    for (size_t i = 0; spans && i < buffer->spans.count; i++) {
        if (count == 0 || spans[i].data != spans[count - 1].data)
            spans[count++] = spans[i];
        else if (spans[i].size > spans[count - 1].size)
            spans[count - 1].size = spans[i].size;
    }
    buffer->spans.count = count;
    for (size_t i = 0; i < count; i++) {
        spans[i].offset = buffer->size;
        buffer->size += (spans[i].size + 3) / 4 * 4;
    }
}

void ingot__gl_upload_arrays(ingot_gl *gl, array_buffer *buffer) {
    const span *spans = buffer->spans.items;
    gl->CreateBuffers(1, &buffer->name);
    ingot__gl_fill(gl, buffer->name, NULL, buffer->size, GL_STATIC_DRAW);
    for (size_t i = 0; i < buffer->spans.count; i++) {
        gl->NamedBufferSubData(buffer->name, (GLintptr)spans[i].offset, (GLsizeiptr)spans[i].size, spans[i].data);
    }
}

size_t ingot__gl_array_offset(const array_buffer *buffer, const void *data) {
    const span *found =
        bsearch(&(span){.data = data}, buffer->spans.items, buffer->spans.count, sizeof *found, compare_spans);
    return found->offset;
}

void ingot__gl_delete_arrays(ingot_gl *gl, array_buffer *buffer) {
    gl->DeleteBuffers(1, &buffer->name);
    ingot__gl_release(gl, buffer->spans.items);
}
