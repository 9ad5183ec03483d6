// Reads the descriptions of the attributes and opens their data: "Attributes Decoder", "Prediction Decoder" and the
// sequential attribute decoders in the specification. No value is computed here, so what follows can run in any order.
//
// Attributes come in groups that share a traversal. The stream describes all groups first. Then it has, group by group,
// the integers of each attribute, and after them what each needs to become floats again.
#include "codec/draco/attributes.h"

enum {
    POSITION_ATTRIBUTE = 0,
    LAST_ATTRIBUTE_KIND = 4,
    GROUP_BY_VERTEX = 0,
    FIRST_NEGATIVE_SET = 0x80,
    WRAP_TRANSFORM = 1,
    OCTAHEDRON_TRANSFORM = 2,  // Not in the specification: the next one without its rotation and its unused field.
    CANONICAL_OCTAHEDRON_TRANSFORM = 3,
    LEAST_DESCRIPTION_SIZE = 5,
    MOST_QUANTIZATION_BITS = 30
};

typedef struct attribute_group {
    uint32_t set;  // Of seams.
    bool heeds_seams;
    draco_traversal_method method;
    uint32_t begin, end;  // Of its attributes.
} attribute_group;

static bool refuse_attribute(draco_decoder *decoder, const char *reason) {
    return draco_check_reader(decoder) && DRACO_DAMAGED(decoder->work, decoder, reason);
}

// The specification takes it that group i has set i - 1. The group names its set, and only a group that is stored by
// corner heeds the seams.
static bool read_group_order(draco_decoder *decoder, attribute_group *group) {
    uint32_t set = draco_read_byte(&decoder->in);
    bool heeds_seams = draco_read_byte(&decoder->in) != GROUP_BY_VERTEX;
    uint32_t method = draco_read_byte(&decoder->in);
    if (set < FIRST_NEGATIVE_SET ? set >= decoder->header.seam_set_count : heeds_seams) {
        return refuse_attribute(decoder, "an attribute names seams that are not there");
    }
    if (method >= DRACO_TRAVERSAL_METHOD_COUNT || (heeds_seams && method != DRACO_DEPTH_FIRST)) {
        return refuse_attribute(decoder, "an attribute has an unknown traversal");
    }
    *group = (attribute_group){.set = set, .heeds_seams = heeds_seams, .method = (draco_traversal_method)method};
    return true;
}

// Gives the group's attributes their traversal, which an earlier group may have too.
static bool order_group(draco_decoder *decoder, draco_channels *channels, const attribute_group *group,
                        const draco_connectivity *mesh) {
    const draco_seams *seams = group->heeds_seams ? mesh->sets[group->set] : &mesh->whole;
    draco_traversal **order = channels->traversals, **end = order + channels->traversal_count;
    while (order < end && ((*order)->seams != seams || (*order)->method != group->method)) order++;
    if (order == end) {
        if (!(*order = ingot__draco_plan_traversal(decoder, mesh, seams, group->method))) return false;
        channels->traversal_count++;
    }
    for (uint32_t i = group->begin; i < group->end; i++) {
        channels->at[i].order = *order;
        channels->at[i].value_count = seams->wedge_count;
    }
    return true;
}

static bool read_description(draco_decoder *decoder, draco_channel *channel) {
    draco_reader *in = &decoder->in;
    uint32_t kind = draco_read_byte(in), data_type = draco_read_byte(in), component_count = draco_read_byte(in);
    if (kind > LAST_ATTRIBUTE_KIND || data_type < DRACO_INT8 || data_type > DRACO_BOOL || component_count == 0) {
        return refuse_attribute(decoder, "an attribute has an unknown type");
    }
    *channel = (draco_channel){.data_type = (draco_data_type)data_type,
                               .component_count = component_count,
                               .is_position = kind == POSITION_ATTRIBUTE,
                               .value_count = decoder->point_count,
                               .width = component_count,
                               .predictor = DRACO_NO_PREDICTOR};
    channel->is_normalized = draco_read_byte(in) != 0;
    channel->unique_id = draco_read_varint(in);
    return true;
}

