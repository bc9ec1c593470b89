// Says when it is warm, and then spins at the end of a known chain of calls until it is killed.
public class Chain {
	static volatile long total;

	static void inner() {
		for (int i = 0; i < 100000; i++)
			total += i;
	}

	static void middle() {
		inner();
	}

	static void outer() {
		middle();
	}

	public static void main(String[] words) {
		outer();
		System.out.println("warm");
		for (;;)
			outer();
	}
}
