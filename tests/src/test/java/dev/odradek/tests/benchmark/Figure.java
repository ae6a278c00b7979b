package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;

/** One sample: what {@code contender}, as the server or as the client, reached in a row. */
record Figure(String row, Unit unit, Implementation contender, double value) {
    record Unit(String label, boolean higherIsBetter) {}

    Figure {
        if (!Double.isFinite(value)) {
            throw new AssertionError("No work was done while " + unit.label + " was measured");
        }
    }

    static Figure parse(String line) {
        String[] cells = line.split("\t", -1);
        return new Figure(
                cells[0],
                new Unit(cells[1], Boolean.parseBoolean(cells[2])),
                Implementation.valueOf(cells[3]),
                Double.parseDouble(cells[4]));
    }

    String line() {
        return "%s\t%s\t%s\t%s\t%s".formatted(row, unit.label, unit.higherIsBetter, contender, value);
    }
}
