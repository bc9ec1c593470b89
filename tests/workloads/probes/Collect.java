import java.lang.management.ManagementFactory;

/** Collects garbage, and prints how many collections the JVM itself has counted. */
public class Collect {
	public static void main(String[] arguments) {
		for (int i = 0; i < 7; i++)
			System.gc();
		long count = 0;
		for (var collector : ManagementFactory.getGarbageCollectorMXBeans())
			count += collector.getCollectionCount();
		System.out.println(count);
	}
}
