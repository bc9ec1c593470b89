#include "import/binaries.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>

#include "import/kernel_names.h"
#include "import/pt_import.h"

#define VDSO "[vdso]"
#define MISSING_NAMED_MAX 3

struct binaries {
	struct importer *importer;
	struct image *own_vdso; /* if the file comes from a kernel like ours */
	struct intern missing;
};

struct binaries *binaries_new(struct importer *importer)
{
	struct binaries *binaries = NEW(struct binaries);

	binaries->importer = importer;
	if (importer_is_local(importer))
		binaries->own_vdso = image_new(vdso_open());
	return binaries;
}

void binaries_free(struct binaries *binaries)
{
	if (!binaries)
		return;
	image_free(binaries->own_vdso);
	intern_free(&binaries->missing);
	free(binaries);
}

/* The part that only MMAP2 has. Returns whether the mapping is executable. */
static bool take_identity(struct cursor *body, u16 misc, struct file_request *file, struct perf_build_id *id)
{
	struct cursor identity = cursor_take(body, 24);

	if ((misc & PERF_RECORD_MISC_MMAP_BUILD_ID) && !cursor_overran(&identity)) {
		id->size = (u8)cursor_u32(&identity);
		id->size = MIN(id->size, PERF_BUILD_ID_SZ);
		memcpy(id->bytes, identity.at, PERF_BUILD_ID_SZ);
	} else {
		u32 major = cursor_u32(&identity), minor = cursor_u32(&identity);

		file->device = makedev(major, minor);
		file->inode = cursor_u64(&identity);
	}
	return cursor_u64(body) & PROT_EXEC;
}

/* With no build id, the inode is all that can show a file to have been replaced. */
static bool is_replaced(const struct file_request *file)
{
	struct stat st;

	return file->inode && !stat(file->path, &st) && st.st_ino != file->inode;
}

static void identify(struct binaries *binaries, struct file_request *file, u64 start)
{
	const struct import_request *request = binaries->importer->request;

	/* A 32-bit process has another vDSO. */
	if (!strcmp(file->path, VDSO) && start <= UINT32_MAX)
		file->build_id = NULL;
	else if (!strcmp(file->path, VDSO) && !file->build_id && binaries->own_vdso)
		file->build_id = binaries->own_vdso->build_id;
	else if (request->locate && !path_is_anonymous(file->path))
		request->locate(request->context, file);
	else if (!file->build_id && !request->symfs)
		file->is_live = is_replaced(file); /* which is never looked for by its path */
}

void binaries_take_mapping(struct binaries *binaries, const struct perf_item *item)
{
	struct importer *importer = binaries->importer;
	struct cursor body = item->record.body;
	u16 misc = item->record.misc, mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	s32 pid = (s32)cursor_u64(&body);
	u64 start = cursor_u64(&body), size = cursor_u64(&body), offset = cursor_u64(&body);
	struct file_request file = { .located_fd = -1 };
	struct perf_build_id own = { 0 };
	bool is_code = item->record.type == PERF_RECORD_MMAP2 ? take_identity(&body, misc, &file, &own)
							      : !(misc & PERF_RECORD_MISC_MMAP_DATA);
	struct buffer hex = { 0 };

	if (cursor_overran(&body))
		return;
	file.path = perf_file_text(&importer->file, body);
	if (mode == PERF_RECORD_MISC_KERNEL)
		kernel_names_take_mapping(importer->kernel_names, file.path, start, size, offset);
	if (mode != PERF_RECORD_MISC_USER || !is_code)
		return;
	const struct perf_build_id *id =
		own.size ? &own : map_get(&importer->file.build_ids, hash_text(0, file.path));

	if (id && id->size) {
		buffer_add_hex_bytes(&hex, id->bytes, id->size);
		file.build_id = buffer_text(&hex);
	}
	identify(binaries, &file, start);
	address_spaces_map(importer->spaces, pid, start, size, offset, &file);
	pt_import_remapped(importer->pt, pid);
	buffer_free(&hex);
}

void binaries_check(struct binaries *binaries, const struct mapping *mapping)
{
	if (mapping && mapping->file && !mapped_file_binary(mapping->file))
		intern_text(&binaries->missing, mapping->file->path);
}

int binaries_finish(struct binaries *binaries, struct error *err)
{
	size_t count = binaries->missing.entries.count;
	struct buffer list = { 0 };

	if (!count)
		return 0;
	for (size_t i = 0; i < MIN(count, MISSING_NAMED_MAX); i++)
		buffer_printf(&list, "%s%.200s", i ? ", " : "", binaries->missing.entries.items[i].bytes);
	if (count > MISSING_NAMED_MAX)
		buffer_printf(&list, " and %zu more", count - MISSING_NAMED_MAX);
	int failed = importer_note(
		binaries->importer, err,
		"frames have no names in files that are gone or not the ones recorded (%s); give "
		"--symfs a directory that has them",
		buffer_text(&list));

	buffer_free(&list);
	return failed;
}
