// Works at the end of a known chain of calls, through collections and a deoptimization, and then sleeps there.
// With a third argument it waits for input once it is warm, and again after the sleep.
const fs = require("fs");
const [spin, sleep] = process.argv.slice(2, 4).map(Number);
const waitsForInput = process.argv.length > 4;
let step = { size: 1 }, total = 0, kept;

function pause() {
	fs.writeSync(1, "\n");
	fs.readSync(0, Buffer.alloc(1));
}

function inner(rounds) {
	if (!rounds) {
		void new Error().stack; // It makes V8 work out the lines of this stack's functions.
		Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, sleep * 1000); // at: sleep
		if (waitsForInput) pause();
	}
	for (let i = 0; i < rounds; i++) {
		kept = [i, total];
		total = (total + step.size) | 0;
	}
}

class Größe {
	middle(rounds) {
		inner(rounds); // at: middle
	}
}

function outer(rounds) {
	const young = () => new Größe().middle(rounds); // at: young
	young(); // at: outer
}

function work(seconds) {
	for (const until = process.cpuUsage().user + seconds * 1e6; process.cpuUsage().user < until; )
		for (let i = 0; i < 50; i++) outer(20000);
}

if (waitsForInput) {
	work(spin);
	pause();
}
work(spin / 2);
step = { unit: "", size: 1.5 };
work(spin / 2);
outer(0); // at: top
