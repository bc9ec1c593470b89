#include "symbols/kallsyms.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "arch/arch.h"
#include "base/intern.h"
#include "base/sort.h"

#define LINE_SZ_MAX 1024
#define BETWEEN " \t\r\n"

struct kallsyms {
	ARRAY(struct kernel_symbol) list; /* while it is read, data is in it too, with no name */
	struct arena names;
	struct intern modules;
};

static void add_line(struct kallsyms *kallsyms, char *line)
{
	char *rest;
	struct kernel_symbol symbol = { .start = strtoull(line, &rest, 16) };
	const char *type = strtok_r(rest, BETWEEN, &rest), *name = strtok_r(NULL, BETWEEN, &rest);

	if (!symbol.start || !name)
		return;
	symbol.module = intern_text(&kallsyms->modules, strtok_r(NULL, BETWEEN, &rest));
	if (strchr("tTwW", *type) && strcmp(name, "_etext") != 0 && strcmp(name, "_einittext") != 0)
		symbol.name = arena_copy(&kallsyms->names, name, strlen(name));
	array_push(&kallsyms->list, symbol);
}

static size_t obscurity(const struct kernel_symbol *symbol)
{
	return symbol->name ? strspn(symbol->name, "_") : SIZE_MAX;
}

/* Of several names for one address, the best known comes last. */
static int compare_symbols(const void *first, const void *second)
{
	const struct kernel_symbol *a = first, *b = second;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (obscurity(a) < obscurity(b)) - (obscurity(a) > obscurity(b));
}

/* The listing has no sizes: a function ends at the next symbol, and a module's last one with its page. */
static void find_ends(struct kallsyms *kallsyms)
{
	struct kernel_symbol *items = kallsyms->list.items;
	size_t count = kallsyms->list.count, kept = 0;

	qsort(items, count, sizeof(*items), compare_symbols);
	for (size_t i = count; i--;) {
		const struct kernel_symbol *next = i + 1 < count ? &items[i + 1] : NULL;

		items[i].end = !next ? UINT64_MAX : next->start == items[i].start ? next->end : next->start;
		if (!next || next->module != items[i].module)
			items[i].end = MIN(items[i].end, (items[i].start | (ARCH_PAGE_SZ_MIN - 1)) + 1);
	}
	for (size_t i = 0; i < count; i++)
		if (items[i].name)
			items[kept++] = items[i];
	kallsyms->list.count = kept;
}

struct kallsyms *kallsyms_read(const char *path, struct error *err)
{
	FILE *file = fopen(path, "re");
	char line[LINE_SZ_MAX];

	if (!file) {
		error_fill(err, ERROR_FAILURE, "cannot read the kernel's symbols from %s: %s", path,
			   strerror(errno));
		return NULL;
	}
	struct kallsyms *kallsyms = NEW(struct kallsyms);

	while (fgets(line, sizeof(line), file))
		add_line(kallsyms, line);
	(void)fclose(file);
	if (!kallsyms->list.count) {
		error_fill(err, ERROR_FAILURE,
			   "%s has no addresses: read it as root, with kernel.kptr_restrict under 2", path);
		kallsyms_free(kallsyms);
		return NULL;
	}
	find_ends(kallsyms);
	return kallsyms;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	free(kallsyms->list.items);
	arena_free(&kallsyms->names);
	intern_free(&kallsyms->modules);
	free(kallsyms);
}

const struct kernel_symbol *kallsyms_at(const struct kallsyms *kallsyms, u64 address)
{
	size_t low = kallsyms ? array_count_up_to(&kallsyms->list, start, address) : 0;

	return low && address < kallsyms->list.items[low - 1].end ? &kallsyms->list.items[low - 1] : NULL;
}

const struct kernel_symbol *kallsyms_list(const struct kallsyms *kallsyms, size_t *count)
{
	*count = kallsyms->list.count;
	return kallsyms->list.items;
}

u64 kallsyms_find_variable(const char *path, const char *name)
{
	FILE *file = fopen(path, "re");
	char line[LINE_SZ_MAX];
	u64 found = 0, code_end = UINT64_MAX, per_cpu_start = 0, per_cpu_end = 0;
	unsigned count = 0;

	while (file && fgets(line, sizeof(line), file)) {
		char *rest;
		u64 address = strtoull(line, &rest, 16);
		const char *type = strtok_r(rest, BETWEEN, &rest),
			   *its_name = strtok_r(NULL, BETWEEN, &rest) ?: "";

		if (!strcmp(its_name, "__per_cpu_start"))
			per_cpu_start = address;
		else if (!strcmp(its_name, "__per_cpu_end"))
			per_cpu_end = address;
		else if (!strcmp(its_name, "_etext"))
			code_end = address;
		/* Linux 7 gives its data the type of code. A module's line goes on with its name. */
		else if (!strcmp(its_name, name) &&
			 (strchr("bBdDrR", *type) || (address >= code_end && !strchr(rest, '['))) && ++count)
			found = address;
	}
	if (file)
		(void)fclose(file);
	/* Each CPU has its own copy of those, elsewhere. */
	return count == 1 && (found < per_cpu_start || found >= per_cpu_end) ? found : 0;
}
