/* Tells connections apart, pairs their ends, and finds which end answers. */
#pragma once

#include "analyze/traffic/traffic.h"

/* `fd` is the members of a FIELD_FD. NULL unless it is a TCP or Unix stream socket that does not listen. */
struct connection *connections_find(struct socket_traffic *traffic, const struct value *fd);
/* Notes the port of the socket that a connection was accepted from. */
void connections_add_listener(struct socket_traffic *traffic, const struct value *fd);
/* For the connections whose opening was not recorded. */
void connections_choose_sides(struct socket_traffic *traffic);
