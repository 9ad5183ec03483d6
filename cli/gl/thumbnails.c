// The pictures of ingot audit --html: render's, with a clear background and with nothing printed but failures.
#include "audit/audit.h"
#include "gl/render_to_png.h"

enum {
    THUMBNAIL_SIDE = 192
};

struct thumbnailer {
    render_setup setup;
};

thumbnailer *open_thumbnailer(const cli_call *call, ingot_error *error) {
    ingot_gl *gl = ingot_gl_create_headless(NULL, error);
    if (!gl) return NULL;
    thumbnailer *drawer = cli_allocate(1, sizeof *drawer);
    drawer->setup = (render_setup){.call = call,
                                   .settings = {.width = THUMBNAIL_SIDE, .height = THUMBNAIL_SIDE, .samples = 4},
                                   .is_quiet = true,
                                   .gl = gl};
    read_picture_options(&drawer->setup.settings, call);
    drawer->setup.settings.background.w = 0;
    return drawer;
}

bool draw_thumbnail(thumbnailer *drawer, const char *path, const char *output) {
    cli_inputs inputs = {0};
    render_setup setup = drawer->setup;
    setup.inputs = &inputs;
    bool is_drawn = render_to_png(&setup, &path, 1, output);
    cli_free_inputs(&inputs);
    return is_drawn;
}

void close_thumbnailer(thumbnailer *drawer) {
    ingot_gl_free(drawer->setup.gl);
    free(drawer);
}
