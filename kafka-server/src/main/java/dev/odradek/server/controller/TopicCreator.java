package dev.odradek.server.controller;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.CreateTopicsRequest;
import dev.odradek.protocol.message.CreateTopicsResponse;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.config.GroupKeys;
import dev.odradek.server.config.TopicKeys;
import dev.odradek.server.config.TransactionKeys;
import dev.odradek.server.metadata.ControllerLink;
import dev.odradek.server.metadata.TopicNames;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the controller for topics that clients need and nobody has created. Thread-safe; it never blocks. */
public final class TopicCreator {
    private static final Logger LOG = LoggerFactory.getLogger(TopicCreator.class);
    private static final int MAX_ATTEMPTS = 1000;
    private static final long REFUSAL_MEMORY_MS = 1000;

    private final BrokerConfig config;
    private final ControllerLink controller;

    /** What to tell clients of each topic that is under way or was just refused. */
    private final Map<String, ErrorCode> attempts = new ConcurrentHashMap<>();

    /** A waiting client asks again every second, which is worth one line. */
    private final AtomicReference<String> lastLogged = new AtomicReference<>("");

    public TopicCreator(BrokerConfig config, ControllerLink controller) {
        this.config = config;
        this.controller = controller;
    }

    /**
     * Starts to create the topic with this broker's defaults. Returns what to tell the client meanwhile:
     * LEADER_NOT_AVAILABLE, or the controller's reason if it has just refused.
     */
    public ErrorCode createMissing(String topic) {
        if (attempts.size() < MAX_ATTEMPTS && attempts.putIfAbsent(topic, ErrorCode.LEADER_NOT_AVAILABLE) == null) {
            // Without a timeout the controller answers at once, and ISR changes do not wait behind this.
            controller
                    .send(new CreateTopicsRequest()
                            .topics(List.of(describe(topic)))
                            .timeoutMs(0))
                    .whenComplete((response, failure) -> onOutcome(topic, response));
        }
        return attempts.getOrDefault(topic, ErrorCode.LEADER_NOT_AVAILABLE);
    }

    private void onOutcome(String topic, @Nullable CreateTopicsResponse response) {
        CreateTopicsResponse.Topic result =
                response == null || response.topics().isEmpty()
                        ? null
                        : response.topics().get(0);
        if (result == null || !isRefusal(result.errorCode())) {
            attempts.remove(topic);
            return;
        }
        String refusal = topic + ": " + result.errorMessage();
        if (!refusal.equals(lastLogged.getAndSet(refusal))) {
            LOG.warn("Cannot create topic {}", refusal);
        }
        attempts.put(topic, result.errorCode());
        CompletableFuture.delayedExecutor(REFUSAL_MEMORY_MS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> attempts.remove(topic));
    }

    private static boolean isRefusal(ErrorCode error) {
        return error != ErrorCode.NONE && error != ErrorCode.TOPIC_ALREADY_EXISTS && !error.isRetriable();
    }

    private CreateTopicsRequest.Topic describe(String name) {
        CreateTopicsRequest.Topic topic = new CreateTopicsRequest.Topic().name(name);
        if (name.equals(TopicNames.TRANSACTION_STATE)) {
            int replicas = config.get(TransactionKeys.TRANSACTION_STATE_LOG_REPLICATION_FACTOR);
            return topic.numPartitions(config.get(TransactionKeys.TRANSACTION_STATE_LOG_NUM_PARTITIONS))
                    .replicationFactor(replicas)
                    .configs(List.of(
                            override(TopicKeys.COMPRESSION_TYPE.name(), "uncompressed"),
                            override(TopicKeys.CLEANUP_POLICY.name(), "compact"),
                            override(
                                    TopicKeys.MIN_INSYNC_REPLICAS.name(),
                                    Math.min(replicas, config.get(TransactionKeys.TRANSACTION_STATE_LOG_MIN_ISR))),
                            override(
                                    TopicKeys.SEGMENT_BYTES.name(),
                                    config.get(TransactionKeys.TRANSACTION_STATE_LOG_SEGMENT_BYTES)),
                            override(TopicKeys.UNCLEAN_LEADER_ELECTION_ENABLE.name(), false)));
        }
        if (!name.equals(TopicNames.CONSUMER_OFFSETS)) {
            return topic.numPartitions(config.get(BrokerKeys.NUM_PARTITIONS))
                    .replicationFactor(config.get(BrokerKeys.DEFAULT_REPLICATION_FACTOR));
        }
        return topic.numPartitions(config.get(GroupKeys.OFFSETS_TOPIC_NUM_PARTITIONS))
                .replicationFactor(config.get(GroupKeys.OFFSETS_TOPIC_REPLICATION_FACTOR))
                .configs(List.of(
                        override(TopicKeys.COMPRESSION_TYPE.name(), "producer"),
                        override(TopicKeys.CLEANUP_POLICY.name(), "compact"),
                        override(TopicKeys.SEGMENT_BYTES.name(), config.get(GroupKeys.OFFSETS_TOPIC_SEGMENT_BYTES))));
    }

    private static CreateTopicsRequest.Config override(String key, Object value) {
        return new CreateTopicsRequest.Config().name(key).value(value.toString());
    }
}
