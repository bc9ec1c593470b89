"""A collector on loopback, built on OpenTelemetry's generated stubs.

    otlp_receiver.py DIRECTORY [PORTS]

scripts/install-otlp-stubs has its Python. DIRECTORY holds server.pem, server.key and client.pem. It prints
its ports as JSON; the lines "stop" and "start" on its input close and reopen those of gRPC. A request's
header `test` names the file in DIRECTORY to which it is added, decoded and with its faults. Its header
`answers` lists the answers to that test's requests; the last repeats.
"""

import collections
import email.utils
import functools
import gzip
import http.server
import itertools
import json
import socket
import ssl
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from google.rpc import error_details_pb2, status_pb2
from opentelemetry.proto.collector.profiles.v1development import profiles_service_pb2 as service
from opentelemetry.proto.collector.profiles.v1development import profiles_service_pb2_grpc as stubs

DIRECTORY = Path(sys.argv[1])
TABLES = ("mapping", "location", "function", "link", "string", "attribute", "stack")
ON_CPU, OFF_CPU = ("samples/count", "cpu/nanoseconds"), ("off_cpu/nanoseconds", "off_cpu/nanoseconds")
LOCK = threading.Lock()
TURNS = collections.defaultdict(itertools.count)


class Decoder:
    """Resolves a request's indices, and holds it to profiles.proto and to what back ends demand beyond that.

    Those are Parca (pkg/normalizer/otel.go), Pyroscope (pkg/ingester/otlp/convert.go), and Elastic's exporter
    in the collector (serializeprofiles).
    """

    def __init__(self, request):
        self.tables = {name: getattr(request.dictionary, f"{name}_table") for name in TABLES}
        self.used = {name: {0} for name in TABLES}
        self.faults = set()
        self.location_at = functools.cache(lambda index: self.location(self.get("location", index)))
        self.profiles = [
            self.profile(resource, scope, profile)
            for resource in request.resource_profiles
            for scope in resource.scope_profiles
            for profile in scope.profiles
        ]
        for name, table in self.tables.items():
            entries = [entry if name == "string" else entry.SerializeToString() for entry in table]
            self.check(entries and not entries[0], f"{name} 0 is not empty")
            self.check(len(set(entries)) == len(entries), f"a {name} is there twice")
            self.check(len(self.used[name]) == len(entries), f"a {name} is not used")
        kinds = {(profile["type"], profile["period"][0]) for profile in self.profiles}
        self.check(kinds in ({ON_CPU}, {OFF_CPU}), "Elastic would refuse samples, or Pyroscope misname them")
        size = request.ByteSize()
        request.DiscardUnknownFields()
        self.check(request.ByteSize() == size, "a field is unknown")

    def check(self, holds, fault):
        if not holds:
            self.faults.add(fault)

    def get(self, name, index):
        self.used[name].add(index)
        return self.tables[name][index]

    def pairs(self, items):
        found = {key: getattr(value, value.WhichOneof("value")) for key, value in items}
        self.check(len(found) == len(items), "a key is there twice")
        return found

    def attributes(self, owner):
        items = [self.get("attribute", index) for index in owner.attribute_indices]
        return self.pairs([(self.get("string", item.key_strindex), item.value) for item in items])

    def value_type(self, kind):
        return f"{self.get('string', kind.type_strindex)}/{self.get('string', kind.unit_strindex)}"

    def line(self, line):
        function = self.get("function", line.function_index)
        return (
            self.get("string", function.name_strindex),
            self.get("string", function.filename_strindex),
            line.line,
        )

    def location(self, location):
        mapping = self.get("mapping", location.mapping_index)
        ids = {
            key.removeprefix("process.executable.build_id."): id
            for key, id in self.attributes(mapping).items()
        }
        self.check(ids or not location.mapping_index, "a mapping has no build id")
        self.check(mapping.memory_start <= location.address <= mapping.memory_limit, "an address is outside")
        return {
            "type": self.attributes(location)["profile.frame.type"],
            "file": self.get("string", mapping.filename_strindex),
            "ids": ids,
            "address": location.address,
            "offset": location.address - mapping.memory_start + mapping.file_offset,
            "lines": [self.line(line) for line in location.lines],
        }

    def sample(self, profile, sample):
        times = list(sample.timestamps_unix_nano)
        self.check(times and len(sample.values) in (0, len(times)), "values and times differ in number")
        self.check(len(sample.values) <= 1, "Pyroscope takes one value in a sample")
        self.check(
            all(0 <= at - profile.time_unix_nano < profile.duration_nano for at in times), "a time is outside"
        )
        locations = self.get("stack", sample.stack_index).location_indices
        stack = [self.location_at(index) for index in locations]
        return {
            "attributes": self.attributes(sample),
            "times": times,
            "values": list(sample.values),
            "stack": stack,
        }

    def profile(self, resource, scope, profile):
        counted = [sample for sample in profile.samples if not sample.values]
        identities = {(sample.stack_index, frozenset(sample.attribute_indices)) for sample in counted}
        self.check(len(identities) == len(counted), "equal samples are not combined")
        self.check(profile.HasField("period_type"), "Parca needs a period's type")
        self.check(profile.period > 0, "Pyroscope passes over the type of a period of 0")
        self.check(len(profile.profile_id) == 16 and any(profile.profile_id), "a profile has no id")
        return {
            "resource": self.pairs([(item.key, item.value) for item in resource.resource.attributes]),
            "scope": scope.scope.name,
            "id": profile.profile_id.hex(),
            "type": self.value_type(profile.sample_type),
            "period": (self.value_type(profile.period_type), profile.period),
            "time": profile.time_unix_nano,
            "duration": profile.duration_nano,
            "samples": [self.sample(profile, sample) for sample in profile.samples],
        }


