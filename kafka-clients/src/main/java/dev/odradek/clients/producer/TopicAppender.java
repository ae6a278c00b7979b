package dev.odradek.clients.producer;

import dev.odradek.clients.internal.TopicLayout;
import dev.odradek.clients.producer.internals.DefaultPartitioner;
import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sending threads' end of one topic: its partitions, and the one that records without a key stick to. */
final class TopicAppender {
    private final Function<TopicPartition, PartitionAppender> newPartition;

    /** Only grows, so that a partition never has two appenders, even if the topic is created anew with fewer. */
    private final List<PartitionAppender> everSeen = new ArrayList<>();

    private volatile PartitionAppender[] partitions = {};
    private volatile TopicLayout layout;
    private volatile PartitionAppender sticky;

    TopicAppender(TopicLayout layout, Function<TopicPartition, PartitionAppender> newPartition) {
        this.newPartition = newPartition;
        this.layout = layout;
        resize();
        this.sticky = nextWithLeader(ThreadLocalRandom.current().nextInt(partitions.length));
    }

    synchronized void update(TopicLayout latest) {
        layout = latest;
        resize();
        int index = sticky.partition().partition();
        if (index >= partitions.length || latest.partitions().get(index).leader() == null) {
            sticky = nextWithLeader(index);
        }
    }

    private void resize() {
        int count = layout.partitions().size();
        while (everSeen.size() < count) {
            everSeen.add(newPartition.apply(new TopicPartition(layout.name(), everSeen.size())));
        }
        partitions = everSeen.subList(0, count).toArray(PartitionAppender[]::new);
    }

    TopicLayout layout() {
        return layout;
    }

    @Nullable
    PartitionAppender partition(int index) {
        PartitionAppender[] all = partitions;
        return index < all.length ? all[index] : null;
    }

    PartitionAppender partitionOf(byte[] key) {
        PartitionAppender[] all = partitions;
        return all[DefaultPartitioner.partitionOf(key, all.length)];
    }

    PartitionAppender sticky() {
        return sticky;
    }

    /** Asked when {@code tried} has no open batch: whether to try {@link #sticky} again rather than start one. */
    synchronized boolean movedOnFrom(PartitionAppender tried) {
        if (sticky != tried) {
            return true;
        }
        boolean over = tried.endTurn();
        if (over) {
            sticky = nextWithLeader(tried.partition().partition());
        }
        return over;
    }

    private PartitionAppender nextWithLeader(int index) {
        for (int step = 1; step <= partitions.length; step++) {
            int next = (index + step) % partitions.length;
            if (layout.partitions().get(next).leader() != null) {
                return partitions[next];
            }
        }
        return partitions[(index + 1) % partitions.length];
    }
}
