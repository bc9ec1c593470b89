/* The USDT probes of a file, from its SystemTap notes. */
#pragma once

#include "probe/operand.h"
#include "symbols/binary.h"

#define USDT_ARGS_MAX 12

/* A probe has one for each place that it was inlined at. Addresses are as linked. */
struct usdt_site {
	const char *provider, *name, *operands; /* in the bytes that were parsed */
	u64 address;
	u64 semaphore; /* 0 if it has none */
};

/* Reads the next site. `base` is the address of .stapsdt.base, or 0. */
bool usdt_next(struct cursor *notes, u64 base, struct usdt_site *site);
/* The bytes and the base to give to usdt_next(). */
struct cursor usdt_notes(const struct image *image, u64 *base);
/* Returns how many arguments the site has. */
size_t usdt_operands(struct binary *binary, const struct usdt_site *site,
		     struct operand operands[USDT_ARGS_MAX]);
