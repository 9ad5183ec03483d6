// Imports cameras and KHR_lights_punctual lights. A number outside the range that the specification allows is reported
// and replaced, so that every camera has a valid projection and every spot light a valid cone.
#include "base/vector.h"
#include "import/importer.h"

// Where cameras and lights point in their node's space.
static const ingot_vec3 GLTF_FORWARD = {0, 0, -1}, GLTF_UP = {0, 1, 0};

// Reports and replaces a value that breaks its rule. An absent value is NaN, which fails every comparison.
static void require_valid(report_builder *report, float *value, bool is_valid, float fallback, place where) {
    if (is_valid) return;
    NOTE(report, REPORT_VALUE_OUT_OF_RANGE, where);
    *value = fallback;
}

// The same for an optional property, which is NaN in the document and zero in the model if it is absent.
static void require_if_present(report_builder *report, float *value, bool is_valid, place where) {
    if (is_finite(*value) && !is_valid) NOTE(report, REPORT_VALUE_OUT_OF_RANGE, where);
    if (!is_finite(*value) || !is_valid) *value = 0;
}

static void check_perspective(report_builder *report, ingot_camera *camera, uint32_t index) {
    require_valid(report, &camera->yfov, camera->yfov > 0, 1, AT("/cameras/#/perspective/yfov", index));
    require_valid(report, &camera->znear, camera->znear > 0, 0.01F, AT("/cameras/#/perspective/znear", index));
    require_if_present(report, &camera->zfar, camera->zfar > camera->znear, AT("/cameras/#/perspective/zfar", index));
    require_if_present(report, &camera->aspect_ratio, camera->aspect_ratio > 0,
                       AT("/cameras/#/perspective/aspectRatio", index));
    camera->xmag = camera->ymag = 0;
}

static void check_orthographic(report_builder *report, ingot_camera *camera, uint32_t index) {
    require_valid(report, &camera->xmag, fabsf(camera->xmag) > 0, 1, AT("/cameras/#/orthographic/xmag", index));
    require_valid(report, &camera->ymag, fabsf(camera->ymag) > 0, 1, AT("/cameras/#/orthographic/ymag", index));
    require_valid(report, &camera->znear, camera->znear >= 0 && camera->znear < FLT_MAX / 4, 0,
                  AT("/cameras/#/orthographic/znear", index));
    require_valid(report, &camera->zfar, camera->zfar > camera->znear, 2 * camera->znear + 1000,
                  AT("/cameras/#/orthographic/zfar", index));
    camera->yfov = camera->aspect_ratio = 0;
}

static void import_camera(report_builder *report, ingot_camera *camera, const doc_camera *source, uint32_t index) {
    // The projection that it has counts for more than its type.
    bool has_one = !source->perspective != !source->orthographic;
    bool is_perspective = has_one ? source->perspective != NULL : source->type != INGOT_PROJECTION_ORTHOGRAPHIC;
    const ingot_camera *given = is_perspective ? source->perspective : source->orthographic;
    if (!given)
        NOTE(report, REPORT_PROPERTY_MISSING,
             AT_KEY(is_perspective ? "perspective" : "orthographic", "/cameras/#", index));
    *camera = given ? *given : (ingot_camera){.aspect_ratio = NAN, .zfar = NAN};
    camera->name = source->name;
    camera->extras = source->extras;
    camera->extensions = source->extensions;
    camera->projection = is_perspective ? INGOT_PROJECTION_PERSPECTIVE : INGOT_PROJECTION_ORTHOGRAPHIC;
    camera->forward = GLTF_FORWARD;
    camera->up = GLTF_UP;
    if ((source->perspective && source->orthographic) || source->type != (uint32_t)camera->projection) {
        NOTE(report, REPORT_PROPERTY_MISPLACED, AT("/cameras/#/type", index));
    }
    (is_perspective ? check_perspective : check_orthographic)(report, camera, index);
}

bool ingot__import_cameras(importer *import) {
    uint32_t count = import->doc->cameras.count;
    ingot_camera *cameras = NEW(&import->work->result, ingot_camera, count);
    for (uint32_t i = 0; cameras && i < count; i++)
        import_camera(import->report, &cameras[i], import->doc->cameras.at[i], i);
    import->model->cameras = cameras;
    import->model->camera_count = count;
    return cameras != NULL;
}

#define IN_LIGHT(rest) AT("/extensions/KHR_lights_punctual/lights/#" rest, index)

static void import_light(report_builder *report, ingot_light *light, const doc_light *source, uint32_t index) {
    *light = source->values;
    light->forward = GLTF_FORWARD;
    light->up = GLTF_UP;
    if ((uint32_t)light->type == UNKNOWN_KEYWORD) {
        ingot__note_that(report, FINDING(REPORT_VALUE_UNKNOWN, IN_LIGHT("/type")),
                         "A light is of an unknown type, and was taken as a point light.");
        light->type = INGOT_LIGHT_POINT;
    }
    ingot_vec3 color = vec3_min(vec3_max(light->color, (ingot_vec3){0, 0, 0}), (ingot_vec3){1, 1, 1});
    float excess = (float)MIN(vec3_length(vec3_subtract(color, light->color)), (double)FLT_MAX);
    if (excess > 0) NOTE(report, range_report(excess), IN_LIGHT("/color"), .worst = excess);
    light->color = color;
    require_valid(report, &light->intensity, light->intensity >= 0, 0, IN_LIGHT("/intensity"));
    require_if_present(report, &light->range, light->range > 0, IN_LIGHT("/range"));
    if (light->type == INGOT_LIGHT_SPOT && !(source->present & LIGHT_HAS_SPOT))
        NOTE(report, REPORT_PROPERTY_MISSING, IN_LIGHT("/spot"));

    const float widest = (float)(PI / 2);
    if (light->outer_cone_angle > widest) {
        NOTE(report, range_report(light->outer_cone_angle - widest), IN_LIGHT("/spot/outerConeAngle"));
        light->outer_cone_angle = widest;
    }
    float outer = light->outer_cone_angle, inner = light->inner_cone_angle;
    require_valid(report, &light->outer_cone_angle, outer > 0, widest / 2, IN_LIGHT("/spot/outerConeAngle"));
    outer = light->outer_cone_angle;
    require_valid(report, &light->inner_cone_angle, inner >= 0 && inner < outer, inner < 0 ? 0 : 0.999F * outer,
                  IN_LIGHT("/spot/innerConeAngle"));
}

bool ingot__import_lights(importer *import) {
    uint32_t count = import->doc->lights.count;
    ingot_light *lights = NEW(&import->work->result, ingot_light, count);
    for (uint32_t i = 0; lights && i < count; i++)
        import_light(import->report, &lights[i], import->doc->lights.at[i], i);
    import->model->lights = lights;
    import->model->light_count = count;
    return lights != NULL;
}