def take(request, headers, **more):
    """Returns the answer as a word, and what follows a colon in it."""
    test, answers = headers.get("test", "unnamed"), headers.get("answers", "ok").split()
    came, size, decoded = time.monotonic(), request.ByteSize(), Decoder(request)
    with LOCK, (DIRECTORY / f"{test}.jsonl").open("a") as file:
        answer = answers[min(next(TURNS[test]), len(answers) - 1)]
        facts = {"came": came, "size": size, "answer": answer, "headers": headers, **more}
        file.write(
            json.dumps({**facts, "faults": sorted(decoded.faults), "profiles": decoded.profiles}) + "\n"
        )
    word, _, detail = answer.partition(":")
    if word == "slow":
        time.sleep(float(detail))
    return word, detail


def success(word):
    partial = {
        "partial": {"rejected_profiles": 2, "error_message": "too old"},
        "warning": {"error_message": "mind \x1b[2J the gap"},
        "laugh": {"error_message": "ha" * 100},
        "huge": {"error_message": "x" * (5 << 20)},
    }
    return service.ExportProfilesServiceResponse(partial_success=partial.get(word))


class Grpc(stubs.ProfilesServiceServicer):
    def Export(self, request, context):
        word, delay = take(request, dict(context.invocation_metadata()), peer=context.peer())
        if not word.isupper():
            if delay == "gzip":
                context.set_compression(grpc.Compression.Gzip)
            return success(word)
        status = status_pb2.Status(code=grpc.StatusCode[word].value[0])
        status.details.add().Pack(error_details_pb2.BadRequest())
        if delay:
            info = error_details_pb2.RetryInfo()
            info.retry_delay.FromMilliseconds(int(float(delay) * 1000))
            status.details.add().Pack(info)
        context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
        context.abort(grpc.StatusCode[word], "100% déjà vu")


class Http(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        headers = {key.lower(): value for key, value in self.headers.items()}
        body = self.rfile.read(int(headers["content-length"]))
        body = gzip.decompress(body) if headers.get("content-encoding") == "gzip" else body
        request = service.ExportProfilesServiceRequest.FromString(body)
        word, delay = take(request, headers, path=self.path, peer=str(self.client_address))
        if word == "hangup":
            self.close_connection = True
            return
        reply = status_pb2.Status(message="100% déjà vu") if word.isdigit() else success(word)
        body = b"<html>Welcome</html>" if word == "page" else reply.SerializeToString()
        self.send_response(int(word) if word.isdigit() else 200)
        if word.isdigit() and delay:
            date = email.utils.formatdate(time.time() + 4, usegmt=True)
            self.send_header("Retry-After", date if delay == "date" else delay)
        self.send_header("Content-Type", "application/x-protobuf")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *words):
        pass


class HttpServer(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def server_bind(self):
        # The usual one looks the host's name up.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, address)


def start_grpc(ports):
    pair = [((DIRECTORY / "server.key").read_bytes(), (DIRECTORY / "server.pem").read_bytes())]
    mutual = grpc.ssl_server_credentials(pair, (DIRECTORY / "client.pem").read_bytes(), True)
    server = grpc.server(ThreadPoolExecutor(32))
    stubs.add_ProfilesServiceServicer_to_server(Grpc(), server)
    ports["grpc"] = server.add_insecure_port(f"127.0.0.1:{ports['grpc']}")
    for name, credentials in ("grpcs", grpc.ssl_server_credentials(pair)), ("mutual", mutual):
        ports[name] = server.add_secure_port(f"127.0.0.1:{ports[name]}", credentials)
    server.start()
    return server


def start_http(ports, name):
    server = HttpServer(("127.0.0.1", ports[name]), Http)
    ports[name] = server.socket.getsockname()[1]
    if name == "https":
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(DIRECTORY / "server.pem", DIRECTORY / "server.key")
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def main():
    ports = collections.defaultdict(int, json.loads(sys.argv[2]) if sys.argv[2:] else {})
    server = start_grpc(ports)
    start_http(ports, "http")
    start_http(ports, "https")
    print(json.dumps(ports), flush=True)
    for line in sys.stdin:
        server = start_grpc(ports) if line == "start\n" else server.stop(None).wait()
        print(json.dumps(ports), flush=True)


if __name__ == "__main__":
    main()
