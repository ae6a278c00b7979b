package dev.odradek.tests.benchmark;

import static dev.odradek.tests.harness.Implementation.ODRADEK;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Implementation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** All samples of one measure of one row, for each contender in the order in which they were taken. */
record Comparison(String row, Unit unit, Map<Implementation, List<Double>> samples) {
    /** In the order in which the measures first appear. */
    static List<Comparison> of(List<Figure> figures) {
        return figures.stream()
                .collect(groupingBy(figure -> List.of(figure.row(), figure.unit()), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(alike -> new Comparison(
                        alike.get(0).row(),
                        alike.get(0).unit(),
                        alike.stream().collect(groupingBy(Figure::contender, mapping(Figure::value, toList())))))
                .toList();
    }

    Optional<Spread> spread(Implementation contender) {
        return Optional.ofNullable(samples.get(contender))
                .map(values -> Spread.of(values.stream().mapToDouble(value -> value)));
    }

    /** How many times better each of our samples is than the same sample of the peer with the better median. */
    Optional<Spread> advantage() {
        return samples.keySet().stream()
                .filter(contender -> contender != ODRADEK && samples.containsKey(ODRADEK))
                .min(comparingDouble(
                        peer -> advantage(1, spread(peer).orElseThrow().median())))
                .map(peer -> advantage(samples.get(ODRADEK), samples.get(peer)));
    }

    private Spread advantage(List<Double> ours, List<Double> theirs) {
        return Spread.of(IntStream.range(0, Math.min(ours.size(), theirs.size()))
                .mapToDouble(sample -> advantage(ours.get(sample), theirs.get(sample))));
    }

    private double advantage(double ours, double theirs) {
        return unit.higherIsBetter() ? ours / theirs : theirs / ours;
    }
}
