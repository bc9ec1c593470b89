PROGRAMS += $(OUT)/floor $(OUT)/floor.bpf.o

$(OUT)/floor: floor/floor.c
	$(CC) $(CFLAGS) -o $@ $< -lbpf

$(OUT)/floor.bpf.o: floor/floor.bpf.c
	clang -O2 -g -target bpf -idirafter /usr/include/$(shell $(CC) -print-multiarch) -c -o $@ $<
