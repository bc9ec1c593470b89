#pragma once

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 5
#define PAGE ((long)getpagesize())

#define MUST(call) \
	({ \
		long result_ = (long)(call); \
		if (result_ == -1) \
			err(1, "%s", #call); \
		result_; \
	})

/* Tells the test a number that it cannot know beforehand. */
void tell(const char *name, unsigned long long number);
void pin(int cpu);
/* Returns once the task sleeps. */
void await_sleep(pid_t pid);

void step_pingpong(const char *argument);
void step_sleep(const char *argument);
void step_migrate(const char *argument);
void step_spin(const char *argument);
void step_timers(const char *argument);
void step_tasklet(const char *argument);
void step_process(const char *argument);
void step_calls(const char *argument);

void step_faults(const char *argument);
void step_swap(const char *argument);
void step_direct(const char *path);
void step_cold(const char *device);
void step_mount(const char *device);

void step_udp(const char *argument);
void step_tcp(const char *argument);
void step_unix(const char *argument);
void step_ipc(const char *argument);
