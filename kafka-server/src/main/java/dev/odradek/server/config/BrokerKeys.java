package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import dev.odradek.network.HostPort;

/**
 * The keys of server.properties. Its table also takes in those that have a class of their own, such as {@link GroupKeys}
 * and {@link TopicDefaults}. Names and defaults are Apache Kafka 3.9's, unless the help says otherwise.
 */
public final class BrokerKeys {
    public static final SettingTable TABLE = new SettingTable();

    private static final String BUFFER_SIZE = "at least 1, or -1";

    // Identity
    public static final Setting<Integer> BROKER_ID = TABLE.ofInt("broker.id")
            .byDefault(-1)
            .atLeast(-1)
            .help("The id of this broker, unique in the cluster. With -1 it is taken from the log directories,"
                    + " or generated.");
    public static final Setting<Integer> NODE_ID = TABLE.ofInt("node.id")
            .byDefault(-1)
            .atLeast(-1)
            .help("Another name for broker.id. If both are set, they must agree.");
    public static final Setting<Boolean> BROKER_ID_GENERATION_ENABLE = TABLE.ofBoolean("broker.id.generation.enable")
            .byDefault(true)
            .help("Lets a broker without an id draw one from ZooKeeper.");
    public static final Setting<Integer> RESERVED_BROKER_MAX_ID = TABLE.ofInt("reserved.broker.max.id")
            .byDefault(1000)
            .atLeast(0)
            .help("The highest id that may be set by hand. Generated ids lie above it.");
    public static final Setting<String> BROKER_RACK = TABLE.ofString("broker.rack")
            .help("The rack or zone of this broker. The replicas of a partition are spread over racks.");
    public static final Setting<String> INTER_BROKER_PROTOCOL_VERSION = TABLE.ofString("inter.broker.protocol.version")
            .byDefault("3.9-IV0")
            .checkedBy("2.8 to 3.9", BrokerKeys::protocolWithTopicIds)
            .withoutEffectUnless("3.9-IV0", "each connection between brokers agrees on its own versions")
            .help("The protocol between brokers.");

    // ZooKeeper
    public static final Setting<String> ZOOKEEPER_CONNECT = TABLE.ofString("zookeeper.connect")
            .required()
            .checkedBy("HOST:PORT,...[/CHROOT]", ZooKeeperAddress::check)
            .help("The ZooKeeper servers, such as localhost:2181 or zk1:2181,zk2:2181/kafka.");
    public static final Setting<Integer> ZOOKEEPER_SESSION_TIMEOUT_MS = TABLE.ofInt("zookeeper.session.timeout.ms")
            .byDefault(18_000)
            .atLeast(1)
            .help("How long ZooKeeper waits for a silent broker before the cluster counts it as dead.");
    public static final Setting<Integer> ZOOKEEPER_CONNECTION_TIMEOUT_MS = TABLE.ofInt(
                    "zookeeper.connection.timeout.ms")
            .atLeast(1)
            .help("How long a starting broker waits for ZooKeeper. If unset, the session timeout.");

