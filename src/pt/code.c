/*
 * libipt remembers decoded blocks only for code that it has mapped from a file itself. It gets a copy in a
 * memfd, since the file's owner could cut it short under that mapping.
 */
#include "pt/code.h"

#include <Zydis/Zydis.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/intern.h"
#include "symbols/demangle.h"

/* Unless it may keep this much, libipt forgets a section's blocks each time that it leaves it. */
#define KEPT_SZ ((u64)8 << 30)
#define COPIES_SZ_MAX ((u64)1 << 30)
#define PLACES_MAX ((size_t)1 << 22)

struct copy {
	int fd; /* -1 if it could not be made */
	u64 size;
};

struct pt_code {
	const struct address_spaces *spaces;
	struct pt_image_section_cache *sections;
	struct map views, copies, routines;
	u64 copies_sz;
	struct intern texts; /* its arena holds the routines too */
};

struct pt_code *code_new(const struct address_spaces *spaces)
{
	struct pt_code *code = NEW(struct pt_code);

	code->spaces = spaces;
	if (!(code->sections = pt_iscache_alloc(NULL)))
		abort();
	pt_iscache_set_limit(code->sections, KEPT_SZ);
	return code;
}

static void free_view(void *item)
{
	struct view *view = item;

	if (!view)
		return;
	pt_image_free(view->image);
	map_free(&view->places, NULL);
	arena_free(&view->arena);
	free(view);
}

static void free_copy(void *item)
{
	struct copy *copy = item;

	if (copy->fd >= 0)
		close(copy->fd);
	free(copy);
}

void code_free(struct pt_code *code)
{
	if (!code)
		return;
	map_free(&code->views, free_view);
	pt_iscache_free(code->sections);
	map_free(&code->copies, free_copy);
	map_free(&code->routines, NULL);
	intern_free(&code->texts);
	free(code);
}

void code_forget(struct pt_code *code, s32 pid)
{
	free_view(map_remove(&code->views, (u32)pid));
}

static u64 identify(const struct mapped_file *file, const struct image *image)
{
	u64 hash = hash_text(hash_text(0, file->path), image->build_id);

	return *image->build_id ? hash : hash_mix(hash, image->st.st_ino);
}

static struct copy *make_copy(struct pt_code *code, const struct mapping *mapping, const struct image *image)
{
	struct copy *copy = NEW(struct copy);
	u64 size = MIN(mapping->end - mapping->start, COPIES_SZ_MAX - code->copies_sz);
	off_t at = (off_t)mapping->offset;
	ssize_t got;

	copy->fd = memfd_create("code", MFD_CLOEXEC);
	while (copy->size < size && (got = sendfile(copy->fd, image->fd, &at, size - copy->size)) > 0)
		copy->size += (u64)got;
	code->copies_sz += copy->size;
	if (image_has_changed(image))
		copy->size = 0;
	return copy;
}

/* NULL if the code at `ip` is missing. `*mapping` is set in any case. */
static const struct copy *find_copy(struct view *view, u64 ip, const struct mapping **mapping)
{
	const struct mapping *found = *mapping =
		address_space_find(address_spaces_get(view->code->spaces, view->pid), ip);
	struct binary *binary = found && found->file ? mapped_file_binary(found->file) : NULL;

	if (!binary)
		return NULL;
	u64 key = hash_mix(hash_mix(identify(found->file, binary_image(binary)), found->offset),
			   found->end - found->start);
	struct copy *copy = map_get(&view->code->copies, key);

	if (!copy)
		map_put(&view->code->copies, key, copy = make_copy(view->code, found, binary_image(binary)));
	return ip - found->start < copy->size ? copy : NULL;
}

static size_t read_code(struct view *view, u64 ip, void *bytes, size_t size)
{
	const struct mapping *mapping;
	const struct copy *copy = find_copy(view, ip, &mapping);
	ssize_t got = copy ? pread(copy->fd, bytes, size, (off_t)(ip - mapping->start)) : 0;

	return (size_t)MAX(got, 0);
}

