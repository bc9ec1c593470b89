#include "analyze/timeline/stack_label.h"

const char *const stack_label_names[] = {
	[LABEL_MUTEX] = "mutex",	 [LABEL_JAVA_LOCK] = "lock",
	[LABEL_MONITOR] = "monitor",	 [LABEL_GIL] = "gil",
	[LABEL_SAFEPOINT] = "safepoint", [LABEL_GC] = "gc",
	[LABEL_SYN_RETRY] = "syn_retry",
};

/* Parts of functions' names. */
static const struct {
	const char *part;
	enum stack_label label;
} signs[] = {
	{ "lll_lock_wait", LABEL_MUTEX },
	{ "pthread_mutex_lock", LABEL_MUTEX },
	{ "pthread_mutex_timedlock", LABEL_MUTEX },
	{ "pthread_mutex_clocklock", LABEL_MUTEX },
	{ "pthread_rwlock_", LABEL_MUTEX },
	{ "Mutex::lock_contended", LABEL_MUTEX },
	{ "RawMutex::lock_slow", LABEL_MUTEX },
	{ "ReentrantLock.lock", LABEL_JAVA_LOCK },
	{ "ReadLock.lock", LABEL_JAVA_LOCK },
	{ "WriteLock.lock", LABEL_JAVA_LOCK },

	{ "ObjectMonitor::enter", LABEL_MONITOR },
	{ "ObjectMonitor::ReenterI", LABEL_MONITOR },
	{ "take_gil", LABEL_GIL },
	{ "drop_gil", LABEL_GIL },
	{ "SafepointSynchronize::", LABEL_SAFEPOINT },
	{ "SafepointMechanism::process", LABEL_SAFEPOINT },
	{ "VMThread::execute", LABEL_SAFEPOINT },
	{ "CollectedHeap::collect", LABEL_GC },
	{ "CollectedHeap::do_collection", LABEL_GC },
	{ "CollectedHeap::do_full_collection", LABEL_GC },
	{ "CollectedHeap::try_collect", LABEL_GC },
	{ "CollectedHeap::mem_allocate_work", LABEL_GC },
	{ "ParallelScavengeHeap::failed_mem_allocate", LABEL_GC },
	{ "VM_ParallelGC", LABEL_GC },
	{ "JVM_GC", LABEL_GC },
	{ "Heap::CollectGarbage", LABEL_GC },
	{ "runtime.gcBgMarkWorker", LABEL_GC },
	{ "runtime.gcAssistAlloc", LABEL_GC },
	{ "runtime.gcDrain", LABEL_GC },
	{ "runtime.gcStart", LABEL_GC },
	{ "runtime.gcMarkDone", LABEL_GC },
	{ "gc_collect_main", LABEL_GC },
	{ "PyGC_Collect", LABEL_GC },
	{ "zend_gc_collect_cycles", LABEL_GC },
	{ "gc_marks", LABEL_GC },
};

static bool has_part(const char *text, const char *part)
{
	return text && strstr(text, part);
}

/* Distributions strip take_gil of its name. Nothing else in the interpreter itself waits on a condition. */
enum stack_label stack_label_of_call(const struct frame *frame, const struct frame *caller)
{
	const char *slash = caller->file ? strrchr(caller->file, '/') : NULL;
	bool in_interpreter = slash && (!strncmp(slash, "/python", strlen("/python")) ||
					!strncmp(slash, "/libpython", strlen("/libpython")));
	bool waits = in_interpreter && !caller->runtime &&
		     (has_part(frame->function, "pthread_cond_timedwait") ||
		      has_part(frame->function, "pthread_cond_wait"));

	return waits ? LABEL_GIL : LABEL_NONE;
}

enum stack_label stack_label_of_frame(const struct frame *frame)
{
	for (size_t i = 0; !(frame->flags & FRAME_KERNEL) && i < COUNT_OF(signs); i++)
		if (has_part(frame->function, signs[i].part))
			return signs[i].label;
	return LABEL_NONE;
}

enum stack_label stack_label_of_thread(const char *comm)
{
	static const char *const collectors[] = { "GC Thread#", "G1 Conc#", "G1 Main Marker", "ZWorker",
						  "Shenandoah " };

	for (size_t i = 0; i < COUNT_OF(collectors); i++)
		if (!strncmp(comm, collectors[i], strlen(collectors[i])))
			return LABEL_GC;
	return LABEL_NONE;
}
