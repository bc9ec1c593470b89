// Prints its pid once it is compiled. After a line of input it spins, then sleeps, at the end of a known chain.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

public class Chain {
	static final ThreadMXBean clock = ManagementFactory.getThreadMXBean();
	static volatile long total;

	static void inner(double spin, double sleep) throws Exception {
		if (spin == 0)
			return;
		for (double until = clock.getCurrentThreadCpuTime() + spin * 1e9; clock.getCurrentThreadCpuTime() < until;)
			for (int i = 0; i < 100000; i++)
				total += i;
		Thread.sleep((long)(sleep * 1000));
	}

	static void middle(double spin, double sleep) throws Exception {
		inner(spin, sleep);
	}

	static void outer(double spin, double sleep) throws Exception {
		middle(spin, sleep);
	}

	public static void main(String[] words) throws Exception {
		for (int i = 0; i < 10000; i++)
			outer(0, 0);
		System.out.println(ProcessHandle.current().pid());
		System.in.read();
		outer(Double.parseDouble(words[0]), Double.parseDouble(words[1]));
	}
}
