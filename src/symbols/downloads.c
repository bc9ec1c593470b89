#include "symbols/downloads.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/linkage.h"
#include "base/map.h"
#include "symbols/safe_open.h"

#define SILENCE_S 10 /* unless $DEBUGINFOD_TIMEOUT is set */
#define LIMIT_S 300  /* for one file, unless $DEBUGINFOD_MAXTIME is set */
#define BRIEF_NS (2 * NS_PER_S)
#define BRIEF_SHARE 50 /* beyond BRIEF_NS, brief waits may take one part in this many of the time */
#define REPORT_NS (2 * NS_PER_S)
#define SIGNAL_CHECK_NS (100 * NS_PER_MS)

struct download {
	char *build_id, *name;
	char *path; /* in libdebuginfod's cache, or NULL */
	bool is_done;

	/* The thread's own. */
	u64 started_ns, grew_ns, reported_ns;
	long size;
	const char *problem;
};

struct client_library {
	__typeof__(debuginfod_begin) *begin;
	__typeof__(debuginfod_end) *end;
	__typeof__(debuginfod_set_progressfn) *set_progressfn;
	__typeof__(debuginfod_find_debuginfo) *find_debuginfo;
};

static struct {
	void (*say)(const char *format, ...);
	struct client_library library;
	u64 silence_ns, limit_ns;
	pthread_t thread;

	/* The lock guards the rest, and the `path` and `is_done` of each download. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	ARRAY(struct download *) queue;
	size_t next; /* in the queue: the one under way */
	struct map by_id;
	bool has_thread, is_off;
	u64 started_ns, waited_ns;
} downloads = { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER };

#define SAY(...) (downloads.say ? downloads.say(__VA_ARGS__) : (void)0)

void downloads_report_to(void (*say)(const char *format, ...))
{
	downloads.say = say;
}

bool downloads_are_on(void)
{
	const char *servers = getenv("DEBUGINFOD_URLS");

	return servers && servers[strspn(servers, " ")];
}

/* Called at least once a second. Returns whether to stop. */
static int on_progress(debuginfod_client *client, long size, long total)
{
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);

	pthread_mutex_lock(&downloads.lock);
	struct download *download = downloads.queue.items[downloads.next];
	bool is_off = downloads.is_off;

	pthread_mutex_unlock(&downloads.lock);
	/* Until a server answers, `size` counts the calls and there is no total. */
	if (total && size != download->size)
		download->grew_ns = now_ns;
	download->size = size;
	if (now_ns - download->reported_ns >= REPORT_NS) {
		download->reported_ns = now_ns;
		if (total > 0)
			SAY("downloading the debug file of %s: %.1f of %.1f MB", download->name,
			    (double)size / 1e6, (double)total / 1e6);
		else
			SAY("waiting for debuginfod to send the debug file of %s", download->name);
	}
	if (is_off)
		download->problem = "ktape ended first";
	else if (now_ns - download->grew_ns > downloads.silence_ns)
		download->problem = "the server is silent; DEBUGINFOD_TIMEOUT sets the seconds to wait";
	else if (now_ns - download->started_ns > downloads.limit_ns)
		download->problem = "it takes too long; DEBUGINFOD_MAXTIME sets the seconds to wait";
	return download->problem != NULL;
}

/* Returns whether the servers are worth asking again. */
static bool fetch(debuginfod_client *client, struct download *download, char **path)
{
	download->started_ns = download->grew_ns = download->reported_ns = clock_ns(CLOCK_MONOTONIC);
	int fd = downloads.library.find_debuginfo(client, (const unsigned char *)download->build_id, 0, path);

	if (fd >= 0) {
		close(fd);
		if (download->grew_ns != download->started_ns)
			SAY("downloaded the debug file of %s", download->name);
		return true;
	}
	*path = NULL;
	if (fd == -ENOENT && !download->problem)
		return true;
	SAY("debuginfod gave no debug file for %s: %s", download->name, download->problem ?: strerror(-fd));
	return !download->problem && fd != -ETIME && fd != -ECONNREFUSED && fd != -EHOSTUNREACH;
}

static void *serve(void *client)
{
	pthread_mutex_lock(&downloads.lock);
	while (!downloads.is_off) {
		if (downloads.next == downloads.queue.count) {
			pthread_cond_wait(&downloads.changed, &downloads.lock);
			continue;
		}
		struct download *download = downloads.queue.items[downloads.next];
		char *path = NULL;

		pthread_mutex_unlock(&downloads.lock);
		bool servers_work = fetch(client, download, &path);

		pthread_mutex_lock(&downloads.lock);
		downloads.is_off |= !servers_work;
		download->path = path;
		download->is_done = true;
		downloads.next++;
		pthread_cond_broadcast(&downloads.changed);
	}
	pthread_mutex_unlock(&downloads.lock);
	downloads.library.end(client);
	return NULL;
}

static u64 seconds_in(const char *variable, u64 otherwise)
{
	const char *text = getenv(variable);
	long seconds = text ? strtol(text, NULL, 10) : (long)otherwise;

	return seconds > 0 && seconds < INT32_MAX ? (u64)seconds * NS_PER_S : UINT64_MAX;
}

