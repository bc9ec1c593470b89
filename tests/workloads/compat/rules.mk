PROGRAMS += $(OUT)/$(if $(X86),structures32,arm32)

$(OUT)/arm32: compat/arm32.c every_call.h
	clang --target=armv7-linux-gnueabi -marm -O2 -Wall -Werror -ffreestanding -fno-pic -c -o $@.o $<
	ld -m armelf_linux_eabi -z max-page-size=65536 -o $@ $@.o

$(OUT)/structures32: structures.c must.h
	$(CC) $(CFLAGS) -m32 -o $@ $<
