package dev.odradek.tools.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LineInputTest {
    private static final String TOO_LONG = "<too long>";

    @Test
    void endsALineAtLfOrCrlfAndKeepsEveryOtherByte() throws IOException {
        assertThat(read("a\r\n\n\r\nb\rc\n\u00ff\0 \nlast", 100, new Random(1), 3))
                .containsExactly("a", "", "", "b\rc", "\u00ff\0 ", "last");
        assertThat(read("", 100, new Random(1), 3)).isEmpty();
    }

    @Test
    void findsTheSameLinesHoweverTheInputArrives() throws IOException {
        Random random = new Random(7);
        for (int round = 0; round < 200; round++) {
            int limit = 1 + random.nextInt(round % 10 == 0 ? 200_000 : 20);
            StringBuilder text = new StringBuilder();
            List<String> expected = new ArrayList<>();
            for (int remaining = 10; remaining > 0; remaining--) {
                String line = String.valueOf((char) ('a' + remaining)).repeat(1 + random.nextInt(2 * limit));
                text.append(line).append(List.of("\n", "\r\n", "").get(random.nextInt(remaining == 1 ? 3 : 2)));
                expected.add(line.length() > limit ? TOO_LONG : line);
            }

            assertThat(read(text.toString(), limit, random, limit))
                    .as("round %d", round)
                    .isEqualTo(expected);
        }
    }

    private static List<String> read(String text, int limit, Random random, int maxPieceBytes) throws IOException {
        InputStream pieces = new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + random.nextInt(maxPieceBytes)));
            }
        };
        LineInput input = new LineInput(pieces, limit);
        List<String> lines = new ArrayList<>();
        while (true) {
            try {
                byte[] line = input.next();
                if (line == null) {
                    return lines;
                }
                lines.add(new String(line, ISO_8859_1));
            } catch (LineInput.LineTooLongException e) {
                lines.add(TOO_LONG);
            }
        }
    }
}
