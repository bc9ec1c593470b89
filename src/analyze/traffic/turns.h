/* Cuts each connection into requests, and finds the connections where that cannot be done. */
#pragma once

#include "analyze/traffic/traffic.h"

/* Each connection must have its side and its transfers. */
void turns_find(struct socket_traffic *traffic);
