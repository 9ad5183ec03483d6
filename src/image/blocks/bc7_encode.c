// Encodes BC7 for the least squared error, with all four channels counting alike. The search is a list of stages, each
// of which tries some of the modes. A stage takes only the blocks whose error is still worth its time, four at once,
// and each block keeps the best encoding that it has been given.
#include <float.h>

#include "image/blocks/bc7_fit.h"

typedef struct bc7_choice {
    bc7_fields fields;
    float error;
    bool is_opaque;
} bc7_choice;

// Four blocks in a stage. If there are fewer, the last is repeated.
typedef struct bc7_group {
    texel_lanes texels;
    bc7_choice *choices[4];
    bool is_opaque;  // The same for all four.
} bc7_group;

static uint8_t lane_byte(float4 v, size_t lane) {
    return (uint8_t)float4_lane(v, lane);
}

// Returns the block's fields to be filled in, or NULL if it has an encoding that is as good.
static bc7_fields *offer_encoding(bc7_choice *choice, float error, uint32_t mode) {
    if (error >= choice->error) return NULL;
    choice->error = error;
    choice->fields = (bc7_fields){.mode = (uint8_t)mode};
    return &choice->fields;
}

// Tries one of the modes in which a texel has one index: 0 to 3, 6 and 7.
static void try_subset_mode(bc7_group *group, uint32_t mode_number, int4 partitions) {
    const bc7_mode *mode = &ingot__bc7_modes[mode_number];
    assert(mode->second_index_bits == 0 && (mode->alpha_bits || group->is_opaque));
    const texel_lanes *texels = &group->texels;
    line_format format = {.channel_count = group->is_opaque ? 3 : 4,
                          .endpoint_bits = mode->color_bits,
                          .p_bits = (bc7_p_bits)mode->p_bits,
                          .needs_odd_ends = group->is_opaque && mode->alpha_bits,
                          .index_bits = mode->index_bits};
    int32_t subsets[4];
    for (size_t lane = 0; lane < 4; lane++) {
        subsets[lane] = (int32_t)bc7_subsets(mode->subset_count, (uint32_t)int4_lane(partitions, lane));
    }
    fitted_line lines[3];
    float4 error = float4_all(0);
    for (uint32_t subset = 0; subset < mode->subset_count; subset++) {
        int4 differences = int4_xor(int4_load(subsets), int4_all((int32_t)(subset * 0x55555555U)));
        float4 members[16];
        for (uint32_t i = 0; i < 16; i++) {
            float4 difference = float4_from_int4(int4_and(differences, int4_all((int32_t)(3U << 2 * i))));
            members[i] = float4_select(float4_equal(difference, float4_all(0)), float4_all(1), float4_all(0));
        }
        ingot__bc7_fit_line(&lines[subset], texels->channels, members, &format);
        error = float4_add(error, lines[subset].error);
    }

    for (size_t lane = 0; lane < 4; lane++) {
        bc7_fields *fields = offer_encoding(group->choices[lane], float4_lane(error, lane), mode_number);
        if (!fields) continue;
        fields->partition = (uint8_t)int4_lane(partitions, lane);
        for (size_t end = 0; end < (size_t)2 * mode->subset_count; end++) {
            const fitted_line *line = &lines[end / 2];
            fields->p_bits[end] = lane_byte(line->p_bits[end % 2], lane);
            fields->endpoints[end][3] = (uint8_t)((1U << mode->alpha_bits) - 1);
            for (size_t c = 0; c < format.channel_count; c++) {
                fields->endpoints[end][c] = lane_byte(line->endpoints[end % 2][c], lane);
            }
        }
        for (size_t i = 0; i < 16; i++) {
            fields->indices[i] = lane_byte(lines[(uint32_t)subsets[lane] >> 2 * i & 3].indices[i], lane);
        }
    }
}

// Tries mode 4 or 5, in which one channel has a line of its own. `texels` has that channel in the place of alpha.
static void try_split_mode(bc7_group *group, const texel_lanes *texels, uint32_t mode_number, uint8_t rotation,
                           uint8_t selection) {
    const bc7_mode *mode = &ingot__bc7_modes[mode_number];
    const uint32_t index_bits[2] = {mode->index_bits, mode->second_index_bits};
    float4 members[16];
    for (size_t i = 0; i < 16; i++) members[i] = float4_all(1);
    fitted_line color, single;
    ingot__bc7_fit_line(&color, texels->channels, members,
                        &(line_format){3, mode->color_bits, .index_bits = index_bits[selection]});
    ingot__bc7_fit_line(&single, texels->channels + 3, members,
                        &(line_format){1, mode->alpha_bits, .index_bits = index_bits[!selection]});
    float4 error = float4_add(color.error, single.error);

    for (size_t lane = 0; lane < 4; lane++) {
        bc7_fields *fields = offer_encoding(group->choices[lane], float4_lane(error, lane), mode_number);
        if (!fields) continue;
        fields->rotation = rotation;
        fields->selection = selection;
        for (size_t end = 0; end < 2; end++) {
            for (size_t c = 0; c < 3; c++) fields->endpoints[end][c] = lane_byte(color.endpoints[end][c], lane);
            fields->endpoints[end][3] = lane_byte(single.endpoints[end][0], lane);
        }
        for (size_t i = 0; i < 16; i++) {
            fields->indices[i] = lane_byte((selection ? &single : &color)->indices[i], lane);
            fields->second_indices[i] = lane_byte((selection ? &color : &single)->indices[i], lane);
        }
    }
}

