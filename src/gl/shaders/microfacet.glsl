// The distributions of appendix B of the glTF specification, and how to sample them. `alpha` is roughness squared.

const float LEAST_ROUGHNESS = 0.03;

float schlick(float cosine) {
    float m = clamp(1.0 - cosine, 0.0, 1.0);
    return m * m * m * m * m;
}

float ggx_distribution(float n_h, float alpha) {
    float k = alpha / (max(1.0 - n_h * n_h, 0.0) + n_h * n_h * alpha * alpha);
    return k * k / PI;
}

// For directions in the lobe's own basis, and an alpha along each of X and Y: the BRDF times the cosine, without
// Fresnel, and the density with which sample_facet gives `l`. Masking and shadowing are height-correlated.
vec2 ggx_reflection(vec3 v, vec3 l, vec2 alpha) {
    vec3 stretch = vec3(alpha, 1.0), h = unit(v + l) / stretch;
    float distribution = h.z > 0.0 ? 1.0 / (PI * alpha.x * alpha.y * dot(h, h) * dot(h, h)) : 0.0;
    float n_v = max(v.z, 1e-3), n_l = max(l.z, 0.0), v_root = length(v * stretch), l_root = length(l * stretch);
    return 0.5 * distribution * vec2(n_l / max(n_l * v_root + n_v * l_root, 1e-6), 1.0 / (n_v + v_root));
}

// Estevez and Kulla's sheen distribution, times Ashikhmin's visibility.
float sheen_brdf(float n_v, float n_l, float n_h, float roughness) {
    float power = 1.0 / max(roughness * roughness, 0.01);
    float distribution = (2.0 + power) * pow(max(1.0 - n_h * n_h, 1e-4), 0.5 * power) / (2.0 * PI);
    return distribution / max(4.0 * (n_l + n_v - n_l * n_v), 1e-3);
}

// Orthonormal, with `n` as its Z.
mat3 basis_around(vec3 n) {
    vec3 tangent = normalize(cross(abs(n.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), n));
    return mat3(tangent, cross(n, tangent), n);
}

vec3 on_sphere(float turn, float z) {
    return vec3(sqrt(max(1.0 - z * z, 0.0)) * vec2(cos(2.0 * PI * turn), sin(2.0 * PI * turn)), z);
}

// The samplers work around +Z, from two numbers in 0..1.
vec3 sample_cosine(vec2 random) {
    return on_sphere(random.x, sqrt(1.0 - random.y));
}

// A facet that is visible from `v`: Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps".
vec3 sample_facet(vec3 v, vec2 alpha, vec2 random) {
    vec3 stretched = normalize(vec3(v.xy * alpha, v.z));
    vec3 facet = stretched + on_sphere(random.x, 1.0 - random.y * (1.0 + stretched.z));
    return normalize(vec3(facet.xy * alpha, max(facet.z, 1e-6)));
}

// BRDF times cosine over density, without Fresnel, for a reflection in such a facet.
float facet_weight(vec3 v, vec3 l, vec2 alpha) {
    float v_root = length(v * vec3(alpha, 1.0)), l_root = length(l * vec3(alpha, 1.0));
    return l.z > 0.0 ? l.z * (v.z + v_root) / max(l.z * v_root + v.z * l_root, 1e-6) : 0.0;
}
