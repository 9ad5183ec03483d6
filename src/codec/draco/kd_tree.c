// Point clouds that are stored as a k-d tree (Devillers and Gandoin, "Geometric compression for interactive
// transmission"). The specification leaves these out; the tests hold every detail here against libdraco's results.
//
// The components of all attributes together make each point a place in a cube of integers. The tree halves a cell of
// the cube along one axis, and stores how its points divide. A cell with one or two points stores their remaining bits.
#include "codec/draco/attributes.h"

enum {
    LEVEL_WITH_CODED_COUNTS = 2,
    LEVEL_WITH_CODER_PER_BIT = 4,
    LEVEL_WITH_CHOSEN_AXES = 6,
    LEAST_POINTS_FOR_STORED_AXIS = 64,
    STORED_AXIS_BITS = 4,
    COUNT_CODERS = 33  // One for each bit of a count, and one that is never used.
};

// Bits in 32-bit words, each from its highest bit down.
typedef struct word_bits {
    const uint8_t *words;
    uint64_t position, count;
} word_bits;

// A cell that has been halved. Its upper half is decoded first.
typedef struct halved_cell {
    uint32_t axis;
    uint32_t lower_count;  // Points in the lower half, until that is entered.
} halved_cell;

typedef struct kd_tree {
    draco_decoder *decoder;
    uint32_t level, bit_length, axis_count;
    draco_bits coded_counts[COUNT_CODERS];
    word_bits plain_counts, remainders, axes, halves;

    // The current cell, for each axis.
    uint32_t *corner;
    uint8_t *bits_left;
    halved_cell *path;
    size_t depth;

    int32_t **columns;  // For each axis, where its next point's component goes.
    uint8_t *strides;
} kd_tree;

static void open_word_bits(draco_reader *in, word_bits *bits) {
    uint32_t size = draco_read_u32(in);
    bits->words = draco_take(in, size);
    bits->count = 32ULL * (size / 4);
}

// Past the end this gives zeros, and leaves the position there for the caller to see.
static uint32_t next_word_bits(word_bits *bits, uint32_t count) {
    uint64_t first = bits->position;
    bits->position += count;
    if (count == 0 || bits->position > bits->count) return 0;
    uint64_t window =
        (uint64_t)load_u32(bits->words + first / 32 * 4) << 32 | load_u32(bits->words + (bits->position - 1) / 32 * 4);
    return (uint32_t)(window << first % 32 >> (64 - count));
}

static bool is_tree_exhausted(const kd_tree *tree) {
    return tree->plain_counts.position > tree->plain_counts.count ||
           tree->remainders.position > tree->remainders.count || tree->axes.position > tree->axes.count ||
           tree->halves.position > tree->halves.count;
}

static bool open_tree_bits(kd_tree *tree) {
    draco_reader *in = &tree->decoder->in;
    if (tree->level < LEVEL_WITH_CODED_COUNTS) {
        open_word_bits(in, &tree->plain_counts);
    } else {
        for (size_t i = 0; i < (tree->level < LEVEL_WITH_CODER_PER_BIT ? 1 : COUNT_CODERS); i++) {
            if (!ingot__draco_open_bits(tree->decoder, &tree->coded_counts[i])) return false;
        }
    }
    open_word_bits(in, &tree->remainders);
    open_word_bits(in, &tree->axes);
    open_word_bits(in, &tree->halves);
    return draco_check_reader(tree->decoder);
}

// How far the smaller half falls short of half the points.
static uint32_t read_imbalance(kd_tree *tree, uint32_t point_count) {
    uint32_t bit_count = 31 - LEADING_ZEROS_32(point_count), number = 0;
    if (tree->level < LEVEL_WITH_CODED_COUNTS) return next_word_bits(&tree->plain_counts, bit_count);
    for (uint32_t i = 0; i < bit_count; i++) {
        number = number << 1 | draco_next_bit(&tree->coded_counts[tree->level < LEVEL_WITH_CODER_PER_BIT ? 0 : i]);
    }
    return number;
}

