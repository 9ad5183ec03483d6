// Gives the document's buffers, views and accessors their bytes, and checks every span.
#ifndef INGOT_GLTF_STORAGE_STORAGE_H
#define INGOT_GLTF_STORAGE_STORAGE_H

#include "base/checked.h"
#include "gltf/parse/container.h"
#include "gltf/storage/uri.h"

// The steps, in order. A buffer that cannot be read fails the load only when a view of it is needed.
bool ingot__load_buffers(fetcher *state, document *doc, const container *opened, input *file);
bool ingot__resolve_views(report_builder *report, document *doc);
bool ingot__decode_meshopt(model_builder *builder, document *doc);
bool ingot__resolve_accessors(report_builder *report, document *doc);
bool ingot__decode_draco(model_builder *builder, document *doc);
// Reports the buffers that could not be read, once it is clear that the import does not need them.
void ingot__note_absent_buffers(report_builder *report, const document *doc);

// These fail with the reason why there is no data. They return false.
COLD bool ingot__refuse_accessor(job *work, const document *doc, const doc_accessor *accessor);
COLD bool ingot__refuse_view(job *work, const document *doc, uint32_t view);

// Whether the buffer lacks the bytes of a span that lies within its declared length.
static inline bool buffer_lacks(const doc_buffer *buffer, uint64_t offset, uint64_t length) {
    return !buffer->data || offset + length > buffer->available;
}

// Where the bytes at an offset are, in a buffer that does not lack them. Those in a gap must not be read.
const uint8_t *ingot__buffer_bytes(const doc_buffer *buffer, uint64_t offset);

// For the first buffer: sets its gaps to the bytes that only images use, and reads the others from `offset` on.
bool ingot__find_image_gaps(job *work, const document *doc, doc_buffer *buffer);
const uint8_t *ingot__read_around_gaps(job *work, const doc_buffer *buffer, input *file, uint64_t offset);

static inline uint64_t size_without_gaps(const doc_buffer *buffer) {
    return buffer->available - (buffer->gap_count > 0 ? buffer->gaps[buffer->gap_count - 1].skipped : 0);
}

static inline size_t component_size(uint32_t type) {
    return type <= INGOT_UINT8 ? 1 : type <= INGOT_UINT16 ? 2 : 4;
}

// The bytes of one element, without any padding.
static inline size_t element_size(const doc_accessor *accessor) {
    return accessor->width * component_size(accessor->component_type);
}

// Whether its data is already a tight, aligned array.
static inline bool accessor_is_tight(const doc_accessor *accessor) {
    return accessor->data && !accessor->sparse && accessor->stride == element_size(accessor) &&
           is_aligned(accessor->data, component_size(accessor->component_type));
}

// Writes its data as a tight array: without stride or matrix padding, and with the sparse values applied.
void ingot__accessor_gather(void *destination, const doc_accessor *accessor);

// One of the indices of a sparse accessor, which need not be aligned.
ALWAYS_INLINE uint32_t index_at(const uint8_t *indices, size_t entry, uint32_t type) {
    return type == INGOT_UINT8    ? indices[entry]
           : type == INGOT_UINT16 ? load_u16(indices + 2 * entry)
                                  : load_u32(indices + 4 * entry);
}

#endif
