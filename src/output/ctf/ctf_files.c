#include "output/ctf/ctf_files.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/stream.h"
#include "output/ctf/ctf_classes.h"

#define PACKET_SZ ((size_t)256 << 10)
#define PACKET_MAGIC 0xc1fc1fc1
#define STREAM_PREFIX "channel0_"
#define METADATA_START "/* CTF 1.8 */\n/* Written by ktape export. */\n"

/* As add_metadata() declares it. */
struct __attribute__((packed)) packet_head {
	u32 magic, stream_id;
	u64 begin_ns, end_ns, content_bits, packet_bits, sequence, discarded;
	u32 cpu;
};

struct __attribute__((packed)) event_head {
	u32 class_id;
	u64 ts;
};

struct cpu_stream {
	char *name;
	struct packet_head head;
	struct buffer packet; /* starts with room for the head */
};

int ctf_files_open(struct ctf_files *files, const char *out, struct error *err)
{
	char start[sizeof(METADATA_START)] = "";

	if (directory_open(&files->directory, out, "kernel", err))
		return -1;
	int fd = openat(files->directory.fd, "metadata", O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0 && errno == ENOENT)
		return 0;
	bool ours = fd >= 0 && read(fd, start, sizeof(start) - 1) > 0 && !strcmp(start, METADATA_START);

	if (fd >= 0)
		close(fd);
	return ours ? 0
		    : error_set(err,
				"%s holds a trace that ktape did not write; name another directory with -o",
				files->directory.path);
}

int ctf_files_clear(struct ctf_files *files, struct error *err)
{
	DIR *list = opendir(files->directory.path);
	const struct dirent *entry;

	if (!list)
		return error_set(err, "cannot list %s: %s; name another directory with -o",
				 files->directory.path, strerror(errno));
	unlinkat(files->directory.fd, "metadata", 0);
	while ((entry = readdir(list)))
		if (!strncmp(entry->d_name, STREAM_PREFIX, strlen(STREAM_PREFIX)))
			unlinkat(files->directory.fd, entry->d_name, 0);
	closedir(list);
	return 0;
}

/* CPUs may outnumber our descriptors, so a file is open only for a write. Empties `bytes`. */
static int append(const struct ctf_files *files, const char *name, bool first, struct buffer *bytes,
		  struct error *err)
{
	int fd = first ? directory_create(&files->directory, name, err)
		       : openat(files->directory.fd, name,
				O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stream stream = { .fd = fd, .name = files->directory.path, .buf = *bytes };

	if (fd < 0)
		return first ? -1
			     : error_set(err, "cannot write %s/%s: %s; write elsewhere", stream.name, name,
					 strerror(errno));
	int failed = stream_flush(&stream, err);

	bytes->size = 0;
	close(fd);
	return failed;
}

static int write_packet(const struct ctf_files *files, struct cpu_stream *stream, struct error *err)
{
	struct packet_head *head = &stream->head;

	head->end_ns = files->last_ns;
	head->content_bits = head->packet_bits = 8 * stream->packet.size;
	memcpy(stream->packet.data, head, sizeof(*head));
	int failed = append(files, stream->name, !head->sequence, &stream->packet, err);

	head->sequence++;
	head->begin_ns = head->end_ns;
	stream->packet.size = sizeof(*head);
	return failed;
}

/* Every stream spans the whole trace, since lttng-analyses keeps only the time that all of them cover. */
static struct cpu_stream *find_stream(struct ctf_files *files, u32 cpu)
{
	struct cpu_stream *stream = map_get(&files->streams, cpu);