static bool read_coding(draco_decoder *decoder, draco_channel *channel) {
    uint32_t coding = draco_read_byte(&decoder->in);
    bool suits_type = coding == DRACO_AS_IT_IS || (coding == DRACO_INTEGERS && channel->data_type <= DRACO_UINT32) ||
                      (channel->data_type == DRACO_FLOAT &&
                       (coding == DRACO_QUANTIZED || (coding == DRACO_OCTAHEDRAL && channel->component_count == 3)));
    if (!suits_type) return refuse_attribute(decoder, "an attribute's coding does not suit its type");
    channel->coding = (draco_coding)coding;
    if (coding == DRACO_OCTAHEDRAL) channel->width = 2;
    return true;
}

static bool read_group_descriptions(draco_decoder *decoder, list *described, attribute_group *group) {
    size_t first = described->count;
    uint32_t count = draco_read_varint(&decoder->in);
    if (count == 0 || count > draco_bytes_left(&decoder->in) / LEAST_DESCRIPTION_SIZE || count > INT32_MAX - first) {
        return refuse_attribute(decoder, "a group of attributes is empty, or larger than the stream");
    }
    if (!ingot__list_reserve(&decoder->memory, described, first + count, sizeof(draco_channel))) return false;
    draco_channel *added = (draco_channel *)described->items + first;
    described->count += count;
    group->begin = (uint32_t)first;
    group->end = (uint32_t)described->count;
    for (uint32_t i = 0; i < count; i++) {
        if (!draco_goes_on(decoder->work, i, count) || !read_description(decoder, &added[i])) return false;
    }
    for (uint32_t i = 0; i < count && decoder->header.method != DRACO_POINTS_IN_TREE; i++) {
        if (!read_coding(decoder, &added[i])) return false;
    }
    return draco_check_reader(decoder);
}

// Not in the specification: integers may be stored with no entropy coding, in a fixed number of bytes each.
static bool read_plain_integers(draco_decoder *decoder, draco_channel *channel, bool is_signed) {
    size_t size = draco_read_byte(&decoder->in), count = (size_t)channel->value_count * channel->width;
    if (size == 0 || size > sizeof(uint32_t)) return refuse_attribute(decoder, "integers have an impossible size");
    const uint8_t *bytes = draco_take(&decoder->in, (uint64_t)size * count);
    if (!draco_check_reader(decoder)) return false;
    for (size_t i = 0; i < count; i++) {
        if (!draco_goes_on(decoder->work, i, count)) return false;
        uint32_t value = 0;
        memcpy(&value, bytes + size * i, size);
        channel->integers[i] = (int32_t)(is_signed ? draco_unzigzag(value) : value);
    }
    return true;
}

static bool open_corrections(draco_decoder *decoder, draco_channel *channel) {
    uint64_t count = (uint64_t)channel->value_count * channel->width;
    if (!(channel->integers = NEW(&decoder->memory, int32_t, count + DRACO_SPARE_INTEGERS))) return false;
    memset(channel->integers + count, 0, DRACO_SPARE_INTEGERS * sizeof(int32_t));
    bool is_signed = channel->coding != DRACO_OCTAHEDRAL || channel->predictor == DRACO_NO_PREDICTOR;
    // The specification has this byte only after a predictor. It is always there.
    if (draco_read_byte(&decoder->in) == 0) return read_plain_integers(decoder, channel, is_signed);
    return ingot__draco_open_symbols(decoder, channel->symbols, (uint32_t *)channel->integers, channel->value_count,
                                     channel->width, is_signed);
}

static bool open_crease_flags(draco_decoder *decoder, draco_channel *channel) {
    for (draco_flags *flags = channel->flags; flags < channel->flags + DRACO_MOST_PARALLELOGRAMS; flags++) {
        flags->count = draco_read_varint(&decoder->in);
        if (flags->count > 0 && !ingot__draco_open_bits(decoder, &flags->bits)) return false;
    }
    channel->predictor_memory = NEW(&decoder->memory, uint32_t, decoder->header.face_count);
    return channel->predictor_memory != NULL;
}

