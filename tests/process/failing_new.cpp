// Gives meshoptimizer an allocator that throws at one call, as `new` does when memory runs out.
#include <meshoptimizer.h>

#include <atomic>
#include <new>

static std::atomic<long> calls_left, blocks_held;

static void *allocate(size_t size) {
    if (calls_left-- == 0) throw std::bad_alloc();
    blocks_held++;
    return ::operator new(size);
}

static void release(void *memory) {
    blocks_held--;
    ::operator delete(memory);
}

extern "C" void fail_meshopt_allocation(long number) {
    calls_left = number;
    meshopt_setAllocator(allocate, release);
}

extern "C" long meshopt_blocks_held(void) {
    return blocks_held;
}
