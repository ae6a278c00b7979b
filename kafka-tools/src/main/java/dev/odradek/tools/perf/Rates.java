package dev.odradek.tools.perf;

/** So many records and bytes in so much time. Kafka's tools call 2^20 bytes a MB. */
record Rates(long records, long bytes, long elapsedMs) {
    double megabytes() {
        return bytes / (double) (1 << 20);
    }

    double recordsPerSecond() {
        return perSecond((double) records);
    }

    double megabytesPerSecond() {
        return perSecond(megabytes());
    }

    private double perSecond(double amount) {
        return amount * 1000 / Math.max(1, elapsedMs);
    }
}
