// Makes one function after another, so that each takes the place of earlier ones. Each looks for a file that
// bears its number, both before and after it is optimized. The last looks once more, when all is calm.
const fs = require("fs");
const end = 10000 + Number(process.argv[2]);
const rest = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

for (let number = 10000; number < end; number++) {
	const made = new Function("fs", `return function made${number}(looks) {
		if (looks) fs.existsSync("/absent/${number}");
		return looks;
	}`)(fs);
	%PrepareFunctionForOptimization(made);
	made(true);
	made(false);
	%OptimizeFunctionOnNextCall(made);
	made(true);
	if (number % 10 == 0) gc();
	if (number + 1 == end) {
		rest(1200);
		made(true);
		rest(200);
	}
}
