/* The little that is read of protocols: signs of TLS, HTTP/2 and pipelining in a transfer's first bytes. */
#pragma once

#include "model/event.h"

bool framing_is_tls(const struct value *bytes);
/* Such as the one that closes a connection, long after its last answer. `size` is of the whole transfer. */
bool framing_is_tls_alert(const struct value *bytes, u64 size);
bool framing_is_http2(const struct value *bytes, u64 size);

/* A head is a length, and then the bytes. */

/* Whether a later transfer of a turn begins as the first did. */
bool framing_repeats(const u8 *first, const u8 *later);
/* Whether one of its lines begins as the whole does. */
bool framing_repeats_within(const u8 *head);
