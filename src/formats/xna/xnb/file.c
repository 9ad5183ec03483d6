// The bytes of XNB, version 5: a header, the names of the type readers, the main object and the objects that it shares.
// Each object starts with the number of its reader.
#include <inttypes.h>

#include "formats/xna/xnb/model.h"
#include "image/blocks/encode.h"
#include "image/encode.h"
#include "image/gpu_formats.h"

#define XNB_READER(name) "Microsoft.Xna.Framework.Content." name "Reader"
#define XNB_GRAPHICS_READER(name) \
    XNB_READER(name)              \
    ", Microsoft.Xna.Framework.Graphics, Version=4.0.0.0, Culture=neutral, PublicKeyToken=842cf8be1de50553"

// The readers that a Model lists.
typedef enum xnb_reader {
    XNB_NULL,
    XNB_MODEL,
    XNB_STRING,
    XNB_VERTEX_BUFFER,
    XNB_VERTEX_DECLARATION,  // No object has this number, but the vertex buffer's reader looks it up.
    XNB_INDEX_BUFFER,
    XNB_BASIC_EFFECT,
    XNB_SKINNED_EFFECT
} xnb_reader;

// XNA's VertexElementFormat, VertexElementUsage and SurfaceFormat.
enum {
    XNB_VECTOR2 = 1,
    XNB_VECTOR3 = 2,
    XNB_VECTOR4 = 3,
    XNB_COLOR = 4,
    XNB_BYTE4 = 5
};

enum {
    XNB_AS_POSITION = 0,
    XNB_AS_COLOR = 1,
    XNB_AS_UV = 2,
    XNB_AS_NORMAL = 3,
    XNB_AS_BLEND_INDICES = 6,
    XNB_AS_BLEND_WEIGHT = 7
};

typedef enum xnb_surface {
    XNB_RGBA8 = 0,
    XNB_DXT1 = 4,
    XNB_DXT5 = 6
} xnb_surface;

// In groups of seven bits, the lowest first.
static void xnb_put_varint(binary_file *out, size_t value) {
    for (; value >= 0x80; value >>= 7) binary_put_u8(out, (uint8_t)(value | 0x80));
    binary_put_u8(out, (uint8_t)value);
}

static void xnb_put_string(binary_file *out, const char *text) {
    xnb_put_varint(out, strlen(text));
    binary_put(out, text, strlen(text));
}

static void xnb_put_header(binary_file *out, uint64_t size, const char *const *readers, size_t reader_count,
                           size_t shared_count) {
    binary_put(out, "XNBw\5", 5);  // FNA and MonoGame read Windows content on every platform.
    binary_put_u8(out, 0);         // Not compressed.
    binary_put_u32(out, (uint32_t)size);
    xnb_put_varint(out, reader_count);
    for (size_t i = 0; i < reader_count; i++) {
        xnb_put_string(out, readers[i]);
        binary_put_u32(out, 0);  // Its version.
    }
    xnb_put_varint(out, shared_count);
}

static bool xnb_start_filling(cnj_group *group, binary_file *out, const char *what) {
    job *work = group->converter->work;
    if (out->size > INT32_MAX) {
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                    "an XNB holds 2 GiB, but %s of \"%s\" has %" PRIu64 " bytes", what, group->name, out->size);
    }
    return ingot__cnj_has_room(group->converter, out->size) && binary_start_filling(out, &work->result);
}

// INGOT_NONE becomes 0.
static void xnb_put_bone_reference(binary_file *out, const xnb_model *model, uint32_t bone) {
    uint32_t number = bone == INGOT_NONE ? 0 : bone + 1;
    binary_put(out, &number, model->bone_count < 255 ? 1 : sizeof number);
}

static void xnb_put_bones(binary_file *out, const xnb_model *model) {
    const xnb_bone *bones = model->bones;
    binary_put_u32(out, model->bone_count);
    for (uint32_t i = 0; i < model->bone_count; i++) {
        xnb_put_varint(out, XNB_STRING);
        xnb_put_string(out, bones[i].name);
        binary_put(out, &bones[i].local, sizeof bones[i].local);
    }
    for (uint32_t i = 0; i < model->bone_count; i++) {
        xnb_put_bone_reference(out, model, bones[i].parent);
        binary_put_u32(out, bones[i].child_count);
        for (uint32_t child = bones[i].first_child; child != INGOT_NONE; child = bones[child].next_sibling)
            xnb_put_bone_reference(out, model, child);
    }
}

