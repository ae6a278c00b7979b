package dev.odradek.server.controller;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.AlterPartitionRequest;
import dev.odradek.protocol.message.AlterPartitionResponse;
import dev.odradek.protocol.message.LeaderAndIsrResponse;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.protocol.message.StopReplicaResponse;
import dev.odradek.server.zk.ClusterSnapshot;
import dev.odradek.server.zk.LogDirEvents;
import dev.odradek.server.zk.RegisteredBroker;
import dev.odradek.server.zk.StoredTopic;
import dev.odradek.server.zk.TopicAssignment;
import dev.odradek.server.zk.ZkWrite;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The controller's decisions, without I/O, threads or a clock. Feed it any number of events, then
 * {@link #takeEffects()}.
 *
 * <p>It assumes that its writes succeed. An answer that it gives, a refusal included, holds only once the next effects
 * are committed under the epoch check, even if they have no writes. If that commit fails or its outcome is unknown,
 * discard this object and build another from a new snapshot. A RefusedException leaves the state as it was.
 */
public final class ControllerState {
    public static final int PRODUCER_IDS_PER_BLOCK = 1000;

    private final LiveBrokers brokers = new LiveBrokers();
    private final Topics topics = new Topics();
    private final TopicPlanner planner = new TopicPlanner(brokers, topics);
    private final Outbox outbox;
    private final Elections elections;
    private final TopicLifecycle lifecycle;
    private final IsrChanges isrChanges;
    private long nextProducerId;
    private int producerIdVersion;

    /** Its first effects repair what happened while nobody was in charge, and tell every broker everything. */
    public ControllerState(ControllerSettings settings, int controllerEpoch, ClusterSnapshot snapshot) {
        outbox = new Outbox(brokers, topics, new ControlRequests(settings, controllerEpoch, brokers));
        elections = new Elections(settings, brokers, outbox);
        lifecycle = new TopicLifecycle(settings, brokers, topics, elections, outbox);
        isrChanges = new IsrChanges(brokers, topics, outbox);
        nextProducerId = snapshot.nextProducerId();
        producerIdVersion = snapshot.producerIdVersion();
        onBrokers(snapshot.brokers());
        snapshot.topics().forEach(topic -> lifecycle.adopt(topic, snapshot.states()));
    }

    /** What the events since the last call require. */
    public Effects takeEffects() {
        return outbox.take();
    }

    /** All registrations. A known id under a new epoch has died and started again. */
    public void onBrokers(List<RegisteredBroker> registered) {
        Set<Integer> changed = brokers.replaceWith(registered);
        Set<Partition> affected = new LinkedHashSet<>();
        for (int id : changed) {
            outbox.brokersChanged();
            if (brokers.isLive(id)) {
                outbox.tellEverything(id);
            }
            topics.hostedBy(id).forEach(partition -> partition.forgetFailedDisk(id));
            affected.addAll(topics.hostedBy(id));
        }
        for (Partition partition : affected) {
            elections.review(partition, changed::contains);
            outbox.listingChanged(partition);
        }
    }

    /** A topic's znodes, as read after all effects so far were committed. */
    public void onTopic(StoredTopic stored) {
        lifecycle.adopt(stored, Map.of());
    }

    /** Requests to this broker were dropped. */
    public void onRequestsLost(int brokerId) {
        outbox.tellEverything(brokerId);
    }

    public void onLogDirEvent(LogDirEvents.Notice notice) {
        Integer brokerId = notice.brokerId();
        if (brokerId != null) {
            outbox.tellEverything(brokerId);
        }
        outbox.write(new ZkWrite.RemoveLogDirEvent(notice.name()));
    }

    /** A storage error means that the replica is offline for the rest of that broker's run. */
    public void onLeaderAndIsrAnswered(int brokerId, long brokerEpoch, LeaderAndIsrResponse response) {
        if (!brokers.isLiveAt(brokerId, brokerEpoch)) {
            return;
        }
        for (LeaderAndIsrResponse.Topic answered : response.topics()) {
            Topic topic = topics.withId(answered.topicId());
            for (LeaderAndIsrResponse.Partition result : answered.partitionErrors()) {
                if (topic != null
                        && result.errorCode() == ErrorCode.KAFKA_STORAGE_ERROR
                        && result.partitionIndex() < topic.partitions.size()) {
                    onDiskFailed(topic.partitions.get(result.partitionIndex()), brokerId);
                }
            }
        }
    }

    private void onDiskFailed(Partition partition, int brokerId) {
        if (partition.hasDiskOn(brokerId)) {
            partition.noteFailedDisk(brokerId);
            elections.review(partition);
            outbox.listingChanged(partition);
        }
    }

    public void onStopReplicaAnswered(int brokerId, StopReplicaRequest request, StopReplicaResponse response) {
        if (response.errorCode() != ErrorCode.NONE) {
            return;
        }
        Set<String> failed = new HashSet<>();
        response.partitionErrors().stream()
                .filter(partition -> partition.errorCode() != ErrorCode.NONE)
                .forEach(partition -> failed.add(partition.topicName()));
        for (StopReplicaRequest.Topic stopped : request.topicStates()) {
            Topic topic = topics.named(stopped.topicName());
            if (topic != null
                    && !failed.contains(topic.name)
                    && stopped.partitionStates().get(0).deletePartition()) {
                lifecycle.onReplicasDeleted(topic, brokerId);
            }
        }
    }

    public AlterPartitionResponse alterPartition(AlterPartitionRequest request, int version) {
        return isrChanges.decide(request, version);
    }

    /**
     * Takes a stopping broker out of every leadership and ISR that can do without it. Returns the partitions that it
     * still leads and that are worth waiting for, because another replica runs and may yet catch up.
     */
    public List<TopicPartition> shutDown(int brokerId, long brokerEpoch) {
        if (!brokers.isLive(brokerId)) {
            throw new RefusedException(ErrorCode.BROKER_NOT_AVAILABLE);
        }
        brokers.requireLiveAt(brokerId, brokerEpoch);
        brokers.markStopping(brokerId);
        outbox.stopFollowing(brokerId);
        List<TopicPartition> remaining = new ArrayList<>();
        for (Partition partition : topics.hostedBy(brokerId)) {
            elections.review(partition);
            if (partition.isInService()
                    && partition.state.leader() == brokerId
                    && partition.replicas.stream().anyMatch(id -> brokers.isEligible(id) && partition.hasDiskOn(id))) {
                remaining.add(partition.id);
            }
        }
        return remaining;
    }

    /** The first of {@link #PRODUCER_IDS_PER_BLOCK} ids that are given to nobody else. */
    public long allocateProducerIds(int brokerId, long brokerEpoch) {
        brokers.requireLiveAt(brokerId, brokerEpoch);
        if (nextProducerId == ClusterSnapshot.UNREADABLE) {
            throw new RefusedException(
                    ErrorCode.UNKNOWN_SERVER_ERROR, "The record of the last producer id block is malformed.");
        }
        long first = nextProducerId;
        nextProducerId += PRODUCER_IDS_PER_BLOCK;
        outbox.write(new ZkWrite.ReserveProducerIds(brokerId, first, nextProducerId - 1, producerIdVersion++));
        return first;
    }

    /** With {@code validateOnly} nothing changes, and the assignment has no id. */
    public TopicAssignment createTopic(NewTopic wanted, boolean validateOnly) {
        TopicAssignment plan = planner.planCreation(wanted);
        return validateOnly ? plan : lifecycle.create(wanted, plan);
    }

    /** {@code replicas} holds those of the added partitions, or is empty to leave them to the controller. */
    public TopicAssignment growTopic(String name, int partitions, List<List<Integer>> replicas, boolean validateOnly) {
        Topic topic = existing(name);
        TopicAssignment plan = planner.planGrowth(topic, partitions, replicas);
        if (!validateOnly) {
            lifecycle.grow(topic, plan);
        }
        return plan;
    }

    /** Begins the deletion, which ends once every broker with a replica has answered its StopReplica. */
    public TopicAssignment deleteTopic(String name) {
        Topic topic = existing(name);
        lifecycle.delete(topic);
        return topic.assignment;
    }

    public String topicName(Uuid id) {
        Topic topic = topics.withId(id);
        if (topic == null) {
            throw new RefusedException(ErrorCode.UNKNOWN_TOPIC_ID, "No topic has the id " + id + ".");
        }
        return topic.name;
    }

    public @Nullable TopicAssignment assignmentOf(String name) {
        Topic topic = topics.named(name);
        return topic == null ? null : topic.assignment;
    }

    public List<RegisteredBroker> liveBrokers() {
        return List.copyOf(brokers.all());
    }

    private Topic existing(String name) {
        Topic topic = topics.named(name);
        if (topic == null) {
            throw new RefusedException(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, "Topic '" + name + "' does not exist.");
        }
        return topic;
    }
}