static uint32_t choose_axis(kd_tree *tree, uint32_t point_count) {
    if (tree->level < LEVEL_WITH_CHOSEN_AXES) {
        uint32_t last = tree->depth > 0 ? tree->path[tree->depth - 1].axis : 0;
        return last + 1 < tree->axis_count ? last + 1 : 0;
    }
    if (point_count >= LEAST_POINTS_FOR_STORED_AXIS) return next_word_bits(&tree->axes, STORED_AXIS_BITS);
    uint32_t longest = 0;
    for (uint32_t axis = 1; axis < tree->axis_count; axis++) {
        if (tree->bits_left[axis] > tree->bits_left[longest]) longest = axis;
    }
    return longest;
}

static void write_tree_point(kd_tree *tree, uint32_t axis, bool has_remainders) {
    for (uint32_t i = 0; i < tree->axis_count; i++, axis = axis + 1 < tree->axis_count ? axis + 1 : 0) {
        uint32_t remainder = has_remainders ? next_word_bits(&tree->remainders, tree->bits_left[axis]) : 0;
        *tree->columns[axis] = (int32_t)(tree->corner[axis] | remainder);
        tree->columns[axis] += tree->strides[axis];
    }
}

// Enters the upper half, and returns how many points that has. UINT32_MAX if the stream makes no sense.
static uint32_t halve_cell(kd_tree *tree, uint32_t axis, uint32_t point_count) {
    uint32_t imbalance = read_imbalance(tree, point_count);
    if (imbalance > point_count / 2) return UINT32_MAX;
    uint32_t lower = point_count / 2 - imbalance;
    if (2 * lower != point_count && !next_word_bits(&tree->halves, 1)) lower = point_count - lower;
    tree->path[tree->depth++] = (halved_cell){axis, lower};
    tree->corner[axis] |= 1U << --tree->bits_left[axis];
    return point_count - lower;
}

// Goes back up to the nearest lower half that has points, and returns their number: 0 at the end of the tree.
static uint32_t enter_lower_half(kd_tree *tree) {
    for (; tree->depth > 0; tree->depth--) {
        halved_cell *cell = &tree->path[tree->depth - 1];
        tree->corner[cell->axis] &= ~(1U << tree->bits_left[cell->axis]);
        uint32_t count = cell->lower_count;
        cell->lower_count = 0;
        if (count > 0) return count;
        tree->bits_left[cell->axis]++;
    }
    return 0;
}

static bool walk_tree(kd_tree *tree) {
    draco_decoder *decoder = tree->decoder;
    uint32_t written = 0, count = decoder->point_count;
    for (uint64_t unreported = 0; count > 0; unreported += tree->axis_count) {
        if (unreported >= DRACO_STEPS_PER_CHECK) {
            if (!ingot__draco_report_progress(decoder->work, written, decoder->point_count)) return false;
            unreported = 0;
        }
        uint32_t axis = choose_axis(tree, count);
        if (axis >= tree->axis_count || is_tree_exhausted(tree)) break;
        bool is_divisible = tree->bits_left[axis] > 0;
        if (is_divisible && count > 2) {
            if ((count = halve_cell(tree, axis, count)) == UINT32_MAX) break;
        } else {
            for (; count > 0; count--, unreported += tree->axis_count) {
                if (!draco_goes_on(decoder->work, written++, decoder->point_count)) return false;
                write_tree_point(tree, axis, is_divisible);
            }
        }
        if (count == 0) count = enter_lower_half(tree);
    }
    return (count == 0 && !is_tree_exhausted(tree)) ||
           DRACO_DAMAGED(decoder->work, decoder, "its tree does not hold its points");
}

