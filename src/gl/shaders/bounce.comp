// Moves each path of a queue on to its next surface, gathers the light there, and queues it again if it survives.

layout(location = 0) uniform uint step_index;

vec2 aim;  // From direction_pair, for whichever layer scatters the path.

// Shading normals can send a ray through the triangle. Mirroring it back loses no light.
vec3 on_side(vec3 direction, vec3 side) {
    return unit(direction + side * max(-2.0 * dot(direction, side), 0.0));
}

vec3 reflect_off(vec3 normal, float roughness, vec3 f0, float f90, vec3 v, inout vec3 throughput) {
    mat3 basis = basis_around(normal);
    vec3 local = v * basis;
    vec3 facet = sample_facet(local, roughness * roughness, aim), l = reflect(-local, facet);
    throughput *= mix(f0, vec3(f90), schlick(dot(local, facet))) * facet_weight(local.z, l.z, roughness * roughness);
    return basis * l;
}

// A volume refracts. A thin wall bends nothing, and only blurs.
vec3 pass_through(contact c, vec3 v) {
    mat3 basis = basis_around(c.s.normal);
    vec3 facet = basis * sample_facet(v * basis, c.s.roughness * c.s.roughness, aim);
    if (c.material.thickness == 0.0) return on_side(reflect(reflect(-v, facet), c.s.normal), -c.face_normal);
    float ior = c.material.ior == 0.0 ? 1e3 : c.material.ior;
    vec3 refracted = refract(-v, facet, c.is_back ? ior : 1.0 / ior);
    return refracted == vec3(0.0) ? on_side(reflect(-v, facet), c.face_normal) : on_side(refracted, -c.face_normal);
}

// Whether a path stops at a layer that reflects `share` of the light, above layers about as bright as `beneath`. The
// brighter outcome is the likelier, and the throughput makes up for that.
bool stops_at(float share, float beneath, inout vec3 throughput) {
    float chance = share / max(share + (1.0 - share) * beneath, 1e-6);
    bool stops = random_unit() < chance;
    throughput *= stops ? 1.0 / chance : (1.0 - share) / (1.0 - chance);
    return stops;
}

// Goes down through the layers, each of which passes on exactly the light that it does not reflect.
vec3 scatter(contact c, vec3 v, inout vec3 throughput) {
    surface s = c.s;
    float n_v = clamped_dot(s.normal, v), brightness = max_component(s.base_color);
    float coat = s.coat * dot(lobe_albedos(clamped_dot(s.coat_normal, v), s.coat_roughness).rg, vec2(0.04, 1.0));
    if (stops_at(coat, max(brightness, 0.1), throughput)) {
        throughput *= s.coat;
        return on_side(reflect_off(s.coat_normal, s.coat_roughness, vec3(0.04), 1.0, v, throughput), c.face_normal);
    }
    vec3 diffuse = basis_around(s.normal) * sample_cosine(aim);
    if (stops_at(max_component(s.sheen_color) * lobe_albedos(n_v, s.sheen_roughness).b, max(brightness, 0.1),
                 throughput)) {
        float n_l = clamped_dot(s.normal, diffuse), n_h = clamped_dot(s.normal, unit(v + diffuse));
        throughput *= s.sheen_color * PI * sheen_brdf(n_v, n_l, n_h, s.sheen_roughness);
        return on_side(diffuse, c.face_normal);
    }
    bool is_metal = random_unit() < s.metallic;
    vec2 albedos = lobe_albedos(n_v, s.roughness).rg;
    vec3 f0 = is_metal ? s.base_color : s.dielectric_f0;
    float f90 = is_metal ? 1.0 : s.dielectric_f90;
    // A volume is tinted once, on the way in.
    vec3 tint = c.is_back && c.material.thickness > 0.0 ? vec3(1.0) : s.base_color;
    if (is_metal || stops_at(max_component(specular_albedo(f0, f90, albedos)), max_component(tint), throughput)) {
        throughput *= multiple_scattering(f0, albedos);
        return on_side(reflect_off(s.normal, s.roughness, f0, f90, v, throughput), c.face_normal);
    }
    throughput *= tint;
    return random_unit() < s.transmission ? pass_through(c, v) : on_side(diffuse, c.face_normal);
}

