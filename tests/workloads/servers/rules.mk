PROGRAMS += $(OUT)/go_server $(OUT)/Server.class

$(OUT)/go_server: servers/server.go
	CGO_ENABLED=0 GOCACHE=$(abspath $(OUT))/go-cache go build -o $@ $<

$(OUT)/Server.class: servers/Server.java
	javac -d $(OUT) $<
