#include "agent/settings.h"

#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "agent/libcurl.h"

#define PREFIX "OTEL_EXPORTER_OTLP_"
#define GRPC_PATH "/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export"
#define HTTP_PATH "/v1development/profiles"
#define GRPC_PORT 4317
#define HTTP_PORT 4318
#define TIMEOUT_MS_MAX 86400000 /* gRPC's header takes eight digits */
#define SPACES " \t\r\n"
#define TOKEN_CHARS "!#$%&'*+-.^_`|~0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct setting {
	char *text;	  /* NULL if it is unset or empty */
	const char *name; /* of the option or variable that gave it */
};

static char *trim(char *text)
{
	size_t size = strlen(text);

	while (size && strchr(SPACES, text[size - 1]))
		text[--size] = '\0';
	return text + strspn(text, SPACES);
}

static struct setting setting_of(struct otlp_settings *settings, const char *name, const char *text)
{
	char *copy = text ? trim(arena_copy(&settings->arena, text, strlen(text))) : NULL;

	return (struct setting){ .text = copy && *copy ? copy : NULL, .name = name };
}

static struct setting first_set(struct setting first, struct setting second)
{
	return first.text ? first : second;
}

#define ENVIRONMENT(name) setting_of(settings, name, getenv(name))
#define VARIABLE(name) first_set(ENVIRONMENT(PREFIX "PROFILES_" name), ENVIRONMENT(PREFIX name))

/* Leaves `*is_yes` alone if it is unset. */
static int read_choice(struct setting setting, const char *yes, const char *no, bool *is_yes,
		       struct error *err)
{
	if (!setting.text)
		return 0;
	*is_yes = !strcasecmp(setting.text, yes);
	if (!*is_yes && strcasecmp(setting.text, no) != 0)
		return error_usage(err, "%s takes %s or %s, not '%s'", setting.name, yes, no, setting.text);
	return 0;
}

/* False for a NUL or a line's end, which could start another header. */
static bool decode_percents(const struct curl *curl, char *text)
{
	size_t size = libcurl_unescape(curl, text);

	return strcspn(text, "\r\n") == size;
}

/* The message quotes nothing: a header's value is often a secret. */
static int read_pairs(struct setting setting, bool are_headers, otlp_pairs *pairs, struct error *err)
{
	char *rest = setting.text;
	struct curl curl;

	if (libcurl_load(&curl, false, err))
		return -1;
	for (char *item; rest && (item = strtok_r(rest, ",", &rest));) {
		char *value = item, *key = trim(strsep(&value, "="));

		if (!*key && !value)
			continue;
		value = value ? trim(value) : NULL;
		if (!*key || !value || !decode_percents(&curl, key) || !decode_percents(&curl, value) ||
		    (are_headers && key[strspn(key, TOKEN_CHARS)]))
			return error_usage(
				err,
				"item %zu of %s is not KEY=VALUE; part items by commas, and write a "
				"comma in a value as %%2C",
				pairs->count + 1, setting.name);
		array_push(pairs, (struct otlp_pair){ .key = key, .value = value });
	}
	return 0;
}

static int read_path(struct setting setting, const char **path, struct error *err)
{
	*path = setting.text;
	if (*path && access(*path, R_OK))
		return error_usage(err, "cannot read %s, which %s names: %s", *path, setting.name,
				   strerror(errno));
	return 0;
}

static int read_certificates(struct otlp_settings *settings, struct error *err)
{
	if (read_path(VARIABLE("CERTIFICATE"), &settings->certificate, err) ||
	    read_path(VARIABLE("CLIENT_CERTIFICATE"), &settings->client_certificate, err) ||
	    read_path(VARIABLE("CLIENT_KEY"), &settings->client_key, err))
		return -1;
	if (settings->client_key && !settings->client_certificate)
		return error_usage(err,
				   "a client's key needs its certificate; set " PREFIX "CLIENT_CERTIFICATE");
	return 0;
}

/* The groups of the pattern below. A part that is absent is "". */
enum {
	AT_SCHEME = 1,
	AT_USER,
	AT_HOST,
	AT_PORT,
	AT_PATH,
	AT_QUERY,
	AT_COUNT
};

static int split_address(struct otlp_settings *settings, struct setting address, char *parts[AT_COUNT],
			 struct error *err)
{
	static const char pattern[] =
		"^(https?://|dns:///)?([^/@ ]*@)?([[:alnum:]._-]+|\\[[[:alnum:]:.%]+\\])"
		"(:[0-9]{1,5})?(/[^?# ]*)?(\\?[^# ]*)?$";
	regmatch_t found[AT_COUNT];
	regex_t regex;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE))
		abort();
	bool matches = !regexec(&regex, address.text, AT_COUNT, found, 0);

	regfree(&regex);
	for (size_t i = 0; matches && i < AT_COUNT; i++)
		parts[i] = arena_copy(&settings->arena, address.text + MAX(found[i].rm_so, 0),
				      (size_t)(found[i].rm_eo - found[i].rm_so));
	if (matches && !strcasecmp(parts[AT_SCHEME], "dns:///"))
		*parts[AT_SCHEME] = '\0';
	long port = matches && *parts[AT_PORT] ? strtol(parts[AT_PORT] + 1, NULL, 10) : -1;

	if (!matches || !port || port > UINT16_MAX || (port < 0 && !*parts[AT_SCHEME]))
		return error_usage(err, "%s takes HOST:PORT or a URL such as https://HOST:4318, not '%s'",
				   address.name, strchr(address.text, '@') ? "...@..." : address.text);
	return 0;
}