#ifdef LIGHTS
// The light of one punctual light, picked at random. Glass tints its shadow but does not focus it.
vec3 direct_light(contact c, vec3 v) {
    vec3 l;
    float remaining;
    uint index = min(uint(random_unit() * float(frame.light_count)), frame.light_count - 1u);
    vec3 light = incoming_light(lights[index], c.position, l, remaining) * float(frame.light_count);
    light *= dot(c.face_normal, l) > 0.0 ? reflectance(c.s, v, l) : vec3(0.0);
    for (int layer = 0; layer < 16 && max_component(light) > 0.0; layer++) {
        hit h = trace(departure(c, l), l, remaining);
        if (h.instance == NONE) return light;
        c = contact_at(h, l);
        light *= mix(vec3(1.0), c.s.base_color * c.s.transmission * (1.0 - c.s.metallic), c.s.alpha);
        remaining -= h.t;
    }
    return vec3(0.0);
}
#endif

// Adds to `gathered` as `sums` wants it. Returns whether the path goes on.
bool advance(inout path p, inout vec4 gathered) {
    hit h = trace(p.origin, p.direction, FAR);
    if (h.instance == NONE) {
        if (bounces_of(p) > 0u) gathered.rgb = p.throughput * environment(p.direction, 0.0);
        return false;
    }
    contact c = contact_at(h, p.direction);
    bool is_volume = c.material.thickness > 0.0;
    if (c.is_back && is_volume && c.material.attenuation_distance > 0.0) {
        p.throughput *= pow(max(c.material.attenuation_color, 1e-9), vec3(h.t / c.material.attenuation_distance));
    }
    // The camera does not see the back of a one-sided surface; light does, or it would leak through walls.
    bool is_unseen = c.is_back && c.material.double_sided == 0u && bounces_of(p) == 0u;
    if (is_unseen || random_unit() >= c.s.alpha) {
        p.origin = departure(c, p.direction);
        return true;
    }

    gathered.a = float(bounces_of(p) == 0u);
    aim = direction_pair(p);
    p.counters++;
    if ((c.material.features & FEATURE_UNLIT) != 0u) {
        gathered.rgb = p.throughput * c.s.base_color;
        return false;
    }
    gathered.rgb = p.throughput * c.s.emission;
#ifdef LIGHTS
    gathered.rgb += p.throughput * direct_light(c, -p.direction);
#endif
    p.direction = scatter(c, -p.direction, p.throughput);
    p.origin = departure(c, p.direction);

    // Russian roulette: dim paths end early, and the survivors stand for them.
    float survival = min(max_component(p.throughput) * (bounces_of(p) < 3u ? 16.0 : 1.0), 1.0);
    p.throughput /= max(survival, 1e-9);
    return random_unit() < survival;
}

void main() {
    uint half_size = uint(paths.length()) / 2u;
    if (gl_GlobalInvocationID.x >= queues[step_index].count) return;
    path p = paths[(step_index % 2u) * half_size + gl_GlobalInvocationID.x];
    random_state = p.random_state;
    vec4 gathered = vec4(0.0);
    bool survives = advance(p, gathered);
    if (any(isnan(gathered)) || any(isinf(gathered))) gathered.rgb = vec3(0.0);
    // A batch has one path for each pixel, so no other invocation writes here.
    imageStore(sums, pixel_place(p.pixel), imageLoad(sums, pixel_place(p.pixel)) + gathered);
    if (!survives) return;

    p.random_state = random_state;
    uint slot = atomicAdd(queues[step_index + 1u].count, 1u);
    if (slot % gl_WorkGroupSize.x == 0u) atomicAdd(queues[step_index + 1u].groups_x, 1u);
    paths[(1u - step_index % 2u) * half_size + slot] = p;
}
