// Follows a probe from surface to surface: through masks and blends, and up to the emitter that it aims at.

vec3 arriving_light(probe p) {
    for (int layer = 0; layer < 16 && max_component(p.light) > 0.0; layer++) {
        hit found = trace(p.origin, p.direction, p.reach, false);
        if (found.instance == NONE) return p.instance < PUNCTUAL ? vec3(0.0) : p.light;
        contact c = contact_at(found, p.direction);
        if (found.instance == p.instance && found.triangle == p.triangle) return p.light * c.s.emission * c.coverage;
        // Paths find other lights through glass by themselves, but never a punctual one. Glass tints its shadow, and
        // does not focus it.
        float clearness = p.instance == PUNCTUAL ? c.s.f.transmission * (1.0 - c.s.f.metallic) : 0.0;
        p.light *= mix(vec3(1.0), c.s.f.base_color.rgb * clearness, c.coverage);
        p.origin = departure(c, p.direction);
        p.reach -= found.t;
    }
    return vec3(0.0);
}

void main() {
    uint index = dequeue(GATHERS);
    if (index == NONE) return;
    add_to_pixel(paths[index].now.pixel, arriving_light(paths[index].to_light), 0.0);
}
