// meshoptimizer allocates with C++'s `new`, and has no way to fail but to throw. Uncaught, that would end the caller.
#ifndef INGOT_BASE_BAD_ALLOC_H
#define INGOT_BASE_BAD_ALLOC_H

#include "base/job.h"

// Defined as 1 where bad_alloc.cpp is part of the build.
#ifndef INGOT_HAVE_CATCH
#define INGOT_HAVE_CATCH 0
#endif

// Runs task(work, context, index), and fails the job if std::bad_alloc is thrown within. The task is left in the
// middle, so it may hold no lock or file, and may not call ingot__parallel outside a task.
bool ingot__catch_bad_alloc(job *work, task_function task, void *context, size_t index);

#endif
