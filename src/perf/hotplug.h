/* Notices a CPU that has come online. The events of a whole CPU die when it goes offline. */
#pragma once

#include "base/base.h"

/* What is known of one CPU. */
struct hotplug_watch {
	u32 cpu;
	u64 generation; /* changes whenever the CPU comes online */
};

/* How many CPUs there can be, online or not. */
u32 hotplug_cpu_count(void);
/* Call it just before the CPU's events are opened. */
struct hotplug_watch hotplug_watch(u32 cpu);
/* Whether the CPU is online, and its events must be opened anew. `is_open` says whether that last worked. */
bool hotplug_came_online(const struct hotplug_watch *watch, bool is_open);
