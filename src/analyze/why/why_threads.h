/* Chooses the command or the threads to explain. */
#pragma once

#include "analyze/why/subjects.h"

int why_choose_threads(struct why *why, struct error *err);
