#pragma once

#include "analyze/traffic/traffic.h"

/* Give it each event once its timeline has had it, and finish it after that one. */
void traffic_add(struct socket_traffic *traffic, const struct event *event);
void traffic_finish(struct socket_traffic *traffic);
void traffic_free(struct socket_traffic *traffic);
