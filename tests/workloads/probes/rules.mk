PROBES := $(addprefix $(OUT)/,libgc.so probe-host probe-operands probe-operands-fixed probe-operands-clang \
	probe-calls probe-calls-bare probe-calls-clang probe-throw probe-kernel probe-orders probe-moves)
PROGRAMS += $(PROBES) $(if $(X86),,$(OUT)/probe-calls-guarded)
SHAPES := probes/shapes_$(if $(X86),x86,arm64).S
PROTECTED := $(if $(X86),-fcf-protection,-mbranch-protection=standard)

$(OUT)/libgc.so: probes/gc.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<
$(OUT)/probe-host: probes/host.c
	$(CC) $(CFLAGS) -Wl,-rpath,'$$ORIGIN' -o $@ $<
$(OUT)/probe-operands: probes/operands.c
	$(CC) $(CFLAGS) -o $@ $<
$(OUT)/probe-operands-fixed: probes/operands.c
	$(CC) $(CFLAGS) -fno-pie -no-pie -o $@ $<
$(OUT)/probe-operands-clang: probes/operands.c
	clang $(CFLAGS) -o $@ $<
$(OUT)/probe-calls: probes/calls.c $(SHAPES)
	$(CC) $(CFLAGS) $(PROTECTED) -o $@ $^
$(OUT)/probe-calls-bare: probes/calls.c $(SHAPES)
	$(CC) $(CFLAGS) -fno-pie -no-pie -rdynamic -s -o $@ $^
$(OUT)/probe-calls-clang: probes/calls.c $(SHAPES)
	clang $(CFLAGS) -Os -o $@ $^
# It returns by retaa, and its pages are checked for BTI, which the usual start files may not be ready for.
$(OUT)/probe-calls-guarded: probes/calls.c $(SHAPES)
	$(CC) $(CFLAGS) $(PROTECTED) -march=armv8.5-a -nostartfiles -DOWN_START -o $@ $^
$(OUT)/probe-throw: probes/throw.cc
	$(CXX) $(CFLAGS) -o $@ $<
$(OUT)/probe-kernel: probes/kernel.c
	$(CC) $(CFLAGS) -o $@ $<
$(OUT)/probe-orders: probes/orders.c
	$(CC) $(CFLAGS) -o $@ $<
$(OUT)/probe-moves: probes/moves.c
	$(CC) $(CFLAGS) -o $@ $<
