package dev.odradek.tests.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.OwnTool;
import dev.odradek.tests.harness.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Compares how long each server's own console producer, and then its console consumer, takes over a file of lines. */
record ConsoleRow(String name, int lines) implements Row {
    private static final Unit TIME = new Unit("s", false);
    private static final int PARTITIONS = 6;
    private static final int LINE_LENGTH = 100;
    private static final int FIRST_NUMBER = 100_000_000;
    private static final int NUMBER_LENGTH = String.valueOf(FIRST_NUMBER).length();

    @Override
    public List<Figure> measure(Trial trial) {
        Path folder = Folders.temporary();
        Path file = Folders.write(folder.resolve("lines.txt"), numberedLines((int) trial.scaled(lines)));
        // The first run reads the jars from disk, and has the brokers create their topic of offsets.
        roundTrip(trial, Folders.write(folder.resolve("few.txt"), numberedLines(PARTITIONS)), PARTITIONS);
        List<Figure> figures = new ArrayList<>();
        for (int sample = 0; sample < trial.samples(); sample++) {
            figures.addAll(roundTrip(trial, file, trial.scaled(lines)));
        }
        Folders.delete(folder);
        return figures;
    }

    private List<Figure> roundTrip(Trial trial, Path file, long count) {
        return trial.onNewTopic(PARTITIONS, Map.of(), topic -> {
            Program producer = OwnTool.CONSOLE_PRODUCER
                    .of(trial.server(), trial.threeBrokers())
                    .args("--topic", topic)
                    .reading(file);
            Program consumer = OwnTool.CONSOLE_CONSUMER
                    .of(trial.server(), trial.threeBrokers())
                    .args("--topic", topic, "--from-beginning", "--max-messages", count);
            long startNs = System.nanoTime();
            producer.run().assertSucceeded();
            long producedNs = System.nanoTime();
            Outcome consumed = consumer.run();
            long consumedNs = System.nanoTime();
            assertSameLines(consumed.assertSucceeded().stdoutBytes(), Folders.read(file));
            Folders.write(consumed.stdoutFile(), List.of()); // Frees the disk.
            return List.of(
                    new Figure(name + "-produce", TIME, trial.server(), (producedNs - startNs) / 1e9),
                    new Figure(name + "-consume", TIME, trial.server(), (consumedNs - producedNs) / 1e9));
        });
    }

    /** Partitions mix the lines, so each is compared with the one that its number names. */
    private static void assertSameLines(byte[] printed, byte[] sent) {
        assertThat(printed.length).as("bytes printed").isEqualTo(sent.length);
        int step = LINE_LENGTH + 1;
        BitSet seen = new BitSet();
        for (int at = 0; at < printed.length; at += step) {
            int line = Integer.parseInt(new String(printed, at, NUMBER_LENGTH, UTF_8)) - FIRST_NUMBER;
            if (Arrays.equals(printed, at, at + step, sent, line * step, (line + 1) * step)) {
                seen.set(line);
            }
        }
        assertThat(seen.cardinality()).as("lines that came back unchanged").isEqualTo(sent.length / step);
    }

    /** Each has its number and then letters. */
    private static List<String> numberedLines(int count) {
        Random random = new Random(1);
        char[] letters = new char[LINE_LENGTH - NUMBER_LENGTH];
        return IntStream.range(0, count)
                .mapToObj(line -> {
                    for (int i = 0; i < letters.length; i++) {
                        letters[i] = (char) ('a' + random.nextInt(26));
                    }
                    return (FIRST_NUMBER + line) + new String(letters);
                })
                .toList();
    }
}