static bool open_orientations(draco_decoder *decoder, draco_channel *channel) {
    uint32_t count = channel->predictor == DRACO_UV ? draco_read_u32(&decoder->in) : draco_read_varint(&decoder->in);
    if (channel->width != 2 || count > channel->value_count) {
        return refuse_attribute(decoder, "its texture coordinate prediction does not fit the attribute");
    }
    channel->flags[0].count = count;
    channel->predictor_memory = NEW(&decoder->memory, uint64_t, count / 64 + 1);
    return channel->predictor_memory && ingot__draco_open_bits(decoder, &channel->flags[0].bits);
}

static bool open_wrapped_predictor(draco_decoder *decoder, draco_channel *channel) {
    if (channel->predictor == DRACO_CHOSEN_PARALLELOGRAMS && !open_crease_flags(decoder, channel)) return false;
    bool is_uv = channel->predictor == DRACO_UV || channel->predictor == DRACO_UV_BY_FLOATS;
    if (is_uv && !open_orientations(decoder, channel)) return false;
    channel->least = (int32_t)draco_read_u32(&decoder->in);
    channel->most = (int32_t)draco_read_u32(&decoder->in);
    if (channel->predictor == DRACO_GEOMETRIC_NORMAL) return ingot__draco_open_bits(decoder, &channel->flags[0].bits);
    int64_t span = (int64_t)channel->most - channel->least;
    return (span >= 0 && span < INT32_MAX) || refuse_attribute(decoder, "an attribute has an impossible range");
}

static bool open_normal_predictor(draco_decoder *decoder, draco_channel *channel) {
    uint32_t largest = draco_read_u32(&decoder->in);
    if (channel->rotates_corrections) (void)draco_read_u32(&decoder->in);
    if (largest % 2 == 0 || largest < 3 || largest >> MOST_QUANTIZATION_BITS) {
        return refuse_attribute(decoder, "normals have an impossible range");
    }
    channel->octahedron_center = (int32_t)(UINT32_MAX >> LEADING_ZEROS_32(largest) >> 1);
    if (channel->predictor != DRACO_GEOMETRIC_NORMAL) return true;
    channel->predictor_memory = NEW(&decoder->memory, int64_t, 3ULL * channel->value_count);
    return channel->predictor_memory && ingot__draco_open_bits(decoder, &channel->flags[0].bits);
}

// `positions` is the first position attribute, if that came earlier.
static bool read_predictor(draco_decoder *decoder, draco_channel *channel, const draco_channel *positions) {
    uint32_t predictor = draco_read_byte(&decoder->in);
    if (predictor == DRACO_NO_PREDICTOR) return true;
    uint32_t transform = draco_read_byte(&decoder->in);
    bool is_normal = channel->coding == DRACO_OCTAHEDRAL;
    channel->rotates_corrections = transform == CANONICAL_OCTAHEDRON_TRANSFORM;
    if (predictor > DRACO_GEOMETRIC_NORMAL ||
        !(is_normal ? channel->rotates_corrections || transform == OCTAHEDRON_TRANSFORM
                    : transform == WRAP_TRANSFORM)) {
        return refuse_attribute(decoder, "an attribute has an unknown predictor");
    }
    // libdraco takes differences wherever the named predictor cannot work.
    if (!channel->order || (is_normal && predictor != DRACO_GEOMETRIC_NORMAL)) predictor = DRACO_DIFFERENCE;

    channel->predictor = (draco_predictor)predictor;
    if (predictor != DRACO_UV && predictor != DRACO_UV_BY_FLOATS && predictor != DRACO_GEOMETRIC_NORMAL) return true;
    channel->positions = positions;
    return (positions && positions->integers && positions->width == 3) ||
           refuse_attribute(decoder, "a predictor needs quantized positions, and none come before it");
}

static bool open_values(draco_decoder *decoder, draco_channel *channel, const draco_channel *positions) {
    if (channel->coding == DRACO_AS_IT_IS) {
        uint64_t size = (uint64_t)channel->value_count * channel->component_count * draco_size_of(channel->data_type);
        channel->stored = draco_take(&decoder->in, size);
        return draco_check_reader(decoder);
    }
    if (!read_predictor(decoder, channel, positions) || !open_corrections(decoder, channel)) return false;
    if (channel->predictor == DRACO_NO_PREDICTOR) return true;
    return (channel->coding == DRACO_OCTAHEDRAL ? open_normal_predictor : open_wrapped_predictor)(decoder, channel);
}

