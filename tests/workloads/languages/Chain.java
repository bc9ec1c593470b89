// Works at the end of a known chain of calls, through collections and a deoptimization, and then sleeps there.
// With a third argument it goes through that JNI library. With a fourth it waits for input there, and again
// after the sleep.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

public class Chain {
	static class Step {
		long take(long number) {
			return number * 31 + 7;
		}
	}

	// Loading it invalidates all code that was compiled for a single kind of step.
	static class Leap extends Step {
		@Override
		long take(long number) {
			return number * 37 + 11;
		}
	}

	static final ThreadMXBean clock = ManagementFactory.getThreadMXBean();
	static Step step = new Step();
	static long[] kept;
	static long total;
	static double spin, sleep;
	static boolean waitsForInput;

	static void pause() throws Exception {
		System.out.println(ProcessHandle.current().pid());
		System.in.read();
	}

	static void inner(int rounds) throws Exception {
		if (rounds == 0) {
			Thread.sleep((long)(sleep * 1000));
			if (waitsForInput)
				pause();
		}
		for (long i = 0; i < rounds; i++) {
			kept = new long[8];
			total = step.take(total);
		}
	}

	static void middle(int rounds) throws Exception {
		inner(rounds);
	}

	static void outer(int rounds) throws Exception {
		middle(rounds);
	}

	static void work(double seconds) throws Exception {
		for (double until = clock.getCurrentThreadCpuTime() + seconds * 1e9; clock.getCurrentThreadCpuTime() < until;)
			for (int i = 0; i < 20; i++)
				outer(5000);
	}

	static void run() throws Exception {
		if (waitsForInput) {
			work(spin);
			pause();
		}
		work(spin / 2);
		step = (Step)Class.forName("Chain$Leap").getDeclaredConstructor().newInstance();
		System.gc();
		work(spin / 2);
		outer(0);
	}

	static native void throughC();

	public static void main(String[] words) throws Exception {
		spin = Double.parseDouble(words[0]);
		sleep = Double.parseDouble(words[1]);
		waitsForInput = words.length > 3;
		if (words.length > 2) {
			System.load(words[2]);
			throughC();
		} else {
			run();
		}
	}
}
