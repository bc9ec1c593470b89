<?php
// Spins, then sleeps, at the end of a known chain of calls. Each `at:` names the frame that is on its line.
function used() {
	$usage = getrusage();
	return $usage['ru_utime.tv_sec'] + $usage['ru_utime.tv_usec'] / 1e6;
}

function inner($item) {
	if ($item == 'sleep')
		usleep((int)($GLOBALS['argv'][2] * 1e6)); // at: sleep
	$until = used() + $GLOBALS['argv'][1];
	while ($item == 'spin' && used() < $until) { // at: clock
		for ($i = 0; $i < 200000; $i++); // at: spin
	}
}

class Shape {
	function middle() {
		return array_map('inner', ['spin', 'sleep']); // at: middle
	}
}

function outer() {
	(new Shape)->middle(); // at: outer
}

outer(); // at: top