bool ingot__draco_read_quantization(draco_decoder *decoder, draco_channel *channel) {
    if (channel->coding == DRACO_QUANTIZED) {
        channel->origin = draco_take(&decoder->in, channel->component_count * sizeof(float));
        uint32_t extent = draco_read_u32(&decoder->in);
        channel->extent = load_float(&extent);
    }
    channel->quantization_bits = draco_read_byte(&decoder->in);
    uint32_t least = channel->coding == DRACO_QUANTIZED ? 1 : 2;
    return (channel->quantization_bits >= least && channel->quantization_bits <= MOST_QUANTIZATION_BITS) ||
           refuse_attribute(decoder, "an attribute is quantized to an impossible number of bits");
}

static bool open_groups(draco_decoder *decoder, draco_channels *channels) {
    const draco_channel *positions = channels->opened_count > 0 ? channels->at : NULL;
    for (const attribute_group *group = channels->groups; group < channels->groups + channels->group_count; group++) {
        for (; channels->opened_count < group->end; channels->opened_count++) {
            draco_channel *channel = &channels->at[channels->opened_count];
            if (!draco_goes_on_to_attribute(decoder->work, channels->opened_count, channels->count) ||
                !open_values(decoder, channel, positions))
                return false;
            if (!positions && channel->is_position) positions = channel;
        }
        for (uint32_t i = group->begin; i < group->end; i++) {
            if (channels->at[i].coding < DRACO_QUANTIZED) continue;
            if (!ingot__draco_read_quantization(decoder, &channels->at[i])) return false;
        }
    }
    return draco_check_reader(decoder);
}

bool ingot__draco_describe_attributes(draco_decoder *decoder, draco_channels *channels) {
    arena *memory = &decoder->memory;
    uint32_t group_count = draco_read_byte(&decoder->in);
    attribute_group *groups = NEW_ZEROED(memory, attribute_group, group_count);
    *channels = (draco_channels){
        .traversals = NEW(memory, draco_traversal *, group_count), .groups = groups, .group_count = group_count};
    list described = {0};
    if (!groups || !channels->traversals ||
        !ingot__list_reserve(memory, &described, group_count, sizeof *channels->at)) {
        return false;
    }
    for (uint32_t i = 0; decoder->header.method == DRACO_MESH_EDGEBREAKER && i < group_count; i++) {
        if (!read_group_order(decoder, &groups[i])) return false;
    }
    for (uint32_t i = 0; i < group_count; i++) {
        if (!read_group_descriptions(decoder, &described, &groups[i])) return false;
    }
    channels->at = described.items;
    channels->count = (uint32_t)described.count;
    if (!(channels->symbols = NEW_ZEROED(memory, draco_symbols, channels->count))) return false;
    for (uint32_t i = 0; i < channels->count; i++) channels->at[i].symbols = &channels->symbols[i];
    return true;
}

bool ingot__draco_plan_by_vertex(draco_decoder *decoder, draco_channels *channels, const draco_connectivity *view) {
    const attribute_group *group = channels->groups, *end = group + channels->group_count;
    while (group < end && group->heeds_seams) group++;
    if (group == end) return true;
    if (!order_group(decoder, channels, group, view)) return false;
    if (group->begin > 0 || !channels->at[0].is_position) return true;
    channels->opened_count = 1;
    return open_values(decoder, channels->at, NULL);
}

bool ingot__draco_open_attributes(draco_decoder *decoder, draco_channels *channels, const draco_connectivity *mesh) {
    for (uint32_t i = 0; mesh && i < channels->group_count; i++) {
        if (!order_group(decoder, channels, &channels->groups[i], mesh)) return false;
    }
    if (decoder->header.method != DRACO_POINTS_IN_TREE || channels->group_count == 0)
        return open_groups(decoder, channels);
    return channels->group_count == 1 ? ingot__draco_decode_tree(decoder, channels)
                                      : refuse_attribute(decoder, "a point cloud has several trees");
}
