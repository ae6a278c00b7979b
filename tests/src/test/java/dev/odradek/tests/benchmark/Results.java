package dev.odradek.tests.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.tests.harness.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A run's figures, and the folder that has them as samples, as a table and as a chart. It is current after each row. */
final class Results {
    private final Path folder;
    private final List<Figure> fresh = new ArrayList<>();
    private List<Figure> kept = List.of();

    Results(Path folder) {
        this.folder = folder;
    }

    /** Keeps the folder's rows that this run does not measure. A row is replaced whole, so no ratio spans two runs. */
    void keepOtherRows() {
        if (!Files.exists(samples())) {
            throw new IllegalArgumentException("--keep needs an earlier run's " + samples() + ". See --results.");
        }
        kept = new String(Folders.read(samples()), UTF_8)
                .lines()
                .map(Figure::parse)
                .toList();
    }

    /** A live view of this run's figures. */
    List<Figure> fresh() {
        return Collections.unmodifiableList(fresh);
    }

    void add(List<Figure> figures) {
        fresh.addAll(figures);
        Folders.write(samples(), all().stream().map(Figure::line).toList());
        Folders.write(folder.resolve("table.md"), table());
        Folders.write(folder.resolve("performance.svg"), Chart.lines(Comparison.of(all())));
    }

    List<String> table() {
        return Table.lines(Comparison.of(all()));
    }

    private List<Figure> all() {
        List<Figure> all = new ArrayList<>(kept);
        all.removeIf(old -> fresh.stream().anyMatch(figure -> figure.row().equals(old.row())));
        all.addAll(fresh);
        all.sort(Comparator.comparingInt(figure -> Rows.position(figure.row())));
        return all;
    }

    private Path samples() {
        return folder.resolve("samples.tsv");
    }
}
