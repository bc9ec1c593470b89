/* What a web page or a word processor makes of the spaces and quotes in a command. */
#pragma once

/* For text that has any, such as "curly quotes: type straight ones". Otherwise NULL. */
const char *typography_in(const char *text);
