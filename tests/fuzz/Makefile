# Links each fuzz_NAME.c with ktape's code as clang built it in $(OUT). fuzzing.py sets that directory up.
OUT := ../../build-fuzz
CFLAGS := -std=gnu11 -D_GNU_SOURCE -O1 -gline-tables-only -Wall -Werror -I../../src -I$(OUT) \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
LINKED := $(shell ninja -C $(OUT) -t commands -s ktape)

$(OUT)/fuzz_%: fuzz_%.c $(wildcard *.h) $(OUT)/exact_arena.o $(OUT)/libcore.a
	clang $(CFLAGS) -o $@ $(filter %.c %.o,$^) $(filter %.a,$^) $(filter -l% %.so,$(LINKED)) $(WRAPS)

REPLAY := ../replay/fake_kernel.c ../replay/idle_kernel.c
$(OUT)/fuzz_rings: $(REPLAY) ../replay/dump.h
$(OUT)/fuzz_rings: WRAPS := $(shell ../replay/wraps $(REPLAY))
$(OUT)/fuzz_recording: twist_events.c
$(OUT)/fuzz_dwarf $(OUT)/fuzz_unwind $(OUT)/fuzz_usdt: twist_sections.c

$(OUT)/exact_arena.o: exact_arena.c ../../src/base/arena.h
	clang $(CFLAGS) -fno-sanitize=fuzzer -c -o $@ $<
