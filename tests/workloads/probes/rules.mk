PROBES := $(addprefix $(OUT)/,libgc.so probe-host probe-operands probe-operands-fixed probe-operands-clang \
	probe-calls probe-calls-bare probe-calls-clang probe-throw probe-kernel probe-orders probe-moves)
PROGRAMS += $(PROBES)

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
$(OUT)/probe-calls: probes/calls.c probes/shapes.S
	$(CC) $(CFLAGS) -fcf-protection -o $@ $^
$(OUT)/probe-calls-bare: probes/calls.c probes/shapes.S
	$(CC) $(CFLAGS) -fno-pie -no-pie -rdynamic -s -o $@ $^
$(OUT)/probe-calls-clang: probes/calls.c probes/shapes.S
	clang $(CFLAGS) -Os -o $@ $^
$(OUT)/probe-throw: probes/throw.cc
	$(CXX) $(CFLAGS) -o $@ $<
$(OUT)/probe-kernel: probes/kernel.c
	$(CC) $(CFLAGS) -o $@ $<
$(OUT)/probe-orders: probes/orders.c
	$(CC) $(CFLAGS) -o $@ $<
$(OUT)/probe-moves: probes/moves.c
	$(CC) $(CFLAGS) -o $@ $<