    // Network
    public static final Setting<String> LISTENERS = TABLE.ofString("listeners")
            .byDefault("PLAINTEXT://:9092")
            .help("Where to listen, as NAME://HOST:PORT with commas between. An empty host means every"
                    + " interface.");
    public static final Setting<String> ADVERTISED_LISTENERS = TABLE.ofString("advertised.listeners")
            .help("The addresses that clients and brokers are told to use. If unset, the listeners. An empty"
                    + " host means this machine's canonical name.");
    public static final Setting<String> LISTENER_SECURITY_PROTOCOL_MAP = TABLE.ofString(
                    "listener.security.protocol.map")
            .byDefault("PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL")
            .help("The protocol of each listener, as NAME:PROTOCOL with commas between.");
    public static final Setting<String> INTER_BROKER_LISTENER_NAME = TABLE.ofString("inter.broker.listener.name")
            .help(
                    "The listener that brokers use among themselves. If unset, the one that security.inter.broker.protocol names.");
    public static final Setting<String> METRICS_HTTP_LISTENER = TABLE.ofString("metrics.http.listener")
            .byDefault("")
            .checkedBy(
                    "HOST:PORT",
                    text -> text.isBlank() ? "" : HostPort.parse(text).toString())
            .help("Where to serve [Prometheus metrics and health checks](monitoring.md), with no login. Off if empty."
                    + " Not in Kafka.");
    public static final Setting<Integer> NUM_NETWORK_THREADS = TABLE.ofInt("num.network.threads")
            .byDefault(Math.max(1, Runtime.getRuntime().availableProcessors() / 2))
            .atLeast(1)
            .help("The event loops, which read, serve and answer requests. Kafka has 3 by default.");
    public static final Setting<Integer> NUM_IO_THREADS = TABLE.ofInt("num.io.threads")
            .live()
            .byDefault(8)
            .atLeast(1)
            .help("The workers for whatever may block, such as a read of old records.");
    public static final Setting<Integer> SOCKET_SEND_BUFFER_BYTES = TABLE.ofInt("socket.send.buffer.bytes")
            .byDefault(-1)
            .allowing(BUFFER_SIZE, BrokerKeys::isBufferSize)
            .help("The send buffer of a connection. -1 lets the operating system tune it; Kafka's default is"
                    + " 102400.");
    public static final Setting<Integer> SOCKET_RECEIVE_BUFFER_BYTES = TABLE.ofInt("socket.receive.buffer.bytes")
            .byDefault(-1)
            .allowing(BUFFER_SIZE, BrokerKeys::isBufferSize)
            .help("The receive buffer of a connection. -1 lets the operating system tune it; Kafka's default is"
                    + " 102400.");
    public static final Setting<Integer> SOCKET_REQUEST_MAX_BYTES = TABLE.ofInt("socket.request.max.bytes")
            .byDefault(100 << 20)
            .atLeast(1)
            .help("The largest request. A larger one closes its connection.");
    public static final Setting<Integer> SOCKET_LISTEN_BACKLOG_SIZE = TABLE.ofInt("socket.listen.backlog.size")
            .byDefault(50)
            .atLeast(1)
            .help("How many connections may wait to be accepted.");
    public static final Setting<Long> CONNECTIONS_MAX_IDLE_MS = TABLE.ofLong("connections.max.idle.ms")
            .byDefault(600_000L)
            .help("A connection that is silent for this long is closed. A negative value keeps it open.");
    public static final Setting<Integer> MAX_CONNECTIONS = TABLE.ofInt("max.connections")
            .live()
            .byDefault(Integer.MAX_VALUE)
            .atLeast(0)
            .help("How many connections may be open. Further ones are closed.");
    public static final Setting<Integer> MAX_CONNECTIONS_PER_IP = TABLE.ofInt("max.connections.per.ip")
            .live()
            .byDefault(Integer.MAX_VALUE)
            .atLeast(0)
            .help("How many connections one address may have open.");
    public static final Setting<String> MAX_CONNECTIONS_PER_IP_OVERRIDES = TABLE.ofString(
                    "max.connections.per.ip.overrides")
            .live()
            .byDefault("")
            .checkedBy("HOST:COUNT,...", AddressLimits::checked)
            .help("Addresses with another limit than max.connections.per.ip.");
    public static final Setting<Integer> MAX_CONNECTION_CREATION_RATE = TABLE.ofInt("max.connection.creation.rate")
            .live()
            .byDefault(Integer.MAX_VALUE)
            .atLeast(1)
            .help("How many new connections are served in a second.");
    public static final Setting<Long> QUEUED_MAX_REQUEST_BYTES = TABLE.ofLong("queued.max.request.bytes")
            .byDefault(-1L)
            .help("The memory for clients' requests, on all connections. Below 1, it is a quarter of the heap size.");
    public static final Setting<Integer> QUOTA_WINDOW_NUM = TABLE.ofInt("quota.window.num")
            .byDefault(11)
            .atLeast(1)
            .help("For how many windows a client may save up unused quota.");
    public static final Setting<Integer> QUOTA_WINDOW_SIZE_SECONDS =
            TABLE.ofInt("quota.window.size.seconds").byDefault(1).atLeast(1).help("The length of one such window.");
    public static final Setting<Integer> FETCH_MAX_BYTES = TABLE.ofInt("fetch.max.bytes")
            .byDefault(55 << 20)
            .atLeast(1024)
            .help("The most record bytes in one fetch response, except that a first batch is always sent whole.");
    public static final Setting<Integer> MAX_INCREMENTAL_FETCH_SESSION_CACHE_SLOTS = TABLE.ofInt(
                    "max.incremental.fetch.session.cache.slots")
            .byDefault(1000)
            .atLeast(0)
            .help("How many fetch sessions are kept.");

