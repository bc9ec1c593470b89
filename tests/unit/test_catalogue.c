/* What finds a field by its tag or name does find it: in a live type, and in a recording of version 1. */
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "model/tags.h"
#include "output/ctf/lttng_names.h"
#include "store/reader.h"
#include "syscall/row_index.h"
#include "syscall/table.h"

static void for_each_type(void (*check)(const struct event_type *type))
{
	for (const struct event_type *const *type = catalogue_ungrouped.types; *type; type++)
		check(*type);
	for (const struct event_group *group = catalogue_groups; group->name; group++)
		for (const struct event_type *const *type = group->types; type && *type; type++)
			check(*type);
}

/* As a reader has it, before it is tagged. Free its fields. */
static struct event_type as_stored(const struct event_type *type)
{
	struct field *fields = memory_new(type->field_count, sizeof(*fields));
	struct event_type stored = *type;

	for (u32 i = 0; i < type->field_count; i++) {
		fields[i] = type->fields[i];
		fields[i].tag = TAG_NONE;
	}
	stored.fields = fields;
	stored.ret.tag = TAG_NONE;
	stored.kind = KIND_OTHER;
	stored.action = CALL_OTHER;
	return stored;
}

static void check_reading(const struct event_type *type)
{
	struct event_type stored = as_stored(type);
	struct field *fields = (struct field *)stored.fields;
	struct row_index syscalls = { 0 };

	catalogue_tag(&stored, fields);
	row_index_tag(&syscalls, &stored, fields);
	assert_int_equal(stored.kind, type->kind);
	assert_int_equal(stored.action, type->action);
	assert_int_equal(stored.ret.tag == TAG_BYTE_COUNT, type->ret.tag == TAG_BYTE_COUNT);
	for (u32 i = 0; i < type->field_count; i++)
		if (fields[i].tag != type->fields[i].tag)
			fail_msg("%s reads back with another tag on %s", type->name, fields[i].name);
	row_index_free(&syscalls);
	free(fields);
}

static void a_reader_gives_each_type_the_tags_that_it_had_live(void **state)
{
	struct syscall_table *table = table_new(&(struct table_options){ 0 });

	for_each_type(check_reading);
	for (size_t i = 1; i < table->forms.count; i++)
		check_reading(&table->forms.items[i]->type);
	table_free(table);
}

static void check_lttng_fields(const struct event_type *type, const struct lttng_event *event)
{
	for (const struct lttng_field *field = event->fields; field && field->name; field++)
		if (field->arg && event_type_find(type, field->arg) < 0)
			fail_msg("%s has no field %s", type->name, field->arg);
}

static void check_lttng_rule(const struct event_type *type)
{
	const struct lttng_rule *rule = lttng_rule_find(type);

	if (!rule)
		return;
	check_lttng_fields(type, &rule->begin);
	check_lttng_fields(type, &rule->end);
}

static void lttng_names_only_fields_that_exist(void **state)
{
	for_each_type(check_lttng_rule);
	check_lttng_fields(&block_io_type, &lttng_disk_event);
}

/* Among the catalogue's types of that name; NULL if none has it. Sets `*defined` if there is such a type. */
static const struct field *find_defined(const struct event_type *old, const char *name, bool *defined)
{
	const struct event_group *group = catalogue_group_of(old->name) ?: &catalogue_ungrouped;

	for (const struct event_type *const *type = group->types; type && *type; type++) {
		if (!event_type_is(old, *type))
			continue;
		int at = event_type_find(*type, name);

		*defined = true;
		assert_int_equal(old->kind, (*type)->kind);
		if (at >= 0)
			return &(*type)->fields[at];
	}
	return NULL;
}

/* A field that has been renamed in the catalogue is found here. */
static void check_old_type(const struct event_type *old)
{
	for (u32 i = 0; i < old->field_count; i++) {
		bool defined = false;
		const struct field *field = find_defined(old, old->fields[i].name, &defined);

		if (field)
			assert_int_equal(old->fields[i].tag, field->tag);
		else if (defined)
			fail_msg("the catalogue's %s has lost the field %s", old->name, old->fields[i].name);
	}
}

static void a_recording_of_version_1_gets_its_tags(void **state)
{
	int fd = open(getenv("V1_RECORDING") ?: "tests/fixtures/v1.ktape", O_RDONLY | O_CLOEXEC);
	struct reader *reader = reader_new(fd, "the fixture");
	size_t peers = 0, paths = 0, transfers = 0;
	struct event event;
	struct error err;

	assert_non_null(reader_begin(reader, &err));
	while (reader_next(reader, &event, &err) > 0) {
		check_old_type(event.type);
		peers += event.type->kind == KIND_SWITCH && tag_number(&event, TAG_PEER_TID);
		paths += event.type->kind == KIND_SYSCALL && tag_text(&event, TAG_PATH);
		transfers += event.type->action == CALL_READ && event.type->ret.tag == TAG_BYTE_COUNT;
	}
	assert_true(peers && paths && transfers);
	reader_free(reader);
	close(fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_reader_gives_each_type_the_tags_that_it_had_live),
		cmocka_unit_test(lttng_names_only_fields_that_exist),
		cmocka_unit_test(a_recording_of_version_1_gets_its_tags),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