static bool allocate_tree(kd_tree *tree, draco_channels *channels) {
    draco_decoder *decoder = tree->decoder;
    arena *memory = &decoder->memory;
    uint64_t axis_count = 0;
    for (uint32_t i = 0; i < channels->count; i++) axis_count += channels->at[i].width;
    if (axis_count > UINT16_MAX) return DRACO_DAMAGED(decoder->work, decoder, "its tree has too many dimensions");
    if (!(tree->corner = NEW_ZEROED(memory, uint32_t, axis_count)) ||
        !(tree->bits_left = NEW(memory, uint8_t, axis_count)) ||
        !(tree->path = NEW(memory, halved_cell, axis_count * tree->bit_length)) ||
        !(tree->columns = NEW(memory, int32_t *, axis_count)) || !(tree->strides = NEW(memory, uint8_t, axis_count))) {
        return false;
    }
    for (draco_channel *channel = channels->at; channel < channels->at + channels->count; channel++) {
        if (channel->data_type > DRACO_UINT32 && channel->data_type != DRACO_FLOAT) {
            return DRACO_DAMAGED(decoder->work, decoder, "its tree has an attribute of a type that no tree can hold");
        }
        channel->coding = channel->data_type == DRACO_FLOAT ? DRACO_QUANTIZED : DRACO_INTEGERS;
        // With a spare value, so that no column points outside in the end.
        channel->integers =
            NEW_ZEROED(memory, int32_t, (channel->value_count + 1ULL) * channel->width + DRACO_SPARE_INTEGERS);
        if (!channel->integers) return false;
        for (uint32_t c = 0; c < channel->width; c++, tree->axis_count++) {
            tree->bits_left[tree->axis_count] = (uint8_t)tree->bit_length;
            tree->columns[tree->axis_count] = channel->integers + c;
            tree->strides[tree->axis_count] = (uint8_t)channel->width;
        }
    }
    return true;
}

// Signed integers were stored less their least value.
static bool add_least_values(draco_decoder *decoder, const draco_channel *channel) {
    uint32_t least[DRACO_MOST_COMPONENTS], *integers = (uint32_t *)channel->integers;
    for (uint32_t c = 0; c < channel->width; c++) least[c] = draco_unzigzag(draco_read_varint(&decoder->in));
    for (uint32_t value = 0; value < channel->value_count; value++) {
        if (!draco_goes_on(decoder->work, value, channel->value_count)) return false;
        for (uint32_t c = 0; c < channel->width; c++) *integers++ += least[c];
    }
    return true;
}

bool ingot__draco_decode_tree(draco_decoder *decoder, draco_channels *channels) {
    kd_tree tree = {.decoder = decoder};
    tree.level = draco_read_byte(&decoder->in);
    tree.bit_length = draco_read_u32(&decoder->in);
    uint32_t point_count = draco_read_u32(&decoder->in);
    if (!draco_check_reader(decoder)) return false;
    if (point_count != decoder->point_count)
        return DRACO_DAMAGED(decoder->work, decoder, "its tree has the wrong point count");
    if (tree.level > LEVEL_WITH_CHOSEN_AXES || tree.bit_length > 32) {
        return DRACO_DAMAGED(decoder->work, decoder, "its tree is coded in an unknown way");
    }
    if (!allocate_tree(&tree, channels) || (point_count > 0 && !(open_tree_bits(&tree) && walk_tree(&tree))))
        return false;
    draco_channel *end = channels->at + channels->count;
    for (draco_channel *channel = channels->at; channel < end; channel++) {
        if (channel->coding == DRACO_QUANTIZED && !ingot__draco_read_quantization(decoder, channel)) return false;
    }
    for (const draco_channel *channel = channels->at; channel < end; channel++) {
        draco_data_type type = channel->data_type;
        bool is_signed = type == DRACO_INT8 || type == DRACO_INT16 || type == DRACO_INT32;
        if (is_signed && !add_least_values(decoder, channel)) return false;
    }
    return draco_check_reader(decoder);
}
