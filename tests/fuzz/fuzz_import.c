/*
 * A perf.data, Intel PT included. Its binaries are looked for only among the workloads. Whatever is imported
 * must read back as a recording with as many events.
 */
#include <libgen.h>

#include "fuzz.h"
#include "import/import.h"
#include "store/reader.h"
#include "store/writer.h"

#define KALLSYMS "ffffffff81000000 T _text\nffffffff81000100 T hrtimer_wakeup\nffffffff83000000 T _etext\n"

struct counter {
	struct stage stage;
	u64 count;
};

static int count_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct counter *counter = (struct counter *)sink;

	counter->count++;
	return counter->stage.next->event(counter->stage.next, event, err);
}

static u64 count_recorded(int fd)
{
	struct error err;
	struct event event;
	u64 count = 0;

	lseek(fd, 0, SEEK_SET);
	struct reader *reader = reader_new(fd, "output");

	fuzz_require(reader_begin(reader, &err));
	while (reader_next(reader, &event, &err) > 0)
		count++;
	reader_free(reader);
	return count;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	int fd = fuzz_file(data, size), kallsyms_fd = fuzz_file(KALLSYMS, strlen(KALLSYMS)),
	    out = fuzz_file("", 0);
	char *own = realpath("/proc/self/exe", NULL),
	     *symfs = memory_format("%s/../build/workloads", dirname(own));
	char *kallsyms = memory_format("/proc/self/fd/%d", kallsyms_fd);
	struct import_request request = {
		.fd = fd,
		.name = "input",
		.symfs = symfs,
		.kallsyms = kallsyms,
		.named_only = size % 16 == 1,
	};
	struct counter counter = { 0 };
	struct error err = { 0 };

	stage_init(&counter.stage, writer_new(out, "output"), count_event);
	if (import_run(&request, &counter.stage.sink, &err))
		fuzz_require(*err.text);
	else
		fuzz_require(count_recorded(out) == counter.count);
	sink_free(counter.stage.next);
	free(kallsyms);
	free(symfs);
	free(own);
	close(out);
	close(kallsyms_fd);
	close(fd);
	return 0;
}
