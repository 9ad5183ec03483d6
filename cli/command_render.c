// ingot render: a picture of a model, with no display.
#include "gl/commands.h"

#ifndef INGOT_WITH_GL
int cli_render(const cli_call *call) {
    (void)call;
#ifdef _WIN32
    return cli_fail("render is not available on Windows");
#else
    return cli_fail("this build cannot draw. Install the OpenGL and EGL headers (on Debian: libgl-dev libegl-dev) and "
                    "build again with INGOT_BUILD_GL on");
#endif
}
#endif

const cli_command command_render = {
    .name = "render",
    .usage = "FILE... -o OUT.png [--trace]\n"
             "DIR -o DIR",
    .summary = "Draw or path-trace a model into a PNG, or make a folder's thumbnails",
    .description = "It needs OpenGL 4.5 but no display: it uses a GPU where there is one, and Mesa's llvmpipe where "
                   "there is not. The import's warnings, and whatever it could not draw, are named on standard error.\n"
                   "Several files go into one scene, each where its own coordinates put it. Given a folder, it makes a "
                   "thumbnail of every model below it. In both cases --clip and --variant apply to the models that "
                   "have any. A picture never replaces a file of one of the models, such as a texture.",
    .examples = "ingot render fox.glb -o fox.png --clip Run --time 0.4 --transparent\n"
                "ingot render room.glb lamp.glb -o room.png --trace --samples 256 --camera 0\n"
                "ingot render chair.glb -o depth.png --views 12 --pass depth --json\n"
                "ingot render assets -o thumbnails",
    .options =
        (const cli_option[]){
            {"--output", "FILE", "The PNG file to write, or the folder for thumbnails.", 'o'},
            {"--size", "N|WxH", "In pixels. Default: 800 wide, as high as --camera says or else 600; thumbnails 256.",
             0},
            {"--trace", NULL, "Use the path tracer, for exact shadows, bounced light and glass.", 0},
            {"--samples", "N", "For each pixel; 1 turns anti-aliasing off. Default: 4, and 64 with --trace.", 0},
            {"--transparent", NULL, "Leave the background transparent.", 0},
            {"--camera", "N", "Look through this camera of the first file.", 0},
            {"--views", "N", "A turntable: N pictures from all round the model, named OUT-00.png and so on.", 0},
            {"--json", NULL, "Print a line of JSON for each picture, with its camera's matrices.", 0},
            CLI_PICTURE_OPTIONS,
            {"--timing", NULL, "Print the device, and its frames or samples a second once its shaders are ready.", 0},
            {0},
        },
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .imports = true,
    .processes = true,
    .draws = true,
    .run = cli_render,
};
