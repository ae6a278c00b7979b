package dev.odradek.clients.internal;

import dev.odradek.common.Node;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.MetadataResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One topic in a broker's answer.
 *
 * @param partitions each at its index; none if there is an error
 * @param authorizedOperations as the protocol has them
 */
public record TopicLayout(
        String name,
        Uuid id,
        ErrorCode error,
        boolean internal,
        List<PartitionLayout> partitions,
        int authorizedOperations) {
    static TopicLayout of(MetadataResponse.Topic topic, Map<Integer, Node> brokers) {
        List<PartitionLayout> partitions = new ArrayList<>();
        topic.partitions().forEach(partition -> partitions.add(PartitionLayout.of(partition, brokers)));
        partitions.sort(Comparator.comparingInt(PartitionLayout::index));
        // A broker may list only some partitions of a new topic. Counting those would send keys astray.
        boolean whole =
                !partitions.isEmpty() && partitions.get(partitions.size() - 1).index() == partitions.size() - 1;
        ErrorCode error =
                topic.errorCode() == ErrorCode.NONE && !whole ? ErrorCode.LEADER_NOT_AVAILABLE : topic.errorCode();
        return new TopicLayout(
                Objects.requireNonNullElse(topic.name(), ""),
                topic.topicId(),
                error,
                topic.isInternal(),
                error == ErrorCode.NONE ? partitions : List.of(),
                topic.topicAuthorizedOperations());
    }

    /** Epochs start again in a topic that was created anew, so they compare only under one topic id. */
    TopicLayout notBehind(TopicLayout earlier) {
        if (id.equals(Uuid.ZERO_UUID) || !id.equals(earlier.id)) {
            return this;
        }
        List<PartitionLayout> latest = new ArrayList<>(partitions);
        for (int i = 0; i < Math.min(latest.size(), earlier.partitions.size()); i++) {
            if (earlier.partitions.get(i).leaderEpoch() > latest.get(i).leaderEpoch()) {
                latest.set(i, earlier.partitions.get(i));
            }
        }
        return new TopicLayout(name, id, error, internal, latest, authorizedOperations);
    }

    public boolean exists() {
        return error == ErrorCode.NONE;
    }

    /**
     * Whether asking again may end the error. Too few brokers to create a topic is such a one: a Kafka broker that has
     * just started says so even of topics that exist.
     */
    public boolean mayAppear() {
        return error.isRetriable() || error == ErrorCode.INVALID_REPLICATION_FACTOR;
    }

    /** Throws the topic's error, if it has one. */
    public TopicLayout checked() {
        if (!exists()) {
            throw Errors.ofTopic(error, name, null);
        }
        return this;
    }

    public List<PartitionInfo> toInfos() {
        return partitions.stream().map(partition -> partition.toInfo(name)).toList();
    }
}
