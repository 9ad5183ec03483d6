// The values of the model's enumerations and their names in a dump, for the table in fields.c. A value that is not
// listed here is refused by the invariant checker, so a new one needs its entry.
#ifndef INGOT_MODEL_SCHEMA_ENUM_NAMES_H
#define INGOT_MODEL_SCHEMA_ENUM_NAMES_H

#include "model/schema/fields.h"
#include "model/schema/material_table.h"

// clang-format off
static const enum_name severity_enum[] = {{0, "info"}, {1, "warning"}, {0}};
static const enum_name report_kind_enum[] = {{0, "information"}, {1, "generated"}, {2, "invalid-source"}, {3, "approximated"},
    {4, "dropped"}, {5, "unsupported"}, {0}};
static const enum_name component_type_enum[] = {{5120, "int8"}, {5121, "uint8"}, {5122, "int16"}, {5123, "uint16"},
    {5125, "uint32"}, {5126, "float"}, {0}};
static const enum_name semantic_enum[] = {{0, "position"}, {1, "normal"}, {2, "tangent"}, {3, "texcoord"}, {4, "color"},
    {5, "joints"}, {6, "weights"}, {7, "custom"}, {0}};
static const enum_name topology_enum[] = {{1, "points"}, {2, "lines"}, {3, "triangles"}, {0}};
static const enum_name mode_enum[] = {{0, "points"}, {1, "lines"}, {2, "line-loop"}, {3, "line-strip"}, {4, "triangles"},
    {5, "triangle-strip"}, {6, "triangle-fan"}, {0}};
#define ROLE_NAME(role, name, ...) {INGOT_ROLE_##role, name},
static const enum_name role_enum[] = {TEXTURE_ROLES(ROLE_NAME) {0}};
static const enum_name color_space_enum[] = {{0, "linear"}, {1, "srgb"}, {0}};
static const enum_name image_status_enum[] = {{0, "ok"}, {1, "missing"}, {2, "broken"}, {3, "too-large"}, {4, "skipped"},
    {0}};
static const enum_name image_format_enum[] = {{0, "unknown"}, {1, "png"}, {2, "jpeg"}, {3, "webp"}, {4, "ktx2"},
    {5, "avif"}, {0}};
static const enum_name alpha_mode_enum[] = {{0, "opaque"}, {1, "mask"}, {2, "blend"}, {0}};
static const enum_name filter_enum[] = {{0, "unspecified"}, {9728, "nearest"}, {9729, "linear"},
    {9984, "nearest-mipmap-nearest"}, {9985, "linear-mipmap-nearest"}, {9986, "nearest-mipmap-linear"},
    {9987, "linear-mipmap-linear"}, {0}};
static const enum_name wrap_enum[] = {{10497, "repeat"}, {33071, "clamp-to-edge"}, {33648, "mirrored-repeat"}, {0}};
static const enum_name interpolation_enum[] = {{0, "linear"}, {1, "step"}, {2, "cubic-spline"}, {0}};
static const enum_name property_enum[] = {{0, "node-translation"}, {1, "node-rotation"}, {2, "node-scale"},
    {3, "node-weights"}, {4, "node-weight"}, {5, "node-visible"}, {6, "material-parameter"}, {7, "material-uv-offset"},
    {8, "material-uv-rotation"}, {9, "material-uv-scale"}, {10, "camera-yfov"}, {11, "camera-aspect-ratio"},
    {12, "camera-xmag"}, {13, "camera-ymag"}, {14, "camera-znear"}, {15, "camera-zfar"}, {16, "light-color"},
    {17, "light-intensity"}, {18, "light-range"}, {19, "light-inner-cone-angle"}, {20, "light-outer-cone-angle"}, {0}};
static const enum_name projection_enum[] = {{0, "perspective"}, {1, "orthographic"}, {0}};
static const enum_name light_type_enum[] = {{0, "directional"}, {1, "point"}, {2, "spot"}, {0}};
static const enum_name shape_type_enum[] = {{0, "none"}, {1, "box"}, {2, "sphere"}, {3, "capsule"}, {4, "mesh"},
    {5, "cylinder"}, {6, "convex"}, {0}};
static const enum_name axis_enum[] = {{0, "same"}, {1, "x"}, {2, "-x"}, {3, "y"}, {4, "-y"}, {5, "z"}, {6, "-z"}, {0}};
// clang-format on

#endif
