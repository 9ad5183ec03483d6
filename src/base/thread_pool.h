// What job.c and thread_pool.c need of each other.
#ifndef INGOT_BASE_THREAD_POOL_H
#define INGOT_BASE_THREAD_POOL_H

#include "base/job.h"

// A job for one thread, with empty arenas on the root's pools.
job ingot__thread_job(job_root *root, ingot_error *error);

// Ends and joins the threads. NULL is fine.
void ingot__thread_pool_stop(struct thread_pool *threads);

#endif
