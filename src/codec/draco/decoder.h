// What the stages of the Draco decoder share. draco.c has the overview.
#ifndef INGOT_CODEC_DRACO_DECODER_H
#define INGOT_CODEC_DRACO_DECODER_H

#include "codec/draco/reader.h"
#include "codec/mesh_codecs.h"

typedef enum draco_method {
    DRACO_POINTS_IN_SEQUENCE,
    DRACO_POINTS_IN_TREE,
    DRACO_MESH_IN_SEQUENCE,
    DRACO_MESH_EDGEBREAKER
} draco_method;

enum {
    DRACO_STANDARD_SYMBOLS = 0,
    DRACO_VALENCE_SYMBOLS = 2
};

// What a stream says before its data.
typedef struct draco_header {
    draco_method method;
    uint32_t vertex_count, face_count;
    uint32_t symbol_coding, seam_set_count, symbol_count, split_count;  // Edgebreaker only.
} draco_header;

// In Draco a *vertex* is a place where faces meet, and a *point* is what glTF calls a vertex: one value of every
// attribute. A seam, such as the edge of a UV island, divides a vertex into several points.
typedef struct draco_decoder {
    job *work;  // Of the calling thread. A function that can run as a task is given its own.
    place where;
    draco_reader in;
    draco_header header;
    arena memory;  // Lasts for this stream. Of the tasks, only the one that numbers the points allocates.
    bool uses_threads;
    uint32_t point_count;
    uint32_t *indices;  // Three points for each face, in the job's result.
} draco_decoder;

#define DRACO_DAMAGED(work, decoder, reason) \
    FAIL(work, INGOT_ERROR_INVALID, (decoder)->where, "the Draco stream is damaged: %s", reason)

static inline bool draco_check_reader(draco_decoder *decoder) {
    return !decoder->in.failed || DRACO_DAMAGED(decoder->work, decoder, "it is cut short");
}

enum {
    DRACO_STEPS_PER_CHECK = THRESHOLD(1 << 16, 1 << 8)
};

bool ingot__draco_report_progress(job *work, size_t step, size_t step_count);

// Every loop whose length the stream decides calls this in each round, which gives the caller its chance to cancel.
static inline bool draco_goes_on(job *work, size_t step, size_t step_count) {
    return LIKELY((step + 1) % DRACO_STEPS_PER_CHECK != 0) || ingot__draco_report_progress(work, step, step_count);
}

// Leaves the reader after the counts.
bool ingot__draco_read_header(job *work, draco_header *header, draco_reader *in, place where);

// Fills in the indices of a sequential mesh.
bool ingot__draco_decode_index_list(draco_decoder *decoder);

#endif
