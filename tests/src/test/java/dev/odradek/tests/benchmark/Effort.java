package dev.odradek.tests.benchmark;

import picocli.CommandLine.Option;

/** The options that say how long and how large each row is. */
final class Effort {
    private static final double MIN_SCALE = 0.001;

    /** The data to compact must fit in one segment. */
    private static final double MAX_SCALE = 2;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "The longest wait for the JIT compilers in a cluster's first row.")
    int warmUpS = 120;

    @Option(
            names = "--row-warm-up",
            paramLabel = "SECONDS",
            description = "The same in each later row, up to --warm-up.")
    int rowWarmUpS = 40;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "The length of one sample of a steady load.")
    int windowS = 2;

    @Option(names = "--samples", paramLabel = "N", description = "Samples in a round, of all but the longest rows.")
    int samples = 3;

    @Option(names = "--scale", paramLabel = "FACTOR", description = "Multiplies fixed amounts of data and partitions.")
    double scale = 1;

    @Option(
            names = "--fixed-rate",
            paramLabel = "MB/S",
            description = "The load of fixed-rate and cold-reader. Make it half the better peer's 6-partitions.")
    int fixedRateMbPerS = 50;

    void check() {
        if (fixedRateMbPerS < 1) {
            throw new IllegalArgumentException("--fixed-rate must be at least 1.");
        }
        if (warmUpS < 0 || rowWarmUpS < 0 || windowS < 1 || samples < 1) {
            throw new IllegalArgumentException("--seconds and --samples must be at least 1, and warm-ups at least 0.");
        }
        if (!(scale >= MIN_SCALE && scale <= MAX_SCALE)) {
            throw new IllegalArgumentException("--scale must be from " + MIN_SCALE + " to " + MAX_SCALE + ".");
        }
    }
}
