// Compressed geometry. The Draco decoder is ingot's own. The meshopt decoder fails as unsupported without its library.
#ifndef INGOT_CODEC_MESH_CODECS_H
#define INGOT_CODEC_MESH_CODECS_H

#include "base/job.h"
#include "ingot/ingot.h"

typedef enum meshopt_mode {
    MESHOPT_ATTRIBUTES,
    MESHOPT_TRIANGLES,
    MESHOPT_INDICES
} meshopt_mode;

typedef enum meshopt_filter {
    MESHOPT_FILTER_NONE,
    MESHOPT_FILTER_OCTAHEDRAL,
    MESHOPT_FILTER_QUATERNION,
    MESHOPT_FILTER_EXPONENTIAL,
    MESHOPT_FILTER_COLOR
} meshopt_filter;

// As the file describes it: nothing here has been checked but the span of `data`.
typedef struct meshopt_stream {
    const uint8_t *data;
    size_t size;
    uint32_t count, stride;
    meshopt_mode mode;
    meshopt_filter filter;
} meshopt_stream;

// Checks the parameters, and that the data is long enough for `count`. Call it before allocating a destination.
bool ingot__meshopt_check(job *work, const meshopt_stream *stream, place where);

// Checks as well. `destination` has room for count * stride bytes and is aligned to 16.
bool ingot__meshopt_decode(job *work, void *destination, const meshopt_stream *stream, place where);

typedef struct draco_size {
    uint64_t vertex_count;  // At least. Seams add to it, and are known only once they have been decoded.
    uint64_t index_count;
} draco_size;

// Reads what a stream says of its size without decoding it, so that it can count against the limits.
bool ingot__draco_measure(job *work, draco_size *size, const uint8_t *data, size_t data_size, place where);

typedef struct draco_attribute {
    uint32_t unique_id;     // Set by the caller.
    ingot_accessor values;  // Tight, in the job's result, in the type that the stream has.
} draco_attribute;

typedef struct draco_mesh {
    draco_attribute *attributes;  // Set by the caller, as is their count. One that the stream lacks is an error.
    size_t attribute_count;
    const uint32_t *indices;  // Triangles, in the job's result, unchecked. NULL for a point cloud.
    uint32_t index_count, vertex_count;
} draco_mesh;

bool ingot__draco_decode(job *work, draco_mesh *mesh, const uint8_t *data, size_t size, place where);

#endif