    // Replication
    public static final Setting<Long> REPLICA_LAG_TIME_MAX_MS = TABLE.ofLong("replica.lag.time.max.ms")
            .byDefault(30_000L)
            .atLeast(1)
            .help("A follower that has not caught up for this long leaves the in-sync replicas.");
    public static final Setting<Boolean> SOLE_REPLICA_SYNC_ENABLE = TABLE.ofBoolean("sole.replica.sync.enable")
            .byDefault(true)
            .help("Whether a partition's only in-sync replica syncs records to disk before it acknowledges them with"
                    + " acks=all or shows them to consumers. False gives Kafka's behaviour. Not in Kafka.");
    public static final Setting<Integer> REPLICA_FETCH_MAX_BYTES = TABLE.ofInt("replica.fetch.max.bytes")
            .byDefault(1 << 20)
            .atLeast(0)
            .help("How many bytes of one partition a follower asks for at a time.");
    public static final Setting<Integer> REPLICA_FETCH_RESPONSE_MAX_BYTES = TABLE.ofInt(
                    "replica.fetch.response.max.bytes")
            .byDefault(10 << 20)
            .atLeast(0)
            .help("How many bytes in all a follower asks for at a time.");
    public static final Setting<Integer> REPLICA_FETCH_MIN_BYTES = TABLE.ofInt("replica.fetch.min.bytes")
            .byDefault(1)
            .atLeast(0)
            .help("How many bytes a follower's fetch waits for.");
    public static final Setting<Integer> REPLICA_FETCH_WAIT_MAX_MS = TABLE.ofInt("replica.fetch.wait.max.ms")
            .byDefault(500)
            .atLeast(0)
            .help("How long a follower's fetch waits for them.");
    public static final Setting<Integer> REPLICA_FETCH_BACKOFF_MS = TABLE.ofInt("replica.fetch.backoff.ms")
            .byDefault(1000)
            .atLeast(0)
            .help("How long a follower pauses after a failed fetch.");
    public static final Setting<String> REPLICA_SELECTOR_CLASS = TABLE.ofString("replica.selector.class")
            .oneOf("org.apache.kafka.common.replica.RackAwareReplicaSelector")
            .help("If set, a consumer with client.rack reads from an in-sync replica with that broker.rack.");
    public static final Setting<Integer> REPLICA_SOCKET_TIMEOUT_MS = TABLE.ofInt("replica.socket.timeout.ms")
            .byDefault(30_000)
            .atLeast(1)
            .help("How long a follower waits for an answer from the leader.");
    public static final Setting<Long> REPLICA_HIGH_WATERMARK_CHECKPOINT_INTERVAL_MS = TABLE.ofLong(
                    "replica.high.watermark.checkpoint.interval.ms")
            .byDefault(5000L)
            .atLeast(1)
            .help("How often the high watermarks are saved to disk.");
    public static final Setting<Long> LEADER_REPLICATION_THROTTLED_RATE = rate("leader.replication.throttled.rate")
            .help("The bytes a second that this broker sends for all its leader.replication.throttled.replicas.");
    public static final Setting<Long> FOLLOWER_REPLICATION_THROTTLED_RATE = rate("follower.replication.throttled.rate")
            .help("The bytes a second that this broker fetches for all its follower.replication.throttled.replicas.");
    public static final Setting<Long> REPLICA_ALTER_LOG_DIRS_IO_MAX_BYTES_PER_SECOND =
            rate("replica.alter.log.dirs.io.max.bytes.per.second")
                    .help("The bytes a second that this broker copies between its log directories.");

