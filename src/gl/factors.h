// A material's factors as surface.glsl reads them, in both renderers.
#ifndef INGOT_GL_FACTORS_H
#define INGOT_GL_FACTORS_H

#include "base/vector.h"

typedef struct material_factors {
    ingot_vec4 base_color;
    ingot_vec3 emission;
    float alpha_cutoff;
    ingot_vec3 specular_color;
    float specular;
    ingot_vec3 sheen_color;
    float sheen_roughness;
    float metallic, roughness, normal_scale, occlusion_strength;
    float coat, coat_roughness, coat_normal_scale, ior;
    ingot_vec3 attenuation_color;
    float attenuation_distance;
    ingot_vec3 diffuse_transmission_color;
    float diffuse_transmission;
    float iridescence, film_ior, thinnest_film, film_thickness;
    float transmission, thickness, dispersion, anisotropy;
    ingot_vec2 anisotropy_direction;
    float padding[2];
} material_factors;

#endif
