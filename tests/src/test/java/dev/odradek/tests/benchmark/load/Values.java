package dev.odradek.tests.benchmark.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;

/** Record values: seeded text of made-up words, which codecs shrink about as they do prose or logs. */
public final class Values {
    /** Far more than a batch holds, so that no codec finds whole values repeated. */
    private static final int DISTINCT_BYTES = 1 << 20;

    private static final int WORDS = 1_000;

    private Values() {}

    public static byte[][] ofSize(int bytes) {
        var random = new Random(1);
        String[] words = Stream.generate(() -> word(random)).limit(WORDS).toArray(String[]::new);
        byte[][] values = new byte[Math.min(DISTINCT_BYTES / bytes + 1, 4_096)][];
        Arrays.setAll(values, index -> {
            var text = new StringBuilder();
            while (text.length() < bytes) {
                text.append(words[random.nextInt(WORDS)]).append(' ');
            }
            return text.substring(0, bytes).getBytes(US_ASCII);
        });
        return values;
    }

    private static String word(Random random) {
        return new String(random.ints(12, 'a', 'z' + 1).toArray(), 0, 2 + random.nextInt(10));
    }
}
