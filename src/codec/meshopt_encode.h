// Encodes the three bitstreams of EXT_meshopt_compression. It needs no library.
#ifndef INGOT_CODEC_MESHOPT_ENCODE_H
#define INGOT_CODEC_MESHOPT_ENCODE_H

#include "codec/mesh_codecs.h"

// Here the stream's `data` is the elements, of which there is at least one, and its size and filter are not used.

// The room that ingot__meshopt_encode needs.
uint64_t ingot__meshopt_bound(const meshopt_stream *stream);

// Returns the size. Triangles keep their order and their winding, but may start at another corner.
size_t ingot__meshopt_encode(uint8_t *destination, const meshopt_stream *stream);

#endif
