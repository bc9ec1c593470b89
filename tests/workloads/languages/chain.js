// Spins, then sleeps, at the end of a known chain of calls.
let total = 0;

function inner(seconds) {
	const until = process.cpuUsage().user + seconds * 1e6;
	while (process.cpuUsage().user < until)
		for (let i = 0; i < 1e6; i++)
			total = (total + i) | 0;
	Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
}

function middle(seconds) {
	inner(seconds);
}

function outer(seconds) {
	middle(seconds);
}

outer(Number(process.argv[2]));
