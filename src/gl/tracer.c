// Runs the path tracer in batches of pixels. path.glsl explains the wavefront.
#include <time.h>

#include "gl/environment.h"
#include "gl/frame.h"
#include "gl/programs.h"
#include "gl/traced_scene.h"

// A batch is sized to take this long, and each of its dispatches takes less. Watchdogs allow about two seconds.
#define BATCH_SECONDS 0.1

enum {
    GROUP_SIZE = 64,
    PATH_SIZE = 128,
    SMALLEST_BATCH = 1024,
    LARGEST_BATCH = 1 << 19,
    MAX_STEPS = 48,      // Surfaces along one path.
    STEPS_PER_CHECK = 4  // Asking whether any path still lives makes the CPU wait for the GPU.
};

// As in path.glsl.
typedef enum queue_kind {
    QUEUE_RAYS,
    QUEUE_HITS,
    QUEUE_SHADOWS,
    QUEUE_GATHERS,
    QUEUE_KINDS
} queue_kind;

enum {
    QUEUE_COUNT = (MAX_STEPS + 1) * QUEUE_KINDS
};

typedef struct queue {
    uint32_t groups[3], count;
} queue;

struct ingot_gl_tracer {
    ingot_gl *gl;
    traced_scene scene;
    ingot_gl_view view;
    list lights;
    GLuint sums, paths, queues;
    uint32_t pixel_count, sample_count;
    uint32_t batch_size, largest_batch, row_stride;
};

static bool check_request(ingot_gl *gl, const ingot_flat_scene *scene, const ingot_pose *const *poses,
                          const ingot_gl_trace_options *options) {
    if (!options || !options->width || !options->height || options->view.pass != INGOT_GL_PASS_SHADED) {
        return ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT, "tracing needs a width, a height and the shaded pass");
    }
    for (uint32_t i = 0; i < scene->part_count; i++) {
        if (!poses || !poses[i]) return ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT, "part %u has no pose", i);
    }
    if ((uint64_t)options->width * options->height * sizeof(ingot_vec4) > INT32_MAX) {
        return ingot__gl_fail(&gl->error, INGOT_ERROR_LIMIT, "a traced picture must have fewer than 2^27 pixels");
    }
    return ingot__gl_fits(gl, GL_MAX_TEXTURE_SIZE, MAX(options->width, options->height), "pixels on a side");
}

// The step from one row of a batch to the next. It is near 0.618 of the height, which spreads the rows evenly, and has
// no factor in common with it, so that every row comes once.
static uint32_t row_stride_for(uint32_t height) {
    for (uint32_t stride = height * 618 / 1000 + 1;; stride++) {
        uint32_t a = stride, b = height;
        while (b) {
            uint32_t rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1) return stride;
    }
}

static void create_film(ingot_gl *gl, ingot_gl_tracer *tracer, const ingot_gl_trace_options *options) {
    tracer->view = options->view;
    tracer->pixel_count = options->width * options->height;
    tracer->row_stride = row_stride_for(options->height);
    tracer->largest_batch = MIN(tracer->pixel_count, LARGEST_BATCH);
    tracer->batch_size = MIN(tracer->largest_batch, SMALLEST_BATCH);
    gl->CreateTextures(GL_TEXTURE_2D, 1, &tracer->sums);
    gl->TextureStorage2D(tracer->sums, 1, GL_RGBA32F, (GLsizei)options->width, (GLsizei)options->height);
    gl->ClearTexImage(tracer->sums, 0, GL_RGBA, GL_FLOAT, NULL);
    gl->CreateBuffers(1, &tracer->paths);
    gl->CreateBuffers(1, &tracer->queues);
    ingot__gl_fill(gl, tracer->paths, NULL, (size_t)tracer->largest_batch * PATH_SIZE, GL_DYNAMIC_COPY);
    size_t entries = QUEUE_KINDS * (size_t)tracer->largest_batch;
    ingot__gl_fill(gl, tracer->queues, NULL, QUEUE_COUNT * sizeof(queue) + entries * sizeof(uint32_t), GL_DYNAMIC_COPY);
}

static void delete_tracer(ingot_gl_tracer *tracer) {
    ingot__gl_delete_scene(tracer->gl, &tracer->scene);
    tracer->gl->DeleteTextures(1, &tracer->sums);
    tracer->gl->DeleteBuffers(2, (GLuint[]){tracer->paths, tracer->queues});
}

