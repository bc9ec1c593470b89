# The programs that the tests trace. NAME.c becomes build/workloads/NAME. A subject that needs more keeps
# its sources in a directory here, with a rules.mk that adds to PROGRAMS.
OUT := ../../build/workloads
CFLAGS := -O2 -g -Wall -Werror -D_GNU_SOURCE -pthread
# Empty on other processors.
X86 := $(filter x86_64-%,$(shell $(CC) -dumpmachine))
PROGRAMS := $(patsubst %.c,$(OUT)/%,$(wildcard *.c))

all:
include $(wildcard */rules.mk)
all: $(PROGRAMS)
$(PROGRAMS): | $(OUT)

$(OUT):
	mkdir -p $@

$(OUT)/%: %.c $(wildcard *.h)
	$(CC) $(CFLAGS) -o $@ $<
