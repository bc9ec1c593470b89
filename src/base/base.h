/* Integer types, small macros, allocation and limits, for every file on the user side. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN, MAX */

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Sizes that come from input are checked against limits first, so these abort when memory runs out. */
void *memory_new(size_t count, size_t item_sz) __attribute__((returns_nonnull)); /* zeroed */
void *memory_resize(void *old, size_t count, size_t item_sz) __attribute__((returns_nonnull));
char *memory_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* For work that holds a descriptor for each binary, link or perf event. */
void descriptors_raise_limit(void);

#define NEW(type) ((type *)memory_new(1, sizeof(type)))

static inline u64 power_of_two_from(u64 least)
{
	u64 power = 1;

	while (power < least)
		power *= 2;
	return power;
}
