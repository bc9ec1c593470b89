/* The memory of unloaded classes is used again. The JVM counts them among the counters that jstat shows. */
#include "runtimes/hotspot/jvm.h"

#define COUNTER "java.cls.unloadedClasses"
#define COUNTERS_MAX 1024
/* In a PerfDataPrologue, and in each PerfDataEntry. */
#define FIRST_ENTRY_AT 24
#define ENTRY_COUNT_AT 28
#define ENTRY_NAME_AT 4
#define ENTRY_DATA_AT 16

static u64 find_counter(struct jvm *jvm)
{
	struct remote_memory *memory = jvm->memory;
	u64 start = vm_read(memory, 0, jvm->layout.counters);
	u64 entry = start + remote_u32(memory, start + FIRST_ENTRY_AT);
	u32 count = start ? remote_u32(memory, start + ENTRY_COUNT_AT) : 0;
	char name[sizeof(COUNTER)];

	for (u32 i = 0; i < MIN(count, COUNTERS_MAX); i++, entry += remote_u32(memory, entry))
		if (remote_string(memory, entry + remote_u32(memory, entry + ENTRY_NAME_AT), name,
				  sizeof(name)) &&
		    !strcmp(name, COUNTER))
			return entry + remote_u32(memory, entry + ENTRY_DATA_AT);
	return 0;
}

void jvm_check_unloading(struct jvm *jvm)
{
	if (!jvm->unloaded_counter && jvm->memory->time_ns >= jvm->sought_ns + CODE_RECENT_NS) {
		jvm->unloaded_counter = find_counter(jvm);
		jvm->sought_ns = jvm->memory->time_ns;
	}
	u64 count = remote_word(jvm->memory, jvm->unloaded_counter);

	if (count != jvm->unloaded_count)
		jvm->unloaded_ns = clock_ns(CLOCK_MONOTONIC);
	jvm->unloaded_count = count;
}

u64 jvm_last_unloading(struct jvm *jvm)
{
	remote_refresh(jvm->memory);
	jvm_check_unloading(jvm);
	return jvm->unloaded_ns;
}

/* Once the process is gone, only old copies of its pages are left. */
bool jvm_can_name(const struct jvm *jvm, u64 named_from_ns)
{
	u64 time_ns = jvm->memory->time_ns;

	return time_ns >= named_from_ns &&
	       !(jvm->memory->is_gone && time_ns < jvm->unloaded_ns + CODE_RECENT_NS);
}
