/* The screen of ktape top: it draws the latest snapshot, and acts on keys. */
#pragma once

#include "analyze/top/top_rows.h"

enum top_action {
	TOP_NOTHING,
	TOP_QUIT,
	TOP_STACKS, /* of top_screen_selected(); answer with top_screen_set_stacks() */
};

struct top_screen;

/* NULL unless standard input and output are a terminal that can be drawn on. */
struct top_screen *top_screen_new(struct top_view view, u64 start_ns);
/* Gives the terminal back. */
void top_screen_free(struct top_screen *screen);
/* Takes over the snapshot's contents, unless paused. `repaint` if others may have written to the screen. */
void top_screen_update(struct top_screen *screen, struct activity_snapshot *snapshot, bool repaint);
/* Acts on the keys that have been pressed, and on a change of size. It never waits. */
enum top_action top_screen_poll(struct top_screen *screen);
const struct top_row *top_screen_selected(const struct top_screen *screen);
/* `text` is lines that are safe to show. */
void top_screen_set_stacks(struct top_screen *screen, const char *text);
