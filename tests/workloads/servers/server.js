// A server that is slow as its paths say, and prints its port.
//
//     node --expose-gc server.js UPSTREAM_PORT
const crypto = require("node:crypto");
const http = require("node:http");

const MS = 400;
const agent = new http.Agent({ keepAlive: true });
const heap = Array.from({ length: 500000 }, (_, index) => ({ index }));

function repeat(work) {
	for (const end = Date.now() + MS; Date.now() < end; ) work();
}

function hog() {
	repeat(() => heap.length);
}

function ask(path, done) {
	http.get({ host: "127.0.0.1", port: process.argv[2], path, agent }, (answer) => answer.resume().on("end", done));
}

const paths = {
	"/hog": (done) => done(hog()),
	"/collect": (done) => done(repeat(globalThis.gc)),
	"/hash": (done) => crypto.pbkdf2("password", "salt", 600000, 64, "sha512", () => done()),
	"/random": (done) => crypto.randomBytes(8, () => done()),
};

const server = http.createServer((request, response) => {
	const work = paths[request.url] ?? ((done) => ask(request.url, done));
	work(() => response.end("ok"));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
