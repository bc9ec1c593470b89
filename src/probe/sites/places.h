/* Finds, by DWARF, the instructions at which a source line or an inlined call begins. */
#pragma once

#include "model/probe_selector.h"
#include "probe/sites/place.h"

/* `file` is the end of a path. Where `sources` then has several with that line, the list is empty. */
void places_of_line(struct places *places, struct binary *binary, const char *file, u32 line);
/* The entry of each inlined call of a function, and with `and_whole` of each copy that is not inlined. */
void places_of_function(struct places *places, struct binary *binary, const char *name, bool and_whole);
/* Where an instance's function is declared. The path is whole, and is put in the arena. */
const char *places_declaration(struct places *places, const struct die *instance, u32 *line);
void places_free(struct places *places);
