// Holds the images of KHR_texture_basisu to that extension's rules, which allow only a part of what KTX2 can hold. The
// textures and materials first mark how each image is used. Each image's header, format descriptor and metadata are
// then read once. A breach is only reported: the image stays as it is.
#include "base/checked.h"
#include "gltf/extensions.h"
#include "import/importer.h"
#include "ingot/image.h"

// How an image is used.
enum {
    KTX2_OF_TEXTURE = 1,
    KTX2_OF_MATERIAL = 2,
    KTX2_AS_COLOR = 4,
    KTX2_AS_DATA = 8
};

// Byte offsets in the file and in its format descriptor, and values from the Khronos Data Format specification.
enum {
    KTX2_HEIGHT_AT = 24,
    KTX2_DEPTH_AT = 28,
    KTX2_LAYERS_AT = 32,
    DFD_BLOCK_SIZE_AT = 10,
    DFD_PRIMARIES_AT = 13,
    DFD_TRANSFER_AT = 14,
    DFD_SAMPLES_AT = 28,
    DFD_SAMPLE_BYTES = 16,
    DFD_PRIMARIES_UNSPECIFIED = 0,
    DFD_PRIMARIES_BT709 = 1,
    DFD_TRANSFER_LINEAR = 1,
    DFD_TRANSFER_SRGB = 2
};

typedef enum basisu_channels {
    BASISU_FORBIDDEN,
    BASISU_COLOR,     // RGB or RGBA.
    BASISU_RED_GREEN  // Red, or red and green.
} basisu_channels;

static basisu_channels classify_channels(const ingot_ktx2 *ktx2) {
    // The channel of each sample. ETC1S has RGB 0, RRR 3, GGG 4 and AAA 15; UASTC has RGB 0, RGBA 3, RRR 4 and RG 6.
    static const struct {
        ingot_ktx2_encoding encoding;
        uint32_t count, channels[2];
        basisu_channels kind;
    } allowed[] = {{INGOT_KTX2_ETC1S, 1, {0}, BASISU_COLOR},     {INGOT_KTX2_ETC1S, 2, {0, 15}, BASISU_COLOR},
                   {INGOT_KTX2_ETC1S, 1, {3}, BASISU_RED_GREEN}, {INGOT_KTX2_ETC1S, 2, {3, 4}, BASISU_RED_GREEN},
                   {INGOT_KTX2_UASTC, 1, {0}, BASISU_COLOR},     {INGOT_KTX2_UASTC, 1, {3}, BASISU_COLOR},
                   {INGOT_KTX2_UASTC, 1, {4}, BASISU_RED_GREEN}, {INGOT_KTX2_UASTC, 1, {6}, BASISU_RED_GREEN}};
    const uint8_t *descriptor = ktx2->format_descriptor;
    size_t count = (4 + (size_t)load_u16(descriptor + DFD_BLOCK_SIZE_AT) - DFD_SAMPLES_AT) / DFD_SAMPLE_BYTES;
    for (size_t i = 0; i < COUNT_OF(allowed); i++) {
        bool matches = allowed[i].encoding == ktx2->encoding && allowed[i].count == count;
        for (size_t k = 0; matches && k < count; k++)
            matches = (descriptor[DFD_SAMPLES_AT + k * DFD_SAMPLE_BYTES + 3] & 15U) == allowed[i].channels[k];
        if (matches) return allowed[i].kind;
    }
    return BASISU_FORBIDDEN;
}

// Whether the metadata gives `key` another value than `allowed`. Each entry is a length, a terminated key and a value,
// padded to four bytes.
static bool has_other_value(const ingot_ktx2 *ktx2, const char *key, const char *allowed) {
    size_t key_size = strlen(key) + 1, allowed_length = strlen(allowed);
    for (size_t at = 0; span_fits(at, 4, ktx2->key_values_size);) {
        size_t size = load_u32(ktx2->key_values + at);
        if (size == 0 || !span_fits(at + 4, size, ktx2->key_values_size)) break;
        const uint8_t *entry = ktx2->key_values + at + 4;
        if (size >= key_size && memcmp(entry, key, key_size) == 0) {
            size_t length = size - key_size - (size > key_size && entry[size - 1] == 0);
            return length != allowed_length || memcmp(entry + key_size, allowed, length) != 0;
        }
        at += 4 + align_up(size, 4);
    }
    return false;
}

// These two return the rule that the image breaks, or NULL. The first has those that change how it is drawn.
static const char *broken_format_rule(const ingot_image *image, const ingot_ktx2 *ktx2, uint32_t uses) {
    if (ktx2->encoding == INGOT_KTX2_VK_FORMAT) return "be ETC1S or UASTC";
    if (ktx2->supercompression == INGOT_KTX2_ZLIB) return "use no supercompression but BasisLZ or Zstandard";
    if (classify_channels(ktx2) == BASISU_FORBIDDEN) return "have the channels RGB, RGBA, red, or red and green";
    if (has_other_value(ktx2, "KTXswizzle", "rgba")) return "have no KTXswizzle but rgba";
    bool is_2d = ktx2->face_count == 1 && load_u32(image->data + KTX2_HEIGHT_AT) != 0 &&
                 load_u32(image->data + KTX2_DEPTH_AT) == 0 && load_u32(image->data + KTX2_LAYERS_AT) == 0;
    if ((uses & KTX2_OF_MATERIAL) && !is_2d) return "be 2D in a material, and no cube map, array or volume";
    if (has_other_value(ktx2, "KTXorientation", "rd")) return "have no KTXorientation but rd";
    return (uses & KTX2_OF_MATERIAL) && ktx2->premultiplied ? "have no premultiplied alpha in a material" : NULL;
}

