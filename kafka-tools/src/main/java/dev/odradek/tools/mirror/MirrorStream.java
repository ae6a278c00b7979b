package dev.odradek.tools.mirror;

import dev.odradek.clients.consumer.CommitFailedException;
import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.ConsumerRebalanceListener;
import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.consumer.ConsumerRecords;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.RebalanceInProgressException;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * One member of the mirror's group, on one thread. Between two polls every record before the consumer's positions is in
 * the outbox, so once that has settled, the positions are what the target has acknowledged.
 */
final class MirrorStream implements ConsumerRebalanceListener {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(15);

    private final Consumer<byte[], byte[]> consumer;
    private final Outbox outbox;
    private final TargetTopics targets;
    private final MirrorPlan plan;

    /** False while the positions are past records that never reached the outbox, and after the last commit. */
    private boolean mayCommit = true;

    MirrorStream(Consumer<byte[], byte[]> consumer, Outbox outbox, TargetTopics targets, MirrorPlan plan) {
        this.consumer = consumer;
        this.outbox = outbox;
        this.targets = targets;
        this.plan = plan;
    }

    void copyUntil(BooleanSupplier stopping) {
        consumer.subscribe(plan.topics(), this);
        Deadline nextCommit = Deadline.after(plan.commitIntervalMs());
        while (!stopping.getAsBoolean()) {
            copy(consumer.poll(POLL));
            if (nextCommit.hasPassed()) {
                commitOrWarn();
                nextCommit = Deadline.after(plan.commitIntervalMs());
            }
        }
        try {
            commit();
        } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
            throw new ToolException(uncommitted(e), e);
        } finally {
            mayCommit = false;
        }
    }

    private void copy(ConsumerRecords<byte[], byte[]> records) {
        mayCommit = false;
        for (TopicPartition from : records.partitions()) {
            // Keyed or not, the records of one partition stay together, which is what keeps their order.
            int same = from.partition() % targets.partitionCount(from.topic());
            Integer partition = plan.keepsPartitions() ? same : null;
            for (ConsumerRecord<byte[], byte[]> record : records.records(from)) {
                outbox.send(from, record, partition);
            }
        }
        mayCommit = true;
    }

    private void commit() {
        if (mayCommit) {
            outbox.settle().ifPresent(this::commitBefore);
        }
    }

    private void commitBefore(Map<TopicPartition, Long> undelivered) {
        Set<TopicPartition> owned = consumer.assignment();
        undelivered.forEach((partition, offset) -> {
            if (owned.contains(partition)) {
                consumer.seek(partition, offset);
            }
        });
        consumer.commitSync(COMMIT_TIMEOUT);
    }

    private void commitOrWarn() {
        try {
            commit();
        } catch (RebalanceInProgressException e) {
            // The partitions that stay are committed next time, and the others when they are revoked.
        } catch (RetriableException | CommitFailedException e) {
            plan.warn().accept(uncommitted(e));
        }
    }

    private static String uncommitted(Exception cause) {
        return "Cannot commit at the source, so some records may be copied twice: " + Tool.describe(cause);
    }

    /** So that a topic reaches the target even while it is empty. */
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        targets.prepare(partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet()));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        commitOrWarn();
    }

    /** Too late to commit. The wait keeps what is still queued ahead of whatever this stream reads next. */
    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        outbox.settle();
    }
}
