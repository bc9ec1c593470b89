// Works at the end of a known chain of calls, through collections and changes of tier, and then sleeps there.
// With a third argument it waits for input once it is warm, and again after the sleep, where it also writes its
// own stack trace to that file.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

class Chain {
	static long[] kept;
	static double spin, sleep;
	static string traceFile;

	[DllImport("libc")]
	static extern long clock();

	static void pause() {
		Console.WriteLine();
		Console.OpenStandardInput().ReadByte();
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	static int inner(int rounds) {
		if (rounds == 0) {
			Thread.Sleep((int)(sleep * 1000));
			if (traceFile != null) {
				foreach (var frame in new StackTrace().GetFrames())
					File.AppendAllText(traceFile, $"{frame.GetMethod().DeclaringType.Name} {frame.GetMethod().Name}\n");
				pause();
			}
		}
		for (int i = 0; i < rounds; i++)
			kept = new long[8];
		return rounds;
	}

	class Nested<T> {
		[MethodImpl(MethodImplOptions.NoInlining)]
		public static int middle(int rounds) => inner(rounds) + 1;
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	static int outer(int rounds) => Nested<string>.middle(rounds) + 1;

	[MethodImpl(MethodImplOptions.NoInlining)]
	static void work(double seconds) {
		for (double until = clock() + seconds * 1e6; clock() < until;)
			for (int i = 0; i < 10; i++)
				outer(20000);
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	static void run(string unused) {
		if (traceFile != null) {
			work(spin);
			pause();
		}
		work(spin);
		outer(0);
	}

	static void Main(string[] words) {
		(spin, sleep, traceFile) = (double.Parse(words[0]), double.Parse(words[1]), words.Length > 2 ? words[2] : null);
		// That goes through the framework's code, which was compiled ahead of time.
		new List<string> { "" }.ForEach(run);
	}
}