	if (!stream) {
		stream = NEW(struct cpu_stream);
		stream->name = memory_format(STREAM_PREFIX "%u", cpu);
		stream->head = (struct packet_head){ .magic = PACKET_MAGIC,
						     .begin_ns = files->first_ns,
						     .cpu = cpu };
		buffer_add(&stream->packet, &stream->head, sizeof(stream->head));
		map_put(&files->streams, cpu, stream);
	}
	return stream;
}

int ctf_files_add(struct ctf_files *files, u32 cpu, u64 ts, u32 class_id, const char *bytes, size_t size,
		  u64 lost, struct error *err)
{
	if (!files->streams.count)
		files->first_ns = ts;
	files->last_ns = ts;
	struct cpu_stream *stream = find_stream(files, cpu);

	/* Readers take the rise of the count from one packet to the next for a loss between their ends. */
	if (lost && write_packet(files, stream, err))
		return -1;
	stream->head.discarded += lost;
	buffer_add(&stream->packet, &(struct event_head){ .class_id = class_id, .ts = ts },
		   sizeof(struct event_head));
	buffer_add(&stream->packet, bytes, size);
	return lost || stream->packet.size >= PACKET_SZ ? write_packet(files, stream, err) : 0;
}

static void add_setting(struct buffer *out, const char *key, const char *text)
{
	buffer_printf(out, "\t%s = \"", key);
	for (; *text; text++)
		buffer_add_char(out, isalnum((u8)*text) || strchr("-._+~", *text) ? *text : '?');
	buffer_add_text(out, "\";\n");
}

/* The tools choose event names by tracer_name and its version, so those are LTTng's. */
static void add_metadata(struct buffer *out, const struct trace_info *info)
{
	u64 offset_ns = info->wall_ns > info->pair_ns ? info->wall_ns - info->pair_ns : 0;

	buffer_add_text(out, METADATA_START
			"\ntypealias integer { size = 32; align = 8; signed = false; } := uint32_t;\n"
			"typealias integer { size = 32; align = 8; signed = true; } := int32_t;\n"
			"typealias integer { size = 64; align = 8; signed = false; } := uint64_t;\n"
			"typealias integer { size = 64; align = 8; signed = true; } := int64_t;\n"
			"typealias integer { size = 64; align = 8; signed = false; base = 16; } := hex64_t;\n"
			"typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := double;\n"
			"\ntrace {\n\tmajor = 1;\n\tminor = 8;\n\tbyte_order = le;\n"
			"\tpacket.header := struct { uint32_t magic; uint32_t stream_id; };\n};\n"
			"\nenv {\n\tproducer = \"ktape\";\n\tdomain = \"kernel\";\n\tsysname = \"Linux\";\n"
			"\ttracer_name = \"lttng-modules\";\n"
			"\ttracer_major = 2;\n\ttracer_minor = 13;\n\ttracer_patchlevel = 0;\n");
	add_setting(out, "hostname", info->host);
	add_setting(out, "kernel_release", info->kernel);
	buffer_printf(
		out,
		"};\n\nclock {\n\tname = \"monotonic\";\n\tfreq = 1000000000;\n"
		"\toffset_s = %" PRIu64 ";\n\toffset = %" PRIu64 ";\n\tabsolute = %s;\n};\n"
		"\ntypealias integer { size = 64; align = 8; signed = false; map = clock.monotonic.value; }"
		" := time64_t;\n"
		"\nstream {\n\tid = 0;\n"
		"\tpacket.context := struct {\n\t\ttime64_t timestamp_begin; time64_t timestamp_end;\n"
		"\t\tuint64_t content_size; uint64_t packet_size; uint64_t packet_seq_num;\n"
		"\t\tuint64_t events_discarded; uint32_t cpu_id;\n\t};\n"
		"\tevent.header := struct { uint32_t id; time64_t timestamp; };\n"
		"\tevent.context := struct { %s };\n};\n",
		offset_ns / NS_PER_S, offset_ns % NS_PER_S, offset_ns ? "TRUE" : "FALSE",
		ctf_context_declaration);
}

int ctf_files_finish(struct ctf_files *files, const struct trace_info *info, const struct buffer *classes,
		     struct error *err)
{
	struct buffer text = { 0 };
	const struct map_slot *slot;

	find_stream(files, 0);
	for (size_t at = 0; (slot = map_next(&files->streams, &at));)
		if (write_packet(files, slot->value, err))
			return -1;
	add_metadata(&text, info);
	buffer_add(&text, classes->data, classes->size);
	int failed = append(files, "metadata", true, &text, err);

	buffer_free(&text);
	return failed;
}

static void stream_free(void *value)
{
	struct cpu_stream *stream = value;

	free(stream->name);
	buffer_free(&stream->packet);
	free(stream);
}

void ctf_files_free(struct ctf_files *files)
{
	directory_close(&files->directory);
	map_free(&files->streams, stream_free);
}
