# Static, so that it runs in an empty root. As a rule the tests build the other programs here.
PROGRAMS += $(OUT)/compiler

$(OUT)/compiler: languages/compiler.c stacks/burn.h stacks/caller.h must.h
	$(CC) $(CFLAGS) -static -o $@ $<

# But a guest for arm64 is too slow for that. The names are those of languages.py.
ifeq ($(X86),)
PROGRAMS += $(OUT)/chain-go-1-19 $(OUT)/switches-1-19 $(OUT)/Chain.class
LANGUAGES_GO := GOARCH=arm64 GOCACHE=$(abspath ../../build/tools/go-cache) CC=$(CC) go build -buildvcs=false

$(OUT)/chain-go-1-19: languages/chain.go
	cd languages && CGO_ENABLED=0 $(LANGUAGES_GO) -o $(abspath $@) chain.go

$(OUT)/switches-1-19: $(wildcard languages/switches/*)
	cd languages/switches && CGO_ENABLED=1 $(LANGUAGES_GO) -o $(abspath $@)

$(OUT)/Chain.class: languages/Chain.java
	javac --release 11 -d $(OUT) $<
endif
