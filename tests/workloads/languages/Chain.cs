// Spins, then sleeps, at the end of a known chain of calls.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

class Chain {
	static long total;

	[MethodImpl(MethodImplOptions.NoInlining)]
	static void inner(double seconds) {
		var until = Environment.CpuUsage.UserTime + TimeSpan.FromSeconds(seconds);
		while (Environment.CpuUsage.UserTime < until)
			for (int i = 0; i < 1000000; i++)
				total += i;
		Thread.Sleep(TimeSpan.FromSeconds(double.Parse(Environment.GetCommandLineArgs()[2])));
	}

	static void middle(double seconds) => inner(seconds);

	static void outer(double seconds) => middle(seconds);

	static void Main(string[] words) => outer(double.Parse(words[0]));
}
