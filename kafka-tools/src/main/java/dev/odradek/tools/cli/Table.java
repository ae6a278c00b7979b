package dev.odradek.tools.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Columns as Kafka's group tool pads them: each has a least width, and grows with its longest cell. */
public final class Table {
    /** What a cell shows where there is no value. */
    public static final String MISSING = "-";

    private final List<Integer> widths = new ArrayList<>();
    private final List<List<String>> rows = new ArrayList<>(List.of(new ArrayList<>()));

    public Table column(String title, int leastWidth) {
        rows.get(0).add(title);
        widths.add(leastWidth);
        return this;
    }

    public void add(List<?> cells) {
        rows.add(cells.stream().map(Object::toString).toList());
        for (int i = 0; i < cells.size(); i++) {
            if (widths.get(i) > 0) {
                widths.set(i, Math.max(widths.get(i), cells.get(i).toString().length()));
            }
        }
    }

    /** A column of width 0 is not padded. */
    public void print(PrintWriter out) {
        for (List<String> row : rows) {
            out.println(IntStream.range(0, row.size())
                    .mapToObj(i -> row.get(i)
                            + " ".repeat(Math.max(0, widths.get(i) - row.get(i).length())))
                    .collect(Collectors.joining(" ")));
        }
    }
}
