PROGRAMS += $(if $(X86),,$(OUT)/arm32 $(OUT)/accesses)

$(OUT)/arm32: arm64/arm32.c every_call.h
	clang --target=armv7-linux-gnueabi -marm -O2 -Wall -Werror -ffreestanding -fno-pic -c -o $@.o $<
	ld -m armelf_linux_eabi -z max-page-size=65536 -o $@ $@.o

$(OUT)/accesses: arm64/accesses.c must.h
	$(CC) $(CFLAGS) -o $@ $<
