PROGRAMS += $(OUT)/service $(OUT)/service-no-id $(OUT)/spawn

$(OUT)/service $(OUT)/spawn: $(OUT)/%: agent/%.c
	$(CC) $(CFLAGS) -o $@ $<

$(OUT)/service-no-id: agent/service.c
	$(CC) $(CFLAGS) -Wl,--build-id=none -o $@ $<
