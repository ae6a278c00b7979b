package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;

/** The broker's keys for transactional ids and their topic. */
public final class TransactionKeys {
    static final SettingTable TABLE = new SettingTable();

    public static final Setting<Integer> TRANSACTION_STATE_LOG_NUM_PARTITIONS = TABLE.ofInt(
                    "transaction.state.log.num.partitions")
            .byDefault(50)
            .atLeast(1)
            .help("The partitions of __transaction_state when it is created.");
    public static final Setting<Integer> TRANSACTION_STATE_LOG_REPLICATION_FACTOR = TABLE.ofShort(
                    "transaction.state.log.replication.factor")
            .byDefault(3)
            .atLeast(1)
            .help("The replicas of __transaction_state. Transactions do not work until this many brokers have been up"
                    + " at once.");
    public static final Setting<Integer> TRANSACTION_STATE_LOG_MIN_ISR = TABLE.ofInt("transaction.state.log.min.isr")
            .byDefault(2)
            .atLeast(1)
            .help("The min.insync.replicas of __transaction_state when it is created, up to its number of replicas.");
    public static final Setting<Integer> TRANSACTION_STATE_LOG_SEGMENT_BYTES = TABLE.ofInt(
                    "transaction.state.log.segment.bytes")
            .byDefault(100 << 20)
            .atLeast(14)
            .help("The segment size of __transaction_state when it is created.");
    public static final Setting<Integer> TRANSACTION_MAX_TIMEOUT_MS = TABLE.ofInt("transaction.max.timeout.ms")
            .byDefault(900_000)
            .atLeast(1)
            .help("The longest transaction.timeout.ms that a producer may ask for.");
    public static final Setting<Integer> TRANSACTIONAL_ID_EXPIRATION_MS = TABLE.ofInt("transactional.id.expiration.ms")
            .byDefault(604_800_000)
            .atLeast(1)
            .help("How long a transactional id is remembered after its last transaction.");

    private TransactionKeys() {}
}