    // Topics and the controller
    public static final Setting<Integer> NUM_PARTITIONS = TABLE.ofInt("num.partitions")
            .byDefault(1)
            .atLeast(1)
            .help("The partitions of a topic that is created without a count.");
    public static final Setting<Integer> DEFAULT_REPLICATION_FACTOR = TABLE.ofInt("default.replication.factor")
            .byDefault(1)
            .between(1, Short.MAX_VALUE)
            .help("The replicas of a topic that is created without a replication factor.");
    public static final Setting<Boolean> AUTO_CREATE_TOPICS_ENABLE = TABLE.ofBoolean("auto.create.topics.enable")
            .byDefault(true)
            .help("Creates a missing topic when a client asks for it.");
    public static final Setting<Boolean> DELETE_TOPIC_ENABLE =
            TABLE.ofBoolean("delete.topic.enable").byDefault(true).help("Allows topics to be deleted.");
    public static final Setting<Boolean> AUTO_LEADER_REBALANCE_ENABLE = TABLE.ofBoolean("auto.leader.rebalance.enable")
            .byDefault(true)
            .help("Has the controller give leaderships back to each partition's first replica.");
    public static final Setting<Long> LEADER_IMBALANCE_CHECK_INTERVAL_SECONDS = TABLE.ofLong(
                    "leader.imbalance.check.interval.seconds")
            .byDefault(300L)
            .atLeast(1)
            .help("How often the controller looks for leaderships to give back.");
    public static final Setting<Integer> LEADER_IMBALANCE_PER_BROKER_PERCENTAGE = TABLE.ofInt(
                    "leader.imbalance.per.broker.percentage")
            .byDefault(10)
            .atLeast(0)
            .help("A broker is given its leaderships back when it lacks more than this percentage of them.");
    public static final Setting<Integer> CONTROLLER_SOCKET_TIMEOUT_MS = TABLE.ofInt("controller.socket.timeout.ms")
            .byDefault(30_000)
            .atLeast(1)
            .help("How long the controller and a broker wait for an answer from each other.");
    public static final Setting<Boolean> BROKER_EVICTION_ENABLE = TABLE.ofBoolean("broker.eviction.enable")
            .byDefault(true)
            .help("Whether this broker helps to remove the registration of a broker whose process has died, its own"
                    + " former one included, ahead of the ZooKeeper session's timeout. False gives Kafka's"
                    + " behaviour. Not in Kafka.");
    public static final Setting<Boolean> CONTROLLED_SHUTDOWN_ENABLE = TABLE.ofBoolean("controlled.shutdown.enable")
            .byDefault(true)
            .help("Hands leadership to other brokers before this one stops.");
    public static final Setting<Integer> CONTROLLED_SHUTDOWN_MAX_RETRIES = TABLE.ofInt(
                    "controlled.shutdown.max.retries")
            .byDefault(3)
            .atLeast(0)
            .help("How often that handover is tried.");
    public static final Setting<Long> CONTROLLED_SHUTDOWN_RETRY_BACKOFF_MS = TABLE.ofLong(
                    "controlled.shutdown.retry.backoff.ms")
            .byDefault(5000L)
            .atLeast(0)
            .help("The pause between two tries at the handover.");

