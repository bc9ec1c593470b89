#include "output/top/top_screen.h"

#define NCURSES_NOMACROS
#include <curses.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

#include "output/top/top_text.h"

#define HEAD_LINES 2 /* above the rows, and below them */
#define FOOT_LINES 2
#define ESCAPE_KEY 27
#define ESCAPE_DELAY_MS 25
/* One for each figure. */
#define SORT_KEYS "rwceio"

struct top_screen {
	SCREEN *terminal;
	struct top_view view;
	u64 start_ns;
	struct activity_snapshot snapshot;
	struct top_rows rows;
	size_t selected, first_shown;
	bool follows_row; /* the selection has been moved, so it keeps to its row and not to the top */
	bool is_paused;

	bool shows_stacks;
	struct buffer stacks_title, stacks;
	size_t first_stack_line;

	struct buffer line;
};

static size_t body_lines(void)
{
	return (size_t)MAX(LINES - HEAD_LINES - FOOT_LINES, 1);
}

/* Draws what fits of screen->line, and empties that. What the locale cannot show becomes a question mark. */
static void put_line(struct top_screen *screen, int y, attr_t style)
{
	const char *at = buffer_text(&screen->line), *end = at + screen->line.size;
	int x = 0;

	screen->line.size = 0;
	if (move(y, 0) == ERR)
		return;
	attrset((int)style);
	while (at < end) {
		wchar_t character;
		size_t size = mbrtowc(&character, at, (size_t)(end - at), &(mbstate_t){ 0 });
		int width = size && size <= MB_CUR_MAX ? wcwidth(character) : -1;

		if ((x += abs(width)) > COLS)
			break;
		addnstr(width < 0 ? "?" : at, width < 0 ? 1 : (int)size);
		at += width < 0 ? 1 : size;
	}
	for (; x < COLS; x++)
		addch(' ');
}

static void draw_rows(struct top_screen *screen)
{
	const struct top_row *selected = top_screen_selected(screen);
	struct buffer *line = &screen->line;

	buffer_add_text(line, screen->is_paused ? "PAUSED  " : "");
	if (screen->snapshot.end_ns)
		top_add_summary(line, &screen->snapshot, screen->start_ns);
	else
		buffer_add_text(line, "Measuring the first interval");
	buffer_printf(line, "; sorted by %s", top_figure_names[screen->view.order]);
	put_line(screen, 0, A_NORMAL);
	top_add_header(line, screen->view, (size_t)COLS);
	put_line(screen, 1, A_BOLD | A_UNDERLINE);
	screen->first_shown = MIN(screen->first_shown, screen->selected);
	if (screen->selected >= screen->first_shown + body_lines())
		screen->first_shown = screen->selected + 1 - body_lines();
	for (size_t i = 0, at = screen->first_shown; i < body_lines() && at < screen->rows.rows.count;
	     i++, at++) {
		top_add_row(line, &screen->rows.rows.items[at], screen->view, (size_t)COLS);
		put_line(screen, HEAD_LINES + (int)i, at == screen->selected ? A_REVERSE : A_NORMAL);
	}
	if (selected) {
		top_add_title(line, selected, screen->view);
		buffer_add_text(line, ": ");
		top_add_doing(line, selected);
	}
	put_line(screen, MAX(LINES - FOOT_LINES, HEAD_LINES + 1), A_BOLD);
	buffer_add_text(line, "q quit  s sort (or r w c e i o)  g group  p pause  Enter stacks");
}

static void draw_stacks(struct top_screen *screen)
{
	const char *at = buffer_text(&screen->stacks);
	size_t count = 0, room = (size_t)MAX(LINES - HEAD_LINES, 1);

	for (const char *end = at; (end = strchr(end, '\n')); end++)
		count++;
	screen->first_stack_line = MIN(screen->first_stack_line, count - MIN(count, room));
	buffer_printf(&screen->line, "Stacks of %s", buffer_text(&screen->stacks_title));
	put_line(screen, 0, A_BOLD);
	for (size_t i = 0; i < MIN(count, screen->first_stack_line + room); i++, at = strchr(at, '\n') + 1) {
		if (i < screen->first_stack_line)
			continue;
		buffer_add(&screen->line, at, strcspn(at, "\n"));
		put_line(screen, 1 + (int)(i - screen->first_stack_line), A_NORMAL);
	}
	buffer_add_text(&screen->line, "q quit  Enter or Esc back  Up, Down, PgUp, PgDn scroll");
}

static void draw(struct top_screen *screen)
{
	attrset(A_NORMAL);
	erase();
	/* Each leaves the line on its keys to be put. */
	if (screen->shows_stacks)
		draw_stacks(screen);
	else
		draw_rows(screen);
	put_line(screen, MAX(LINES - 1, HEAD_LINES + 2), A_REVERSE);
	refresh();
}

struct top_screen *top_screen_new(struct top_view view, u64 start_ns)
{
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return NULL;
	(void)setlocale(LC_CTYPE, "");
	SCREEN *terminal = newterm(NULL, stdout, stdin);

