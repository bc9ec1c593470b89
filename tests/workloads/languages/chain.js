// Spins, then sleeps, at the end of a known chain of calls.
let total = 0;

// Apart from inner, since V8 has no name for a frame that has just lost its optimized code.
function spin(seconds) {
	const until = process.cpuUsage().user + seconds * 1e6;
	while (process.cpuUsage().user < until)
		for (let i = 0; i < 1e6; i++)
			total = (total + i) | 0;
}

function inner(seconds) {
	spin(seconds);
	Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, process.argv[3] * 1000);
}

function middle(seconds) {
	inner(seconds);
}

function outer(seconds) {
	middle(seconds);
}

outer(Number(process.argv[2]));
