package dev.odradek.server.metadata;

import static java.util.stream.Collectors.groupingBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.network.HostPort;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Derives the next view from an UpdateMetadata, which lists all live brokers but only the changed partitions. */
final class ViewUpdate {
    private final Map<String, TopicInfo> topics;
    private final Map<Uuid, TopicInfo> topicsById;

    private ViewUpdate(ClusterView base) {
        topics = new HashMap<>(base.topics());
        topicsById = new HashMap<>(base.topicsById());
    }

    static ClusterView apply(ClusterView view, UpdateMetadataRequest request) {
        ViewUpdate update = new ViewUpdate(request.type() == MetadataCache.FULL_UPDATE ? ClusterView.EMPTY : view);
        request.topicStates()
                .forEach(topic -> update.merge(topic.topicName(), topic.topicId(), topic.partitionStates()));
        request.ungroupedPartitionStates().stream()
                .collect(groupingBy(UpdateMetadataRequest.Partition::topicName))
                .forEach((name, partitions) -> update.merge(name, Uuid.ZERO_UUID, partitions));
        Map<Integer, BrokerInfo> brokers = new TreeMap<>();
        request.liveBrokers().forEach(broker -> brokers.put(broker.id(), broker(broker)));
        return new ClusterView(
                request.controllerId(),
                Collections.unmodifiableMap(brokers),
                Collections.unmodifiableMap(update.topics),
                Collections.unmodifiableMap(update.topicsById));
    }

    /** The partitions that are gone, or that now belong to another topic of the same name. */
    static Set<TopicPartition> deletedBy(UpdateMetadataRequest request, ClusterView before, ClusterView after) {
        Set<String> touched = new HashSet<>(
                request.type() == MetadataCache.FULL_UPDATE ? before.topics().keySet() : Set.of());
        request.topicStates().forEach(topic -> touched.add(topic.topicName()));
        request.ungroupedPartitionStates().forEach(partition -> touched.add(partition.topicName()));
        Set<TopicPartition> deleted = new HashSet<>();
        for (String name : touched) {
            TopicInfo was = before.topics().get(name);
            TopicInfo is = after.topics().get(name);
            if (was != null) {
                was.partitions().keySet().stream()
                        .filter(index -> is == null
                                || !continues(was, is.id())
                                || !is.partitions().containsKey(index))
                        .forEach(index -> deleted.add(new TopicPartition(name, index)));
            }
        }
        return deleted;
    }

    /** Under another id it is a new topic of the same name. */
    private static boolean continues(TopicInfo known, Uuid id) {
        return known.id().equals(id) || known.id().equals(Uuid.ZERO_UUID);
    }

    private void merge(String name, Uuid announcedId, List<UpdateMetadataRequest.Partition> changes) {
        SortedMap<Integer, PartitionInfo> partitions = new TreeMap<>();
        Uuid id = announcedId;
        TopicInfo known = topics.remove(name);
        if (known != null) {
            topicsById.remove(known.id());
            id = announcedId.equals(Uuid.ZERO_UUID) ? known.id() : announcedId;
            if (continues(known, id)) {
                partitions.putAll(known.partitions());
            }
        }
        for (UpdateMetadataRequest.Partition change : changes) {
            int index = change.partitionIndex();
            if (change.leader() == LeaderAndIsr.DELETING) {
                partitions.remove(index);
            } else {
                LeaderAndIsr state =
                        new LeaderAndIsr(change.leader(), change.leaderEpoch(), change.isr(), change.zkVersion());
                partitions.put(
                        index,
                        new PartitionInfo(
                                index, state, List.copyOf(change.replicas()), List.copyOf(change.offlineReplicas())));
            }
        }
        if (!partitions.isEmpty()) {
            TopicInfo topic = new TopicInfo(name, id, Collections.unmodifiableSortedMap(partitions));
            topics.put(name, topic);
            if (!id.equals(Uuid.ZERO_UUID)) {
                topicsById.put(id, topic);
            }
        }
    }

    private static BrokerInfo broker(UpdateMetadataRequest.Broker broker) {
        List<Endpoint> endpoints = broker.endpoints().isEmpty()
                ? List.of(endpoint("", broker.v0Host(), broker.v0Port(), 0))
                : broker.endpoints().stream()
                        .map(it -> endpoint(it.listener(), it.host(), it.port(), it.securityProtocol()))
                        .toList();
        String rack = broker.rack();
        return new BrokerInfo(broker.id(), endpoints, rack == null || rack.isEmpty() ? null : rack);
    }

    /** Before listeners had names, each went by its protocol. */
    private static Endpoint endpoint(String listener, String host, int port, int securityProtocol) {
        String protocol = Endpoint.SECURITY_PROTOCOLS.get(securityProtocol);
        return new Endpoint(listener.isEmpty() ? protocol : listener, new HostPort(host, port), protocol);
    }
}
