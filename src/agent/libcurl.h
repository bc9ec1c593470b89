/* libcurl is loaded on demand: with its thirty libraries, it would slow the start of every command. */
#pragma once

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#include "base/error.h"

/* clang-format off */
#define FOR_EACH_CURL_FUNCTION(X) \
	X(easy_init) X(easy_setopt) X(easy_perform) X(easy_getinfo) X(easy_cleanup) X(easy_strerror) \
	X(easy_unescape) X(free) X(slist_append) X(slist_free_all) X(version_info)
/* clang-format on */
#define DECLARE_CURL_FUNCTION(name) __typeof__(curl_##name) *(name);

struct curl {
	FOR_EACH_CURL_FUNCTION(DECLARE_CURL_FUNCTION)
};

int libcurl_load(struct curl *curl, bool with_http2, struct error *err);
/* Decodes %XX in place, and returns the new length. There may be NULs within it. */
size_t libcurl_unescape(const struct curl *curl, char *text);
