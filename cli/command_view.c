// ingot view: a model in a window.
#include "gl/commands.h"

#ifndef INGOT_WITH_GLFW
int cli_view(const cli_call *call) {
    (void)call;
#ifdef _WIN32
    return cli_fail("view is not available on Windows");
#else
    return cli_fail("this build has no window. Install the OpenGL, EGL and GLFW headers (on Debian: libgl-dev "
                    "libegl-dev libglfw3-dev) and build again with INGOT_BUILD_GL on");
#endif
}
#endif

const cli_command command_view = {
    .name = "view",
    .usage = "FILE",
    .summary = "Show a model in a window, and reload it when it changes",
    .description = "Drag to orbit, drag with the right button to pan, and scroll to zoom. Space pauses, Left and Right "
                   "change the clip, S shows the skeleton, V changes the variant, P changes the pass, F frames the "
                   "model, and Q or Escape quits. With --time it starts paused.\n"
                   "When the file, or one that it refers to, is saved, it is loaded again. If that fails, the error is "
                   "printed and the last good model stays.",
    .examples = "ingot view fox.glb --clip Run",
    .options = (const cli_option[]){{"--size", "N|WxH", "The window's, in pixels. Default: 800x600.", 0},
                                    {"--samples", "N", "For each pixel; 1 turns anti-aliasing off. Default: 4.", 0},
                                    CLI_PICTURE_OPTIONS,
                                    {0}},
    .min_operands = 1,
    .max_operands = 1,
    .imports = true,
    .processes = true,
    .draws = true,
    .run = cli_view,
};
