// The Draco decoder, after the Draco bitstream specification 2.2. Where that is silent or disagrees with the results of
// libdraco, which wrote the files that exist, the decoder follows libdraco and a comment says so.
//
//   header.c                  the version, the method and the counts
//   index_list.c              the faces of a sequential mesh, or
//   edgebreaker.c, points.c   those of an Edgebreaker mesh, and the points that its seams make of its vertices
//   attributes.c              what attributes there are and where their data lies
//   entropy.c, traversal.c    the corrections of each attribute, and the order in which they are stored
//   predict_*.c               corrections to integers
//   kd_tree.c                 the integers of a point cloud that is stored as a tree
//   values.c                  integers to the final values
//
// This file runs those stages. The calling thread reads the stream's structure and allocates; the long loops are tasks,
// in rounds whose tasks do not depend on each other.
#include <inttypes.h>

#include "codec/draco/attributes.h"

enum {
    // From here on a second thread saves more time than it takes to start.
    LEAST_SIZE_FOR_THREADS = THRESHOLD(2500, 0),
    // Working memory that nearly every stream fits in. More is allocated as it is needed, but costs page faults.
    USUAL_TABLE_BYTES = THRESHOLD(160 << 10, 0),
    USUAL_BYTES_PER_FACE = THRESHOLD(240, 0),
    MOST_USUAL_BYTES = 24 << 20
};

bool ingot__draco_report_progress(job *work, size_t step, size_t step_count) {
    return ingot__job_progress(work, step < step_count ? (float)step / (float)step_count : 1);
}

static bool run_draco_tasks(draco_decoder *decoder, size_t count, task_function task, void *context) {
    if (decoder->uses_threads) return ingot__parallel(decoder->work, count, task, context);
    for (size_t i = 0; i < count; i++) {
        if (!draco_goes_on_to_attribute(decoder->work, i, count) || !task(decoder->work, context, i)) return false;
    }
    return true;
}

typedef struct connectivity_round {
    draco_edgebreaker *symbols;
    draco_connectivity *mesh;
} connectivity_round;

// The faces, and the bits of each set of seams. How many edges there are is not yet known, so those go on to the most.
static bool run_connectivity_task(job *work, void *context, size_t index) {
    const connectivity_round *round = context;
    if (index == 0) return ingot__draco_build_faces(work, round->symbols);
    const draco_seams *seams = &round->mesh->listed[index - 1];
    return ingot__draco_decode_bits(work, seams->is_seam, seams->bits, 3 * (size_t)round->mesh->face_count / 2);
}

typedef struct numbering_round {
    draco_decoder *decoder;
    draco_connectivity *mesh;
    const draco_channels *channels;
    shared_number is_over;
} numbering_round;

// The points, and meanwhile the walk over the vertices. Symbols that are open follow if the points take longer, and are
// otherwise left to the next round. The second task never uses the decoder, so the first borrows it, memory included.
static bool run_numbering_task(job *work, void *context, size_t index) {
    numbering_round *round = context;
    if (index == 1) {
        const draco_channels *channels = round->channels;
        return ingot__draco_walk(work, channels->traversals[0]) &&
               (shared_peek(&round->is_over) ||
                ingot__draco_decode_symbols(work, channels->symbols, channels->opened_count));
    }
    draco_decoder *decoder = round->decoder;
    job *caller = decoder->work;
    decoder->work = work;
    decoder->memory.error = work->error;
    bool is_numbered = ingot__draco_assign_points(decoder, round->mesh);
    decoder->work = caller;
    decoder->memory.error = caller->error;
    shared_set(&round->is_over, 1);
    return is_numbered;
}

// Without seams the points are soon numbered, and the walk is better left to overlap with the attributes' symbols.
static bool has_many_seams(const draco_decoder *decoder, const draco_connectivity *mesh) {
    for (uint32_t i = 0; i < decoder->header.seam_set_count; i++) {
        if (mesh->listed[i].bits.chance_of_one > 1) return true;
    }
    return false;
}

static bool number_and_walk(draco_decoder *decoder, draco_connectivity *mesh, draco_channels *channels) {
    draco_connectivity view;
    if (!ingot__draco_start_whole(decoder, mesh)) return false;
    if (has_many_seams(decoder, mesh) &&
        !(ingot__draco_view_vertices(decoder, &view, mesh) && ingot__draco_plan_by_vertex(decoder, channels, &view))) {
        return false;
    }
    if (channels->traversal_count == 0) return ingot__draco_assign_points(decoder, mesh);
    numbering_round round = {.decoder = decoder, .mesh = mesh, .channels = channels};
    draco_traversal *order = channels->traversals[0];
    // On one thread the view shares the indices, so it is walked before they change.
    bool is_done = decoder->uses_threads
                       ? ingot__parallel(decoder->work, 2, run_numbering_task, &round)
                       : ingot__draco_walk(decoder->work, order) && ingot__draco_assign_points(decoder, mesh);
    return is_done && ingot__draco_adopt_walk(decoder, order, mesh);
}

