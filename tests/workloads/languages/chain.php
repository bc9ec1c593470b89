<?php
// Spins, then sleeps, at the end of a known chain of calls. Each `at:` names the frame that is on its line.
function used() {
	$usage = getrusage();
	return $usage['ru_utime.tv_sec'] + $usage['ru_utime.tv_usec'] / 1e6;
}

function inner($item) {
	if ($item == 'sleep')
		usleep(50000); // at: sleep
	$until = used() + $GLOBALS['argv'][1];
	while ($item == 'spin' && used() < $until) {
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
