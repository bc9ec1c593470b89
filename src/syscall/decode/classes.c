#include "syscall/decode/classes.h"

#include <string.h>

static const struct {
	const char *name;
	u32 class;
} classes[] = {
	{ "clock", CLASS_CLOCK },     { "creds", CLASS_CREDS },	    { "desc", CLASS_DESC },
	{ "file", CLASS_FILE },	      { "fstat", CLASS_FSTAT },	    { "fstatfs", CLASS_FSTATFS },
	{ "ipc", CLASS_IPC },	      { "lstat", CLASS_LSTAT },	    { "memory", CLASS_MEMORY },
	{ "net", CLASS_NETWORK },     { "network", CLASS_NETWORK }, { "process", CLASS_PROCESS },
	{ "pure", CLASS_PURE },	      { "signal", CLASS_SIGNAL },   { "stat", CLASS_STAT },
	{ "%stat", CLASS_STAT_LIKE }, { "statfs", CLASS_STATFS },   { "%statfs", CLASS_STATFS_LIKE },
};

u32 class_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(classes); i++)
		if (!strcmp(classes[i].name, name))
			return classes[i].class;
	return 0;
}
