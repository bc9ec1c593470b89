/* Reads the threads' tallies from the kernel. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "model/thread_tally.h"

/* Set the first two members; the rest starts out zeroed. */
struct tally_reader {
	int map_fd;
	struct tally_sink *sink;
	struct map last; /* each thread's record as it was last read */
};

/* Which of the TALLY_ flags a call has. */
u8 tally_flags_of(const struct event_type *type);
/* Hands over what each thread has done since the last reading, and forgets those that have exited. */
int tally_reader_read(struct tally_reader *reader, struct error *err);
void tally_reader_free(struct tally_reader *reader);