static bool decode_edgebreaker_faces(draco_decoder *decoder, draco_connectivity *mesh) {
    connectivity_round round = {ingot__draco_open_edgebreaker(decoder, mesh), mesh};
    if (!round.symbols) return false;
    for (uint32_t i = 0; i < decoder->header.seam_set_count; i++) {
        mesh->listed[i].is_seam = NEW(&decoder->memory, uint64_t, 3 * mesh->face_count / 2 / 64 + 1);
        if (!mesh->listed[i].is_seam) return false;
    }
    return run_draco_tasks(decoder, 1 + decoder->header.seam_set_count, run_connectivity_task, &round);
}

typedef struct wanted_values {
    draco_channel *channel;
    void *values;
} wanted_values;

typedef struct attribute_rounds {
    const draco_decoder *decoder;
    draco_channels channels;
    wanted_values *wanted;
    size_t wanted_count;
    draco_channel *leader;  // The positions, if they are wanted or other attributes are predicted from them.
} attribute_rounds;

static bool find_component_type(ingot_component_type *type, draco_data_type stored) {
    switch (stored) {
    case DRACO_INT8: *type = INGOT_INT8; return true;
    case DRACO_BOOL:
    case DRACO_UINT8: *type = INGOT_UINT8; return true;
    case DRACO_INT16: *type = INGOT_INT16; return true;
    case DRACO_UINT16: *type = INGOT_UINT16; return true;
    case DRACO_INT32:  // Some encoders know no other integers. Negative ones are refused when they are written.
    case DRACO_UINT32: *type = INGOT_UINT32; return true;
    case DRACO_FLOAT: *type = INGOT_FLOAT; return true;
    default: return false;
    }
}

static bool plan_wanted_values(draco_decoder *decoder, wanted_values *wanted, draco_attribute *attribute,
                               const draco_channels *channels) {
    uint32_t index = 0;
    while (index < channels->count && channels->at[index].unique_id != attribute->unique_id) index++;
    ingot_accessor *values = &attribute->values;
    if (index == channels->count || !find_component_type(&values->component_type, channels->at[index].data_type)) {
        return FAIL(decoder->work, INGOT_ERROR_INVALID, decoder->where, "attribute %" PRIu32 " of the Draco stream %s",
                    attribute->unique_id, index == channels->count ? "is not there" : "has 64-bit components");
    }
    draco_channel *channel = wanted->channel = &channels->at[index];
    channel->is_wanted = true;
    values->count = decoder->point_count;
    values->component_count = channel->component_count;
    values->normalized = channel->is_normalized;
    values->data = wanted->values =
        arena_allocate(&decoder->work->result, decoder->point_count,
                       (size_t)channel->component_count * draco_size_of(channel->data_type));
    return wanted->values != NULL;
}

