package dev.odradek.tests.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.benchmark.load.ColdReader;
import dev.odradek.tests.benchmark.load.FixedRate;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The load of {@link FixedRateRow}, without and with a consumer whose records come from the disk. It needs Linux. */
record ColdReaderRow(String name) implements Row {
    private static final Unit WITHOUT = new Unit("p99 ms without it", false);
    private static final Unit WITH = new Unit("p99 ms with it", false);
    private static final Unit RISE = new Unit("p99 with / without", false);
    private static final String DISK_READS = "read_bytes: ";

    @Override
    public List<Figure> measure(Trial trial) {
        try (var old = new OldData(trial, name, 1)) {
            old.fill(ColdReader.WARM_UP_RECORDS + (trial.measuredS() + 1L) * ColdReader.RECORDS_PER_S);
            old.filesOn(old.leader()).forEach(ColdReaderRow::dropFromPageCache);
            long readBefore = bytesFromDisk(old.leader());
            List<Window> windows = FixedRateRow.produce(trial, List.of("--old-topic=" + old.topic()));
            assertThat(windows.stream()
                            .mapToDouble(window -> window.reading(ColdReader.BYTES_READ))
                            .sum())
                    .as("the old bytes consumed, against those that the broker read from the disk")
                    .isPositive()
                    .isLessThan((double) (bytesFromDisk(old.leader()) - readBefore));
            return figures(trial, windows);
        }
    }

    private List<Figure> figures(Trial trial, List<Window> windows) {
        List<Figure> figures = new ArrayList<>();
        for (Window window : windows) {
            double withoutMs = window.reading("p99");
            double withMs = window.reading(FixedRate.BESIDE_READER + "p99");
            figures.add(new Figure(name, WITHOUT, trial.server(), withoutMs));
            figures.add(new Figure(name, WITH, trial.server(), withMs));
            figures.add(new Figure(name, RISE, trial.server(), withMs / withoutMs));
        }
        return figures;
    }

    private static void dropFromPageCache(Path file) {
        new Program("dd", "dd", "if=" + file, "iflag=nocache", "count=0").run().assertSucceeded();
    }

    private static long bytesFromDisk(Server broker) {
        return new String(Folders.read(Path.of("/proc/" + broker.process().pid(), "io")), US_ASCII)
                .lines()
                .filter(line -> line.startsWith(DISK_READS))
                .mapToLong(line -> Long.parseLong(line.substring(DISK_READS.length())))
                .sum();
    }
}
