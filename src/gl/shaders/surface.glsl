// The material model that the rasteriser and the tracer share: from factors and texels to the surface at one point.

// ingot_texture_role
const uint ROLE_BASE_COLOR = 0u, ROLE_METALLIC_ROUGHNESS = 1u, ROLE_NORMAL = 2u, ROLE_EMISSIVE = 4u,
           ROLE_ANISOTROPY = 5u, ROLE_CLEARCOAT = 6u, ROLE_CLEARCOAT_ROUGHNESS = 7u, ROLE_CLEARCOAT_NORMAL = 8u,
           ROLE_DIFFUSE_TRANSMISSION = 9u, ROLE_DIFFUSE_TRANSMISSION_COLOR = 10u, ROLE_IRIDESCENCE = 11u,
           ROLE_IRIDESCENCE_THICKNESS = 12u, ROLE_SHEEN_COLOR = 13u, ROLE_SHEEN_ROUGHNESS = 14u, ROLE_SPECULAR = 15u,
           ROLE_SPECULAR_COLOR = 16u, ROLE_TRANSMISSION = 17u, ROLE_THICKNESS = 18u;

// material_factors in factors.h.
struct factors {
    vec4 base_color;
    vec3 emission;
    float alpha_cutoff;
    vec3 specular_color;
    float specular;
    vec3 sheen_color;
    float sheen_roughness;
    float metallic, roughness, normal_scale, occlusion_strength;
    float coat, coat_roughness, coat_normal_scale, ior;
    vec3 attenuation_color;
    float attenuation_distance;
    vec3 diffuse_transmission_color;
    float diffuse_transmission;
    float iridescence, film_ior, thinnest_film, film_thickness;
    float transmission, thickness, dispersion, anisotropy;
    vec2 anisotropy_direction;  // In tangent space.
};

// For all maps but those of normals and occlusion.
void apply_texel(inout factors f, uint role, vec4 texel) {
    if (role == ROLE_BASE_COLOR) f.base_color *= texel;
    if (role == ROLE_METALLIC_ROUGHNESS) f.roughness *= texel.g;
    if (role == ROLE_METALLIC_ROUGHNESS) f.metallic *= texel.b;
    if (role == ROLE_EMISSIVE) f.emission *= texel.rgb;
    if (role == ROLE_CLEARCOAT) f.coat *= texel.r;
    if (role == ROLE_CLEARCOAT_ROUGHNESS) f.coat_roughness *= texel.g;
    if (role == ROLE_DIFFUSE_TRANSMISSION) f.diffuse_transmission *= texel.a;
    if (role == ROLE_DIFFUSE_TRANSMISSION_COLOR) f.diffuse_transmission_color *= texel.rgb;
    if (role == ROLE_IRIDESCENCE) f.iridescence *= texel.r;
    if (role == ROLE_IRIDESCENCE_THICKNESS) f.film_thickness = mix(f.thinnest_film, f.film_thickness, texel.g);
    if (role == ROLE_SHEEN_COLOR) f.sheen_color *= texel.rgb;
    if (role == ROLE_SHEEN_ROUGHNESS) f.sheen_roughness *= texel.a;
    if (role == ROLE_SPECULAR) f.specular *= texel.a;
    if (role == ROLE_SPECULAR_COLOR) f.specular_color *= texel.rgb;
    if (role == ROLE_TRANSMISSION) f.transmission *= texel.r;
    if (role == ROLE_THICKNESS) f.thickness *= texel.g;
    if (role == ROLE_ANISOTROPY) {
        vec2 turn = f.anisotropy_direction;
        f.anisotropy_direction = mat2(turn, -turn.y, turn.x) * (2.0 * texel.rg - 1.0);
        f.anisotropy *= texel.b;
    }
}

// Schlick's curve: the reflectance of a facet that is seen head-on, and at a grazing angle.
struct fresnel {
    vec3 f0, f90;
};

// A material at one point, as seen from one direction.
struct surface {
    factors f;  // With the textures applied, and colours and roughnesses in range.
    vec3 normal, coat_normal;
    mat3 basis;   // Around the normal, with X along the anisotropy.
    vec2 spread;  // GGX's alpha along X and Y.
    fresnel dielectric, metal;
    vec3 emission;  // As much as gets through the coat.
};

vec3 square(vec3 x) {
    return x * x;
}

