package dev.odradek.server.api;

import dev.odradek.common.TopicPartition;
import dev.odradek.network.HostPort;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.ProduceResponse;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.PartitionInfo;
import dev.odradek.server.metadata.TopicInfo;
import org.jspecify.annotations.Nullable;

/**
 * Tells a client that came to the wrong broker where the leader is (KIP-951), so it need not back off and ask. A stale
 * hint does no harm: clients take only one with a newer leader epoch than they know.
 */
final class LeaderHints {
    private static final int FIRST_PRODUCE_VERSION = 10;
    private static final int FIRST_FETCH_VERSION = 16;

    private record Leader(
            int id, int epoch, HostPort address, @Nullable String rack) {}

    private LeaderHints() {}

    static ProduceResponse addTo(ProduceResponse response, ClusterView view, String listener, int version) {
        if (version >= FIRST_PRODUCE_VERSION) {
            for (ProduceResponse.Topic topic : response.responses()) {
                for (ProduceResponse.Partition result : topic.partitionResponses()) {
                    if (result.errorCode() == ErrorCode.NOT_LEADER_OR_FOLLOWER) {
                        add(response, result, leaderOf(topic.name(), result.index(), view, listener));
                    }
                }
            }
        }
        return response;
    }

    static FetchResponse addTo(FetchResponse response, ClusterView view, String listener, int version) {
        if (version >= FIRST_FETCH_VERSION) {
            for (FetchResponse.Topic topic : response.responses()) {
                for (FetchResponse.Partition result : topic.partitions()) {
                    boolean misdirected = result.errorCode() == ErrorCode.NOT_LEADER_OR_FOLLOWER
                            || result.errorCode() == ErrorCode.FENCED_LEADER_EPOCH;
                    TopicInfo known = misdirected ? view.topicsById().get(topic.topicId()) : null;
                    if (known != null) {
                        add(response, result, leaderOf(known.name(), result.partitionIndex(), view, listener));
                    }
                }
            }
        }
        return response;
    }

    private static @Nullable Leader leaderOf(String topic, int index, ClusterView view, String listener) {
        PartitionInfo partition = view.partition(new TopicPartition(topic, index));
        BrokerInfo leader =
                partition == null ? null : view.brokers().get(partition.state().leader());
        HostPort address = leader == null ? null : leader.addressOn(listener);
        return partition == null || leader == null || address == null
                ? null
                : new Leader(leader.id(), partition.state().leaderEpoch(), address, leader.rack());
    }

    private static void add(ProduceResponse response, ProduceResponse.Partition result, @Nullable Leader leader) {
        if (leader == null) {
            return;
        }
        result.currentLeader(
                new ProduceResponse.CurrentLeader().leaderId(leader.id).leaderEpoch(leader.epoch));
        if (response.nodeEndpoints().stream().noneMatch(node -> node.nodeId() == leader.id)) {
            response.nodeEndpoints()
                    .add(new ProduceResponse.NodeEndpoint()
                            .nodeId(leader.id)
                            .host(leader.address.host())
                            .port(leader.address.port())
                            .rack(leader.rack));
        }
    }

    private static void add(FetchResponse response, FetchResponse.Partition result, @Nullable Leader leader) {
        if (leader == null) {
            return;
        }
        result.currentLeader(
                new FetchResponse.CurrentLeader().leaderId(leader.id).leaderEpoch(leader.epoch));
        if (response.nodeEndpoints().stream().noneMatch(node -> node.nodeId() == leader.id)) {
            response.nodeEndpoints()
                    .add(new FetchResponse.NodeEndpoint()
                            .nodeId(leader.id)
                            .host(leader.address.host())
                            .port(leader.address.port())
                            .rack(leader.rack));
        }
    }
}
