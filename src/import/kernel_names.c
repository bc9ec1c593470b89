#include "import/kernel_names.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/sort.h"
#include "base/text.h"
#include "symbols/kallsyms.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define KERNEL_NOTES "/sys/kernel/notes"
#define RANGES_MAX 65536
#define RANGE_NAME_SZ_MAX 512
/* A module's first function lies this near to its start. */
#define MODULE_HEAD_SZ 4096

/* A module, or a function that the kernel has made at run time. */
struct kernel_range {
	u64 start, size;
	char *function; /* NULL for a module */
	char *module;	/* in brackets; may be NULL */
};

struct kernel_names {
	struct importer *importer;
	/* perf notes where one symbol was, since each boot puts the kernel somewhere else. */
	const char *anchor_name;
	u64 anchor, text_start, text_sz;
	struct kallsyms *kallsyms;
	struct kernel_symbolizer *symbolizer;
	bool wanted;
	u64 kaslr_delta;
	struct map module_starts; /* by the hash of its name: a module's first function in `kallsyms` */
	ARRAY(struct kernel_range) ranges; /* by address */
};

/* 0 if it is not there. */
static u64 find_symbol(const struct kallsyms *kallsyms, const char *name)
{
	size_t count;
	const struct kernel_symbol *symbols = kallsyms_list(kallsyms, &count);

	for (size_t i = 0; i < count; i++)
		if (!strcmp(symbols[i].name, name))
			return symbols[i].start;
	return 0;
}

static bool runs_same_kernel(const struct importer *importer)
{
	const struct perf_build_id *id = map_get(&importer->file.build_ids, hash_text(0, KERNEL_NAME));
	FILE *file = id ? fopen(KERNEL_NOTES, "re") : NULL;
	char notes[4096];

	if (!file)
		return importer_is_local(importer);
	size_t size = fread(notes, 1, sizeof(notes), file);

	(void)fclose(file);
	return memmem(notes, size, id->bytes, id->size);
}

static void find_modules(struct kernel_names *self)
{
	size_t count;
	const struct kernel_symbol *symbols = kallsyms_list(self->kallsyms, &count);

	while (count--)
		if (symbols[count].module)
			map_put_number(&self->module_starts, hash_text(0, symbols[count].module),
				       symbols[count].start);
}

static void read_kernel(struct kernel_names *self)
{
	struct error ignored;

	self->wanted = true;
	if (!self->anchor)
		return;
	if (!self->kallsyms && runs_same_kernel(self->importer))
		self->kallsyms = kallsyms_read(KALLSYMS_PATH, &ignored);
	u64 now_at = self->kallsyms ? find_symbol(self->kallsyms, self->anchor_name) : 0;

	self->kaslr_delta = now_at ? now_at - self->anchor : 0;
	if (!now_at && !self->importer->request->kallsyms) {
		kallsyms_free(self->kallsyms);
		self->kallsyms = NULL;
	}
	if (self->kallsyms)
		find_modules(self);
}

static void remove_range(struct kernel_names *self, size_t at)
{
	struct kernel_range *range = &self->ranges.items[at];

	free(range->function);
	free(range->module);
	memmove(range, range + 1, (--self->ranges.count - at) * sizeof(*range));
}

void kernel_names_free(struct kernel_names *self)
{
	if (!self)
		return;
	while (self->ranges.count)
		remove_range(self, self->ranges.count - 1);
	free(self->ranges.items);
	map_free(&self->module_starts, NULL);
	kernel_symbolizer_free(self->symbolizer);
	kallsyms_free(self->kallsyms);
	free(self);
}

/* Returns where a range that starts there belongs. */
static size_t remove_range_at(struct kernel_names *self, u64 start)
{
	size_t at = array_count_up_to(&self->ranges, start, start);

	if (at && self->ranges.items[at - 1].start == start)
		remove_range(self, --at);
	return at;
}

/* Takes over its texts. */
static void add_range(struct kernel_names *self, struct kernel_range range)
{
	size_t at = remove_range_at(self, range.start);

	array_push(&self->ranges, range);
	memmove(self->ranges.items + at + 1, self->ranges.items + at,
		(self->ranges.count - 1 - at) * sizeof(range));
	self->ranges.items[at] = range;
	if (self->ranges.count > RANGES_MAX)
		remove_range(self, at);
}

