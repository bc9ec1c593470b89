/* What a collector's answer means, by the rules of the OTLP specification. */
#pragma once

#include "base/buffer.h"

#define RESPONSE_SZ_MAX ((size_t)4 << 20)
#define GRPC_PREFIX_SZ 5

/* As it came. */
struct response {
	long http_status;
	u64 retry_after_s;
	struct buffer body;
	struct buffer grpc_status, grpc_message, grpc_details; /* headers or trailers */
};

enum verdict {
	VERDICT_ACCEPTED, /* perhaps only in part */
	VERDICT_RETRY,
	VERDICT_DROP,
};

struct reply {
	enum verdict verdict;
	u64 delay_ns;	       /* that the collector asks for, or 0 */
	u64 rejected_profiles; /* of a request that was accepted */
	int cause;	       /* equal for problems of one kind; 0 if there is none */
	char text[512];	       /* describes the problem */
};

void reply_from_grpc(struct reply *reply, struct response *response);
void reply_from_http(struct reply *reply, const struct response *response);
void reply_fill(struct reply *reply, enum verdict verdict, int cause, const char *format, ...) PRINTF_LIKE(4);
