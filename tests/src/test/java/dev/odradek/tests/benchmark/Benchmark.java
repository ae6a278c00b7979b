package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Commands;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Implementation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command behind tests/benchmark.sh. */
@Command(
        name = "benchmark.sh",
        sortOptions = false,
        showDefaultValues = true,
        description = "Measures each workload on each server in turn.")
final class Benchmark implements Runnable {
    @Option(
            names = "--servers",
            split = ",",
            paramLabel = "SERVER",
            description = "Which servers to measure, in order.")
    List<Implementation> servers = List.of(Implementation.APACHE_3, Implementation.APACHE_4, Implementation.ODRADEK);

    @Option(names = "--rows", split = ",", paramLabel = "ROW", description = "Which workloads to run.")
    List<String> rowNames = Rows.ALL.stream().map(Row::name).toList();

    @Option(names = "--rounds", paramLabel = "N", description = "How often to go through the servers, on new clusters.")
    int rounds = 1;

    @Mixin
    Effort effort = new Effort();

    @Option(names = "--results", paramLabel = "FOLDER", description = "Where the samples, table and chart go.")
    Path folder = Folders.TARGET.resolve("benchmark");

    @Option(names = "--keep", description = "Keeps that folder's figures for the rows that are not run.")
    boolean keep;

    @Option(names = "--help", usageHelp = true, description = "Prints this.")
    boolean help;

    private final List<String> failures = new ArrayList<>();

    public static void main(String[] args) {
        Commands.runAndExit(new Benchmark(), args);
    }

    @Override
    public void run() {
        effort.check();
        if (rounds < 1) {
            throw new IllegalArgumentException("--rounds must be at least 1.");
        }
        List<Row> rows = rowNames.stream().distinct().map(Rows::named).toList();
        var results = new Results(folder);
        if (keep) {
            results.keepOtherRows();
        }
        System.out.printf(
                "%d cores, Java %s, data in %s; up to %d s of warm-up, %d samples of %d s, %d round(s)%n",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                System.getProperty("java.io.tmpdir"),
                effort.warmUpS,
                effort.samples,
                effort.windowS,
                rounds);
        for (int round = 1; round <= rounds; round++) {
            for (Implementation server : servers) {
                try (var trial = new Trial(server, effort, results.fresh())) {
                    rows.stream().filter(row -> row.runsOn(server)).forEach(row -> measure(row, trial, results));
                }
            }
        }
        results.table().forEach(System.out::println);
        System.out.println("The samples, this table and a chart are in " + folder);
        if (!failures.isEmpty()) {
            throw new AssertionError("These failed, for the reasons given above: " + String.join("; ", failures));
        }
    }

    /** A row that fails costs its own figures, and not those of a long run. */
    private void measure(Row row, Trial trial, Results results) {
        String what = row.name() + " on " + trial.server().label();
        long startNs = System.nanoTime();
        try {
            List<Figure> measured = row.measure(trial);
            results.add(measured);
            System.err.printf("%s, in %d s%n", what, (System.nanoTime() - startNs) / 1_000_000_000);
            for (Comparison comparison : Comparison.of(measured)) {
                for (Implementation contender : comparison.samples().keySet()) {
                    System.err.printf(
                            "  %s, %s: %s %s%n",
                            comparison.row(),
                            contender.label(),
                            comparison.spread(contender).orElseThrow(),
                            comparison.unit().label());
                }
            }
        } catch (RuntimeException | AssertionError e) {
            failures.add(what);
            System.err.println(what + " failed: " + e + (e.getCause() == null ? "" : ", after " + e.getCause()));
            trial.close();
        }
    }
}
