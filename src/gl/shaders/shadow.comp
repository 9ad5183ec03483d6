// Adds the light of each probe that nothing blocks. One that meets a surface which may let light through goes on to
// gather.comp, which is slower because it reads materials.

void main() {
    uint index = dequeue(SHADOWS);
    if (index == NONE) return;
    probe p = paths[index].to_light;
    uint blocker = trace(p.origin, p.direction, p.reach, true).instance;
    if (blocker == NONE) {
        add_to_pixel(paths[index].now.pixel, p.light, 0.0);
    } else if ((instances[blocker].flags & (p.instance == PUNCTUAL ? HAS_HOLES | IS_GLASS : HAS_HOLES)) != 0u) {
        enqueue(GATHERS, index);
    }
}
