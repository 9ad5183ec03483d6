// What render and view share in their tables, and their bodies, which a build without OpenGL leaves out.
#ifndef INGOT_CLI_GL_COMMANDS_H
#define INGOT_CLI_GL_COMMANDS_H

#include "cli.h"

// clang-format off
#define CLI_PICTURE_OPTIONS \
    {"--eye", "X,Y,Z", "Where the camera stands. Default: where the model fills the picture.", 0}, \
    {"--target", "X,Y,Z", "What it looks at, from --eye. Default: the model's centre.", 0}, \
    {"--fov", "DEGREES", "Its vertical field of view. Default: 35.", 0}, \
    {"--clip", "N|NAME", "Pose the model with this clip, by its number or its name.", 0}, \
    {"--time", "T", "Seconds on the clip's own time line. Default: its start.", 0}, \
    {"--variant", "N|NAME", "Use this material variant.", 0}, \
    {"--pass", "shaded|color|normal|uv|depth", "What to show: the lit picture, the base colour alone, the shading " \
                                               "normal in world space, the first UV set, or the depth.", 0}, \
    {"--environment", "studio|white|none|FILE.hdr", "The light from all around, to which the model's own lights add. " \
                                                    "A file is an equirectangular Radiance picture.", 0}, \
    {"--exposure", "STOPS", "Brighten the picture, or darken it with a negative number.", 0}, \
    {"--background", "R,G,B", "Its sRGB colour, from 0 to 255 each. Default: 104,110,120.", 0}, \
    {"--skeleton", NULL, "Draw the joints and bones over the model.", 0}, \
    {"--plain", NULL, "No shadows or ambient occlusion, small points, and a camera that frames the whole box.", 0}
// clang-format on

int cli_render(const cli_call *call);
int cli_view(const cli_call *call);

#endif
