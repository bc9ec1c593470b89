/* The little that is read of protocols: signs, in a transfer's first bytes, that turns are not what they
 * seem. */
#pragma once

#include "model/event.h"

bool framing_is_tls(const struct value *bytes);
/* Such as the one that closes a connection, long after its last answer. `size` is of the whole transfer. */
bool framing_is_tls_alert(const struct value *bytes, u64 size);
bool framing_is_http2(const struct value *bytes, u64 size);
/* Whether a later transfer of a turn begins as the turn did. `head` is a length, and then the bytes. */
bool framing_repeats(const u8 *head, const struct value *bytes);
/* Whether a line of a turn's first bytes begins as the turn does. */
bool framing_repeats_within(const struct value *bytes);
