// Decodes one level of blocks with the OpenGL driver, for scripts/compare_basis.mjs.
//
//     bench_decode_blocks GL_FORMAT WIDTH HEIGHT <BLOCKS >RGBA
#include <stdio.h>
#include <stdlib.h>

#include "gl/driver_decode.h"

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    uint32_t gl_format = (uint32_t)strtoul(argv[1], NULL, 0);
    ingot_pixel_level level = {.width = (uint32_t)strtoul(argv[2], NULL, 10),
                               .height = (uint32_t)strtoul(argv[3], NULL, 10)};
    size_t rgba_size = (size_t)level.width * level.height * 4,
           capacity = ((size_t)level.width + 3) * (level.height + 3);
    ingot_error error;
    ingot_gl *gl = ingot_gl_create_headless(NULL, &error);
    uint8_t *blocks = malloc(capacity), *rgba = malloc(rgba_size);
    level.data = blocks;
    level.size = blocks ? fread(blocks, 1, capacity, stdin) : 0;
    bool is_done =
        gl && rgba && driver_decode(gl, rgba, level, gl_format) && fwrite(rgba, 1, rgba_size, stdout) == rgba_size;
    if (!is_done) fprintf(stderr, "bench_decode_blocks: %s\n", gl ? "the driver refused the blocks" : error.message);
    free(blocks);
    free(rgba);
    ingot_gl_free(gl);
    return !is_done;
}
