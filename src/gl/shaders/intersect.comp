// Finds the surface that each ray meets. A ray that meets none brings the environment's light, and its path ends.

void main() {
    uint index = dequeue(RAYS);
    if (index == NONE) return;
    ray r = paths[index].now;
    hit found = trace(r.origin, r.direction, FAR, false);
    if (found.instance != NONE) {
        paths[index].found = found;
        enqueue(HITS, index);
    } else if (bounces_of(r) > 0u) {
        float weight = r.density > 0.0 ? mis_weight(r.density, environment_density(r.direction)) : 1.0;
        add_to_pixel(r.pixel, r.throughput * environment(r.direction, 0.0) * weight, 0.0);
    }
}
