#pragma once

/* The fifth argument of a call that is to be denied. */
#define MARK 0x6b74
#define NUMBERS 480
