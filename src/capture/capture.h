/* A live trace, from loading the programs to the last event. */
#pragma once

#include "capture/source.h"

/* From here on SIGINT, SIGTERM and SIGHUP are blocked, and capture_run() acts on them. */
struct capture *capture_new(const struct capture_config *config);
void capture_free(struct capture *capture);
/* Loads and starts the sources, then lets the command run. Events gather in the spool from then on. */
int capture_start(struct capture *capture, struct error *err);
/* Starts, feeds and finishes `sink`. It returns when the target ends, time is up or a signal says so. */
int capture_run(struct capture *capture, struct sink *sink, struct error *err);
/* After a failed run: stops tracing, and waits for any command as the run would have. */
void capture_await_command(struct capture *capture);
/* Whether a signal has come, or the time is up. */
bool capture_was_cut_short(const struct capture *capture);
/* Has the sources put the present state into the stream. A sink may call it from its tick. */
int capture_dump(struct capture *capture, struct error *err);
/* Makes capture_run() stop after this round. A sink may call it. */
void capture_stop(struct capture *capture);
/* As from wait(2): the command's, or for one that ktape left running on a signal, death by that signal. */
int capture_wait_status(const struct capture *capture);
