// Tells an image's format from its signature, then reads as much of its header as gives the size and the channels.
#include "image/probe.h"

#include "image/ktx2.h"
#include "image/png/format.h"

#define HAS_TEXT(image, offset, text) has_bytes(image, offset, text, sizeof(text) - 1)

static bool has_bytes(const ingot_image *image, size_t offset, const char *bytes, size_t size) {
    return span_fits(offset, size, image->size) && memcmp(image->data + offset, bytes, size) == 0;
}

static const char *probe_png(ingot_image *image) {
    png_outline outline;
    const char *fault = ingot__png_outline(&outline, image->data, image->size);
    image->width = outline.width;
    image->height = outline.height;
    if (outline.bit_depth == 16) image->bit_depth = 16;
    image->has_alpha = outline.color_type >= PNG_GREY_ALPHA || outline.transparency.data;
    return fault;
}

static uint32_t load_big_u16(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

// Markers, from table B.1 of ITU-T T.81.
enum {
    JPEG_FIRST_FRAME = 0xc0,
    JPEG_HUFFMAN_TABLES = 0xc4,
    JPEG_RESERVED = 0xc8,
    JPEG_ARITHMETIC_TABLES = 0xcc,
    JPEG_LAST_FRAME = 0xcf,
    JPEG_FIRST_RESTART = 0xd0,
    JPEG_END = 0xd9,
    JPEG_SCAN = 0xda
};

static bool is_frame_marker(uint8_t marker) {
    return marker >= JPEG_FIRST_FRAME && marker <= JPEG_LAST_FRAME && marker != JPEG_HUFFMAN_TABLES &&
           marker != JPEG_RESERVED && marker != JPEG_ARITHMETIC_TABLES;
}

// Walks the segments up to the first scan, and says where that is. Like decoders, it passes over stray bytes.
static const char *probe_jpeg(ingot_image *image, size_t *scan) {
    const uint8_t *data = image->data;
    for (size_t at = 2; at + 4 <= image->size;) {
        uint8_t marker = data[at + 1];
        bool has_length = marker > 1 && marker != 0xff && (marker < JPEG_FIRST_RESTART || marker >= JPEG_END);
        if (data[at] != 0xff || !has_length) {
            at++;
            continue;
        }
        if (marker == JPEG_END) return "it has no scan";
        size_t length = load_big_u16(data + at + 2);
        if (!span_fits(at + 2, length, image->size)) break;
        *scan = at;
        if (marker == JPEG_SCAN) return image->width && image->height ? NULL : "it has no frame header with a size";
        if (is_frame_marker(marker) && length >= 8) {
            image->height = load_big_u16(data + at + 5);
            image->width = load_big_u16(data + at + 7);
        }
        at += 2 + length;
    }
    return "it ends before its first scan";
}

// After RFC 9649. The first chunk is a lossy image, a lossless one, or an extended header.
static const char *probe_webp(ingot_image *image) {
    enum {
        CHUNK_DATA = 20
    };
    if (load_u32(image->data + 4) > image->size - 8) return "it is shorter than its header says";
    const uint8_t *file = image->data;
    if (HAS_TEXT(image, 12, "VP8 ") && HAS_TEXT(image, CHUNK_DATA + 3, "\x9d\x01\x2a") &&
        image->size >= CHUNK_DATA + 10) {
        image->width = load_u16(file + CHUNK_DATA + 6) & 0x3fffU;
        image->height = load_u16(file + CHUNK_DATA + 8) & 0x3fffU;
    } else if (HAS_TEXT(image, 12, "VP8L") && image->size >= CHUNK_DATA + 5 && file[CHUNK_DATA] == 0x2f) {
        uint32_t bits = load_u32(file + CHUNK_DATA + 1);
        image->width = (bits & 0x3fff) + 1;
        image->height = (bits >> 14 & 0x3fff) + 1;
        image->has_alpha = bits >> 28 & 1;
    } else if (HAS_TEXT(image, 12, "VP8X") && image->size >= CHUNK_DATA + 10) {
        image->width = (load_u32(file + CHUNK_DATA + 3) >> 8) + 1;
        image->height = (load_u32(file + CHUNK_DATA + 6) >> 8) + 1;
        image->has_alpha = file[CHUNK_DATA] & 0x10;
    }
    return image->width && image->height ? NULL : "it has no image header with a size";
}

bool ingot__is_lossless_webp(const ingot_image *image) {
    if (image->format != INGOT_IMAGE_FORMAT_WEBP) return false;
    for (uint64_t at = 12; span_fits(at, 8, image->size);
         at += 8 + ((load_u32(image->data + at + 4) + UINT64_C(1)) & ~UINT64_C(1))) {
        if (HAS_TEXT(image, (size_t)at, "VP8L")) return true;
    }
    return false;
}

static const char *probe_ktx2(ingot_image *image) {
    ingot_ktx2 ktx2;
    const char *fault = ingot__ktx2_parse(&ktx2, image->data, image->size);
    image->width = ktx2.levels[0].width;
    image->height = ktx2.levels[0].height;
    image->has_alpha = ktx2.has_alpha;
    return fault;
}

static ingot_image_format format_of(const ingot_image *image) {
    if (!image->data) return INGOT_IMAGE_FORMAT_UNKNOWN;
    if (HAS_TEXT(image, 0, PNG_SIGNATURE)) return INGOT_IMAGE_FORMAT_PNG;
    if (HAS_TEXT(image, 0, "\xff\xd8\xff")) return INGOT_IMAGE_FORMAT_JPEG;
    if (HAS_TEXT(image, 0, "RIFF") && HAS_TEXT(image, 8, "WEBP")) return INGOT_IMAGE_FORMAT_WEBP;
    if (ingot__is_avif(image->data, image->size)) return INGOT_IMAGE_FORMAT_AVIF;
    return HAS_TEXT(image, 0, KTX2_SIGNATURE) ? INGOT_IMAGE_FORMAT_KTX2 : INGOT_IMAGE_FORMAT_UNKNOWN;
}

const char *ingot__image_probe(ingot_image *image) {
    image->format = format_of(image);
    image->width = image->height = 0;
    image->bit_depth = image->format == INGOT_IMAGE_FORMAT_UNKNOWN ? 0 : 8;
    image->has_alpha = false;
    switch (image->format) {
    case INGOT_IMAGE_FORMAT_PNG: return probe_png(image);
    case INGOT_IMAGE_FORMAT_JPEG: return probe_jpeg(image, &(size_t){0});
    case INGOT_IMAGE_FORMAT_WEBP: return probe_webp(image);
    case INGOT_IMAGE_FORMAT_AVIF: return ingot__avif_probe(image);
    case INGOT_IMAGE_FORMAT_KTX2: return probe_ktx2(image);
    default: return NULL;
    }
}

bool ingot__image_lacks_end(const ingot_image *image) {
    if (image->format == INGOT_IMAGE_FORMAT_PNG) {
        png_outline outline;
        return !ingot__png_outline(&outline, image->data, image->size) && !outline.has_end;
    }
    size_t scan = 0;
    ingot_image probed = *image;
    if (image->format != INGOT_IMAGE_FORMAT_JPEG || probe_jpeg(&probed, &scan)) return false;
    // Coded data never holds a marker. The search goes backwards because the marker nearly always ends the file, and
    // stops at the first scan because a thumbnail before it has an end of its own.
    for (size_t at = image->size - 2; at > scan; at--) {
        if (image->data[at] == 0xff && image->data[at + 1] == JPEG_END) return false;
    }
    return true;
}
