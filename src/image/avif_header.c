// Reads an AVIF file's size, depth and alpha from its boxes (ISO/IEC 14496-12 and 23008-12), without any library. The
// `meta` box names the primary item and holds a list of properties, and `ipma` says which of them each item has.
#include "base/compiler.h"
#include "image/png/format.h"
#include "image/probe.h"

typedef struct avif_box {
    const uint8_t *data;  // What follows the size and the type. NULL for a box that is absent.
    size_t size;
    const uint8_t *type;
} avif_box;

// Takes the first box off `rest`. False if there is no whole one.
static bool avif_next_box(avif_box *box, avif_box *rest) {
    if (rest->size < 8) return false;
    uint64_t size = load_big_u32(rest->data);
    size_t header_size = size == 1 ? 16 : 8;
    if (rest->size < header_size) return false;
    if (size == 0) {
        size = rest->size;
    } else if (size == 1) {
        size = (uint64_t)load_big_u32(rest->data + 8) << 32 | load_big_u32(rest->data + 12);
    }
    if (size < header_size || size > rest->size) return false;
    *box = (avif_box){rest->data + header_size, (size_t)size - header_size, rest->data + 4};
    rest->data += size;
    rest->size -= (size_t)size;
    return true;
}

static bool avif_box_is(const avif_box *box, const char *type, size_t least_size) {
    return memcmp(box->type, type, 4) == 0 && box->size >= least_size;
}

static avif_box avif_find_box(avif_box parent, const char *type, size_t least_size) {
    for (avif_box box; avif_next_box(&box, &parent);) {
        if (avif_box_is(&box, type, least_size)) return box;
    }
    return (avif_box){0};
}

// Takes a big-endian number off the box. Past its end, the bytes count as zeros.
static uint32_t avif_take(avif_box *box, size_t size) {
    uint32_t value = 0;
    for (; size > 0; size--) {
        value = value << 8 | (box->size > 0 ? *box->data : 0U);
        if (box->size > 0) box->data++, box->size--;
    }
    return value;
}

bool ingot__is_avif(const uint8_t *data, size_t size) {
    if (size < 12 || memcmp(data + 4, "ftyp", 4) != 0) return false;
    for (size_t at = 8; at + 4 <= MIN(size, load_big_u32(data)); at += 4) {
        if (memcmp(data + at, "avif", 4) == 0) return true;
    }
    return false;
}

// `index` counts from 1.
static void avif_read_property(ingot_image *image, avif_box properties, uint32_t index) {
    avif_box box = {0};
    for (; index > 0; index--) {
        if (!avif_next_box(&box, &properties)) return;
    }
    if (!box.data) return;
    if (avif_box_is(&box, "ispe", 12)) {
        image->width = load_big_u32(box.data + 4);
        image->height = load_big_u32(box.data + 8);
    }
    bool is_deep =
        (avif_box_is(&box, "pixi", 6) && box.data[5] > 8) || (avif_box_is(&box, "av1C", 3) && box.data[2] & 0x40);
    if (is_deep) image->bit_depth = 16;
}

// Alpha is an auxiliary item, whose type is a property.
static bool avif_has_alpha(avif_box properties) {
    static const char alpha[] = "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha";
    for (avif_box box; avif_next_box(&box, &properties);) {
        if (avif_box_is(&box, "auxC", 4 + sizeof alpha) && memcmp(box.data + 4, alpha, sizeof alpha) == 0) return true;
    }
    return false;
}

const char *ingot__avif_probe(ingot_image *image) {
    avif_box file = {image->data, image->size, NULL}, rest = file;
    for (avif_box box; rest.size >= 8;) {
        if (!avif_next_box(&box, &rest)) return "it ends within a box";
    }
    avif_box meta = avif_find_box(file, "meta", 4);
    avif_take(&meta, 4);
    avif_box primary = avif_find_box(meta, "pitm", 6), item_properties = avif_find_box(meta, "iprp", 0);
    avif_box properties = avif_find_box(item_properties, "ipco", 0), owners = avif_find_box(item_properties, "ipma", 8);
    if (!primary.data || !properties.data || !owners.data) return "it has no primary image";

    // A box's first word holds its version and its flags, which decide the sizes of its fields.
    bool has_wide_id = avif_take(&primary, 4) >> 24;
    uint32_t primary_id = avif_take(&primary, has_wide_id ? 4 : 2), kind = avif_take(&owners, 4);
    size_t id_size = kind >> 24 ? 4 : 2, index_size = kind & 1 ? 2 : 1;
    bool is_primary = false;
    for (uint32_t left = avif_take(&owners, 4); left > 0 && owners.size > 0 && !is_primary; left--) {
        is_primary = avif_take(&owners, id_size) == primary_id;
        for (uint32_t count = avif_take(&owners, 1); count > 0; count--) {
            uint32_t index = avif_take(&owners, index_size) & (index_size == 2 ? 0x7fffU : 0x7fU);
            if (is_primary) avif_read_property(image, properties, index);
        }
    }
    image->has_alpha = avif_has_alpha(properties);
    return image->width && image->height ? NULL : "its primary image has no size";
}
