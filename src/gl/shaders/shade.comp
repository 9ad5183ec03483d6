// At each surface that a path has met: adds its emission, aims a probe at a light, and scatters the path.

layout(location = 2) uniform float emitted_power;  // The sum of the emitter table's weights; 0 if it has none.

const float FAINT = 0.05;  // Of white: one sample's light that may be traded for noise.

// The density over solid angle of a point on a triangle that has this chance.
float emitter_density(float chance, vec3 area_vector, vec3 direction, float distance_to_it) {
    return chance * distance_to_it * distance_to_it / max(abs(dot(area_vector, direction)), 1e-30);
}

// A point on one kind of light, before the surface has had its say.
struct candidate {
    probe aim;       // Its `light` is what arrives, over the density.
    float density;   // 0 for a punctual light, which no path can meet.
    float radiance;  // A guess at what gather.comp will multiply in; else 1.
};

candidate on_environment(vec2 random) {
    float density;
    vec3 l = sample_environment(random, density);
    vec3 light = density > 0.0 ? environment(l, 0.0) / density : vec3(0.0);
    return candidate(probe(vec3(0.0), FAR, l, KNOWN_LIGHT, light, 0u), density, 1.0);
}

candidate on_emitter(contact c, vec2 random) {
    uint instance_index, triangle;
    vec3 area_vector;
    float chance;
    vec3 point = sample_emitter(random, instance_index, triangle, area_vector, chance);
    vec3 offset = point - departure(c, point - c.position), l = unit(offset);
    float density = emitter_density(chance, area_vector, l, length(offset));
    probe aim = probe(vec3(0.0), 1.01 * length(offset), l, instance_index, vec3(1.0 / max(density, 1e-20)), triangle);
    if ((instances[instance_index].flags & HAS_UNEVEN_EMISSION) != 0u) {
        return candidate(aim, density, chance * emitted_power / max(length(area_vector), 1e-30));
    }
    aim.instance = KNOWN_LIGHT;
    aim.reach = 0.9999 * length(offset) - 2.0 * c.clearance;
    aim.light *= materials[instances[instance_index].material].given.emission;
    return candidate(aim, density, 1.0);
}

candidate on_punctual_light(contact c, vec2 random) {
    vec3 l;
    float reach;
    uint index = min(uint(random.x * float(frame.light_count)), frame.light_count - 1u);
    vec3 light = incoming_light(lights[index], c.position, l, reach) * float(frame.light_count);
    return candidate(probe(vec3(0.0), reach, l, PUNCTUAL, light, 0u), 0.0, 1.0);
}

// Each kind of light offers one point. One of those is kept, in proportion to what it would add, and stands for all:
// Talbot, Cline and Egbert, "Importance Resampling for Global Illumination". So a faint kind takes few probes.
struct reservoir {
    probe kept;
    float kept_worth, total_worth;
    float random;
};

void offer(inout reservoir pool, candidate offered, bsdf b, contact c) {
    probe aim = offered.aim;
    vec4 value = evaluate(b, c.s, aim.direction, dot(c.face_normal, aim.direction) < 0.0);
    aim.light *= value.rgb * (offered.density > 0.0 ? mis_weight(offered.density, value.w) : 1.0);
    float worth = max_component(aim.light) * offered.radiance;
    if (!(worth > 0.0)) return;
    pool.total_worth += worth;
    float share = worth / pool.total_worth;
    if (pool.random < share) {
        pool = reservoir(aim, worth, pool.total_worth, reuse(pool.random, 0.0, share));
    } else {
        pool.random = reuse(pool.random, share, 1.0 - share);
    }
}

void aim_at_light(uint index, ray r, bsdf b, contact c, float choice) {
    vec2 random = random_pair(r, FOR_LIGHT, bounces_of(r));
    reservoir pool = reservoir(probe(vec3(0.0), 0.0, vec3(0.0), NONE, vec3(0.0), 0u), 0.0, 0.0, choice);
    if (frame.map_gain > 0.0) offer(pool, on_environment(random), b, c);
#ifdef LIGHTS
    if (emitted_power > 0.0) offer(pool, on_emitter(c, random), b, c);
    if (frame.light_count > 0u) offer(pool, on_punctual_light(c, random), b, c);
#endif
    // Russian roulette for probes that would add too little to be seen.
    float survival = min(pool.total_worth * max_component(r.throughput) * frame.exposure / FAINT, 1.0);
    if (pool.random >= survival) return;
    pool.kept.origin = departure(c, pool.kept.direction);
    pool.kept.light *= r.throughput * (pool.total_worth / (pool.kept_worth * survival));
    paths[index].to_light = pool.kept;
    enqueue(pool.kept.instance < PUNCTUAL ? GATHERS : SHADOWS, index);
}

// The share of an emitter's light that is left to the paths that meet it.
float emission_weight(ray r, hit found, contact c, float distance_to_it) {
#ifdef LIGHTS
    float chance = emitter_chance(found.instance, found.triangle);
    float density = emitter_density(chance, c.area_vector, r.direction, distance_to_it);
    if (r.density > 0.0) return mis_weight(r.density, density);
#endif
    return 1.0;
}

// Returns whether the path goes on.
bool advance(uint index, inout ray r, inout float passed) {
    hit found = paths[index].found;
    contact c = contact_at(found, r.direction);
    vec2 choices = random_pair(r, FOR_CHOICES, step_index);
    passed += found.t;
    if (c.is_back && c.is_volume) r.throughput *= attenuation(c.s.f, found.t);
    // The camera does not see the back of a one-sided surface; light does, or it would leak through walls.
    bool is_unseen = c.is_back && !c.is_double_sided && bounces_of(r) == 0u;
    if (is_unseen || choices.x >= c.coverage) {
        r.origin = departure(c, r.direction);
        return true;
    }

    vec3 emitted = c.is_unlit ? c.s.f.base_color.rgb : c.s.emission * emission_weight(r, found, c, passed);
    add_to_pixel(r.pixel, r.throughput * emitted, float(bounces_of(r) == 0u));
    if (c.is_unlit) return false;
    bsdf b = bsdf_at(c, -r.direction, choices.y);
    aim_at_light(index, r, b, c, reuse(choices.x, 0.0, c.coverage));
    scatter(b, c, r);
    r.origin = departure(c, r.direction);
    r.counters++;
    passed = 0.0;

    // Russian roulette: dim paths end early, and the survivors stand for them.
    float survival = min(max_component(r.throughput) * (bounces_of(r) < 4u ? 6.0 : 1.0), 1.0);
    r.throughput /= max(survival, 1e-9);
    return choices.y < survival;
}

void main() {
    uint index = dequeue(HITS);
    if (index == NONE) return;
    ray r = paths[index].now;
    float passed = paths[index].passed;
    if (!advance(index, r, passed)) return;
    paths[index].now = r;
    paths[index].passed = passed;
    enqueue(RAYS, index);
}