static int choose_protocol(struct otlp_settings *settings, const struct otlp_request *request,
			   char *const parts[AT_COUNT], struct error *err)
{
	struct setting protocol =
		first_set(setting_of(settings, "--protocol", request->protocol), VARIABLE("PROTOCOL"));
	long port = *parts[AT_PORT] ? strtol(parts[AT_PORT] + 1, NULL, 10) : 0;

	settings->grpc = port == GRPC_PORT || (port != HTTP_PORT && !*parts[AT_SCHEME] && !*parts[AT_PATH]);
	if (protocol.text && !strcasecmp(protocol.text, "http"))
		protocol.text = "http/protobuf";
	return read_choice(protocol, "grpc", "http/protobuf", &settings->grpc, err);
}

static int choose_tls(struct otlp_settings *settings, const struct otlp_request *request, const char *scheme,
		      struct error *err)
{
	bool disabled = false;

	if (read_choice(VARIABLE("INSECURE"), "true", "false", &disabled, err))
		return -1;
	if (request->chooses_tls)
		disabled = request->disables_tls;
	settings->tls = *scheme ? !strcasecmp(scheme, "https://") : !disabled;
	if (request->chooses_tls && settings->tls == disabled)
		return error_usage(err, "--disable-tls is at odds with %s in the address; drop one of them",
				   scheme);
	return settings->tls ? read_certificates(settings, err) : 0;
}

static int read_endpoint(struct otlp_settings *settings, const struct otlp_request *request,
			 struct error *err)
{
	struct setting address =
		first_set(setting_of(settings, "--collection-agent", request->address), VARIABLE("ENDPOINT"));
	char *parts[AT_COUNT];
	struct buffer url = { 0 };

	if (!address.text)
		return error_usage(err,
				   "there is nowhere to send profiles; give --collection-agent HOST:PORT, or "
				   "set " PREFIX "ENDPOINT");
	if (split_address(settings, address, parts, err) || choose_protocol(settings, request, parts, err) ||
	    choose_tls(settings, request, parts[AT_SCHEME], err))
		return -1;
	const char *path = parts[AT_PATH];
	size_t path_sz = strlen(path);
	/* The variable for all signals gives a base, and that for profiles the whole URL. */
	bool is_base = *address.name == '-' ? path_sz <= 1 : !strstr(address.name, "PROFILES");

	buffer_printf(&url, "%s%s", parts[AT_HOST], parts[AT_PORT]);
	settings->collector = arena_copy(&settings->arena, url.data, url.size);
	url.size = 0;
	buffer_printf(&url, "%s://%s%s", settings->tls ? "https" : "http", parts[AT_USER],
		      settings->collector);
	if (settings->grpc)
		buffer_add_text(&url, GRPC_PATH);
	else if (is_base)
		buffer_printf(&url, "%.*s" HTTP_PATH "%s",
			      (int)(path_sz - (path_sz && path[path_sz - 1] == '/')), path, parts[AT_QUERY]);
	else
		buffer_printf(&url, "%s%s", path_sz ? path : "/", parts[AT_QUERY]);
	settings->url = arena_copy(&settings->arena, url.data, url.size);
	buffer_free(&url);
	return 0;
}

static int read_timeout(struct setting timeout, u64 *ms, struct error *err)
{
	if (timeout.text && timeout.text[strspn(timeout.text, "0123456789")])
		return error_usage(err, "%s takes a number of milliseconds, not '%s'", timeout.name,
				   timeout.text);
	*ms = timeout.text ? MIN(strtoull(timeout.text, NULL, 10), TIMEOUT_MS_MAX) : 10000;
	return 0;
}

int otlp_settings_read(struct otlp_settings *settings, const struct otlp_request *request, struct error *err)
{
	struct setting service = ENVIRONMENT("OTEL_SERVICE_NAME");

	settings->gzip = true;
	settings->interval_ns = request->interval_ns;
	settings->retry_ns = request->retry_ns;
	settings->queue_sz = request->queue_sz;
	if (read_endpoint(settings, request, err) ||
	    read_choice(VARIABLE("COMPRESSION"), "gzip", "none", &settings->gzip, err) ||
	    read_timeout(VARIABLE("TIMEOUT"), &settings->timeout_ms, err) ||
	    read_pairs(VARIABLE("HEADERS"), true, &settings->headers, err) ||
	    read_pairs(ENVIRONMENT("OTEL_RESOURCE_ATTRIBUTES"), false, &settings->attributes, err))
		return -1;
	if (service.text)
		array_push(&settings->attributes,
			   (struct otlp_pair){ .key = "service.name", .value = service.text });
	return 0;
}

void otlp_settings_free(struct otlp_settings *settings)
{
	free(settings->headers.items);
	free(settings->attributes.items);
	arena_free(&settings->arena);
}