ingot_gl_tracer *ingot_gl_tracer_create(ingot_gl *gl, const ingot_flat_scene *scene, const ingot_pose *const *poses,
                                        const ingot_gl_trace_options *options, ingot_error *error) {
    job_root root;
    job *work = ingot__gl_begin_job(gl, &root);
    ingot_gl_tracer made = {.gl = gl};
    if (check_request(gl, scene, poses, options)) {
        if (options->decode.memory_limit) root.heap.limit = options->decode.memory_limit;
        for (uint32_t i = 0; i < scene->part_count; i++) ingot__gl_gather_lights(&work->result, &made.lights, poses[i]);
        if (ingot__gl_upload_scene(gl, work, &made.scene, scene, poses, &options->decode))
            create_film(gl, &made, options);
    }
    ingot_gl_tracer *kept = ingot__gl_keep(gl, work, &made, sizeof made);
    if (!kept) delete_tracer(&made);
    ingot__job_finish(work);
    if (error) *error = gl->error;
    return kept;
}

void ingot_gl_tracer_free(ingot_gl_tracer *tracer) {
    if (tracer) delete_tracer(tracer);
    ingot__result_free(tracer);
}

const char *ingot_gl_tracer_image_failure(const ingot_gl_tracer *tracer, uint32_t image) {
    return image < tracer->scene.images.image_count ? tracer->scene.images.failures[image] : NULL;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static size_t queue_offset(GLuint step, queue_kind kind) {
    return ((size_t)step * QUEUE_KINDS + kind) * sizeof(queue);
}

// With the program that reads this kind of queue in use.
static void run_queue(ingot_gl *gl, GLuint step, queue_kind kind) {
    gl->Uniform1ui(0, step);
    gl->DispatchComputeIndirect((GLintptr)queue_offset(step, kind));
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                      GL_BUFFER_UPDATE_BARRIER_BIT);
}

static bool trace_queue(ingot_gl *gl, const ingot_gl_tracer *tracer, program_kind program, GLuint step,
                        queue_kind kind) {
    if (!ingot__gl_use_program(gl, program, "")) return false;
    gl->Uniform1ui(1, tracer->scene.root);
    run_queue(gl, step, kind);
    return true;
}

// A plain scene pays neither for compiling nor for running the rest. LIGHTS are those besides the environment.
static bool use_shade_program(ingot_gl *gl, const ingot_gl_tracer *tracer) {
    const traced_scene *scene = &tracer->scene;
    if (!scene->has_rare_layers && tracer->lights.count == 0 && scene->emitted_power == 0)
        return ingot__gl_use_program(gl, PROGRAM_SHADE, "");
    const char *defines =
        scene->has_rare_layers ? "#define LIGHTS\n#define ANISOTROPY\n#define IRIDESCENCE\n" : "#define LIGHTS\n";
    if (!ingot__gl_use_program(gl, PROGRAM_SHADE, defines)) return false;
    gl->Uniform1f(2, scene->emitted_power);
    return true;
}

static bool take_step(ingot_gl *gl, const ingot_gl_tracer *tracer, GLuint step) {
    if (!trace_queue(gl, tracer, PROGRAM_INTERSECT, step, QUEUE_RAYS) || !use_shade_program(gl, tracer)) return false;
    run_queue(gl, step, QUEUE_HITS);
    uint32_t needs_materials =
        INSTANCE_HAS_HOLES | INSTANCE_HAS_UNEVEN_EMISSION | (tracer->lights.count ? INSTANCE_IS_GLASS : 0);
    bool gathers = tracer->scene.instance_flags & needs_materials;
    return trace_queue(gl, tracer, PROGRAM_SHADOW, step, QUEUE_SHADOWS) &&
           (!gathers || trace_queue(gl, tracer, PROGRAM_GATHER, step, QUEUE_GATHERS));
}

// `count` paths, numbered as launch.comp does, sample after sample. No pixel may come twice.
static bool trace_batch(ingot_gl *gl, ingot_gl_tracer *tracer, uint64_t first, uint32_t count) {
    queue queues[QUEUE_COUNT] = {{{(count + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1}, count}};
    for (size_t i = 1; i < QUEUE_COUNT; i++) queues[i] = (queue){{0, 1, 1}, 0};
    gl->NamedBufferSubData(tracer->queues, 0, sizeof queues, queues);

    if (!ingot__gl_use_program(gl, PROGRAM_LAUNCH, "")) return false;
    gl->Uniform1ui(1, (GLuint)(first % tracer->pixel_count));
    gl->Uniform1ui(2, (GLuint)(first / tracer->pixel_count));
    gl->Uniform1ui(3, tracer->row_stride);
    gl->DispatchComputeIndirect(0);
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);

    queue living = queues[0];
    for (GLuint step = 0; step < MAX_STEPS && living.count > 0;) {
        if (!take_step(gl, tracer, step++)) return false;
        if (step % STEPS_PER_CHECK == 0)
            gl->GetNamedBufferSubData(tracer->queues, (GLintptr)queue_offset(step, QUEUE_RAYS), sizeof living, &living);
    }
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    gl->Finish();
    return true;
}

