#include "model/plumbing.h"

#include "base/text.h"

static bool starts_with_any(const char *text, const char *const *starts)
{
	while (*starts && !text_starts_with(text, *starts))
		starts++;
	return *starts;
}

static bool is_in_any(const struct frame *frame, const char *const *libraries)
{
	const char *slash = frame->file ? strrchr(frame->file, '/') : NULL;

	return slash && starts_with_any(slash + 1, libraries);
}

bool frame_is_system(const struct frame *frame)
{
	static const char *const libraries[] = { "libc.so", "libc-2.",	"libpthread",
						 "ld-musl", "ld-linux", NULL };

	return (frame->flags & FRAME_KERNEL) || is_in_any(frame, libraries);
}

/* The libraries of C++ and Rust are compiled into the program, and so have its file. */
static bool is_standard_namespace(const char *function)
{
	static const char *const namespaces[] = { "std::",	"core::", "alloc::", "__gnu_cxx::",
						  "__gthread_", "__rust", NULL };
	const char *type_end = memrchr(function, ' ', strcspn(function, "<("));

	/* A template's name starts with its result's type, and a Rust trait's method with <TYPE. */
	if (type_end)
		function = type_end + 1;
	return starts_with_any(function + (*function == '<'), namespaces);
}

/* "net/http.(*conn).serve", and not what gcc makes of a C function: "sort.part.0". */
static bool is_go_standard(const char *function)
{
	static const char *const packages[] = { "bufio",    "bytes",	"compress", "context",	"crypto",
						"database", "encoding", "fmt",	    "internal", "io",
						"log",	    "net",	"os",	    "reflect",	"runtime",
						"sort",	    "strings",	"sync",	    "syscall",	"time",
						"vendor",   NULL };
	static const char *const clones[] = { ".part.",	    ".cold",  ".isra.", ".constprop.",
					      ".lto_priv.", ".llvm.", NULL };
	size_t size = strcspn(function, "./");

	for (const char *const *package = packages; function[size] && *package; package++)
		if (strlen(*package) == size && text_starts_with(function, *package))
			return !starts_with_any(function + size, clones);
	return false;
}

/* The JVM's stubs have no source. */
static bool is_jdk(const struct frame *frame)
{
	static const char *const packages[] = { "java.", "javax.", "jdk.", "sun.", "com.sun.", NULL };

	return starts_with_any(frame->function, packages) ||
	       (!strcmp(frame->runtime, "jvm") && !strchr(frame->function, '.'));
}

static bool is_standard_script(const char *source)
{
	return text_starts_with(source, "node:") || text_starts_with(source, "<frozen ") ||
	       (strstr(source, "/lib/python3") && !strstr(source, "-packages/"));
}

bool frame_is_plumbing(const struct frame *frame)
{
	static const char *const libraries[] = { "libstdc++",  "libc++",    "libstd-",	    "libjvm.so",
						 "libjava.so", "libjli.so", "libjimage.so", "libnio.so",
						 "libnet.so",  "libpython", "libperl",	    "libruby",
						 NULL };

	if (frame->runtime && strcmp(frame->runtime, "go") != 0)
		return (frame->function && is_jdk(frame)) ||
		       (frame->source && is_standard_script(frame->source));
	if (frame_is_system(frame) || is_in_any(frame, libraries))
		return true;
	return frame->function && (is_standard_namespace(frame->function) || is_go_standard(frame->function));
}
