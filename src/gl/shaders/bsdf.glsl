// How the tracer's surfaces scatter light. Each layer passes on exactly the light that it does not reflect: the coat,
// then sheen, then the specular lobe, and what is left is diffused or transmitted.

const uint COAT = 0u, SHEEN = 1u, SPECULAR = 2u, DIFFUSE = 3u, DIFFUSE_THROUGH = 4u, GLASS = 5u, LOBE_COUNT = 6u;

// For one view direction. Each colour includes what the layers above let through.
struct bsdf {
    vec3 v;
    vec3 sheen, diffuse, diffuse_through, glass;
    fresnel specular;
    float chances[LOBE_COUNT];  // Of sampling each lobe.
};

// The albedo table is for round lobes, so that of a stretched one is summed here. `random` shifts the samples.
vec2 stretched_albedos(surface s, vec3 v, float random) {
    const int count = 16;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < count && s.f.anisotropy > 0.0; i++) {
        vec2 point = vec2(fract(float(i) * 0.61803399 + 64.0 * random), (float(i) + random) / float(count));
        vec3 facet = sample_facet(v, s.spread, point);
        float edge = schlick(dot(v, facet));
        sum += vec2(1.0 - edge, edge) * facet_weight(v, reflect(-v, facet), s.spread);
    }
    return sum / float(count);
}

bsdf bsdf_at(contact c, vec3 v, float random) {
    surface s = c.s;
    factors f = s.f;
    float n_v = clamped_dot(s.normal, v);
    vec2 albedos = lobe_albedos(n_v, f.roughness).rg;
#ifdef ANISOTROPY
    vec2 stretched = stretched_albedos(s, v * s.basis, random);
    if (stretched.x > 0.0) albedos = stretched;
#endif
    float coat = coat_albedo(s, v), sheen = max_component(f.sheen_color) * lobe_albedos(n_v, f.sheen_roughness).b;
    float under_sheen = (1.0 - coat) * (1.0 - sheen);
    vec3 metal = under_sheen * f.metallic * multiple_scattering(s.metal.f0, albedos);
    vec3 dielectric = under_sheen * (1.0 - f.metallic) * multiple_scattering(s.dielectric.f0, albedos);
    float reflected = min(max_component(specular_albedo(s.dielectric, albedos)), 1.0);
    float entering = under_sheen * (1.0 - f.metallic) * (1.0 - reflected);
    // A volume is tinted once, on the way in.
    bool is_inside = c.is_back && c.is_volume;
    vec3 tint = is_inside ? vec3(1.0) : f.base_color.rgb;
    float diffused = entering * (1.0 - f.transmission);

    bsdf b;
    b.v = v;
    b.sheen = (1.0 - coat) * f.sheen_color;
    b.specular = fresnel(metal * s.metal.f0 + dielectric * s.dielectric.f0,
                         metal * s.metal.f90 + dielectric * s.dielectric.f90);
    b.diffuse = diffused * (1.0 - f.diffuse_transmission) * tint;
    b.diffuse_through = diffused * f.diffuse_transmission * (is_inside ? vec3(1.0) : f.diffuse_transmission_color);
    b.glass = entering * f.transmission * tint;
    float specular = max_component(b.specular.f0 * albedos.x + b.specular.f90 * albedos.y);
    b.chances = float[](coat, (1.0 - coat) * sheen, specular, max_component(b.diffuse),
                        max_component(b.diffuse_through), max_component(b.glass));
    float total = 1e-20;
    for (uint i = 0u; i < LOBE_COUNT; i++) total += b.chances[i];
    for (uint i = 0u; i < LOBE_COUNT; i++) b.chances[i] /= total;
    return b;
}

