// Reads the buffers, from the GLB's binary chunk or from their URIs, and checks that each view lies within its buffer.
// A buffer that cannot be read keeps its error, which fails the load only if its bytes are needed.
#include <inttypes.h>

#include "gltf/extensions.h"
#include "gltf/storage/storage.h"

enum {
    MAX_BYTE_STRIDE = 252
};

static const uint8_t *read_binary_chunk(fetcher *state, const document *doc, const container *opened, input *file) {
    job *work = state->report->work;
    doc_buffer *buffer = doc->buffers.at[0];
    const ingot_load_options *options = file->from->options;
    // Kept views may be any of them.
    bool keeps_views = options->keep_accessors || options->claimed_extension_count > 0;
    if (options->skip_images && doc->images.count > 0 && !keeps_views && !file->bytes_outlive_job &&
        !ingot__find_image_gaps(work, doc, buffer)) {
        return NULL;
    }
    if (options->skip_images) plan_model_memory(work, opened->json.size, size_without_gaps(buffer));
    if (buffer->gap_count > 0) return ingot__read_around_gaps(work, buffer, file, opened->binary_offset);
    return state->read_buffer(work, state->read_context, 0, file, opened->binary_offset, buffer->available);
}

static bool load_binary_chunk(fetcher *state, const document *doc, const container *opened, input *file) {
    report_builder *report = state->report;
    job *work = report->work;
    doc_buffer *buffer = doc->buffers.at[0];
    buffer->available = MIN(buffer->length, opened->binary_size);
    buffer->data = read_binary_chunk(state, doc, opened, file);
    if (!buffer->data) return false;
    if (opened->binary_size > buffer->length + 3) {
        NOTE(report, REPORT_SURPLUS_BYTES, AT("/buffers/#", 0), .count = opened->binary_size - buffer->length);
    }
    if (buffer->available == buffer->length) return true;
    ingot__error_set(work->error, INGOT_ERROR_TRUNCATED, AT("/buffers/#", 0),
                     "the GLB is truncated: it should have %" PRIu64 " bytes and has %" PRIu64 ", with %" PRIu64
                     " of the buffer's %" PRIu64 "; copy or export it again",
                     MAX(opened->declared_size, opened->binary_offset + buffer->length), file->size, buffer->available,
                     buffer->length);
    return ingot__defer_error(work, &buffer->read_error);
}

static bool is_buffer_type(const char *media_type) {
    return strcmp(media_type, "application/octet-stream") == 0 || strcmp(media_type, "application/gltf-buffer") == 0;
}

static bool load_from_uri(fetcher *state, const document *doc, uint32_t index, const container *opened, input *file) {
    job *work = state->report->work;
    doc_buffer *buffer = doc->buffers.at[index];
    place where = AT("/buffers/#/uri", index);
    fetched result;
    if (!ingot__fetch(state, &result, buffer->uri, index, where)) return false;
    // Some tools pack a .gltf into a GLB, and leave the buffer its old uri.
    bool chunk_fits = index == 0 && opened->has_binary && opened->binary_size >= buffer->length;
    if (!result.data && chunk_fits) {
        NOTE(state->report, REPORT_GLB_BUFFER_URI, where, .detail = result.uri);
        return load_binary_chunk(state, doc, opened, file);
    }
    buffer->read_error = result.read_error;
    if (!result.data) return true;
    if (!*result.uri && !is_buffer_type(result.media_type))
        NOTE(state->report, REPORT_MEDIA_TYPE, where, .detail = result.media_type);
    // Real data may begin with any bytes, so a Git LFS pointer or the like is suspected only if the size is wrong.
    const char *foreign_format =
        result.size != buffer->length && *result.uri
            ? ingot__describe_foreign_format(result.data, (size_t)MIN(result.size, (uint64_t)HEAD_SIZE))
            : NULL;
    if (!foreign_format) {
        buffer->data = result.data;
        buffer->available = MIN(result.size, buffer->length);
        if (buffer->available == buffer->length) return true;
    }
    if (foreign_format) {
        ingot__error_set(work->error, INGOT_ERROR_FORMAT, where, "\"%.200s\" is %s", result.uri, foreign_format);
    } else {
        ingot__error_set(work->error, INGOT_ERROR_TRUNCATED, where,
                         "%.200s is truncated: it should have %" PRIu64 " bytes and has %" PRIu64
                         "; copy or export it again",
                         *result.uri ? result.uri : "the data URI", buffer->length, result.size);
    }
    return ingot__defer_error(work, &buffer->read_error);
}

