# pt-subject and pt-second are linked for the same address. Frame pointers serve the tests of import.
PROGRAMS += $(addprefix $(OUT)/,$(if $(X86),pt-stepper pt-subject pt-second libpt-subject.so) pt-busy)

$(OUT)/pt-stepper: pt/stepper.c
	$(CC) $(CFLAGS) -o $@ $<

$(OUT)/libpt-subject.so: pt/library.c pt/library.h
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<

$(OUT)/pt-subject: pt/subject.c pt/library.h $(OUT)/libpt-subject.so
	$(CC) $(CFLAGS) -no-pie -o $@ $< -L$(OUT) -lpt-subject -Wl,-rpath,'$$ORIGIN'

$(OUT)/pt-second: pt/second.c
	$(CC) $(CFLAGS) -static -nostdlib -fno-stack-protector -o $@ $<

$(OUT)/pt-busy: pt/busy.c
	$(CC) $(CFLAGS) -fno-omit-frame-pointer -fno-optimize-sibling-calls -o $@ $<
