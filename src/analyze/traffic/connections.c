#include "analyze/traffic/connections.h"

#include <stdlib.h>

/* Where Linux starts to choose ports by default. It prefers even ones for connect, and odd ones for bind. */
#define EPHEMERAL_PORT_MIN 32768
#define SOCKET_NAME_SZ_MAX 512

static bool starts_with(const struct value *text, const char *start)
{
	return text->state == VALUE_SET && text->size >= strlen(start) &&
	       !memcmp(text->bytes, start, strlen(start));
}

/* "127.0.0.1:80" or "[::1]:80". An IPv4 address reads the same whichever family its socket has. */
static struct endpoint parse_endpoint(struct socket_traffic *traffic, const char *text)
{
	static const char mapped[] = "[::ffff:";
	const char *colon = strrchr(text, ':');
	char plain[SOCKET_NAME_SZ_MAX];

	if (!colon)
		return (struct endpoint){ 0 };
	struct endpoint endpoint = { .port = (u16)strtoul(colon + 1, NULL, 10) };
	size_t size = strcspn(text, "]");

	if (!strncmp(text, mapped, strlen(mapped)) && text[size]) {
		*(char *)mempcpy(plain, text + strlen(mapped), size - strlen(mapped)) = '\0';
		memcpy(plain + strlen(plain), text + size + 1, strlen(text + size));
		text = plain;
	}
	endpoint.address = intern_text(&traffic->texts, text);
	return endpoint;
}

/* Copies what stands between a socket name's outer brackets, and returns what follows its arrow, or NULL. */
static char *split_name(char ends[SOCKET_NAME_SZ_MAX], const struct value *name)
{
	const char *bracket = memchr(name->bytes, '[', name->size);
	size_t size = bracket ? name->size - (size_t)(bracket + 1 - name->bytes) : 0;

	ends[0] = '\0';
	if (size && size <= SOCKET_NAME_SZ_MAX)
		*(char *)mempcpy(ends, bracket + 1, size - 1) = '\0';
	char *arrow = memmem(ends, strcspn(ends, ","), "->", 2);

	if (arrow)
		*arrow = '\0';
	return arrow ? arrow + 2 : NULL;
}

static void pair(struct connection *connection, struct connection *other)
{
	if (other && !other->peer && !connection->peer) {
		connection->peer = other;
		other->peer = connection;
	}
}

static u64 ends_key(const struct endpoint *first, const struct endpoint *second)
{
	return hash_mix(hash_mix(0, (uintptr_t)first->address), (uintptr_t)second->address);
}

static void name_tcp(struct socket_traffic *traffic, struct connection *connection, const struct value *name)
{
	char ends[SOCKET_NAME_SZ_MAX];
	const char *remote = split_name(ends, name);

	if (!remote)
		return;
	connection->local = parse_endpoint(traffic, ends);
	connection->remote = parse_endpoint(traffic, remote);
	pair(connection,
	     map_get(&traffic->connection_by_ends, ends_key(&connection->remote, &connection->local)));
	map_put(&traffic->connection_by_ends, ends_key(&connection->local, &connection->remote), connection);
}

/* "12->13,\"/run/socket\"". Only an end that was accepted has the path. */
static void name_unix(struct socket_traffic *traffic, struct connection *connection, const struct value *name)
{
	char ends[SOCKET_NAME_SZ_MAX];
	const char *peer = split_name(ends, name);
	char *path = strchr(peer ? peer : ends, ',');

	if (path) {
		char *kept = path;

		for (const char *at = path + 1; *at; at++)
			if (*at != '"' || at[-1] == '\\')
				*kept++ = *at;
		*kept = '\0';
		connection->local.address = intern_text(&traffic->texts, path);
	}
	map_put(&traffic->connection_by_ends, strtoull(ends, NULL, 10), connection);
	if (peer)
		pair(connection, map_get(&traffic->connection_by_ends, strtoull(peer, NULL, 10)));
}

struct connection *connections_find(struct socket_traffic *traffic, const struct value *fd)
{
	const struct value *name = &fd[FD_SOCKET], *path = &fd[FD_PATH];
	bool is_tcp = starts_with(name, "TCP") || starts_with(name, "MPTCP");

