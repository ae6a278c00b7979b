package dev.odradek.server.controller;

import static dev.odradek.server.metadata.LeaderAndIsr.DELETING;

import dev.odradek.network.HostPort;
import dev.odradek.protocol.message.LeaderAndIsrRequest;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.metadata.LeaderAndIsr;
import dev.odradek.server.zk.RegisteredBroker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Spells the controller's state as the three requests that brokers take from it. */
final class ControlRequests {
    private final ControllerSettings settings;
    private final int epoch;
    private final LiveBrokers brokers;

    ControlRequests(ControllerSettings settings, int epoch, LiveBrokers brokers) {
        this.settings = settings;
        this.epoch = epoch;
        this.brokers = brokers;
    }

    LeaderAndIsrRequest leaderAndIsr(RegisteredBroker to, List<Partition> partitions, Set<Partition> born) {
        return new LeaderAndIsrRequest()
                .controllerId(settings.brokerId())
                .controllerEpoch(epoch)
                .brokerEpoch(to.epoch())
                // A stopping broker that fetched would be proposed for every ISR that it has just left.
                .liveLeaders(brokers.isEligible(to.id()) ? leadersOf(partitions) : List.of())
                .topicStates(byTopic(
                        partitions,
                        partition -> role(partition, to.id())
                                .isNew(born.contains(partition) || isYetToJoin(to.id(), partition)),
                        (topic, states) -> new LeaderAndIsrRequest.Topic()
                                .topicName(topic.name)
                                .topicId(topic.id)
                                .partitionStates(states)));
    }

    private List<LeaderAndIsrRequest.LiveLeader> leadersOf(List<Partition> partitions) {
        List<LeaderAndIsrRequest.LiveLeader> leaders = new ArrayList<>();
        partitions.stream()
                .map(partition -> partition.state.leader())
                .distinct()
                .forEach(id -> {
                    RegisteredBroker leader = brokers.get(id);
                    HostPort address = leader == null ? null : leader.info().addressOn(settings.interBrokerListener());
                    if (address != null) {
                        leaders.add(new LeaderAndIsrRequest.LiveLeader()
                                .brokerId(id)
                                .hostName(address.host())
                                .port(address.port()));
                    }
                });
        return leaders;
    }

    /** Nothing depends on such a replica's log, so a broker with a failed directory may start it in another. */
    private static boolean isYetToJoin(int brokerId, Partition partition) {
        return partition.placement.adding().contains(brokerId)
                && !partition.state.isr().contains(brokerId);
    }

    private LeaderAndIsrRequest.Partition role(Partition partition, int brokerId) {
        return new LeaderAndIsrRequest.Partition()
                .partitionIndex(partition.id.partition())
                .controllerEpoch(epoch)
                .leader(partition.state.leader())
                .leaderEpoch(partition.state.leaderEpoch())
                .isr(partition.state.isr())
                .eligible(partition.eligible.replicas())
                .partitionEpoch(partition.state.partitionEpoch())
                .replicas(partition.replicasToldTo(brokerId))
                .addingReplicas(partition.placement.adding())
                .removingReplicas(partition.placement.removing());
    }

    /** The part of an UpdateMetadata that is the same for every broker. */
    List<UpdateMetadataRequest.Topic> listing(Collection<Partition> partitions) {
        return byTopic(
                partitions,
                this::listed,
                (topic, states) -> new UpdateMetadataRequest.Topic()
                        .topicName(topic.name)
                        .topicId(topic.id)
                        .partitionStates(states));
    }

    private UpdateMetadataRequest.Partition listed(Partition partition) {
        LeaderAndIsr state = partition.state;
        return new UpdateMetadataRequest.Partition()
                .partitionIndex(partition.id.partition())
                .controllerEpoch(epoch)
                .leader(partition.topic.deleting ? DELETING : state.leader())
                .leaderEpoch(partition.topic.deleting ? DELETING : state.leaderEpoch())
                .isr(state.isr())
                .zkVersion(state.partitionEpoch())
                .replicas(partition.replicas())
                .offlineReplicas(partition.replicas().stream()
                        .filter(id -> !brokers.isLive(id) || !partition.hasDiskOn(id))
                        .toList());
    }

    UpdateMetadataRequest updateMetadata(RegisteredBroker to, List<UpdateMetadataRequest.Topic> listing) {
        return new UpdateMetadataRequest()
                .controllerId(settings.brokerId())
                .controllerEpoch(epoch)
                .brokerEpoch(to.epoch())
                .topicStates(listing)
                .liveBrokers(brokers.all().stream()
                        .map(broker -> new UpdateMetadataRequest.Broker()
                                .id(broker.id())
                                .rack(broker.info().rack())
                                .endpoints(broker.info().endpoints().stream()
                                        .map(ControlRequests::listed)
                                        .toList()))
                        .toList());
    }

    private static UpdateMetadataRequest.Endpoint listed(Endpoint endpoint) {
        return new UpdateMetadataRequest.Endpoint()
                .listener(endpoint.listener())
                .host(endpoint.address().host())
                .port(endpoint.address().port())
                .securityProtocol(Endpoint.SECURITY_PROTOCOLS.indexOf(endpoint.securityProtocol()));
    }

    /** Deletes the replicas that have moved away or whose topic is being deleted, and only stops the others. */
    StopReplicaRequest stopReplica(RegisteredBroker to, List<Partition> partitions) {
        return new StopReplicaRequest()
                .controllerId(settings.brokerId())
                .controllerEpoch(epoch)
                .brokerEpoch(to.epoch())
                .topicStates(byTopic(
                        partitions,
                        partition -> new StopReplicaRequest.Partition()
                                .partitionIndex(partition.id.partition())
                                .leaderEpoch(partition.topic.deleting ? DELETING : partition.state.leaderEpoch())
                                .deletePartition(partition.topic.deleting
                                        || !partition.replicas().contains(to.id())),
                        (topic, states) -> new StopReplicaRequest.Topic()
                                .topicName(topic.name)
                                .partitionStates(states)));
    }

    static <P, T> List<T> byTopic(
            Collection<Partition> partitions, Function<Partition, P> toEntry, BiFunction<Topic, List<P>, T> toGroup) {
        Map<Topic, List<P>> entries = new LinkedHashMap<>();
        for (Partition partition : partitions) {
            entries.computeIfAbsent(partition.topic, topic -> new ArrayList<>()).add(toEntry.apply(partition));
        }
        List<T> groups = new ArrayList<>();
        entries.forEach((topic, group) -> groups.add(toGroup.apply(topic, group)));
        return groups;
    }
}