// What the eye makes of a wave in the spectrum, for paths that differ by `nanometres`: the Fourier transform of a fit
// of Gaussians to the CIE's curves, as linear sRGB.
vec3 fringe_color(float nanometres, vec3 shift) {
    const vec4 area = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14) / 1.0685e-7;
    const vec4 centre = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 variance = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const mat3 from_xyz = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314,
                               0.0415560, 1.0572252);
    float phase = 2e-9 * PI * min(nanometres, 1e5);
    vec4 peaks = area * sqrt(2.0 * PI * variance) * cos(centre * phase + shift.xyzx) * exp(-variance * phase * phase);
    return from_xyz * vec3(peaks.x + peaks.w, peaks.yz);
}

// A thin film over a base that would reflect `f0`: Belcour and Barla's sum of Airy's terms, to the second order, as
// KHR_materials_iridescence describes it.
vec3 film_reflectance(factors f, vec3 f0, float n_v) {
    float ior = max(f.film_ior, 1.0), inner_cosine = sqrt(max(1.0 - (1.0 - n_v * n_v) / (ior * ior), 0.0));
    vec3 root = sqrt(min(f0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    vec3 top = mix(square(vec3((ior - 1.0) / (ior + 1.0))), vec3(1.0), schlick(n_v));
    vec3 bottom = mix(square((base_ior - ior) / (base_ior + ior)), vec3(1.0), schlick(inner_cosine));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 returned = square(1.0 - top) * bottom / (1.0 - round_trip);
    vec3 shift = PI * (1.0 + vec3(lessThan(base_ior, vec3(ior)))), amplitude = 2.0 * (returned + top - 1.0);
    float detour = 2.0 * ior * f.film_thickness * inner_cosine;
    vec3 fringes = sqrt(round_trip) * fringe_color(detour, shift);
    fringes += round_trip * fringe_color(2.0 * detour, 2.0 * shift);
    return clamp(top + returned + amplitude * fringes, 0.0, 1.0);
}

// The film's colour goes by the normal, and is then the same for every facet.
fresnel under_film(fresnel base, factors f, float n_v) {
    vec3 film = film_reflectance(f, base.f0, n_v);
    float strength = f.film_thickness > 0.0 ? f.iridescence : 0.0;
    return fresnel(mix(base.f0, film, strength), mix(base.f90, film, strength));
}

float coat_fresnel(float cosine) {
    return mix(0.04, 1.0, schlick(cosine));
}

// `grain` is the anisotropy's direction in world space.
surface surface_of(factors f, vec3 normal, vec3 coat_normal, vec3 grain, vec3 v) {
    f.base_color = clamp(f.base_color, 0.0, 1.0);
    f.roughness = clamp(f.roughness, LEAST_ROUGHNESS, 1.0);
    f.coat_roughness = clamp(f.coat_roughness, LEAST_ROUGHNESS, 1.0);
    float root = (f.ior - 1.0) / (f.ior + 1.0);
    surface s = surface(f, normal, coat_normal, basis_around(normal), vec2(f.roughness * f.roughness),
                        fresnel(min(root * root * f.specular_color, 1.0) * f.specular, vec3(f.specular)),
                        fresnel(f.base_color.rgb, vec3(1.0)),
                        f.emission * (1.0 - f.coat * coat_fresnel(abs(dot(coat_normal, v)))));
#ifdef ANISOTROPY
    vec3 across = cross(normal, grain);
    if (dot(across, across) > 1e-12) s.basis = mat3(normalize(cross(across, normal)), normalize(across), normal);
    s.spread.x = mix(s.spread.x, 1.0, f.anisotropy * f.anisotropy);
#endif
#ifdef IRIDESCENCE
    s.dielectric = under_film(s.dielectric, f, clamped_dot(normal, v));
    s.metal = under_film(s.metal, f, clamped_dot(normal, v));
#endif
    return s;
}

vec3 specular_albedo(fresnel curve, vec2 albedos) {
    return (curve.f0 * albedos.x + curve.f90 * albedos.y) * multiple_scattering(curve.f0, albedos);
}

float coat_albedo(surface s, vec3 v) {
    return s.f.coat * dot(lobe_albedos(clamped_dot(s.coat_normal, v), s.f.coat_roughness).rg, vec2(0.04, 1.0));
}

// The share of light that gets so far through the volume.
vec3 attenuation(factors f, float distance_inside) {
    if (f.attenuation_distance == 0.0) return vec3(1.0);
    return pow(max(f.attenuation_color, 1e-9), vec3(distance_inside / f.attenuation_distance));
}

// `hue` is -1 for red, 0 for green and 1 for blue. An ior of zero stands for a very high one.
float dispersed_ior(factors f, float hue) {
    return f.ior == 0.0 ? 1e3 : max(f.ior + (f.ior - 1.0) * 0.025 * f.dispersion * hue, 1.0);
}