// The BSDF times the cosine, and in `w` the density with which scatter() gives `l`. Glass is in neither.
vec4 evaluate(bsdf b, surface s, vec3 l, bool is_through) {
    float n_l = dot(s.normal, l);
    if (is_through) return vec4(b.diffuse_through, b.chances[DIFFUSE_THROUGH]) * max(-n_l, 0.0) / PI;
    vec3 h = unit(b.v + l);
    float edge = schlick(dot(b.v, h));
    mat3 coat_basis = basis_around(s.coat_normal);
    vec2 coat = ggx_reflection(b.v * coat_basis, l * coat_basis, vec2(s.f.coat_roughness * s.f.coat_roughness));
    vec2 specular = ggx_reflection(b.v * s.basis, l * s.basis, s.spread);
    vec4 sum = vec4(vec3(s.f.coat * mix(0.04, 1.0, edge) * coat.x), b.chances[COAT] * coat.y);
    sum += vec4(mix(b.specular.f0, b.specular.f90, edge) * specular.x, b.chances[SPECULAR] * specular.y);
    if (n_l <= 0.0) return sum;
    float sheen = sheen_brdf(clamped_dot(s.normal, b.v), n_l, clamped_dot(s.normal, h), s.f.sheen_roughness);
    sum += vec4(b.sheen * sheen * n_l, b.chances[SHEEN] / (2.0 * PI));
    return sum + vec4(b.diffuse, b.chances[DIFFUSE]) * n_l / PI;
}

// Shading normals can send a ray to the wrong side of the triangle. Mirroring it back loses no light.
vec3 on_side(vec3 direction, vec3 side) {
    return unit(direction + side * max(-2.0 * dot(direction, side), 0.0));
}

// A volume refracts. A thin wall bends nothing, and only blurs. At its first dispersion a path narrows to one hue.
vec3 pass_through(contact c, vec3 v, vec3 facet, inout ray r) {
    if (!c.is_volume) return on_side(reflect(reflect(-v, facet), c.s.normal), -c.face_normal);
    float hue = 3.0 * random_pair(r, FOR_HUE, 0u).x - 1.5;
    if (c.s.f.dispersion > 0.0 && (r.counters & DISPERSED) == 0u) {
        r.throughput *= 3.0 * clamp(vec3(-hue, 1.0 - abs(hue), hue), 0.0, 1.0);
        r.counters |= DISPERSED;
    }
    float ior = dispersed_ior(c.s.f, hue);
    vec3 refracted = refract(-v, facet, c.is_back ? ior : 1.0 / ior);
    return refracted == vec3(0.0) ? on_side(reflect(-v, facet), c.face_normal) : on_side(refracted, -c.face_normal);
}

uint pick_lobe(bsdf b, inout float random) {
    uint lobe = COAT;
    float start = 0.0, width = 1.0, sum = 0.0;
    for (uint i = 0u; i < LOBE_COUNT; i++) {
        if (random >= sum && b.chances[i] > 0.0) {
            lobe = i;
            start = sum;
            width = b.chances[i];
        }
        sum += b.chances[i];
    }
    random = reuse(random, start, width);
    return lobe;
}

// Gives a ray its next direction, density and throughput. One lobe picks the direction, and all of them weigh it.
void scatter(bsdf b, contact c, inout ray r) {
    vec2 random = random_pair(r, FOR_SCATTERING, bounces_of(r));
    uint lobe = pick_lobe(b, random.x);
    mat3 basis = lobe == COAT ? basis_around(c.s.coat_normal) : c.s.basis;
    vec2 spread = lobe == COAT ? vec2(c.s.f.coat_roughness * c.s.f.coat_roughness) : c.s.spread;
    vec3 facet = basis * sample_facet(b.v * basis, spread, random);
    if (lobe == GLASS) {
        r.throughput *= b.glass / b.chances[GLASS];
        r.direction = pass_through(c, b.v, facet, r);
        r.density = 0.0;
        return;
    }
    float side = lobe == DIFFUSE_THROUGH ? -1.0 : 1.0;
    vec3 l = side * (basis * on_sphere(random.x, lobe == SHEEN ? 1.0 - random.y : sqrt(1.0 - random.y)));
    if (lobe == COAT || lobe == SPECULAR) l = reflect(-b.v, facet);
    vec4 value = evaluate(b, c.s, l, lobe == DIFFUSE_THROUGH);
    r.throughput *= value.rgb / max(value.w, 1e-20);
    r.direction = on_side(l, side * c.face_normal);
    r.density = dot(l, side * c.face_normal) > 0.0 ? value.w : 0.0;
}