static void resize_batch(ingot_gl_tracer *tracer, uint32_t count, double seconds) {
    if (seconds > BATCH_SECONDS && tracer->batch_size >= 2 * SMALLEST_BATCH) tracer->batch_size /= 2;
    if (seconds < BATCH_SECONDS / 2 && count == tracer->batch_size) {
        tracer->batch_size = MIN(2 * tracer->batch_size, tracer->largest_batch);
    }
}

static void trace_samples(ingot_gl *gl, ingot_gl_tracer *tracer, uint32_t samples, const ingot_progress *progress) {
    ingot__gl_bind_scene(gl, &tracer->scene);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, tracer->paths);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, tracer->queues);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, tracer->queues);
    gl->BindImageTexture(0, tracer->sums, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
    uint64_t first = (uint64_t)tracer->sample_count * tracer->pixel_count;
    uint64_t total = (uint64_t)samples * tracer->pixel_count;
    for (uint64_t done = 0; done < total;) {
        uint32_t count = (uint32_t)MIN(total - done, tracer->batch_size);
        double start = seconds_now();
        if (!trace_batch(gl, tracer, first + done, count)) return;
        resize_batch(tracer, count, seconds_now() - start);
        done += count;
        if (progress && progress->update && !progress->update(progress->user, "trace", (float)done / (float)total)) {
            ingot__gl_fail(&gl->error, INGOT_ERROR_CANCELLED, "tracing was cancelled");
            return;
        }
    }
    tracer->sample_count += samples;
}

bool ingot_gl_trace(ingot_gl_tracer *tracer, uint32_t samples, const ingot_progress *progress, ingot_error *error) {
    ingot_gl *gl = tracer->gl;
    ingot__gl_begin(gl);
    ingot_gl_environment environment = tracer->view.environment;
    if (ingot__gl_bind_frame(gl, &tracer->view, &tracer->lights) && ingot__gl_bind_environment(gl, environment) &&
        ingot__gl_bind_environment_table(gl, environment)) {
        // The table knows nothing of light that is filtered from one face of the environment into the next.
        gl->Disable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
        trace_samples(gl, tracer, samples, progress);
        gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    }
    return ingot__gl_end(gl, error);
}

bool ingot_gl_tracer_draw(ingot_gl_tracer *tracer, ingot_error *error) {
    ingot_gl *gl = tracer->gl;
    ingot__gl_begin(gl);
    if (ingot__gl_bind_frame(gl, &tracer->view, NULL) && ingot__gl_use_program(gl, PROGRAM_RESOLVE, "")) {
        GLuint no_vertices;
        gl->CreateVertexArrays(1, &no_vertices);
        gl->BindVertexArray(no_vertices);
        ingot__gl_bind_texture(gl, 0, tracer->sums);
        gl->Uniform1ui(0, tracer->sample_count);
        ingot__gl_begin_overlay(gl);
        gl->DrawArrays(GL_TRIANGLES, 0, 3);
        gl->DeleteVertexArrays(1, &no_vertices);
    }
    return ingot__gl_end(gl, error);
}

bool ingot_gl_tracer_read(ingot_gl_tracer *tracer, ingot_vec4 *radiance, ingot_error *error) {
    ingot_gl *gl = tracer->gl;
    ingot__gl_begin(gl);
    gl->GetTextureImage(tracer->sums, 0, GL_RGBA, GL_FLOAT, (GLsizei)(tracer->pixel_count * sizeof *radiance),
                        radiance);
    if (!ingot__gl_end(gl, error)) return false;
    float count = tracer->sample_count ? (float)tracer->sample_count : 1;
    for (uint32_t i = 0; i < tracer->pixel_count; i++) {
        ingot_vec4 sum = radiance[i];
        radiance[i] = (ingot_vec4){sum.x / count, sum.y / count, sum.z / count, sum.w / count};
    }
    return true;
}
