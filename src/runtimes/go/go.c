/* Recognises Go. Its frames are native ones, which symbols/go_table.c names. */
#include <stdio.h>
#include <stdlib.h>

#include "runtimes/common/runtime.h"
#include "runtimes/go/layout.h"

#define INFO_HEAD_SZ 32
#define INFO_FLAGS_AT 15
#define INFO_IS_INLINE 2 /* since 1.18, the version follows the head */
#define VERSION_LEAD "go1."

static bool go_recognise(const struct image *image, struct runtime_build *build)
{
	u8 bytes[INFO_HEAD_SZ + 16] = { 0 };
	const char *version = (const char *)bytes + INFO_HEAD_SZ + 1;
	GElf_Shdr header;

	if (!image_section(image, ".go.buildinfo", &header))
		return false;
	image_read(image, header.sh_offset, bytes, sizeof(bytes) - 1);
	if (!(bytes[INFO_FLAGS_AT] & INFO_IS_INLINE) ||
	    strncmp(version, VERSION_LEAD, strlen(VERSION_LEAD)) != 0)
		return true;
	bytes[MIN(INFO_HEAD_SZ + 1U + bytes[INFO_HEAD_SZ], sizeof(bytes) - 1)] = '\0';
	unsigned minor = (unsigned)strtoul(version + strlen(VERSION_LEAD), NULL, 10);

	(void)snprintf(build->version, sizeof(build->version), "1.%u", minor);
	runtime_build_use(build, layout_find(go_layouts, 1, minor));
	return true;
}

const struct runtime go_runtime = {
	.kind = RUNTIME_GO,
	.walker = WALKER_GO,
	.title = "Go",
	.name = "go",
	.layouts = go_layouts,
	.recognise = go_recognise,
};
