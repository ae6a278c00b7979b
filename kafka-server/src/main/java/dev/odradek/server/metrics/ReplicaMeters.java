package dev.odradek.server.metrics;

import dev.odradek.protocol.ErrorCode;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Counts what happens to this broker's replicas, in total and by topic. A topic's meter appears with its first mark,
 * and goes with the topic's last replica here. Thread-safe.
 */
@SuppressWarnings("EnumOrdinal") // The ordinals index arrays, and never leave this class.
public final class ReplicaMeters {
    private static final MetricName.Group TOPICS = new MetricName.Group("kafka.server", "BrokerTopicMetrics");
    public static final MetricName.Group REPLICAS = new MetricName.Group("kafka.server", "ReplicaManager");

    /** What clients meet in a healthy cluster, and mend by themselves. */
    private static final Set<ErrorCode> ROUTINE = EnumSet.of(
            ErrorCode.NONE,
            ErrorCode.NOT_LEADER_OR_FOLLOWER,
            ErrorCode.FENCED_LEADER_EPOCH,
            ErrorCode.UNKNOWN_LEADER_EPOCH,
            ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
            ErrorCode.UNKNOWN_TOPIC_ID,
            ErrorCode.INCONSISTENT_TOPIC_ID,
            ErrorCode.OFFSET_OUT_OF_RANGE);

    private enum Scope {
        TOPIC,
        BROKER
    }

    public enum Event {
        BYTES_IN(Scope.TOPIC, "bytes", TOPICS.name("BytesInPerSec", "Bytes appended as leader.")),
        MESSAGES_IN(Scope.TOPIC, "messages", TOPICS.name("MessagesInPerSec", "Records appended as leader.")),
        BYTES_OUT(Scope.TOPIC, "bytes", TOPICS.name("BytesOutPerSec", "Bytes of records sent to consumers.")),
        BYTES_REJECTED(
                Scope.TOPIC, "bytes", TOPICS.name("BytesRejectedPerSec", "Bytes of batches that were too large.")),
        PRODUCES(Scope.TOPIC, "requests", TOPICS.name("TotalProduceRequestsPerSec", "Batches that producers sent.")),
        FAILED_PRODUCES(Scope.TOPIC, "requests", TOPICS.name("FailedProduceRequestsPerSec", "Batches refused.")),
        FETCHES(Scope.TOPIC, "requests", TOPICS.name("TotalFetchRequestsPerSec", "Partitions in answers to fetches.")),
        FAILED_FETCHES(
                Scope.TOPIC, "requests", TOPICS.name("FailedFetchRequestsPerSec", "Failed reads of a partition.")),
        COPIED_IN(Scope.BROKER, "bytes", TOPICS.name("ReplicationBytesInPerSec", "Bytes copied from leaders.")),
        COPIED_OUT(Scope.BROKER, "bytes", TOPICS.name("ReplicationBytesOutPerSec", "Bytes sent to followers.")),
        ISR_SHRINKS(Scope.BROKER, "shrinks", REPLICAS.name("IsrShrinksPerSec", "Times that an ISR led here shrank.")),
        ISR_EXPANDS(Scope.BROKER, "expands", REPLICAS.name("IsrExpandsPerSec", "Times that an ISR led here grew."));

        private final Scope scope;
        private final String unit;

        @SuppressWarnings("ImmutableEnumChecker") // Its tags are an unmodifiable list.
        private final MetricName metric;

        Event(Scope scope, String unit, MetricName metric) {
            this.scope = scope;
            this.unit = unit;
            this.metric = metric;
        }
    }

    private final Metrics metrics;
    private final Meter[] totals = new Meter[Event.values().length];
    private final Map<String, OfTopic> byTopic = new HashMap<>();

    public ReplicaMeters(Metrics metrics) {
        this.metrics = metrics;
        for (Event event : Event.values()) {
            totals[event.ordinal()] = metrics.meter(event.metric, event.unit);
        }
    }

    public synchronized OfTopic of(String topic) {
        return byTopic.computeIfAbsent(topic, OfTopic::new);
    }

    public final class OfTopic {
        private final String topic;
        private final AtomicReferenceArray<Meter> meters = new AtomicReferenceArray<>(totals.length);
        private int replicas;

        private OfTopic(String topic) {
            this.topic = topic;
        }

        public void mark(Event event, long amount) {
            if (amount == 0) {
                return;
            }
            totals[event.ordinal()].mark(amount);
            if (event.scope == Scope.TOPIC) {
                Meter meter = meters.get(event.ordinal());
                if (meter != null) {
                    meter.mark(amount);
                } else {
                    markFirst(event, amount);
                }
            }
        }

        public void onRefusedBatch(ErrorCode error, int sizeBytes) {
            mark(Event.PRODUCES, 1);
            mark(Event.FAILED_PRODUCES, ROUTINE.contains(error) ? 0 : 1);
            if (error == ErrorCode.MESSAGE_TOO_LARGE || error == ErrorCode.RECORD_LIST_TOO_LARGE) {
                mark(Event.BYTES_REJECTED, sizeBytes);
            }
        }

        public void onFetchAnswered(ErrorCode error, boolean toFollower, int sizeBytes) {
            mark(Event.FETCHES, 1);
            mark(Event.FAILED_FETCHES, ROUTINE.contains(error) ? 0 : 1);
            mark(toFollower ? Event.COPIED_OUT : Event.BYTES_OUT, sizeBytes);
        }

        /** A request that outlives the last replica must not bring the topic's name back. */
        private void markFirst(Event event, long amount) {
            synchronized (ReplicaMeters.this) {
                if (replicas > 0) {
                    Meter meter = metrics.meter(nameOf(event), event.unit);
                    meters.set(event.ordinal(), meter);
                    meter.mark(amount);
                }
            }
        }

        /** Call once a replica of the topic is listed, and {@link #release} once it no longer is. */
        public void retain() {
            synchronized (ReplicaMeters.this) {
                replicas++;
                metrics.onNamesChanged();
            }
        }

        public void release() {
            synchronized (ReplicaMeters.this) {
                if (--replicas == 0) {
                    byTopic.remove(topic);
                    for (Event event : Event.values()) {
                        metrics.remove(nameOf(event));
                    }
                }
                metrics.onNamesChanged();
            }
        }

        private MetricName nameOf(Event event) {
            return event.metric.with("topic", topic);
        }
    }
}
