// A block starts with a byte that has a bit for each of the four byte planes that is not all zeros, and those planes
// follow. docs/artifact-format.md specifies the bytes.
#include "codec/columns.h"

#include "codec/meshopt_encode.h"

static size_t count_byte_groups(size_t count) {
    return (count + BYTE_GROUP - 1) / BYTE_GROUP;
}

uint8_t *ingot__encode_column(uint8_t *to, const uint32_t *values, size_t count, uint32_t previous) {
    assert(count > 0 && count <= COLUMN_BLOCK);
    uint32_t differences[COLUMN_BLOCK], used_bits = differences[0] = zigzag_difference(values[0], previous);
    for (size_t i = 1; i < count; i++) used_bits |= differences[i] = zigzag_difference(values[i], values[i - 1]);
    uint8_t *present = to++, plane[COLUMN_BLOCK] = {0};
    *present = 0;
    for (size_t k = 0; k < 4; k++) {
        if ((used_bits >> 8 * k & 0xff) == 0) continue;
        for (size_t i = 0; i < count; i++) plane[i] = (uint8_t)(differences[i] >> 8 * k);
        *present |= (uint8_t)(1U << k);
        to = ingot__encode_byte_plane(to, plane, count_byte_groups(count));
    }
    return to;
}

// At 2 or 4 bits a byte. All ones stand for the next of the bytes that follow the group.
ALWAYS_INLINE bool unpack_byte_group(column_reader *in, uint8_t *group, size_t bits) {
    const uint8_t mark = (uint8_t)((1U << bits) - 1);
    uint8_t packed[BYTE_GROUP / 2];
    if (!take_bytes(in, packed, 2 * bits)) return false;
    const uint8_t *spill = in->next;
    UNROLLED for (size_t i = 0; i < BYTE_GROUP; i++) {
        group[i] = packed[i * bits / 8] >> (8 - bits - i * bits % 8) & mark;
        if (group[i] != mark) continue;
        if (spill == in->end) return false;
        group[i] = *spill++;
    }
    in->next = spill;
    return true;
}

bool ingot__decode_byte_plane(column_reader *in, uint8_t bytes[COLUMN_BLOCK], size_t count) {
    size_t group_count = count_byte_groups(count);
#ifdef HAVE_X86_KERNELS
    if (in->vectors && (size_t)(in->end - in->next) >= 24 * group_count + 20) {
        in->next = ingot__decode_byte_plane_avx2(bytes, in->next, group_count);
        return true;
    }
#endif
    uint8_t header[COLUMN_BLOCK / BYTE_GROUP / 4];
    bool is_whole = take_bytes(in, header, (group_count + 3) / 4);
    for (size_t g = 0; is_whole && g < group_count; g++) {
        uint8_t *group = bytes + g * BYTE_GROUP;
        switch (header[g / 4] >> g % 4 * 2 & 3) {
        case 0: memset(group, 0, BYTE_GROUP); break;
        case 1: is_whole = unpack_byte_group(in, group, 2); break;
        case 2: is_whole = unpack_byte_group(in, group, 4); break;
        default: is_whole = take_bytes(in, group, BYTE_GROUP);
        }
    }
    return is_whole;
}

bool ingot__decode_column(column_reader *in, uint32_t values[COLUMN_BLOCK], size_t count, uint32_t previous) {
    static const uint8_t zeros[COLUMN_BLOCK] = {0};
    uint8_t present, room[4][COLUMN_BLOCK];
    if (!take_bytes(in, &present, 1) || present > 0xf) return false;
    if (present == 0) {
        for (size_t i = 0; i < count; i++) values[i] = previous;
        return true;
    }
    const uint8_t *planes[4];
    for (size_t k = 0; k < 4; k++) {
        planes[k] = present >> k & 1 ? room[k] : zeros;
        if (planes[k] != zeros && !ingot__decode_byte_plane(in, room[k], count)) return false;
    }
#ifdef HAVE_X86_KERNELS
    if (in->vectors) {
        if (present < 4) planes[2] = planes[3] = NULL;
        ingot__sum_byte_planes_avx2(values, planes, count, previous);
        return true;
    }
#endif
    for (size_t i = 0; i < count; i++) {
        uint32_t low = planes[0][i] | (uint32_t)planes[1][i] << 8, high = planes[2][i] | (uint32_t)planes[3][i] << 8;
        values[i] = previous += unzigzag(low | high << 16);
    }
    return true;
}

uint8_t *ingot__encode_rows(uint8_t *to, const void *rows, size_t count, size_t row_size) {
    assert(row_size >= 4);
    uint32_t values[COLUMN_BLOCK];
    for (size_t first = 0; first < count; first += COLUMN_BLOCK) {
        size_t length = MIN(count - first, (size_t)COLUMN_BLOCK);
        for (size_t offset = 0; offset < row_size; offset += 4) {
            const uint8_t *cell = (const uint8_t *)rows + first * row_size + MIN(offset, row_size - 4);
            for (size_t i = 0; i < length; i++) values[i] = load_u32(cell + i * row_size);
            to = ingot__encode_column(to, values, length, first ? load_u32(cell - row_size) : 0);
        }
    }
    return to;
}

bool ingot__decode_rows(column_reader *in, void *rows, size_t count, size_t row_size) {
    assert(row_size >= 4);
    uint32_t values[COLUMN_BLOCK];
    for (size_t first = 0; first < count; first += COLUMN_BLOCK) {
        size_t length = MIN(count - first, (size_t)COLUMN_BLOCK);
        for (size_t offset = 0; offset < row_size; offset += 4) {
            uint8_t *cell = (uint8_t *)rows + first * row_size + MIN(offset, row_size - 4);
            if (!ingot__decode_column(in, values, length, first ? load_u32(cell - row_size) : 0)) return false;
            for (size_t i = 0; i < length; i++) memcpy(cell + i * row_size, &values[i], sizeof *values);
        }
    }
    return true;
}
