package dev.odradek.server.replication;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.network.HostPort;
import dev.odradek.server.metadata.LeaderAndIsr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The controller's word on one of this broker's replicas.
 *
 * @param leaderAddress null if there is no live leader
 */
public record Assignment(
        TopicPartition id,
        Uuid topicId,
        LeaderAndIsr state,
        List<Integer> replicas,
        @Nullable HostPort leaderAddress) {}
