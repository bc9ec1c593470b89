/* A siginfo outside any call: one that the kernel sends or delivers. */
#pragma once

#include "syscall/call.h"
#include "syscall/layout.h"

struct siginfo_decoder {
	struct arena arena;
	struct node node;
	struct call call;
	struct field field;
};

void siginfo_decoder_init(struct siginfo_decoder *decoder, const char *field_name);
void siginfo_decoder_free(struct siginfo_decoder *decoder);
/* Valid until the next call. */
struct value siginfo_decode(struct siginfo_decoder *decoder, const void *bytes, size_t size);
