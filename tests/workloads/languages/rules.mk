# Static, so that it runs in an empty root. The tests build the other programs here.
PROGRAMS += $(OUT)/compiler

$(OUT)/compiler: languages/compiler.c stacks/burn.h must.h
	$(CC) $(CFLAGS) -static -o $@ $<
