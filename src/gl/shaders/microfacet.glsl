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

float smith_root(float cosine, float alpha) {
    return sqrt(alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine);
}

// Height-correlated masking and shadowing, over 4 n.l n.v.
float ggx_visibility(float n_v, float n_l, float alpha) {
    return 0.5 / max(n_l * smith_root(n_v, alpha) + n_v * smith_root(n_l, alpha), 1e-6);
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
vec3 sample_facet(vec3 v, float alpha, vec2 random) {
    vec3 stretched = normalize(vec3(v.xy * alpha, v.z));
    vec3 facet = stretched + on_sphere(random.x, 1.0 - random.y * (1.0 + stretched.z));
    return normalize(vec3(facet.xy * alpha, max(facet.z, 1e-6)));
}

// BRDF times cosine over density, without Fresnel, for a reflection in such a facet.
float facet_weight(float n_v, float n_l, float alpha) {
    return n_l > 0.0 ? 2.0 * n_l * (n_v + smith_root(n_v, alpha)) * ggx_visibility(n_v, n_l, alpha) : 0.0;
}