	if (terminal && !tigetstr("cup")) {
		endwin();
		delscreen(terminal);
		return NULL;
	}
	if (!terminal)
		return NULL;
	struct top_screen *screen = NEW(struct top_screen);

	*screen = (struct top_screen){ .terminal = terminal, .view = view, .start_ns = start_ns };
	cbreak();
	noecho();
	nodelay(stdscr, true);
	keypad(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	draw(screen);
	return screen;
}

void top_screen_free(struct top_screen *screen)
{
	if (!screen)
		return;
	endwin();
	delscreen(screen->terminal);
	activity_snapshot_free(&screen->snapshot);
	top_rows_free(&screen->rows);
	buffer_free(&screen->stacks_title);
	buffer_free(&screen->stacks);
	buffer_free(&screen->line);
	free(screen);
}

const struct top_row *top_screen_selected(const struct top_screen *screen)
{
	return screen->selected < screen->rows.rows.count ? &screen->rows.rows.items[screen->selected] : NULL;
}

static void arrange(struct top_screen *screen)
{
	const struct top_row *selected = screen->follows_row ? top_screen_selected(screen) : NULL;
	u64 key = selected ? selected->key : 0;

	top_rows_fill(&screen->rows, &screen->snapshot, screen->view);
	screen->selected = 0;
	for (size_t i = 0; selected && i < screen->rows.rows.count; i++)
		screen->selected = screen->rows.rows.items[i].key == key ? i : screen->selected;
}

void top_screen_update(struct top_screen *screen, struct activity_snapshot *snapshot, bool repaint)
{
	if (screen->is_paused)
		return;
	activity_snapshot_free(&screen->snapshot);
	screen->snapshot = *snapshot;
	*snapshot = (struct activity_snapshot){ 0 };
	arrange(screen);
	clearok(stdscr, repaint);
	draw(screen);
}

void top_screen_set_stacks(struct top_screen *screen, const char *text)
{
	screen->stacks.size = screen->first_stack_line = 0;
	buffer_add_text(&screen->stacks, text);
	draw(screen);
}

/* Where the key leads from `at`, if it is one that moves. The result may lie past the end. */
static size_t moved(size_t at, int key)
{
	switch (key) {
	case KEY_UP:
	case 'k':
		return at - MIN(at, 1);
	case KEY_DOWN:
	case 'j':
		return at + 1;
	case KEY_PPAGE:
		return at - MIN(at, body_lines());
	case KEY_NPAGE:
		return at + body_lines();
	case KEY_HOME:
		return 0;
	case KEY_END:
		return INT32_MAX;
	default:
		return at;
	}
}

static bool is_enter(int key)
{
	return key == '\n' || key == '\r' || key == KEY_ENTER;
}

/* Returns whether the key changes the view. */
static bool change_view(struct top_view *view, int key)
{
	const char *sort_key = key > 0 && key <= 'z' ? strchr(SORT_KEYS, key) : NULL;

	if (sort_key)
		view->order = (enum activity_figure)(strlen(SORT_KEYS) - strlen(sort_key));
	else if (key == 's' || key == '>' || key == KEY_RIGHT)
		view->order = (view->order + 1) % FIGURE_COUNT;
	else if (key == '<' || key == KEY_LEFT)
		view->order = (view->order + FIGURE_COUNT - 1) % FIGURE_COUNT;
	else if (key == 'g')
		view->grouping = (view->grouping + 1) % GROUPING_COUNT;
	else
		return false;
	return true;
}

static enum top_action take_key(struct top_screen *screen, int key)
{
	if (key == 'q' || key == 'Q')
		return TOP_QUIT;
	if (screen->shows_stacks) {
		screen->first_stack_line = moved(screen->first_stack_line, key);
		screen->shows_stacks = !is_enter(key) && key != ESCAPE_KEY && key != KEY_LEFT;
	} else if (is_enter(key) && top_screen_selected(screen)) {
		screen->shows_stacks = true;
		screen->stacks_title.size = 0;
		top_add_title(&screen->stacks_title, top_screen_selected(screen), screen->view);
		return TOP_STACKS;
	} else if (key == 'p' || key == ' ') {
		screen->is_paused = !screen->is_paused;
	} else if (change_view(&screen->view, key)) {
		screen->follows_row = false;
		arrange(screen);
	} else if (moved(screen->selected, key) != screen->selected && screen->rows.rows.count) {
		screen->selected = MIN(moved(screen->selected, key), screen->rows.rows.count - 1);
		screen->follows_row = key != KEY_HOME;
	}
	return TOP_NOTHING;
}

enum top_action top_screen_poll(struct top_screen *screen)
{
	enum top_action action = TOP_NOTHING;
	bool has_changed = false;

	for (int key; action == TOP_NOTHING && (key = getch()) != ERR; has_changed = true)
		action = take_key(screen, key);
	if (has_changed)
		draw(screen);
	return action;
}
