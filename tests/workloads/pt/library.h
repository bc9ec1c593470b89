#pragma once

int library_each(int (*visit)(int), int count);