	if ((!is_tcp && !starts_with(name, "UNIX-STREAM")) || path->state != VALUE_SET)
		return NULL;
	u64 key = hash_bytes(0, path->bytes, path->size);
	struct connection *connection = map_get(&traffic->connection_by_path, key);

	if (!connection) {
		connection = arena_new(&traffic->arena, 1, sizeof(*connection));
		connection->is_tcp = is_tcp;
		connection->call = (struct call_name){ .name = "read", .object = "", .action = CALL_READ };
		connection->connect_call =
			(struct call_name){ .name = "connect", .object = "", .action = CALL_CONNECT };
		map_put(&traffic->connection_by_path, key, connection);
		array_push(&traffic->connections, connection);
	}
	/* Its name grows as it is bound and connected, and shrinks again when its peer goes. */
	if (name->size > connection->name_sz && !(is_tcp && connection->remote.address)) {
		connection->name_sz = name->size;
		connection->connect_call.object = connection->call.object =
			arena_copy(&traffic->arena, name->bytes, name->size);
		if (is_tcp)
			name_tcp(traffic, connection, name);
		else
			name_unix(traffic, connection, name);
	}
	return connection;
}

void connections_add_listener(struct socket_traffic *traffic, const struct value *fd)
{
	char ends[SOCKET_NAME_SZ_MAX];

	if (starts_with(&fd[FD_SOCKET], "TCP") && !split_name(ends, &fd[FD_SOCKET]))
		map_put_number(&traffic->listening_ports, parse_endpoint(traffic, ends).port, true);
}

static enum connection_side other_side(enum connection_side side)
{
	return side == SIDE_ASKS ? SIDE_ANSWERS : SIDE_ASKS;
}

/* `users` counts the connections that have each address, as their own and as their peer's. */
static void choose_tcp_side(const struct socket_traffic *traffic, struct connection *connection,
			    const struct map *users)
{
	u16 local = connection->local.port, remote = connection->remote.port;
	u64 local_users = map_get_number(users, (uintptr_t)connection->local.address);
	u64 remote_users = map_get_number(users, (uintptr_t)connection->remote.address);
	bool answers = local < remote;

	if (map_get_number(&traffic->listening_ports, local)) {
		connection->side = SIDE_ANSWERS;
		return;
	}
	if (local_users != remote_users)
		answers = local_users > remote_users;
	else if (MIN(local, remote) >= EPHEMERAL_PORT_MIN && local % 2 != remote % 2)
		answers = local % 2;
	connection->side = answers ? SIDE_ANSWERS : SIDE_ASKS;
	connection->side_inferred = true;
}

static void choose_unix_side(struct connection *connection)
{
	const struct connection *peer = connection->peer;

	if (connection->local.address) {
		connection->side = SIDE_ANSWERS;
	} else if (peer && peer->local.address) {
		connection->side = SIDE_ASKS;
	} else {
		/* Of a pair, the end that spoke first. */
		bool was_asked = peer && connection->transfers.count &&
				 connection->transfers.items[0]->kind == TRANSFER_READ;

		connection->side = was_asked ? SIDE_ANSWERS : SIDE_ASKS;
		connection->side_inferred = true;
	}
}

static void count_user(struct map *users, const struct endpoint *endpoint)
{
	u64 key = (uintptr_t)endpoint->address;

	map_put_number(users, key, map_get_number(users, key) + 1);
}

void connections_choose_sides(struct socket_traffic *traffic)
{
	struct map users = { 0 };

	for (size_t i = 0; i < traffic->connections.count; i++) {
		count_user(&users, &traffic->connections.items[i]->local);
		count_user(&users, &traffic->connections.items[i]->remote);
	}
	for (size_t i = 0; i < traffic->connections.count; i++) {
		struct connection *connection = traffic->connections.items[i];
		const struct connection *peer = connection->peer;

		if (!connection->is_tcp && peer)
			connection->remote = peer->local;
		if (connection->side)
			continue;
		if (peer && peer->side) {
			connection->side = other_side(peer->side);
			connection->side_inferred = peer->side_inferred;
		} else if (connection->is_tcp) {
			choose_tcp_side(traffic, connection, &users);
		} else {
			choose_unix_side(connection);
		}
	}
	map_free(&users, NULL);
}
