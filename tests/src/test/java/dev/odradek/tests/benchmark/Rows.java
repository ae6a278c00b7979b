package dev.odradek.tests.benchmark;

import java.util.Comparator;
import java.util.List;

/** The benchmark's rows, in the order in which they run. */
final class Rows {
    private static final Traffic TEXT_IN_LARGE_BATCHES = Traffic.produce(300).with("batch.size", 64 << 10);

    /** Those on the shared brokers come first, since any other row stops them. */
    static final List<Row> ALL = List.of(
            new ProduceRow("6-partitions", Traffic.STANDARD),
            new ProduceRow("1-partition", Traffic.STANDARD.onOnePartition()),
            new ProduceRow("100-bytes", Traffic.produce(100)),
            new ProduceRow(
                    "large-batches",
                    Traffic.STANDARD.with("batch.size", 256 << 10).with("linger.ms", 10)),
            new ProduceRow("lz4", TEXT_IN_LARGE_BATCHES.with("compression.type", "lz4")),
            new LoadedMemoryRow("memory-after-produce"),
            new LatencyRow("latency", 0),
            new FixedRateRow("fixed-rate"),
            new ColdReaderRow("cold-reader"),

            // Groups and many clients.
            CrowdRow.tailing("ten-groups", 10, 5_000, 1_000),
            CrowdRow.commits("offset-commits", 8, 4),
            CrowdRow.rebalance("rebalance", 100),
            CrowdRow.producers("1000-connections", 334, 6, 1_000),
            CrowdRow.producers("50-producers", 50, 600, 100),
            new TopicsListRow("topics-list"),
            new ConsoleRow("console", 1_000_000),
            new ClientRow("stack-produce", Traffic.produce(100), true),
            new ClientRow("stack-consume", Traffic.consume(100), true),
            new ClientRow("client-produce", Traffic.produce(100), false),
            new ClientRow("client-8-threads", Traffic.produce(100).fromThreads(8), false),
            new ClientRow("client-consume", Traffic.consume(100), false),
            new TransactionRow("transactions"),
            new ProduceRow("10-bytes", Traffic.produce(10)),
            new ProduceRow("900-kb", Traffic.produce(900_000)),
            new ProduceRow("gzip", TEXT_IN_LARGE_BATCHES.with("compression.type", "gzip")),
            new ProduceRow("snappy", TEXT_IN_LARGE_BATCHES.with("compression.type", "snappy")),
            new ProduceRow("zstd", TEXT_IN_LARGE_BATCHES.with("compression.type", "zstd")),
            new ProduceRow("replicated-acks-0", Traffic.STANDARD.with("acks", 0)),
            new ProduceRow("replicated-acks-1", Traffic.STANDARD.with("acks", 1)),
            new KcatRow("kcat"),
            new QuotasRow(new ProduceRow("quotas", Traffic.STANDARD)),
            new CatchUpRow("catch-up", 2_000_000_000),
            new LatencyRow("latency-idle-partitions", 3_000),
            new NioRow("nio"),
            new AclsRow(new ProduceRow("acls", Traffic.STANDARD)),
            new TlsRow("tls-produce", Traffic.STANDARD),
            new TlsRow("tls-consume", Traffic.consume(1_000)),
            new SoleReplicaRow("1-broker", Traffic.STANDARD),
            new SoleReplicaRow("acks-1", Traffic.STANDARD.with("acks", 1)),
            new EmptyStartRow("empty-start"),
            new IdleMemoryRow("memory-idle"),
            new PartitionsRow("10000-partitions", 10_000),
            new PartitionGrowthRow("partition-growth", 30_000),
            new FailoverRow("leader-killed", FailoverRow.Victim.LEADER),
            new FailoverRow("controller-killed", FailoverRow.Victim.CONTROLLER),
            new FailoverRow("kill-and-restart", FailoverRow.Victim.ONLY_BROKER),
            new CompactionRow("compaction", 500_000_000),
            new RecoveryRow("recovery", 2_000_000_000));

    private Rows() {}

    /** Where figures of this name belong. A row's figures have its name, or begin with it. */
    static int position(String figuresName) {
        return ALL.indexOf(ALL.stream()
                .filter(row -> figuresName.startsWith(row.name()))
                .max(Comparator.comparingInt(row -> row.name().length()))
                .orElse(ALL.get(ALL.size() - 1)));
    }

    static Row named(String name) {
        return ALL.stream()
                .filter(row -> row.name().equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("There is no row '" + name + "'. --help lists them."));
    }
}
