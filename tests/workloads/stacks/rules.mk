# One program, built in each way that changes how it is unwound or named.
STACKS_WAYS := shapes shapes-static $(if $(X86),shapes-32,shapes-unsigned) shapes-pointers shapes-debug-frame
# Where the processor can, return addresses are signed.
STACKS_CFLAGS := $(CFLAGS) -fomit-frame-pointer $(if $(X86),,-mbranch-protection=standard)
PROGRAMS += $(addprefix $(OUT)/,$(STACKS_WAYS) shapes-stripped shapes-linked shapes-mini mangled waits herd \
	plugin-one.so plugin-two.so)

$(OUT)/shapes-static: WAY := -static -Wl,--no-warnings
$(OUT)/shapes-32: WAY := -m32
$(OUT)/shapes-unsigned: WAY := -mbranch-protection=none -fno-omit-frame-pointer
$(OUT)/shapes-pointers: WAY := -g0 -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-omit-frame-pointer
$(OUT)/shapes-debug-frame: WAY := -fno-asynchronous-unwind-tables -fno-unwind-tables

$(addprefix $(OUT)/,$(STACKS_WAYS)): stacks/shapes.c stacks/burn.h stacks/caller.h
	$(CC) $(STACKS_CFLAGS) $(WAY) -o $@ $<

$(OUT)/shapes-stripped: $(OUT)/shapes
	strip -o $@ $<

$(OUT)/shapes-linked: $(OUT)/shapes
	objcopy --only-keep-debug --compress-debug-sections $< $@.debug
	objcopy --strip-all --add-gnu-debuglink=$@.debug $< $@

$(OUT)/shapes-mini: $(OUT)/shapes
	objcopy --only-keep-debug $< $@.table
	strip --strip-debug $@.table
	xz -f $@.table
	objcopy --strip-all --add-section .gnu_debugdata=$@.table.xz $< $@

$(OUT)/plugin-%.so: stacks/plugin.c stacks/burn.h
	$(CC) $(STACKS_CFLAGS) -shared -fPIC -DNAME=busy_$* -o $@ $<

$(OUT)/mangled: stacks/mangled.cc stacks/burn.h
	$(CXX) $(STACKS_CFLAGS) -o $@ $<

$(OUT)/waits: stacks/waits.c stacks/burn.h
	$(CC) $(STACKS_CFLAGS) -o $@ $<

$(OUT)/herd: stacks/herd.c
	$(CC) $(STACKS_CFLAGS) -pthread -o $@ $<

PROGRAMS += $(OUT)/phases
$(OUT)/phases: stacks/phases.c stacks/burn.h
	$(CC) $(STACKS_CFLAGS) -o $@ $<
