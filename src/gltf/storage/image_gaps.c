// With skip_images, leaves the images of a GLB's binary chunk unread. The other bytes are read into one array with the
// gaps closed. The document's offsets stay as they are, and ingot__buffer_bytes translates them.
#include <stdlib.h>

#include "gltf/storage/storage.h"

enum {
    // Gaps begin and end at multiples of this, so that the bytes after them keep their alignment.
    GAP_ALIGNMENT = MEMORY_ALIGNMENT,
    // Reading fewer bytes costs less than another call.
    SMALLEST_GAP = THRESHOLD(4096, GAP_ALIGNMENT)
};

// A flag for each view that images use, and nothing else.
static uint8_t *find_image_views(job *work, const document *doc) {
    uint8_t *is_image = NEW_ZEROED(&work->scratch, uint8_t, doc->views.count);
    if (!is_image) return NULL;
    for (uint32_t i = 0; i < doc->images.count; i++) {
        if (doc->images.at[i]->view != INGOT_NONE) is_image[doc->images.at[i]->view] = true;
    }
    for (uint32_t i = 0; i < doc->accessors.count; i++) {
        const doc_accessor *accessor = doc->accessors.at[i];
        if (accessor->view != INGOT_NONE) is_image[accessor->view] = false;
        if (accessor->sparse) is_image[accessor->sparse->index_view] = is_image[accessor->sparse->value_view] = false;
    }
    for (uint32_t i = 0; i < doc->meshes.count; i++) {
        for (uint32_t j = 0; j < doc->meshes.at[i]->primitives.count; j++) {
            const doc_draco *draco = doc->meshes.at[i]->primitives.at[j]->draco;
            if (draco) is_image[draco->view] = false;
        }
    }
    return is_image;
}

static int compare_gaps(const void *first, const void *second) {
    const buffer_gap *a = first, *b = second;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

// Joins the images that only padding parts, and keeps the gaps that are large enough. Returns their number.
static size_t join_gaps(buffer_gap *gaps, size_t count) {
    qsort(gaps, count, sizeof *gaps, compare_gaps);
    size_t kept = 0;
    for (uint64_t skipped = 0, next = 0; next < count;) {
        uint64_t begin = gaps[next].begin, end = gaps[next].end;
        for (next++; next < count && gaps[next].begin < end + 4; next++) end = MAX(end, gaps[next].end);
        begin = (begin + GAP_ALIGNMENT - 1) / GAP_ALIGNMENT * GAP_ALIGNMENT;
        end -= end % GAP_ALIGNMENT;
        if (end < begin + SMALLEST_GAP) continue;
        skipped += end - begin;
        gaps[kept++] = (buffer_gap){begin, end, skipped};
    }
    return kept;
}

// The number of gaps that end at or before an offset.
static size_t gaps_before(const doc_buffer *buffer, uint64_t offset) {
    size_t low = 0, high = buffer->gap_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (buffer->gaps[middle].end <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool meets_gap(const doc_buffer *buffer, uint64_t offset, uint64_t length) {
    size_t next = gaps_before(buffer, offset);
    return next < buffer->gap_count && buffer->gaps[next].begin < saturating_add(offset, length);
}

static bool stream_meets_gap(const doc_buffer *buffer, const doc_meshopt *stream) {
    return stream && stream->buffer == 0 && meets_gap(buffer, stream->offset, stream->length);
}

bool ingot__find_image_gaps(job *work, const document *doc, doc_buffer *buffer) {
    assert(buffer == doc->buffers.at[0]);
    const uint8_t *is_image = find_image_views(work, doc);
    buffer_gap *gaps = is_image ? NEW(&work->scratch, buffer_gap, doc->images.count) : NULL;
    if (!gaps) return false;
    size_t count = 0;
    for (uint32_t i = 0; i < doc->views.count; i++) {
        const doc_view *view = doc->views.at[i];
        if (is_image[i] && view->buffer == 0 && span_fits(view->offset, view->length, buffer->available))
            gaps[count++] = (buffer_gap){view->offset, view->offset + view->length, 0};
    }
    buffer->gaps = gaps;
    buffer->gap_count = join_gaps(gaps, count);
    // Views may overlap. If one that is needed shares bytes with an image, everything is read.
    for (uint32_t i = 0; buffer->gap_count > 0 && i < doc->views.count; i++) {
        const doc_view *view = doc->views.at[i];
        if ((!is_image[i] && view->buffer == 0 && meets_gap(buffer, view->offset, view->length)) ||
            stream_meets_gap(buffer, view->ext_meshopt) || stream_meets_gap(buffer, view->khr_meshopt)) {
            buffer->gap_count = 0;
        }
    }
    return true;
}

const uint8_t *ingot__read_around_gaps(job *work, const doc_buffer *buffer, input *file, uint64_t offset) {
    uint8_t *bytes = NEW(&work->result, uint8_t, size_without_gaps(buffer)), *next = bytes;
    for (size_t i = 0; bytes && i <= buffer->gap_count; i++) {
        uint64_t begin = i > 0 ? buffer->gaps[i - 1].end : 0;
        size_t size = (size_t)((i < buffer->gap_count ? buffer->gaps[i].begin : buffer->available) - begin);
        if (!ingot__input_read(work, file, offset + begin, next, size)) return NULL;
        next += size;
    }
    return bytes;
}

const uint8_t *ingot__buffer_bytes(const doc_buffer *buffer, uint64_t offset) {
    size_t before = gaps_before(buffer, offset);
    if (before < buffer->gap_count) offset = MIN(offset, buffer->gaps[before].begin);
    return buffer->data + (offset - (before > 0 ? buffer->gaps[before - 1].skipped : 0));
}