/* libipt calls it for an address that is not yet in the image. */
static int add_section(u8 *bytes, size_t size, const struct pt_asid *asid, u64 ip, void *context)
{
	struct view *view = context;
	const struct mapping *mapping;
	const struct copy *copy = find_copy(view, ip, &mapping);
	char path[32];

	if (!copy)
		return -pte_nomap;
	(void)snprintf(path, sizeof(path), "/proc/self/fd/%d", copy->fd);
	int section = pt_iscache_add_file(view->code->sections, path, 0, copy->size, mapping->start);

	if (section > 0)
		pt_image_add_cached(view->image, view->code->sections, section, NULL);
	size = read_code(view, ip, bytes, size);
	return size ? (int)size : -pte_nomap;
}

struct view *code_view(struct pt_code *code, s32 pid)
{
	struct view *view = map_get(&code->views, (u32)pid);

	if (view && view->places.count > PLACES_MAX) {
		map_clear(&view->places);
		arena_reset(&view->arena);
	}
	if (view)
		return view;
	view = NEW(struct view);
	*view = (struct view){ .image = pt_image_alloc(NULL), .code = code, .pid = pid };
	if (!view->image)
		abort();
	pt_image_set_callback(view->image, add_section, view);
	map_put(&code->views, (u32)pid, view);
	return view;
}

static void name_routine(struct pt_code *code, struct routine *routine, const char *symbol, u64 file_id)
{
	const char *cold = strstr(symbol, ".cold");
	char *whole = memory_format("%.*s", (int)(cold ? (size_t)(cold - symbol) : strlen(symbol)), symbol);
	struct buffer name = { 0 };

	demangle(&name, whole);
	routine->name = intern_text(&code->texts, buffer_text(&name));
	routine->name_sz = (u32)name.size;
	routine->family = hash_text(file_id, whole);
	routine->is_stub = strstr(symbol, "@plt");
	routine->is_setjmp = strstr(symbol, "setjmp");
	buffer_free(&name);
	free(whole);
}

static void find_routine(struct pt_code *code, const struct mapping *mapping, u64 ip,
			 struct code_location *place)
{
	struct binary *binary = mapped_file_binary(mapping->file);
	u64 offset = mapping_offset(mapping, ip), file_id = identify(mapping->file, binary_image(binary));
	u64 address, key = file_id;
	struct function function;
	bool bounded = image_address_of(binary_image(binary), offset, &address) &&
		       binary_function_at(binary, address, &function);

	if (bounded) {
		place->low = ip - (address - function.start);
		place->high = ip + (function.end - address);
		key = hash_mix(file_id, function.start);
	}
	if ((place->routine = map_get(&code->routines, key)))
		return;
	struct routine *routine = arena_alloc(&code->texts.arena, sizeof(*routine));

	*routine = (struct routine){
		.file = place->file,
		.offset = offset - (ip - place->low),
		.family = key,
		.bounded = bounded,
	};
	if (bounded && function.name)
		name_routine(code, routine, function.name, file_id);
	map_put(&code->routines, key, routine);
	place->routine = routine;
}

struct code_location *view_find_place(struct view *view, u64 ip)
{
	struct code_location *place = arena_alloc(&view->arena, sizeof(*place));
	const struct mapping *mapping;
	bool present = find_copy(view, ip, &mapping);

	*place = (struct code_location){ .low = ip, .high = ip + 1 };
	if (mapping)
		place->file = mapping->file ? intern_text(&view->code->texts, mapping->file->path) : "[anon]";
	if (present)
		find_routine(view->code, mapping, ip, place);
	map_put(&view->places, ip, place);
	return place;
}

static u8 measure(struct view *view, u64 ip, enum pt_exec_mode mode)
{
	u8 bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
	size_t size = read_code(view, ip, bytes, sizeof(bytes));
	ZydisDecodedInstruction instruction;
	ZydisDecoder decoder;

	if (mode == ptem_32bit)
		ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_COMPAT_32, ZYDIS_STACK_WIDTH_32);
	else
		ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, bytes, size, &instruction))
		       ? instruction.length
		       : 1;
}

u64 view_after(struct view *view, u64 ip, enum pt_exec_mode mode)
{
	struct code_location *place = view_place(view, ip);

	if (!place->instruction_sz)
		place->instruction_sz = measure(view, ip, mode);
	return ip + place->instruction_sz;
}

bool view_follows(struct view *view, u64 ip, const char *bytes, size_t size)
{
	char found[pt_max_insn_size];

	return size <= sizeof(found) && read_code(view, ip - size, found, size) == size &&
	       !memcmp(found, bytes, size);
}
