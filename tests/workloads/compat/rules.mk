PROGRAMS += $(if $(X86),$(OUT)/structures32)

$(OUT)/structures32: structures.c must.h
	$(CC) $(CFLAGS) -m32 -o $@ $<
