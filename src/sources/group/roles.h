/* Tells roles.bpf.h what each syscall does. */
#pragma once

#include "sources/group/role_records.h"

/* Before the object is loaded. `roles` is in its rodata. */
void call_roles_fill(volatile struct call_roles *roles);