    // Logs
    public static final Setting<String> LOG_DIRS = TABLE.ofString("log.dirs")
            .help("The directories that hold the partitions, with commas between. If unset, log.dir.");
    public static final Setting<String> LOG_DIR =
            TABLE.ofString("log.dir").byDefault("/tmp/kafka-logs").help("Stands in for log.dirs when that is unset.");
    public static final Setting<Integer> NUM_RECOVERY_THREADS_PER_DATA_DIR = TABLE.ofInt(
                    "num.recovery.threads.per.data.dir")
            .byDefault(1)
            .atLeast(1)
            .help("The threads that load each log directory at start. If unset, there is at least one for each core.");
    public static final Setting<Long> LOG_RETENTION_CHECK_INTERVAL_MS = TABLE.ofLong("log.retention.check.interval.ms")
            .byDefault(300_000L)
            .atLeast(1)
            .help("How often retention looks for segments to delete.");
    public static final Setting<Integer> PRODUCER_ID_EXPIRATION_MS = TABLE.ofInt("producer.id.expiration.ms")
            .live()
            .byDefault(86_400_000)
            .atLeast(1)
            .help("How long a partition remembers an idempotent producer that has stopped writing.");
    public static final Setting<Long> LOG_CHECK_INTERVAL_MS = TABLE.ofLong("log.check.interval.ms")
            .byDefault(604_800_000L)
            .atLeast(0)
            .help(
                    "Not in Kafka. The pause between two background checks of all logs for damage; 0 for no such checks.");
    public static final Setting<Long> LOG_CHECK_BYTES_PER_SECOND = TABLE.ofLong("log.check.bytes.per.second")
            .byDefault(4_194_304L)
            .atLeast(1)
            .help("Not in Kafka. How fast the background check for damage reads each log directory.");
    public static final Setting<Integer> PRODUCER_STATE_MAX_ENTRIES = TABLE.ofInt("producer.state.max.entries")
            .byDefault(200_000)
            .atLeast(1)
            .help("Not in Kafka. How many pairs of producer and partition a broker remembers, before new producers have"
                    + " to wait. Each takes about 300 bytes, and up to 800 if it has written under several leaders.");
    public static final Setting<Integer> PRODUCER_STATE_MIN_RETENTION_MS = TABLE.ofInt(
                    "producer.state.min.retention.ms")
            .byDefault(600_000)
            .atLeast(1)
            .help("Not in Kafka. Near producer.state.max.entries, a producer is forgotten after this long without a"
                    + " write. Keep it above the producers' delivery.timeout.ms.");
    public static final Setting<Boolean> TRANSACTION_PARTITION_VERIFICATION_ENABLE = TABLE.ofBoolean(
                    "transaction.partition.verification.enable")
            .live()
            .byDefault(true)
            .help("Whether a leader asks the coordinator before a transaction's first write to a partition.");

    static {
        TransactionKeys.TABLE.all().forEach(TABLE::add);
        CleanerKeys.TABLE.all().forEach(TABLE::add);
        GroupKeys.TABLE.all().forEach(TABLE::add);
        AclKeys.TABLE.all().forEach(TABLE::add);
        TokenKeys.TABLE.all().forEach(TABLE::add);
        ListenerKeys.TABLE.all().forEach(TABLE::add);
        LoginKeys.TABLE.all().forEach(TABLE::add);
        SignOnKeys.TABLE.all().forEach(TABLE::add);
        TopicDefaults.TABLE.all().forEach(TABLE::add);
        ZooKeeperKeys.TABLE.all().forEach(TABLE::add);
        PasswordKeys.TABLE.all().forEach(TABLE::add);
    }

    private BrokerKeys() {}

    private static Setting.Builder<Long> rate(String name) {
        return TABLE.ofLong(name).live().byDefault(Long.MAX_VALUE).atLeast(0);
    }

    private static boolean isBufferSize(int bytes) {
        return bytes == -1 || bytes > 0;
    }

    private static String protocolWithTopicIds(String version) {
        if (!version.matches("(2\\.8|3\\.\\d)(-IV\\d)?(\\..*)?")) {
            throw new IllegalArgumentException(
                    "expected a version from 2.8 to 3.9. If the cluster runs an older one, raise it on every Apache Kafka"
                            + " broker first, with a rolling restart");
        }
        return version.startsWith("3.9") ? "3.9-IV0" : version;
    }
}
