// Decodes the buffer views of EXT_meshopt_compression and KHR_meshopt_compression. meshoptimizer expands the stream,
// and meshopt_filters.c undoes its filter. That library is safe on any data but asserts on bad parameters, so those are
// checked here first.
#include "codec/mesh_codecs.h"

#include <assert.h>
#include <inttypes.h>

#include "base/checked.h"
#include "codec/meshopt_filters.h"

#if INGOT_HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

enum {
    VERTEX_CODEC_1 = 0xa1,  // The first byte of such a stream.
    MAX_VERTEX_STRIDE = 256,
    MAX_VERTEX_RATIO = 1024  // Two control bits for each byte of a vertex, in blocks of 256 vertices.
};

// The rule of the specification that the parameters break, or NULL.
static const char *broken_rule(const meshopt_stream *stream) {
    uint32_t stride = stream->stride;
    if (stream->mode != MESHOPT_ATTRIBUTES) {
        if (stride != 2 && stride != 4) return "indices need a byteStride of 2 or 4";
        if (stream->filter != MESHOPT_FILTER_NONE) return "indices take no filter";
        return stream->mode == MESHOPT_TRIANGLES && stream->count % 3 ? "triangles need a count divisible by 3" : NULL;
    }
    if (stride == 0 || stride % 4 || stride > MAX_VERTEX_STRIDE) {
        return "attributes need a byteStride that is a multiple of 4, from 4 to 256";
    }
    switch (stream->filter) {
    case MESHOPT_FILTER_OCTAHEDRAL: return stride > 8 ? "the OCTAHEDRAL filter needs a byteStride of 4 or 8" : NULL;
    case MESHOPT_FILTER_COLOR: return stride > 8 ? "the COLOR filter needs a byteStride of 4 or 8" : NULL;
    case MESHOPT_FILTER_QUATERNION: return stride != 8 ? "the QUATERNION filter needs a byteStride of 8" : NULL;
    default: return NULL;
    }
}

// A lower bound on the size of a stream of these elements. It stops a tiny stream from claiming a huge destination.
static uint64_t least_size(const meshopt_stream *stream) {
    switch (stream->mode) {
    case MESHOPT_TRIANGLES: return 1 + (uint64_t)stream->count / 3;
    case MESHOPT_INDICES: return 1 + (uint64_t)stream->count;
    default: return 1 + (uint64_t)stream->count * stream->stride / MAX_VERTEX_RATIO;
    }
}

bool ingot__meshopt_check(job *work, const meshopt_stream *stream, place where) {
    const char *rule = broken_rule(stream);
    if (rule) {
        return FAIL(work, INGOT_ERROR_INVALID, where,
                    "the meshopt stream has count %" PRIu32 " and byteStride %" PRIu32 ", but %s", stream->count,
                    stream->stride, rule);
    }
    if (stream->size < least_size(stream)) {
        return FAIL(work, INGOT_ERROR_INVALID, where,
                    "the meshopt stream has %" PRIu64 " bytes, too few for the %" PRIu32 " elements that it declares",
                    (uint64_t)stream->size, stream->count);
    }
    if (!INGOT_HAVE_MESHOPT) {
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, where,
                    "this build cannot decode meshopt compression; install meshoptimizer (Debian: "
                    "libmeshoptimizer-dev) and configure with -DINGOT_WITH_MESHOPT=ON");
    }
    if (stream->mode == MESHOPT_ATTRIBUTES && stream->data[0] == VERTEX_CODEC_1 && !INGOT_HAVE_MESHOPT_V1) {
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, where,
                    "the stream uses KHR_meshopt_compression's vertex codec 1, which this build's meshoptimizer lacks; "
                    "build ingot with meshoptimizer 1.0 or later");
    }
    return true;
}

#if INGOT_HAVE_MESHOPT

static int expand(void *destination, const meshopt_stream *stream) {
    switch (stream->mode) {
    case MESHOPT_TRIANGLES:
        return meshopt_decodeIndexBuffer(destination, stream->count, stream->stride, stream->data, stream->size);
    case MESHOPT_INDICES:
        return meshopt_decodeIndexSequence(destination, stream->count, stream->stride, stream->data, stream->size);
    default: return meshopt_decodeVertexBuffer(destination, stream->count, stream->stride, stream->data, stream->size);
    }
}

bool ingot__meshopt_decode(job *work, void *destination, const meshopt_stream *stream, place where) {
    assert(is_aligned(destination, MEMORY_ALIGNMENT));
    if (!ingot__meshopt_check(work, stream, where)) return false;
    int status = expand(destination, stream);
    if (status != 0) {
        const char *cause = status == -1   ? "its first byte does not suit its mode"
                            : status == -2 ? "it ends early"
                                           : "it does not end where its elements do";
        return FAIL(work, INGOT_ERROR_INVALID, where, "the meshopt stream is damaged: %s", cause);
    }
    ingot__meshopt_unfilter(destination, stream->count, stream->stride, stream->filter, work->vectors);
    return true;
}

#else

bool ingot__meshopt_decode(job *work, void *destination, const meshopt_stream *stream, place where) {
    (void)destination;
    return ingot__meshopt_check(work, stream, where);
}

#endif
