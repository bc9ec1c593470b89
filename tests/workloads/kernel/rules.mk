PROGRAMS += $(OUT)/provoke $(if $(X86),$(OUT)/provoke32)

$(OUT)/provoke: $(wildcard kernel/*.[ch])
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^)

$(OUT)/provoke32: $(wildcard kernel/*.[ch])
	$(CC) $(CFLAGS) -m32 -idirafter /usr/include/$(shell $(CC) -print-multiarch) -o $@ $(filter %.c,$^)
