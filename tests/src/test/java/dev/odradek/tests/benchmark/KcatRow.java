package dev.odradek.tests.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.benchmark.load.Values;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A file of lines through kcat and back, timed as whole processes. */
record KcatRow(String name) implements Row {
    private static final Unit PRODUCE = new Unit("s to produce", false);
    private static final Unit CONSUME = new Unit("s to consume", false);
    private static final int LINES = 1_000_000;

    /** On its defaults, librdkafka sleeps for a second whenever it has fetched 100,000 records ahead. */
    private static final List<String> NO_PAUSES =
            List.of("-X", "queued.min.messages=" + 2 * LINES, "-X", "queued.max.messages.kbytes=1000000");

    @Override
    public List<Figure> measure(Trial trial) {
        byte[][] values = Values.ofSize(100);
        int lines = (int) trial.scaled(LINES);
        Path folder = Folders.temporary();
        try {
            Path file = Folders.write(
                    folder.resolve("lines"),
                    IntStream.range(0, lines)
                            .mapToObj(line -> new String(values[line % values.length], US_ASCII))
                            .toList());
            List<Figure> figures = new ArrayList<>();
            for (int sample = 0; sample < trial.samples(); sample++) {
                figures.addAll(trial.onNewTopic(6, Map.of(), topic -> thereAndBack(trial, topic, file, lines)));
            }
            return figures;
        } finally {
            Folders.delete(folder);
        }
    }

    private List<Figure> thereAndBack(Trial trial, String topic, Path file, int lines) {
        long startNs = System.nanoTime();
        kcat(trial, topic, "-P", "-X", "enable.idempotence=true", "-l", file);
        long producedNs = System.nanoTime();
        Outcome read = kcat(trial, topic, "-C", "-o", "beginning", "-c", lines, NO_PAUSES);
        long consumedNs = System.nanoTime();
        assertThat(read.stdoutFile()).hasSize(file.toFile().length());
        Folders.delete(read.stdoutFile());
        return List.of(
                new Figure(name, PRODUCE, trial.server(), (producedNs - startNs) / 1e9),
                new Figure(name, CONSUME, trial.server(), (consumedNs - producedNs) / 1e9));
    }

    private static Outcome kcat(Trial trial, String topic, Object... arguments) {
        return new Program("kcat", "kcat", "-q", "-b", trial.threeBrokers().bootstrapServers(), "-t", topic)
                .args(arguments)
                .run()
                .assertSucceeded();
    }
}
