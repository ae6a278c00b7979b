package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind tests/benchmark.sh. */
@Command(
        name = "benchmark.sh",
        sortOptions = false,
        showDefaultValues = true,
        description = "Starts three brokers of each server in turn, and measures acks=all writes at replication"
                + " factor 3 from Apache's 4.4.0 producer.")
final class Benchmark implements Runnable {
    @Option(names = "--servers", split = ",", paramLabel = "SERVER", description = "Which servers to measure.")
    Set<Implementation> servers = EnumSet.allOf(Implementation.class);

    @Option(names = "--rows", split = ",", paramLabel = "ROW", description = "Which workloads to run.")
    List<String> rowNames = Row.ALL.stream().map(Row::name).toList();

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Load before a cluster's first row.")
    int warmUpS = 45;

    @Option(
            names = "--row-warm-up",
            paramLabel = "SECONDS",
            description = "Load before each later row, up to --warm-up.")
    int rowWarmUpS = 15;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "How long to measure each row.")
    int measureS = 20;

    @Option(names = "--rounds", paramLabel = "N", description = "How often to go through the servers, on new clusters.")
    int rounds = 1;

    @Option(names = "--help", usageHelp = true, description = "Prints this.")
    boolean help;

    public static void main(String[] args) {
        try {
            System.exit(new CommandLine(new Benchmark())
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setParameterExceptionHandler((e, arguments) -> fail(e))
                    .setExecutionExceptionHandler((e, command, parsed) -> fail(e))
                    .execute(args));
        } catch (AssertionError e) {
            System.exit(fail(e));
        }
    }

    private static int fail(Throwable cause) {
        System.err.println("The benchmark failed: " + cause.getMessage());
        return 1;
    }

    @Override
    public void run() {
        if (warmUpS < 0 || rowWarmUpS < 0 || measureS < 1 || rounds < 1) {
            throw new IllegalArgumentException("--seconds and --rounds must be at least 1, and warm-ups at least 0.");
        }
        List<Row> rows = rowNames.stream().distinct().map(Benchmark::row).toList();
        System.out.printf(
                "%d cores, Java %s, data in %s; %d s warm-up, %d s measured, %d round(s)%n",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                System.getProperty("java.io.tmpdir"),
                warmUpS,
                measureS,
                rounds);
        List<Sample> samples = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            for (Implementation server : servers) {
                samples.addAll(measure(server, rows));
            }
        }
        new Report(samples).lines().forEach(System.out::println);
    }

    private List<Sample> measure(Implementation server, List<Row> rows) {
        List<Sample> samples = new ArrayList<>();
        try (var trial = new Trial(server)) {
            for (Row row : rows) {
                Sample sample =
                        trial.measure(row, samples.isEmpty() ? warmUpS : Math.min(warmUpS, rowWarmUpS), measureS);
                System.err.printf("  %s, %s: %.1f MB/s%n", server.label(), row.name(), sample.megabytesPerSecond());
                samples.add(sample);
            }
        }
        return samples;
    }

    private static Row row(String name) {
        return Row.ALL.stream()
                .filter(row -> row.name().equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("There is no row '" + name + "'. --help lists them."));
    }
}
