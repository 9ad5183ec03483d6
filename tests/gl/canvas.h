// Draws small hand-written models, seen from +Z through an orthographic camera that spans -1 to 1.
#ifndef INGOT_TESTS_CANVAS_H
#define INGOT_TESTS_CANVAS_H

#include "ingot/gl.h"
#include "support/document.h"

enum {
    CANVAS_SIZE = 32
};

// The accessors and the mesh of quad_document.
#define QUAD "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3"
#define QUAD_MESH "'meshes':[{'primitives':[{" QUAD ",'material':0}]}]"
#define ONE_QUAD QUAD_MESH ",'nodes':[{'mesh':0}]"
// Image 0 and its texture, after add_image on a quad_document.
#define ONE_IMAGE(sampler)                                                                                   \
    "'images':[{'bufferView':4,'mimeType':'image/png'}],'samplers':[{" sampler "}],'textures':[{'source':0," \
    "'sampler':0}]"
#define NEAREST "'magFilter':9728,'minFilter':9728"

extern ingot_gl *test_gl;

// False, with the cause printed, if this machine cannot draw.
bool open_canvas(void);
// Returns the program's exit status, given that of its tests: it fails if anything is still allocated.
int close_canvas(int status);
// Lets `count` more allocations succeed and fails the next; a negative count fails none.
void fail_allocation_after(int count);

// A square from -0.5 to 0.5 that faces +Z, with UVs from its top left.
test_document quad_document(void);
void add_image(test_document *doc, const uint8_t *rgba, uint32_t width, uint32_t height);
// Red and green above blue and a grey of 128, whose alpha is 0.
void add_four_colors(test_document *doc);
// `members` may use any extension that the tests need without listing it.
const ingot_model *load_scene(test_document *doc, const char *members, const ingot_load_options *options);

ingot_gl_view front_view(ingot_gl_pass pass, ingot_gl_environment environment);

typedef struct canvas {
    uint8_t pixels[CANVAS_SIZE][CANVAS_SIZE][4];
} canvas;

// These draw over a transparent background, without anti-aliasing. The last also frees the model.
canvas draw_pose(const ingot_pose *pose, const ingot_gl_view *view, uint32_t variant);
canvas draw_with_look(const ingot_pose *pose, const ingot_gl_view *view, uint32_t variant, const ingot_gl_look *look);
canvas draw_and_free(const ingot_model *model, ingot_gl_view view);

const uint8_t *pixel_at(const canvas *picture, float x, float y);
// assert_pixel(&picture, x, y, red, green, blue, alpha), to within 2.
#define assert_pixel(picture, x, y, ...) \
    check_pixel(pixel_at(picture, x, y), (const double[4]){__VA_ARGS__}, __FILE__, __LINE__)
void check_pixel(const uint8_t *pixel, const double *expected, const char *file, int line);
// The grey radiance, below the knee of the tone curve, that shows as this pixel.
double radiance_of(const uint8_t *pixel);

#endif
