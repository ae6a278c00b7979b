package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Implementation;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** One job, timed at two sizes. */
record Growth(Sample small, Sample large) {
    /** The large size over the small one. */
    static final int FACTOR = 10;

    private static final Unit SLOWDOWN = new Unit("time for " + FACTOR + "x the data", false);

    record Sample(long bytes, long elapsedNs) {
        double seconds() {
            return elapsedNs / 1e9;
        }
    }

    /** The measure at each size, and how many times longer the large one took. */
    List<Figure> figures(String row, Implementation server, Unit unit, ToDoubleFunction<Sample> measure) {
        return List.of(
                new Figure(row, at(unit, small), server, measure.applyAsDouble(small)),
                new Figure(row, at(unit, large), server, measure.applyAsDouble(large)),
                new Figure(row, SLOWDOWN, server, large.seconds() / small.seconds()));
    }

    private static Unit at(Unit unit, Sample sample) {
        String megabytes =
                BigDecimal.valueOf(sample.bytes, 6).stripTrailingZeros().toPlainString();
        return new Unit(unit.label() + " at " + megabytes + " MB", unit.higherIsBetter());
    }
}