static void xnb_put_mesh(binary_file *out, const xnb_model *model, const xnb_mesh *mesh) {
    xnb_put_varint(out, XNB_STRING);
    xnb_put_string(out, mesh->name);
    xnb_put_bone_reference(out, model, mesh->bone);
    binary_put(out, &mesh->sphere.center, sizeof mesh->sphere.center);
    binary_put_float(out, mesh->sphere.radius);
    xnb_put_varint(out, XNB_NULL);  // Its tag.
    binary_put_u32(out, mesh->part_count);
    for (size_t i = 0; i < mesh->part_count; i++) {
        const xnb_part *part = (const xnb_part *)model->parts.items + mesh->first_part + i;
        binary_put_u32(out, part->vertices.first);
        binary_put_u32(out, part->vertices.count);
        binary_put_u32(out, part->indices.first);
        binary_put_u32(out, part->indices.count / 3);
        xnb_put_varint(out, XNB_NULL);
        // Shared objects count from 1: the buffers, and then the effects.
        xnb_put_varint(out, (size_t)part->vertices.buffer + 1);
        xnb_put_varint(out, (size_t)part->indices.buffer + 1);
        xnb_put_varint(out, model->buffers.list.count + part->effect + 1);
    }
}

static void xnb_put_declaration(binary_file *out, const cnj_layout *layout) {
    // The offset, the format, the usage and the usage's index.
    const uint32_t elements[][4] = {{0, XNB_VECTOR3, XNB_AS_POSITION},
                                    {layout->normal, XNB_VECTOR3, XNB_AS_NORMAL},
                                    {layout->uv[0], XNB_VECTOR2, XNB_AS_UV},
                                    {layout->weights, XNB_VECTOR4, XNB_AS_BLEND_WEIGHT},
                                    {layout->joints, XNB_BYTE4, XNB_AS_BLEND_INDICES},
                                    {layout->color, XNB_COLOR, XNB_AS_COLOR}};
    uint32_t count = 1;
    for (size_t i = 1; i < COUNT_OF(elements); i++) count += elements[i][0] != 0;
    binary_put_u32(out, layout->stride);
    binary_put_u32(out, count);
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        if (i == 0 || elements[i][0]) binary_put(out, elements[i], sizeof elements[i]);
    }
}

static void xnb_put_buffer(binary_file *out, const xnb_buffer *buffer) {
    if (buffer->layout) {
        xnb_put_varint(out, XNB_VERTEX_BUFFER);
        xnb_put_declaration(out, buffer->layout);
        binary_put_u32(out, (uint32_t)(buffer->size / buffer->element_size));
    } else {
        xnb_put_varint(out, XNB_INDEX_BUFFER);
        binary_put_u8(out, buffer->element_size == sizeof(uint16_t));
        binary_put_u32(out, (uint32_t)buffer->size);
    }
    const cnj_bytes *pieces = buffer->pieces.items;
    for (size_t i = 0; i < buffer->pieces.count; i++) binary_put(out, pieces[i].data, pieces[i].size);
}

static void xnb_put_effect(binary_file *out, const xnb_effect *effect) {
    bool is_skinned = effect->maps.layout->effect_type == CNJ_SKINNED_EFFECT;
    xnb_put_varint(out, is_skinned ? XNB_SKINNED_EFFECT : XNB_BASIC_EFFECT);
    xnb_put_string(out, effect->texture);
    if (is_skinned) binary_put_u32(out, 4);  // Weights for each vertex.
    binary_put(out, &effect->diffuse, sizeof effect->diffuse);
    binary_put(out, &effect->emissive, sizeof effect->emissive);
    binary_put(out, &effect->specular, sizeof effect->specular);
    binary_put_float(out, effect->specular_power);
    binary_put_float(out, effect->alpha);
    if (!is_skinned) binary_put_u8(out, effect->maps.layout->color != 0);
}

static void xnb_put_model(binary_file *out, const xnb_model *model, uint64_t size) {
    // In the order of xnb_reader.
    static const char *const readers[] = {XNB_GRAPHICS_READER("Model"),        XNB_READER("String"),
                                          XNB_GRAPHICS_READER("VertexBuffer"), XNB_GRAPHICS_READER("VertexDeclaration"),
                                          XNB_GRAPHICS_READER("IndexBuffer"),  XNB_GRAPHICS_READER("BasicEffect"),
                                          XNB_GRAPHICS_READER("SkinnedEffect")};
    const list *buffers = &model->buffers.list, *effects = &model->effects.list;
    xnb_put_header(out, size, readers, COUNT_OF(readers), buffers->count + effects->count);
    xnb_put_varint(out, XNB_MODEL);
    xnb_put_bones(out, model);
    binary_put_u32(out, (uint32_t)model->meshes.count);
    for (size_t i = 0; i < model->meshes.count; i++)
        xnb_put_mesh(out, model, (const xnb_mesh *)model->meshes.items + i);
    xnb_put_bone_reference(out, model, model->bone_places[0]);
    xnb_put_varint(out, XNB_NULL);
    for (size_t i = 0; i < buffers->count; i++) xnb_put_buffer(out, (const xnb_buffer *)buffers->items + i);
    for (size_t i = 0; i < effects->count; i++) xnb_put_effect(out, (const xnb_effect *)effects->items + i);
}

