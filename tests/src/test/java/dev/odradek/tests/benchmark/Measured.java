package dev.odradek.tests.benchmark;

import java.util.Arrays;

/** What a {@link Load} reports. All but {@code recordsInAll} cover only the time after the warm-up. */
record Measured(long records, long elapsedNs, long brokerCpuNs, long clientCpuNs, long recordsInAll) {
    static Measured parse(String line) {
        long[] numbers = Arrays.stream(line.strip().split(" "))
                .mapToLong(Long::parseLong)
                .toArray();
        return new Measured(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]);
    }

    double seconds() {
        return elapsedNs / 1e9;
    }
}
