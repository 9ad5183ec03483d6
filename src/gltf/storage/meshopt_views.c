// Decompresses the buffer views of EXT_meshopt_compression and KHR_meshopt_compression. All streams are checked against
// the limits first, and then decoded in parallel. From there on they are views like any other.
#include <inttypes.h>
#include <stdlib.h>

#include "codec/mesh_codecs.h"
#include "gltf/extensions.h"
#include "gltf/storage/storage.h"

enum {
    // Nanoseconds for all streams. From here on a second thread saves more time than it takes to start.
    LEAST_COST_TO_SHARE_VIEWS = THRESHOLD(150000, 0)
};

typedef struct compressed_view {
    doc_view *view;
    uint32_t index;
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

static bool decode_view(job *work, void *context, size_t index) {
    const compressed_view *item = (const compressed_view *)context + index;
    uint8_t *bytes = arena_allocate(&work->result, item->stream.count, item->stream.stride);
    if (!bytes || !ingot__meshopt_decode(work, bytes, &item->stream, item->where)) return false;
    item->view->data = bytes;
    item->view->is_decoded = true;
    return true;
}

// In nanoseconds, roughly.
static uint64_t view_cost(const compressed_view *item) {
    const meshopt_stream *stream = &item->stream;
    return stream->mode == MESHOPT_ATTRIBUTES ? (uint64_t)stream->count * stream->stride * 2 / 3 : 2ULL * stream->count;
}

static int compare_view_costs(const void *a, const void *b) {
    const compressed_view *first = a, *second = b;
    if (view_cost(first) != view_cost(second)) return view_cost(first) > view_cost(second) ? -1 : 1;
    return (first->index > second->index) - (first->index < second->index);
}

// A file has few streams, of very different sizes. The largest go first, so that the threads finish together.
static bool decode_views(job *work, compressed_view *items, size_t count) {
    uint64_t cost = 0;
    for (size_t i = 0; i < count; i++) cost = saturating_add(cost, view_cost(&items[i]));
    if (cost > LEAST_COST_TO_SHARE_VIEWS) {
        qsort(items, count, sizeof *items, compare_view_costs);
        return ingot__parallel(work, count, decode_view, items);
    }
    for (size_t i = 0; i < count; i++) {
        if (!decode_view(work, items, i)) return false;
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
        item->index = i;
        item->where =
            AT_KEY(is_khr ? "KHR_meshopt_compression" : "EXT_meshopt_compression", "/bufferViews/#/extensions", i);
        if (!describe_stream(work, item, doc, is_khr ? view->khr_meshopt : view->ext_meshopt)) return false;
        size = saturating_add(size, (uint64_t)item->stream.count * item->stream.stride);
    }
    // The floats of quantized views take two or three times as much again.
    ingot__pool_plan(&work->root->result,
                     saturating_multiply(size, ingot__document_uses(doc, ID_KHR_mesh_quantization) ? 4 : 2));
    // The accessors will count what these bytes hold: at least one value for every four.
    return CHECK_LIMIT(work, &builder->limits, decoded_values, size / 4, AT_POINTER("/bufferViews")) &&
           ingot__arena_expect(&work->result, size) && decode_views(work, items.items, items.count);
}
