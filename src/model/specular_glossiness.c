// The conversion of specular-glossiness colours and factors to metallic-roughness.
#include "base/vector.h"
#include "model/derive.h"

static float brightness(ingot_vec3 color) {
    return sqrtf(0.299F * color.x * color.x + 0.587F * color.y * color.y + 0.114F * color.z * color.z);
}

// Finds the metalness at which the two models reflect equally much, as in the workflow conversion that Khronos
// published with the extension.
float ingot__solve_metallic(ingot_vec3 *base_color, ingot_vec3 diffuse, ingot_vec3 specular) {
    const float dielectric = DIELECTRIC_SPECULAR, tiny = 1e-6F;
    float not_reflected = 1 - MAX(specular.x, MAX(specular.y, specular.z));
    float b = brightness(diffuse) * not_reflected / (1 - dielectric) + brightness(specular) - 2 * dielectric;
    float c = dielectric - brightness(specular);
    float metallic = c > -tiny ? 0 : MIN((sqrtf(b * b - 4 * dielectric * c) - b) / (2 * dielectric), 1);

    ingot_vec3 as_dielectric = vec3_scale(diffuse, not_reflected / (1 - dielectric) / MAX(1 - metallic, tiny));
    float base = dielectric * (1 - metallic);
    ingot_vec3 as_metal = vec3_scale(vec3_subtract(specular, (ingot_vec3){base, base, base}), 1 / MAX(metallic, tiny));
    ingot_vec3 color =
        vec3_add(vec3_scale(as_dielectric, 1 - metallic * metallic), vec3_scale(as_metal, metallic * metallic));
    *base_color = vec3_min(vec3_max(color, (ingot_vec3){0, 0, 0}), (ingot_vec3){1, 1, 1});
    return metallic;
}

// A specular-glossiness texture counts as a half-glossy dielectric here. process/gloss_textures.c converts its texels.
void ingot__convert_specular_glossiness(ingot_material *material) {
    const ingot_vec3 dielectric = {DIELECTRIC_SPECULAR, DIELECTRIC_SPECULAR, DIELECTRIC_SPECULAR};
    bool is_textured = ingot_material_slot(material, INGOT_ROLE_GLOSS_SPECULAR) != NULL;
    ingot_vec3 diffuse = {material->gloss_diffuse.x, material->gloss_diffuse.y, material->gloss_diffuse.z}, color;
    material->metallic = ingot__solve_metallic(&color, diffuse, is_textured ? dielectric : material->gloss_specular);
    material->base_color = (ingot_vec4){color.x, color.y, color.z, material->gloss_diffuse.w};
    material->roughness = 1 - material->glossiness * (is_textured ? 0.5F : 1);
}
