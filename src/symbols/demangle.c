#include "symbols/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* Back references let a short name stand for gigabytes. One that grows past this stays mangled. */
#define DEMANGLED_SZ_MAX 8192
#define MANGLED_SZ_MAX 4096

struct demangle_output {
	struct buffer *out;
	size_t start;
	jmp_buf too_long;
};

static void add_piece(const char *text, size_t size, void *context)
{
	struct demangle_output *writing = context;

	if (writing->out->size - writing->start + size > DEMANGLED_SZ_MAX)
		longjmp(writing->too_long, 1);
	buffer_add(writing->out, text, size);
}

static bool add_demangled(struct buffer *out, const char *name)
{
	struct demangle_output writing = { .out = out, .start = out->size };

	if (!setjmp(writing.too_long)) {
		/* Rust's older names are valid C++ names too, so it goes first. */
		if (rust_demangle_callback(name, 0, add_piece, &writing))
			return true;
		out->size = writing.start;
		if (cplus_demangle_v3_callback(name, DMGL_ANSI, add_piece, &writing))
			return true;
	}
	out->size = writing.start;
	return false;
}

void demangle(struct buffer *out, const char *name)
{
	const char *at_sign = strchrnul(name, '@');
	size_t size = (size_t)(at_sign - name);
	char bare[MANGLED_SZ_MAX];
	bool mangled = name[0] == '_' && (name[1] == 'Z' || name[1] == 'R') && size < sizeof(bare);

	if (mangled)
		*(char *)mempcpy(bare, name, size) = '\0';
	if (!mangled || !add_demangled(out, bare))
		buffer_add(out, name, MIN(size, DEMANGLED_SZ_MAX));
	if (!strcmp(at_sign, "@plt"))
		buffer_add_text(out, at_sign);
}