bool ingot__load_buffers(fetcher *state, document *doc, const container *opened, input *file) {
    bool decodes_all = (INGOT_HAVE_MESHOPT || !ingot__document_uses(doc, ID_EXT_meshopt_compression)) &&
                       (INGOT_HAVE_MESHOPT_V1 || !ingot__document_uses(doc, ID_KHR_meshopt_compression));
    for (uint32_t i = 0; i < doc->buffers.count; i++) {
        doc_buffer *buffer = doc->buffers.at[i];
        if (buffer->length == 0) NOTE(state->report, REPORT_BUFFER_LENGTH, AT("/buffers/#/byteLength", i));
        if (buffer->is_fallback && decodes_all) continue;
        if (buffer->uri.text) {
            if (!load_from_uri(state, doc, i, opened, file)) return false;
        } else if (i == 0 && opened->has_binary) {
            if (!load_binary_chunk(state, doc, opened, file)) return false;
        } else if (i == 0 && opened->is_glb && !buffer->is_fallback) {
            bool is_cut = opened->declared_size > file->size;
            ingot__error_set(state->report->work->error, is_cut ? INGOT_ERROR_TRUNCATED : INGOT_ERROR_INVALID,
                             AT("/buffers/#", 0),
                             "the buffer has no uri, and the GLB %s its binary chunk (it gives its size as %" PRIu64
                             " bytes and has %" PRIu64 ")",
                             is_cut ? "is truncated before" : "lacks", opened->declared_size, file->size);
            if (!ingot__defer_error(state->report->work, &buffer->read_error)) return false;
        }
    }
    return true;
}

void ingot__note_absent_buffers(report_builder *report, const document *doc) {
    for (uint32_t i = 0; i < doc->buffers.count; i++) {
        const doc_buffer *buffer = doc->buffers.at[i];
        if (buffer->read_error)
            NOTE(report, buffer->data ? REPORT_BUFFER_LENGTH : REPORT_BUFFER_MISSING, AT("/buffers/#", i));
    }
}

bool ingot__refuse_view(job *work, const document *doc, uint32_t view) {
    const doc_view *lacking = doc->views.at[view];
    assert(!lacking->data);
    const doc_buffer *buffer = doc->buffers.at[lacking->buffer];
    if (buffer->read_error) {
        *work->error = *buffer->read_error;
        return false;
    }
    if (lacking->ext_meshopt || lacking->khr_meshopt) {
        const char *name = lacking->khr_meshopt ? "KHR_meshopt_compression" : "EXT_meshopt_compression";
        return ingot__refuse_extension(work, name, AT("/bufferViews/#", view));
    }
    return FAIL(work, INGOT_ERROR_INVALID, AT("/buffers/#", lacking->buffer),
                "the buffer has no %s, but /bufferViews/%u needs its bytes",
                buffer->uri.text ? "data of its own" : "uri", (unsigned)view);
}

static bool has_valid_layout(const doc_view *view) {
    if (view->target != 0 && view->target != TARGET_VERTICES && view->target != TARGET_INDICES) return false;
    return view->stride == INGOT_NONE ||
           (view->stride >= 4 && view->stride <= MAX_BYTE_STRIDE && view->stride % 4 == 0 &&
            view->stride <= view->length && view->target != TARGET_INDICES);
}

static bool resolve_view_range(report_builder *report, void *context, size_t begin, size_t end) {
    const document *doc = context;
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        doc_view *view = doc->views.at[i];
        const doc_buffer *buffer = doc->buffers.at[view->buffer];
        if (view->length == 0 && view->offset > buffer->length) view->offset = 0;
        if (!span_fits(view->offset, view->length, buffer->length)) {
            return FAIL(report->work, INGOT_ERROR_INVALID, AT("/bufferViews/#", i),
                        "the view ends at byte %" PRIu64 ", past the end of /buffers/%u, which has %" PRIu64,
                        view->offset + view->length, (unsigned)view->buffer, buffer->length);
        }
        if (view->length == 0) NOTE(report, REPORT_BUFFER_LENGTH, AT("/bufferViews/#/byteLength", i));
        if (!has_valid_layout(view)) NOTE(report, REPORT_VIEW_LAYOUT, AT("/bufferViews/#", i));
        if (view->stride == INGOT_NONE) view->stride = 0;
        if (!buffer_lacks(buffer, view->offset, view->length))
            view->data =
                buffer->gap_count > 0 ? ingot__buffer_bytes(buffer, view->offset) : buffer->data + view->offset;
        if (view->length == 0) view->data = (const uint8_t *)"";
    }
    return true;
}

bool ingot__resolve_views(report_builder *report, document *doc) {
    return ingot__for_ranges(report, doc->views.count, 8 * (uint64_t)doc->views.count, resolve_view_range, doc);
}
