PROGRAMS += $(if $(X86),$(OUT)/floor $(OUT)/floor.bpf.o $(OUT)/sketch.bpf.o)

$(OUT)/floor: floor/floor.c
	$(CC) $(CFLAGS) -o $@ $< -lbpf

$(OUT)/%.bpf.o: floor/%.bpf.c
	clang -O2 -g -target bpf -idirafter /usr/include/$(shell $(CC) -print-multiarch) -c -o $@ $<
