/* A siginfo outside any call: one that the kernel sends or delivers. */
#pragma once

#include "syscall/decode/call.h"
#include "syscall/decode/layout.h"

struct siginfo_decoder {
	struct arena arena;
	struct slot_node node;
	struct call call;
	struct field field;
};

void siginfo_decoder_init(struct siginfo_decoder *decoder);
void siginfo_decoder_free(struct siginfo_decoder *decoder);
/* Gives a field the members of a siginfo. They last as long as the decoder. */
void siginfo_describe(const struct siginfo_decoder *decoder, struct field *field);
/* Valid until the next call. */
struct value siginfo_decode(struct siginfo_decoder *decoder, const void *bytes, size_t size);
