// Decompresses the buffer views of EXT_meshopt_compression and KHR_meshopt_compression. All streams are checked against
// the limits first, and then decoded in parallel. From there on they are views like any other.
#include <inttypes.h>

#include "codec/mesh_codecs.h"
#include "gltf/extensions.h"
#include "gltf/storage/storage.h"

typedef struct compressed_view {
    doc_view *view;
    meshopt_stream stream;
    place where;
} compressed_view;

static bool describe_stream(job *work, compressed_view *item, const document *doc, const doc_meshopt *source) {
    const doc_buffer *buffer = doc->buffers.at[source->buffer];
    if (source->mode == UNKNOWN_KEYWORD || source->filter == UNKNOWN_KEYWORD) {
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, item->where, "its %s is none that the extension defines",
                    source->mode == UNKNOWN_KEYWORD ? "mode" : "filter");
    }
    if (!span_fits(source->offset, source->length, buffer->length)) {
        return FAIL(work, INGOT_ERROR_INVALID, item->where,
                    "the stream ends at byte %" PRIu64 ", past the end of /buffers/%u, which has %" PRIu64,
                    source->offset + source->length, (unsigned)source->buffer, buffer->length);
    }
    if (buffer_lacks(buffer, source->offset, source->length)) {
        if (buffer->read_error) *work->error = *buffer->read_error;
        return !buffer->read_error && FAIL(work, INGOT_ERROR_INVALID, item->where,
                                           "the stream is in /buffers/%u, which has no data", (unsigned)source->buffer);
    }
    uint64_t size = (uint64_t)source->count * source->stride;
    if (size < item->view->length) {
        return FAIL(work, INGOT_ERROR_INVALID, item->where,
                    "the stream holds %" PRIu64 " bytes, but its view has %" PRIu64, size, item->view->length);
    }
    item->stream = (meshopt_stream){ingot__buffer_bytes(buffer, source->offset),
                                    (size_t)source->length,
                                    source->count,
                                    source->stride,
                                    (meshopt_mode)source->mode,
                                    (meshopt_filter)source->filter};
    return ingot__meshopt_check(work, &item->stream, item->where);
}

static bool decode_view_range(report_builder *report, void *context, size_t begin, size_t end) {
    const compressed_view *items = context;
    for (const compressed_view *item = items + begin; item < items + end; item++) {
        uint8_t *bytes = arena_allocate(&report->work->result, item->stream.count, item->stream.stride);
        if (!bytes || !ingot__meshopt_decode(report->work, bytes, &item->stream, item->where)) return false;
        item->view->data = bytes;
        item->view->is_decoded = true;
    }
    return true;
}

bool ingot__decode_meshopt(model_builder *builder, document *doc) {
    if (!has_extension(doc, ID_EXT_meshopt_compression) && !has_extension(doc, ID_KHR_meshopt_compression)) return true;
    job *work = builder->work;
    list items = {0};
    uint64_t size = 0;
    for (uint32_t i = 0; i < doc->views.count; i++) {
        doc_view *view = doc->views.at[i];
        bool is_khr = INGOT_HAVE_MESHOPT_V1 && view->khr_meshopt;
        if (!is_khr && !(INGOT_HAVE_MESHOPT && view->ext_meshopt)) continue;
        compressed_view *item = APPEND(&work->scratch, &items, compressed_view);
        if (!item) return false;
        item->view = view;
        item->where =
            AT_KEY(is_khr ? "KHR_meshopt_compression" : "EXT_meshopt_compression", "/bufferViews/#/extensions", i);
        if (!describe_stream(work, item, doc, is_khr ? view->khr_meshopt : view->ext_meshopt)) return false;
        size = saturating_add(size, (uint64_t)item->stream.count * item->stream.stride);
    }
    // The accessors will count what these bytes hold: at least one value for every four.
    return CHECK_LIMIT(work, &builder->limits, decoded_values, size / 4, AT_POINTER("/bufferViews")) &&
           ingot__arena_expect(&work->result, size) &&
           (items.count == 0 || ingot__for_ranges(&builder->report, items.count, size, decode_view_range, items.items));
}
