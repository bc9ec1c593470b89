// Loads one class after another, so that each takes the place of earlier ones. Each looks for a file that bears
// its number, both before and after it is compiled. The last looks once more, when all is calm.
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

public class Churn extends ClassLoader {
	public static class made00000 implements Consumer<File> {
		public void accept(File file) {
			file.exists();
		}
	}

	static class Nothing extends File {
		Nothing() {
			super("");
		}

		@Override
		public boolean exists() {
			return false;
		}
	}

	@SuppressWarnings("unchecked")
	public static void main(String[] words) throws Exception {
		String model = new String(Churn.class.getResourceAsStream("Churn$made00000.class").readAllBytes(),
					  StandardCharsets.ISO_8859_1);

		for (int number = 10000, end = number + Integer.parseInt(words[0]); number < end; number++) {
			byte[] bytes = model.replace("made00000", "made" + number).getBytes(StandardCharsets.ISO_8859_1);
			var made = (Consumer<File>)new Churn().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
			File file = new File("/absent/" + number), nothing = new Nothing();

			made.accept(file);
			for (int i = 0; i < 1000; i++)
				made.accept(nothing);
			made.accept(file);
			if (number % 10 == 0)
				System.gc();
			if (number + 1 == end) {
				Thread.sleep(1200);
				made.accept(file);
				Thread.sleep(200);
			}
		}
	}
}