bool ingot__xnb_write_model(const xnb_model *model, cnj_bytes *bytes) {
    binary_file out = {0};
    xnb_put_model(&out, model, 0);
    uint64_t size = out.size;
    if (!xnb_start_filling(model->group, &out, "the Model")) return false;
    xnb_put_model(&out, model, size);
    *bytes = (cnj_bytes){out.bytes, (size_t)size};
    return true;
}

// One level that is being encoded, in bands of rows.
typedef struct dxt_level {
    ingot_pixel_level texels;
    uint8_t *blocks;
    uint32_t band_height;
    xnb_surface surface;
} dxt_level;

// DXT1 is BC1. A block of DXT5 is the alpha as BC4, and then the colour as BC1.
static bool dxt_encode_band(job *work, void *context, size_t index) {
    const dxt_level *level = context;
    uint32_t width = level->texels.width, top = (uint32_t)index * level->band_height;
    uint32_t height = MIN(level->band_height, level->texels.height - top);
    ingot_pixel_level band = {(const uint8_t *)level->texels.data + (size_t)top * width * 4, (size_t)height * width * 4,
                              width, height};
    size_t start = (size_t)top / 4 * ((width + 3) / 4) * 8,
           size = (size_t)ingot__gpu_level_size(INGOT_GPU_BC1, width, height);
    const block_encoding color = {.format = INGOT_GPU_BC1}, alpha = {.format = INGOT_GPU_BC4, .channel = 3};
    if (!job_pace(work, 10 * band.size)) return false;
    if (level->surface == XNB_DXT1) return ingot__blocks_encode(work, level->blocks + start, band, &color);
    uint8_t *halves = ingot__job_workspace(work, 2 * (uint64_t)size);
    if (!halves || !ingot__blocks_encode(work, halves, band, &alpha) ||
        !ingot__blocks_encode(work, halves + size, band, &color))
        return false;
    for (size_t i = 0; i < size; i += 8) {
        memcpy(level->blocks + 2 * (start + i), halves + i, 8);
        memcpy(level->blocks + 2 * (start + i) + 8, halves + size + i, 8);
    }
    return true;
}

static bool xnb_put_level(job *work, binary_file *out, ingot_pixel_level texels, xnb_surface surface) {
    if (surface == XNB_RGBA8) {
        binary_put_u32(out, (uint32_t)texels.size);
        binary_put(out, texels.data, texels.size);
        return true;
    }
    uint64_t size = ingot__gpu_level_size(INGOT_GPU_BC1, texels.width, texels.height) * (surface == XNB_DXT5 ? 2 : 1);
    binary_put_u32(out, (uint32_t)size);
    dxt_level level = {texels, binary_skip(out, size), ingot__blocks_band_height(INGOT_GPU_BC1, texels.width), surface};
    return !level.blocks ||
           ingot__parallel(work, (texels.height + level.band_height - 1) / level.band_height, dxt_encode_band, &level);
}

static bool xnb_put_texture(job *work, binary_file *out, const ingot_pixels *pixels, xnb_surface surface,
                            uint64_t size) {
    static const char *const readers[] = {XNB_GRAPHICS_READER("Texture2D")};
    xnb_put_header(out, size, readers, COUNT_OF(readers), 0);
    xnb_put_varint(out, 1);
    binary_put_u32(out, surface);
    binary_put_u32(out, pixels->levels[0].width);
    binary_put_u32(out, pixels->levels[0].height);
    binary_put_u32(out, pixels->level_count);
    for (size_t i = 0; i < pixels->level_count; i++) {
        if (!xnb_put_level(work, out, pixels->levels[i], surface)) return false;
    }
    return true;
}

bool ingot__xnb_write_texture(cnj_group *group, cnj_bytes *bytes, const ingot_pixels *pixels) {
    job *work = group->converter->work;
    ingot_pixel_level first = pixels->levels[0];
    xnb_surface surface = XNB_RGBA8;
    // The white texel is no whole block.
    if (group->converter->target->uses_dxt && first.width >= 4)
        surface = ingot__has_alpha(first, 8) ? XNB_DXT5 : XNB_DXT1;
    binary_file out = {0};
    if (!xnb_put_texture(work, &out, pixels, surface, 0)) return false;
    uint64_t size = out.size;
    if (!xnb_start_filling(group, &out, "a texture") || !xnb_put_texture(work, &out, pixels, surface, size))
        return false;
    *bytes = (cnj_bytes){out.bytes, (size_t)size};
    return true;
}
