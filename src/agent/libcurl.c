#include "agent/libcurl.h"

#include <dlfcn.h>
#include <string.h>

#include "base/linkage.h"

#define LOOK_UP(name) curl->name = dlsym(library, "curl_" #name);

/* It is never unloaded, since OpenSSL leaves handlers behind. */
int libcurl_load(struct curl *curl, bool with_http2, struct error *err)
{
	void *library = linkage_load("libcurl.so.4", "libcurl4", err);

	if (!library)
		return -1;
	FOR_EACH_CURL_FUNCTION(LOOK_UP)
	if (with_http2 && !(curl->version_info(CURLVERSION_NOW)->features & CURL_VERSION_HTTP2))
		return error_set(
			err, "this libcurl has no HTTP/2, which gRPC needs; give --protocol http/protobuf");
	return 0;
}

size_t libcurl_unescape(const struct curl *curl, char *text)
{
	int size = 0;
	char *plain = curl->easy_unescape(NULL, text, 0, &size);

	memcpy(text, plain ? plain : "", (size_t)size + 1);
	curl->free(plain);
	return (size_t)size;
}
