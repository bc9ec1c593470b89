#include "output/page/page.h"

#include <resolv.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/escape.h"
#include "output/json_writer.h"
#include "output/phrases.h"

/* Higher levels take twice as long on columns of numbers, and save a few percent. */
#define DEFLATE_LEVEL 4

static const struct page_slot *slot_at(const char *at, const struct page_slot *slots)
{
	for (; slots->name; slots++)
		if (!strncmp(at + 1, slots->name, strlen(slots->name)) && at[1 + strlen(slots->name)] == '@')
			return slots;
	return NULL;
}

void page_fill(struct buffer *out, const char *template, const struct page_slot *slots)
{
	for (const char *at; (at = strchr(template, '@'));) {
		const struct page_slot *slot = slot_at(at, slots);

		buffer_add(out, template, (size_t)(at - template) + !slot);
		if (slot)
			buffer_add(out, slot->markup->data, slot->markup->size);
		template = at + (slot ? strlen(slot->name) + 2 : 1);
	}
	buffer_add_text(out, template);
}

void page_add_packed(struct buffer *out, const struct buffer *text)
{
	uLongf size = compressBound(text->size);
	Bytef *deflated = memory_resize(NULL, size, 1);

	/* With that much room, only a lack of memory fails it. */
	if (compress2(deflated, &size, (const Bytef *)text->data, text->size, DEFLATE_LEVEL) != Z_OK)
		abort();
	size_t room = (size + 2) / 3 * 4 + 1;

	b64_ntop(deflated, size, buffer_room(out, room), room);
	out->size += room - 1;
	free(deflated);
}

void page_string(struct buffer *out, const char *key, const char *text)
{
	struct buffer quoted = { 0 };

	json_key(out, key);
	escape_json(&quoted, text, strlen(text));
	for (size_t i = 0; i < quoted.size; i++) {
		if (quoted.data[i] == '<')
			buffer_add_text(out, "\\u003c");
		else
			buffer_add_char(out, quoted.data[i]);
	}
	buffer_free(&quoted);
}

void page_phrase(struct buffer *out, const char *key, struct buffer *phrase)
{
	page_string(out, key, buffer_text(phrase));
	phrase->size = 0;
}

void page_name(struct buffer *out, const char *key, const char *name)
{
	struct buffer safe = { 0 };

	phrase_name(&safe, name ? name : "", 0);
	page_phrase(out, key, &safe);
	buffer_free(&safe);
}