// Finds the attributes that the caller asks for, and drops the symbols of the others.
static bool plan_attribute_rounds(draco_decoder *decoder, attribute_rounds *all, draco_mesh *mesh) {
    draco_channels *channels = &all->channels;
    if (!(all->wanted = NEW(&decoder->memory, wanted_values, mesh->attribute_count))) return false;
    for (; all->wanted_count < mesh->attribute_count; all->wanted_count++) {
        size_t i = all->wanted_count;
        if (!draco_goes_on_to_attribute(decoder->work, i, mesh->attribute_count) ||
            !plan_wanted_values(decoder, &all->wanted[i], &mesh->attributes[i], channels)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < channels->count; i++) {
        draco_channel *channel = &channels->at[i];
        if (!all->leader && channel->is_position) all->leader = channel;
        if (!channel->is_wanted && channel != all->leader) channels->symbols[i] = (draco_symbols){0};
    }
    return true;
}

static bool predict_channel(job *work, const draco_decoder *decoder, draco_channel *channel) {
    if (channel->predictor == DRACO_NO_PREDICTOR) return true;
    if (channel->coding == DRACO_OCTAHEDRAL || channel->predictor == DRACO_GEOMETRIC_NORMAL)
        return ingot__draco_predict_normals(work, channel);
    if (channel->positions) return ingot__draco_predict_uvs(work, decoder, channel);
    return ingot__draco_predict_from_neighbors(work, decoder, channel);
}

// The first round: all that is left of the positions, the symbols of all other attributes, and each other traversal.
static bool run_ordering_task(job *work, void *context, size_t index) {
    const attribute_rounds *all = context;
    const draco_channels *channels = &all->channels;
    draco_channel *leader = all->leader;
    if (index == 0) {
        return !leader ||
               ((!leader->order || ingot__draco_traverse(work, all->decoder, leader->order)) &&
                ingot__draco_decode_symbols(work, leader->symbols, 1) && predict_channel(work, all->decoder, leader));
    }
    if (index == 1) {
        size_t before = leader ? (size_t)(leader - channels->at) : channels->count;
        return ingot__draco_decode_symbols(work, channels->symbols, before) &&
               (!leader || ingot__draco_decode_symbols(work, leader->symbols + 1, channels->count - before - 1));
    }
    draco_traversal *traversal = channels->traversals[index - 2];
    return (leader && traversal == leader->order) || ingot__draco_traverse(work, all->decoder, traversal);
}

// The second round: the rest of each attribute. The last go first, since the positions have the least left to do.
static bool run_finishing_task(job *work, void *context, size_t index) {
    const attribute_rounds *all = context;
    draco_channel *channel = &all->channels.at[all->channels.count - 1 - index];
    if (!channel->is_wanted) return true;
    if (channel != all->leader && !predict_channel(work, all->decoder, channel)) return false;
    for (const wanted_values *wanted = all->wanted; wanted < all->wanted + all->wanted_count; wanted++) {
        if (wanted->channel == channel && !ingot__draco_write_values(work, all->decoder, wanted->values, channel)) {
            return false;
        }
    }
    return true;
}

static bool decode_draco_attributes(draco_decoder *decoder, draco_mesh *mesh, draco_connectivity *connectivity) {
    attribute_rounds all = {.decoder = decoder};
    if (!ingot__draco_describe_attributes(decoder, &all.channels) ||
        (connectivity && !number_and_walk(decoder, connectivity, &all.channels)) ||
        !ingot__draco_open_attributes(decoder, &all.channels, connectivity) ||
        !plan_attribute_rounds(decoder, &all, mesh)) {
        return false;
    }
    mesh->vertex_count = decoder->point_count;
    // On one thread, the symbols of the positions are best decoded in step with the others.
    return (decoder->uses_threads ||
            ingot__draco_decode_symbols(decoder->work, all.channels.symbols, all.channels.count)) &&
           run_draco_tasks(decoder, 2 + all.channels.traversal_count, run_ordering_task, &all) &&
           run_draco_tasks(decoder, all.channels.count, run_finishing_task, &all);
}

static bool decode_draco_stream(draco_decoder *decoder, draco_mesh *mesh) {
    const draco_header *header = &decoder->header;
    draco_connectivity connectivity;
    bool is_edgebreaker = header->method == DRACO_MESH_EDGEBREAKER;
    decoder->point_count = header->vertex_count;
    if (header->method >= DRACO_MESH_IN_SEQUENCE) {
        decoder->indices = NEW(&decoder->work->result, uint32_t, 3ULL * header->face_count);
        if (!decoder->indices) return false;
        if (!(is_edgebreaker ? decode_edgebreaker_faces(decoder, &connectivity)
                             : ingot__draco_decode_index_list(decoder))) {
            return false;
        }
    }
    mesh->indices = decoder->indices;
    mesh->index_count = 3 * header->face_count;
    return decode_draco_attributes(decoder, mesh, is_edgebreaker ? &connectivity : NULL);
}

bool ingot__draco_decode(job *work, draco_mesh *mesh, const uint8_t *data, size_t size, place where) {
    draco_decoder decoder = {.work = work, .where = where, .in = {data, data + size, false}};
    if (!ingot__draco_read_header(work, &decoder.header, &decoder.in, where)) return false;
    uint64_t element_count = MAX(decoder.header.face_count, decoder.header.vertex_count);
    decoder.uses_threads = element_count > LEAST_SIZE_FOR_THREADS && ingot__thread_count(work) > 1;

    // The job's workspace comes first, since the last stream has left it in the cache. The rest is freed at the end.
    size_t usual_size =
        (size_t)MIN(USUAL_TABLE_BYTES + USUAL_BYTES_PER_FACE * element_count, (uint64_t)MOST_USUAL_BYTES);
    uint8_t *workspace = ingot__job_workspace(work, usual_size);
    if (!workspace) return false;
    pool overflow = {.heap = &work->root->heap};
    decoder.memory = (arena){.next = workspace, .end = workspace + usual_size, .pool = &overflow, .error = work->error};
    bool is_decoded = decode_draco_stream(&decoder, mesh);
    ingot__pool_release(&overflow);
    return is_decoded;
}
