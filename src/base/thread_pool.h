// The threads of one job, for job.c.
#ifndef INGOT_BASE_THREAD_POOL_H
#define INGOT_BASE_THREAD_POOL_H

#include "base/job.h"

// Ends and joins the threads. NULL is fine.
void ingot__thread_pool_stop(struct thread_pool *threads);

#endif
