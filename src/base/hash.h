/* 64-bit hashes for tables and identities. They are never stored, so they may change. */
#pragma once

#include <string.h>

#include "base/base.h"

static inline u64 hash_mix(u64 hash, u64 word)
{
	__uint128_t product = (__uint128_t)(hash ^ word ^ 0x2545f4914f6cdd1dULL) * 0x9e3779b97f4a7c15ULL;

	return ((u64)product ^ (u64)(product >> 64)) + hash;
}

static inline u64 hash_bytes(u64 hash, const void *bytes, size_t size)
{
	const char *at = bytes;
	u64 word = 0;

	hash = hash_mix(hash, size);
	for (; size >= 8; at += 8, size -= 8) {
		memcpy(&word, at, 8);
		hash = hash_mix(hash, word);
	}
	if (size)
		memcpy(&word, at, size);
	return hash_mix(hash, word);
}

/* NULL differs from "". */
static inline u64 hash_text(u64 hash, const char *text)
{
	return text ? hash_bytes(hash, text, strlen(text)) : hash_mix(hash, UINT64_MAX);
}
