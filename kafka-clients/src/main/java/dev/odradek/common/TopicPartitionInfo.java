package dev.odradek.common;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a partition lives, as the admin client reports it.
 *
 * @param leader null while the partition has none
 */
public record TopicPartitionInfo(int partition, @Nullable Node leader, List<Node> replicas, List<Node> isr) {}
