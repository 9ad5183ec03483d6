// Decodes a scene's images and packs them, tallest first, into rows of an array texture's layers. Each gets a border
// from its opposite edges, so that a repeating texture filters across its seam.
#include "gl/atlas.h"

#include <stdlib.h>

#include "base/table.h"

typedef struct decoded_image {
    const ingot_pixel_level *level;  // The largest that fits the device; NULL if the image is left out.
    uint32_t index;
} decoded_image;

typedef struct extent {
    uint32_t width, height, layers;
} extent;

static void decode_image(ingot_gl *gl, job *work, atlas *images, decoded_image *decoded, const ingot_image *image,
                         ingot_decode_options options) {
    uint64_t largest = ingot__gl_limit(gl, GL_MAX_TEXTURE_SIZE) - 2;
    options.bit_depth = 8;
    options.mips = image->width > largest || image->height > largest;
    // The images are all held at once, so each counts against the job's limit.
    if (!ingot__arena_charge(&work->scratch,
                             4 * (uint64_t)image->width * image->height * (image->status == INGOT_IMAGE_OK)))
        return;
    ingot_error error;
    const ingot_pixels *pixels = images->decoded[decoded->index] = ingot_decode_image(image, &options, &error);
    if (pixels) {
        decoded->level = pixels->levels;
        while (decoded->level->width > largest || decoded->level->height > largest) decoded->level++;
        images->levels[decoded->index] = decoded->level;
    } else if (error.code == INGOT_ERROR_MEMORY || error.code == INGOT_ERROR_CANCELLED) {
        ingot__gl_fail(&gl->error, error.code, "%s", error.message);
    } else {
        images->failures[decoded->index] = ingot__arena_string(&work->result, error.message, strlen(error.message));
    }
}

static int tallest_first(const void *first, const void *second) {
    const decoded_image *a = first, *b = second;
    uint32_t a_height = a->level ? a->level->height : 0, b_height = b->level ? b->level->height : 0;
    if (a_height != b_height) return a_height > b_height ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// Fills shelves from left to right, and layers with shelves.
static extent place_tiles(atlas *images, decoded_image *decoded) {
    qsort(decoded, images->image_count, sizeof *decoded, tallest_first);
    extent size = {256, 256, 1};
    uint32_t count = 0, x = 0, y = 0, shelf_height = 0;
    for (; count < images->image_count && decoded[count].level; count++) {
        size.width = MAX(size.width, decoded[count].level->width + 2);
        size.height = MAX(size.height, decoded[count].level->height + 2);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t width = decoded[i].level->width, height = decoded[i].level->height;
        if (x + width + 2 > size.width) {
            x = 0;
            y += shelf_height;
        }
        if (y + height + 2 > size.height) {
            y = 0;
            size.layers++;
        }
        if (x == 0) shelf_height = height + 2;
        images->tiles[decoded[i].index] = (atlas_tile){x + 1, y + 1, width, height, size.layers - 1, 0};
        x += width + 2;
    }
    return size;
}

// In nine pieces: along each axis the last texel, then all of them, then the first.
static void upload_tile(ingot_gl *gl, GLuint texture, const atlas_tile *tile, const uint32_t *texels) {
    const struct {
        uint32_t from, to, size;
    } columns[] = {{tile->width - 1, tile->x - 1, 1}, {0, tile->x, tile->width}, {0, tile->x + tile->width, 1}},
      rows[] = {{tile->height - 1, tile->y - 1, 1}, {0, tile->y, tile->height}, {0, tile->y + tile->height, 1}};
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)tile->width);
    for (size_t y = 0; y < 3; y++) {
        for (size_t x = 0; x < 3; x++) {
            gl->TextureSubImage3D(texture, 0, (GLint)columns[x].to, (GLint)rows[y].to, (GLint)tile->layer,
                                  (GLsizei)columns[x].size, (GLsizei)rows[y].size, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                  texels + (size_t)rows[y].from * tile->width + columns[x].from);
        }
    }
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static void upload_tiles(ingot_gl *gl, job *work, atlas *images, decoded_image *decoded) {
    extent size = place_tiles(images, decoded);
    if (!ingot__gl_fits(gl, GL_MAX_ARRAY_TEXTURE_LAYERS, size.layers, "layers of images")) return;
    if (!ingot__arena_expect(&work->scratch, 4ULL * size.width * size.height * size.layers)) return;
    gl->CreateTextures(GL_TEXTURE_2D_ARRAY, 1, &images->linear);
    gl->TextureStorage3D(images->linear, 1, GL_RGBA8, (GLsizei)size.width, (GLsizei)size.height, (GLsizei)size.layers);
    for (uint32_t i = 0; i < images->image_count && decoded[i].level; i++) {
        upload_tile(gl, images->linear, &images->tiles[decoded[i].index], decoded[i].level->data);
    }
    gl->GenTextures(1, &images->srgb);
    gl->TextureView(images->srgb, GL_TEXTURE_2D_ARRAY, images->linear, GL_SRGB8_ALPHA8, 0, 1, 0, size.layers);
    gl->TextureParameteri(images->linear, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TextureParameteri(images->srgb, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

// The first of the scene's images that has the same bytes as this one. Only that one is decoded and packed.
static uint32_t first_with_bytes(job *work, table *seen, const ingot_image *image, uint32_t index) {
    uint64_t key[] = {(uintptr_t)image->data, image->size, image->status};
    uint32_t *first = ingot__table_entry(&work->scratch, seen, key, sizeof key);
    if (first && *first == INGOT_NONE) *first = index;
    return first ? *first : INGOT_NONE;
}

bool ingot__gl_build_atlas(ingot_gl *gl, job *work, atlas *images, const ingot_flat_scene *scene,
                           const ingot_pose *const *poses, const ingot_decode_options *options) {
    images->image_count = scene->image_count;
    images->tiles = NEW_ZEROED(&work->scratch, atlas_tile, scene->image_count);
    images->levels = NEW_ZEROED(&work->scratch, const ingot_pixel_level *, scene->image_count);
    images->decoded = NEW_ZEROED(&work->scratch, const ingot_pixels *, scene->image_count);
    images->failures = NEW_ZEROED(&work->result, const char *, scene->image_count);
    decoded_image *decoded = NEW_ZEROED(&work->scratch, decoded_image, scene->image_count);
    uint32_t *twins = NEW(&work->scratch, uint32_t, scene->image_count);
    table seen = {0};
    for (uint32_t i = 0; i < scene->image_count && !has_failed(gl); i++) {
        const ingot_model *model = poses[scene->images[i].part]->model;
        decoded[i].index = i;
        if (scene->images[i].source_image >= model->image_count) {
            ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT, "pose %u is not of its part's model",
                           scene->images[i].part);
            break;
        }
        const ingot_image *image = &model->images[scene->images[i].source_image];
        twins[i] = first_with_bytes(work, &seen, image, i);
        if (twins[i] == i) decode_image(gl, work, images, &decoded[i], image, *options);
    }
    if (!has_failed(gl)) upload_tiles(gl, work, images, decoded);
    for (uint32_t i = 0; i < scene->image_count && !has_failed(gl); i++) {
        images->tiles[i] = images->tiles[twins[i]];
        images->levels[i] = images->levels[twins[i]];
        images->failures[i] = images->failures[twins[i]];
    }
    return !has_failed(gl);
}

void ingot__gl_release_pixels(atlas *images) {
    for (uint32_t i = 0; images->decoded && i < images->image_count; i++) ingot_pixels_free(images->decoded[i]);
    images->levels = NULL;
    images->decoded = NULL;
}
