/* Mutexes that threads of different priorities share. */
#pragma once

#include <pthread.h>

/* Its holder runs at the priority of any thread that waits for it, and so keeps its CPU on a busy machine. */
static inline void lock_init_inheriting(pthread_mutex_t *lock)
{
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
	pthread_mutex_init(lock, &attributes);
	pthread_mutexattr_destroy(&attributes);
}