/* perf gives [NAME], or the path of NAME.ko, which may be compressed and have dashes for underscores. */
static char *module_name(const char *path)
{
	const char *base = basename(path) + (*path == '[');
	char *name = memory_format("[%.*s]", (int)MIN(strcspn(base, ".]"), RANGE_NAME_SZ_MAX), base);

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

void kernel_names_take_mapping(struct kernel_names *self, const char *path, u64 start, u64 size, u64 offset)
{
	if (text_starts_with(path, KERNEL_NAME)) {
		self->anchor_name = path + strlen(KERNEL_NAME);
		self->anchor = offset;
		self->text_start = start;
		self->text_sz = size;
	} else if (*path == '/' || (*path == '[' && !strchr(path, '/'))) {
		add_range(self,
			  (struct kernel_range){ .start = start, .size = size, .module = module_name(path) });
	}
}

void kernel_names_take_symbol(struct kernel_names *self, struct cursor body)
{
	u64 start = cursor_u64(&body), size = cursor_u32(&body);
	u64 type = cursor_number(&body, sizeof(u16)), flags = cursor_number(&body, sizeof(u16));

	if (cursor_overran(&body))
		return;
	kernel_symbolizer_forget(self->symbolizer);
	if (flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) {
		remove_range_at(self, start);
		return;
	}
	int name_sz = (int)MIN(cursor_left(&body), RANGE_NAME_SZ_MAX);

	add_range(self,
		  (struct kernel_range){
			  .start = start,
			  .size = size,
			  .function = memory_format("%.*s", name_sz, (const char *)body.at),
			  .module = type == PERF_RECORD_KSYMBOL_TYPE_BPF ? memory_format("[bpf]") : NULL,
		  });
}

static void name_after(const struct kernel_symbol *symbol, u64 address, struct kernel_name *name)
{
	*name = (struct kernel_name){ .function = symbol->name,
				      .module = symbol->module,
				      .offset = address - symbol->start };
}

static void name_in_module(const struct kernel_names *self, const struct kernel_range *module, u64 address,
			   struct kernel_name *name)
{
	u64 start_now = map_get_number(&self->module_starts, hash_text(0, module->module));
	const struct kernel_symbol *symbol = kallsyms_at(self->kallsyms, address);

	if (start_now - module->start < MODULE_HEAD_SZ && symbol && symbol->module &&
	    !strcmp(symbol->module, module->module))
		name_after(symbol, address, name);
}

static void find_name(void *context, u64 address, struct kernel_name *name)
{
	struct kernel_names *self = context;
	size_t at = array_count_up_to(&self->ranges, start, address);
	const struct kernel_range *range = at ? &self->ranges.items[at - 1] : NULL;

	if (!self->wanted)
		read_kernel(self);
	if (range && address - range->start < range->size) {
		*name = (struct kernel_name){ .function = range->function,
					      .module = range->module,
					      .offset = address - range->start };
		if (!range->function)
			name_in_module(self, range, address, name);
		return;
	}
	const struct kernel_symbol *symbol = kallsyms_at(self->kallsyms, address + self->kaslr_delta);

	if (symbol && !symbol->module && (!self->kaslr_delta || address - self->text_start < self->text_sz))
		name_after(symbol, address + self->kaslr_delta, name);
}

struct kernel_names *kernel_names_new(struct importer *importer, struct error *err)
{
	const char *path = importer->request->kallsyms;
	struct kallsyms *kallsyms = path ? kallsyms_read(path, err) : NULL;

	if (path && !kallsyms)
		return NULL;
	struct kernel_names *self = NEW(struct kernel_names);

	self->importer = importer;
	self->kallsyms = kallsyms;
	self->symbolizer = kernel_symbolizer_new(find_name, self);
	return self;
}

const struct frame *kernel_names_frame(struct kernel_names *self, u64 address)
{
	return kernel_symbolizer_frame(self->symbolizer, address);
}

int kernel_names_finish(struct kernel_names *self, struct error *err)
{
	if (!self->wanted || self->kallsyms)
		return 0;
	return importer_note(
		self->importer, err,
		"the kernel's frames have no names, since this is another kernel or its addresses are "
		"hidden; give --kallsyms a copy of " KALLSYMS_PATH " that root made there");
}
