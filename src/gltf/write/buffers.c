// Gives each view its place in the one buffer. With `compress`, the views are first encoded, in parallel. An encoded
// view stands in a second buffer that has no bytes, and its extension says where the stream is in the first.
#include "codec/meshopt_encode.h"
#include "codec/meshopt_filters.h"
#include "gltf/write/exporter.h"

enum {
    // About the JSON of one view's extension. A view that would save less stays as it is.
    LEAST_SAVING = THRESHOLD(128, 1)
};

// Leaves the view's new bytes in its stream: compressed if it gets `ext_meshopt`, else with the filter undone.
static bool compress_view(job *work, planned_view *planned) {
    meshopt_stream *stream = &planned->stream;
    size_t size = (size_t)planned->content.size, room = align_up(size, MEMORY_ALIGNMENT);
    if (stream->stride == 0) return true;
    if (size / stream->stride > UINT32_MAX)
        return FAIL(work, INGOT_ERROR_LIMIT, WHOLE_FILE, "an array is too long to compress");
    stream->count = (uint32_t)(size / stream->stride);
    uint8_t *elements = ingot__job_workspace(work, room + ingot__meshopt_bound(stream)), *next = elements;
    if (!elements) return false;
    const file_piece *pieces = planned->content.pieces.items;
    for (size_t i = 0; i < planned->content.pieces.count; next += pieces[i++].size)
        memcpy(next, pieces[i].data, pieces[i].size);
    stream->data = elements;
    stream->size = ingot__meshopt_encode(elements + room, stream);
    bool pays = stream->size + LEAST_SAVING <= size;
    if (pays) {
        doc_meshopt extension = {0, stream->size, 0, stream->stride, stream->count, stream->mode, stream->filter};
        planned->view.ext_meshopt = NEW_COPY(&work->scratch, doc_meshopt, &extension, 1);
        if (!planned->view.ext_meshopt) return false;
    } else {
        ingot__meshopt_unfilter(elements, stream->count, stream->stride, stream->filter, work->vectors);
        stream->size = size;
    }
    stream->data = NEW_COPY(&work->result, uint8_t, pays ? elements + room : elements, stream->size);
    return stream->data && job_pace(work, 2 * (uint64_t)size);
}

static bool compress_view_range(report_builder *report, void *context, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        if (!compress_view(report->work, object_at(context, IN_VIEWS, (uint32_t)i))) return false;
    }
    return true;
}

static bool compress_views(exporter *out) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < object_count(out, IN_VIEWS); i++) {
        const planned_view *planned = object_at(out, IN_VIEWS, i);
        if (planned->stream.stride) size += planned->content.size;
    }
    return ingot__for_ranges(out->report, object_count(out, IN_VIEWS), 2 * size, compress_view_range, out);
}

bool ingot__lay_out_buffers(exporter *out) {
    if (out->options->compress && !compress_views(out)) return false;
    uint64_t fallback_size = 0;
    for (uint32_t i = 0; i < object_count(out, IN_VIEWS); i++) {
        planned_view *planned = object_at(out, IN_VIEWS, i);
        doc_view *view = &planned->view;
        ingot__pad_pieces(out, &out->binary, planned->stream.stride ? 4 : 8);
        uint64_t offset = view->offset = out->binary.size;
        view->length = planned->content.size;
        if (planned->stream.data) ingot__add_piece(out, &out->binary, planned->stream.data, planned->stream.size);
        if (!planned->stream.data) ingot__add_pieces(out, &out->binary, &planned->content);
        out->part_sizes[planned->part] += out->binary.size - offset;
        if (!view->ext_meshopt) continue;
        view->ext_meshopt->offset = offset;
        view->buffer = 1;
        view->offset = fallback_size;
        fallback_size += (view->length + 3) / 4 * 4;
    }
    if (out->binary.size == 0) return true;
    doc_buffer *buffer = ADD_OBJECT(out, &out->objects[IN_BUFFERS], doc_buffer, .length = out->binary.size);
    if (buffer && !out->is_glb) buffer->uri = ingot__add_sidecar(out, ".bin", out->binary);
    if (fallback_size == 0) return true;
    require_extension(out, ID_EXT_meshopt_compression);
    return ADD_OBJECT(out, &out->objects[IN_BUFFERS], doc_buffer, .length = fallback_size, .is_fallback = true) != NULL;
}