static void try_one_line(bc7_group *group) {
    try_subset_mode(group, 6, int4_all(0));
}

static void try_two_lines(bc7_group *group) {
    partition_ranking ranking = ingot__bc7_rank_partitions(&group->texels, group->is_opaque ? 3 : 4, 2);
    for (size_t k = 0; k < RANKED_PARTITIONS; k++) try_subset_mode(group, group->is_opaque ? 1 : 7, ranking.best[k]);
    if (group->is_opaque) try_subset_mode(group, 3, ranking.best[0]);
}

static void try_three_lines(bc7_group *group) {
    partition_ranking ranking = ingot__bc7_rank_partitions(&group->texels, 3, 3);
    try_subset_mode(group, 0, ranking.best_of_sixteen);
    try_subset_mode(group, 2, ranking.best[0]);
}

static void try_alpha_apart(bc7_group *group) {
    try_split_mode(group, &group->texels, 5, 0, 0);
    try_split_mode(group, &group->texels, 4, 0, 0);
    try_split_mode(group, &group->texels, 4, 0, 1);
}

static void try_a_color_apart(bc7_group *group) {
    for (uint8_t rotation = 1; rotation < 4; rotation++) {
        texel_lanes rotated = group->texels;
        memcpy(rotated.channels[rotation - 1], group->texels.channels[3], sizeof rotated.channels[0]);
        memcpy(rotated.channels[3], group->texels.channels[rotation - 1], sizeof rotated.channels[0]);
        try_split_mode(group, &rotated, 5, rotation, 0);
        try_split_mode(group, &rotated, 4, rotation, 0);
    }
}

typedef struct bc7_stage {
    void (*try_modes)(bc7_group *group);
    bool is_for_opaque;
    float good_enough;  // A block with no more error than this skips the stage.
} bc7_stage;

// A quarter of these thresholds gains about 0.2 dB on detailed pictures, and takes twice as long.
static const bc7_stage BC7_STAGES[] = {
    {try_one_line, true, 0},      {try_two_lines, true, 56},       {try_a_color_apart, true, 192},
    {try_three_lines, true, 512}, {try_one_line, false, 0},        {try_alpha_apart, false, 8},
    {try_two_lines, false, 160},  {try_a_color_apart, false, 192},
};

static void run_bc7_stage(const bc7_stage *stage, bc7_choice *choices, const block_texels *blocks, size_t count) {
    size_t pending[BLOCK_RUN_LENGTH], pending_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (choices[i].is_opaque == stage->is_for_opaque && choices[i].error > stage->good_enough) {
            pending[pending_count++] = i;
        }
    }
    for (size_t first = 0; first < pending_count; first += 4) {
        bc7_group group;
        const block_texels *sources[4];
        for (size_t lane = 0; lane < 4; lane++) {
            size_t index = pending[MIN(first + lane, pending_count - 1)];
            sources[lane] = &blocks[index];
            group.choices[lane] = &choices[index];
        }
        group.is_opaque = stage->is_for_opaque;
        texel_lanes_load(&group.texels, sources);
        stage->try_modes(&group);
    }
}

// Mode 5 holds any one colour exactly. Its endpoints reach every second value, and a third of the way from one endpoint
// to a neighbour rounds to the value between.
static void encode_one_color(bc7_choice *choice, float4 color) {
    bc7_fields *fields = offer_encoding(choice, 0, 5);
    assert(fields);
    memset(fields->indices, 1, sizeof fields->indices);
    fields->endpoints[0][3] = fields->endpoints[1][3] = lane_byte(color, 3);
    for (size_t c = 0; c < 3; c++) {
        uint32_t value = lane_byte(color, c), first = value / 2, second = first;
        if (bc7_expand(first, 7) != value) second = value < 128 ? first + 1 : first - 1;
        assert(bc7_interpolate(bc7_expand(first, 7), bc7_expand(second, 7), bc7_weight(1, 2)) == value);
        fields->endpoints[0][c] = (uint8_t)first;
        fields->endpoints[1][c] = (uint8_t)second;
    }
}

static void start_bc7_choice(bc7_choice *choice, const block_texels *texels) {
    float4 lowest = texels->at[0], highest = lowest;
    for (size_t i = 1; i < 16; i++) {
        lowest = float4_min(lowest, texels->at[i]);
        highest = float4_max(highest, texels->at[i]);
    }
    choice->error = FLT_MAX;
    choice->is_opaque = lane_byte(lowest, 3) == 255;
    if (mask4_all(float4_equal(lowest, highest))) encode_one_color(choice, lowest);
}

void ingot__bc7_encode(uint8_t *encoded, const block_texels *blocks, size_t count) {
    assert(count <= BLOCK_RUN_LENGTH);
    bc7_choice choices[BLOCK_RUN_LENGTH];
    for (size_t i = 0; i < count; i++) start_bc7_choice(&choices[i], &blocks[i]);
    for (size_t i = 0; i < COUNT_OF(BC7_STAGES); i++) run_bc7_stage(&BC7_STAGES[i], choices, blocks, count);
    for (size_t i = 0; i < count; i++) ingot__bc7_pack(encoded + i * BC7_BLOCK_SIZE, &choices[i].fields);
}
