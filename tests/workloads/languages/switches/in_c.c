/* The C side of main.go. */
long countInGo(long rounds);

long count_in_c(long rounds)
{
	volatile long total = 0;

	for (long i = 0; i < rounds; i++)
		total += i;
	return total;
}

long call_go(long rounds)
{
	return countInGo(rounds) + 1;
}