static const char *broken_minor_rule(const ingot_image *image, const ingot_ktx2 *ktx2, uint32_t uses) {
    if (image->width % 4 != 0 || image->height % 4 != 0) return "have a width and a height that are multiples of 4";
    uint8_t primaries = ktx2->format_descriptor[DFD_PRIMARIES_AT], transfer = ktx2->format_descriptor[DFD_TRANSFER_AT];
    bool is_color = primaries == DFD_PRIMARIES_BT709 && transfer == DFD_TRANSFER_SRGB;
    bool is_data = primaries == DFD_PRIMARIES_UNSPECIFIED && transfer == DFD_TRANSFER_LINEAR;
    if ((uses & KTX2_AS_COLOR) && !is_color) return "be sRGB with BT.709 primaries, as it holds colour";
    if (((uses & KTX2_AS_DATA) || classify_channels(ktx2) == BASISU_RED_GREEN) && !is_data)
        return "be linear with unspecified primaries, as it holds no colour";
    return is_color || is_data ? NULL : "be sRGB with BT.709 primaries, or linear with unspecified ones";
}

typedef struct basisu_breach {
    const char *rule;  // NULL if there is none.
    report_code code;
} basisu_breach;

static basisu_breach find_breach(const ingot_image *image, uint32_t uses) {
    ingot_ktx2 ktx2;
    const char *rule = ingot_read_ktx2(&ktx2, image, NULL) ? broken_format_rule(image, &ktx2, uses) : "be KTX2";
    if (rule) return (basisu_breach){rule, REPORT_KTX2_NOT_ALLOWED};
    return (basisu_breach){broken_minor_rule(image, &ktx2, uses), REPORT_KTX2_NONCONFORMING};
}

// Any number of images may have the same bytes, and `known` spares reading those again.
static bool check_basisu_image(report_builder *report, keyed_list *known, const ingot_image *image, uint32_t uses,
                               uint32_t index) {
    uint64_t key[] = {(uintptr_t)image->data, image->size, uses};
    bool is_new = false;
    basisu_breach *breach = KEYED_ITEM(&report->work->scratch, known, basisu_breach, key, sizeof key, &is_new);
    if (!breach) return false;
    if (is_new) *breach = find_breach(image, uses);
    if (breach->rule)
        ingot__note_that(report,
                         FINDING(breach->code, AT("/images/#", index), .detail = *image->uri ? image->uri : NULL),
                         "An image of KHR_texture_basisu must %s.", breach->rule);
    return true;
}

// Alpha is linear in either colour space, so a role that reads nothing else suits both.
static uint32_t use_of_slot(const ingot_texture_slot *slot) {
    if (slot->role == INGOT_ROLE_SHEEN_ROUGHNESS || slot->role == INGOT_ROLE_SPECULAR ||
        slot->role == INGOT_ROLE_DIFFUSE_TRANSMISSION)
        return KTX2_OF_MATERIAL;
    return KTX2_OF_MATERIAL | (slot->color_space == INGOT_COLOR_SPACE_SRGB ? KTX2_AS_COLOR : KTX2_AS_DATA);
}

// An image of KTX2, or of any other format that an extension brings, may be named only within that extension.
static void check_core_sources(report_builder *report, const ingot_model *model) {
    for (uint32_t i = 0; i < model->texture_count; i++) {
        uint32_t image = model->textures[i].fallback_image;
        if (image != INGOT_NONE && model->images[image].format > INGOT_IMAGE_FORMAT_JPEG)
            NOTE(report, REPORT_TEXTURE_SOURCE_FORMAT, AT("/textures/#/source", i));
    }
}

bool ingot__check_basisu_images(importer *import) {
    const ingot_model *model = import->model;
    check_core_sources(import->report, model);
    if (!has_extension(import->doc, ID_KHR_texture_basisu)) return true;
    uint32_t *uses = NEW_ZEROED(&import->work->scratch, uint32_t, model->image_count);
    if (!uses) return false;
    for (uint32_t i = 0; i < model->texture_count; i++) {
        if (model->textures[i].ktx2_image != INGOT_NONE) uses[model->textures[i].ktx2_image] |= KTX2_OF_TEXTURE;
    }
    for (uint32_t i = 0; i < model->material_count; i++) {
        for (uint32_t k = 0; k < model->materials[i].slot_count; k++) {
            const ingot_texture_slot *slot = &model->materials[i].slots[k];
            uint32_t image = model->textures[slot->texture].ktx2_image;
            if (image != INGOT_NONE) uses[image] |= use_of_slot(slot);
        }
    }
    keyed_list known = {0};
    for (uint32_t i = 0; i < model->image_count; i++) {
        if (!uses[i] || model->images[i].status != INGOT_IMAGE_OK) continue;
        if (!check_basisu_image(import->report, &known, &model->images[i], uses[i], i)) return false;
    }
    return true;
}