/* It brings in libcurl and all that that needs, which would slow every start. */
static void *load_library(struct error *err)
{
	return linkage_load("libdebuginfod.so.1", "libdebuginfod1", err);
}

int downloads_examine(struct error *err)
{
	return load_library(err) ? 0 : -1;
}

static debuginfod_client *open_client(struct client_library *library)
{
	struct error err;
	void *handle = load_library(&err);

	if (!handle) {
		SAY("DEBUGINFOD_URLS is set, but %s", err.text);
		return NULL;
	}
	*library = (struct client_library){
		.begin = dlsym(handle, "debuginfod_begin"),
		.end = dlsym(handle, "debuginfod_end"),
		.set_progressfn = dlsym(handle, "debuginfod_set_progressfn"),
		.find_debuginfo = dlsym(handle, "debuginfod_find_debuginfo"),
	};
	debuginfod_client *client = library->begin();

	if (client)
		library->set_progressfn(client, on_progress);
	return client;
}

static void start_thread(void)
{
	debuginfod_client *client = open_client(&downloads.library);
	sigset_t all, before;

	downloads.silence_ns = seconds_in("DEBUGINFOD_TIMEOUT", SILENCE_S);
	downloads.limit_ns = seconds_in("DEBUGINFOD_MAXTIME", LIMIT_S);
	downloads.started_ns = clock_ns(CLOCK_MONOTONIC);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	downloads.has_thread = client && !pthread_create(&downloads.thread, NULL, serve, client);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	downloads.is_off = !downloads.has_thread;
}

/* A trace blocks these, and acts on them only in its own loop. */
static bool is_told_to_end(void)
{
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
	       sigismember(&pending, SIGHUP);
}

static void await(const struct download *download, enum patience patience)
{
	u64 from_ns = clock_ns(CLOCK_MONOTONIC), now_ns = from_ns;
	u64 allowed_ns = BRIEF_NS + (from_ns - downloads.started_ns) / BRIEF_SHARE;
	u64 until_ns = patience == WAIT_FULLY
			       ? UINT64_MAX
			       : from_ns + MIN(allowed_ns - MIN(allowed_ns, downloads.waited_ns), BRIEF_NS);

	while (!download->is_done && !downloads.is_off && now_ns < until_ns && !is_told_to_end()) {
		u64 wake_ns = MIN(until_ns, now_ns + SIGNAL_CHECK_NS);
		struct timespec wake = { .tv_sec = (time_t)(wake_ns / NS_PER_S),
					 .tv_nsec = (long)(wake_ns % NS_PER_S) };

		pthread_cond_clockwait(&downloads.changed, &downloads.lock, CLOCK_MONOTONIC, &wake);
		now_ns = clock_ns(CLOCK_MONOTONIC);
	}
	if (patience == WAIT_BRIEFLY)
		downloads.waited_ns += now_ns - from_ns;
}

/* Only the first call for a file waits briefly; later ones just look. */
static struct download *request(const char *build_id, const char *name, enum patience patience)
{
	struct download *download = map_get(&downloads.by_id, hash_text(0, build_id));
	bool is_new = !download;

	if (!downloads.has_thread && !downloads.is_off)
		start_thread();
	if (is_new && downloads.is_off)
		return NULL;
	if (is_new) {
		download = NEW(struct download);
		download->build_id = memory_format("%s", build_id);
		download->name = memory_format("%s", name);
		map_put(&downloads.by_id, hash_text(0, build_id), download);
		array_push(&downloads.queue, download);
		pthread_cond_broadcast(&downloads.changed);
	}
	if (is_new || patience == WAIT_FULLY)
		await(download, patience);
	if (is_new && patience == WAIT_BRIEFLY && !download->is_done && !downloads.is_off)
		SAY("frames of %s are named without its debug file until that has been downloaded", name);
	return download;
}

struct image *downloads_get(const char *build_id, const char *name, enum patience patience, bool *is_pending)
{
	*is_pending = false;
	if (!downloads_are_on() || !*build_id)
		return NULL;
	pthread_mutex_lock(&downloads.lock);
	const struct download *download = request(build_id, name, patience);
	const char *path = download ? download->path : NULL;

	*is_pending = download && !download->is_done && !downloads.is_off;
	pthread_mutex_unlock(&downloads.lock);
	struct image *image = path ? image_new(safe_open(NULL, path)) : NULL;

	if (!path || (image && !strcmp(image->build_id, build_id)))
		return image;
	SAY("what debuginfod gave for %s is not its debug file; delete %s", name, path);
	image_free(image);
	return NULL;
}

static void free_download(void *pointer)
{
	struct download *download = pointer;

	free(download->build_id);
	free(download->name);
	free(download->path);
	free(download);
}

void downloads_stop(void)
{
	if (!downloads.has_thread)
		return;
	pthread_mutex_lock(&downloads.lock);
	downloads.is_off = true;
	pthread_cond_broadcast(&downloads.changed);
	pthread_mutex_unlock(&downloads.lock);
	pthread_join(downloads.thread, NULL);
	downloads.has_thread = false;
	map_free(&downloads.by_id, free_download);
	free(downloads.queue.items);
}
