# Spins, then sleeps, at the end of a known chain of calls. Each `at:` names the frame that is on its line.
use strict;
use List::Util 'first';

sub inner {
	select(undef, undef, undef, $ARGV[1]) if $_ eq 'sleep'; # at: sleep
	my $until = (times)[0] + $ARGV[0];
	while ($_ eq 'spin' && (times)[0] < $until) { # at: clock
		for (my $i = 0; $i < 20000; $i++) { } # at: spin
	}
	return 0;
}

sub Shape::middle {
	return &first(\&inner, 'spin', 'sleep'); # at: middle
}

sub outer {
	eval {
		Shape::middle(); # at: outer
	};
}

outer(); # at: top
