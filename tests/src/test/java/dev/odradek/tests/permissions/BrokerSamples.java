package dev.odradek.tests.permissions;

import static dev.odradek.protocol.ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
import static dev.odradek.tests.permissions.Sample.filtered;
import static dev.odradek.tests.permissions.Sample.refused;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AllocateProducerIdsRequest;
import dev.odradek.protocol.message.AlterPartitionReassignmentsRequest;
import dev.odradek.protocol.message.AlterPartitionRequest;
import dev.odradek.protocol.message.AlterReplicaLogDirsRequest;
import dev.odradek.protocol.message.ControlledShutdownRequest;
import dev.odradek.protocol.message.DescribeLogDirsRequest;
import dev.odradek.protocol.message.ElectLeadersRequest;
import dev.odradek.protocol.message.LeaderAndIsrRequest;
import dev.odradek.protocol.message.ListPartitionReassignmentsRequest;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import java.util.List;

/** What brokers ask of each other, and what operators ask about replicas. */
final class BrokerSamples {
    private static final ErrorCode REFUSED = CLUSTER_AUTHORIZATION_FAILED;

    static final List<Sample> ALL = List.of(
            refused(REFUSED, BrokerSamples::leaderAndIsr),
            refused(REFUSED, BrokerSamples::stopReplica),
            refused(REFUSED, scene -> new UpdateMetadataRequest().controllerEpoch(scene.controllerEpoch())),
            refused(REFUSED, scene -> new ControlledShutdownRequest().brokerId(scene.brokerId())),
            refused(REFUSED, scene -> new AlterPartitionRequest().brokerId(scene.brokerId())),
            refused(REFUSED, scene -> new AllocateProducerIdsRequest().brokerEpoch(0)),
            refused(REFUSED, BrokerSamples::elect),
            refused(REFUSED, BrokerSamples::cancelMove),
            refused(REFUSED, scene -> new ListPartitionReassignmentsRequest()),
            refused(REFUSED, BrokerSamples::moveToDirectory),
            filtered(BrokerSamples::describeDirectories)
                    .named("without an error field")
                    .upTo(2),
            refused(REFUSED, BrokerSamples::describeDirectories).from(3));

    private BrokerSamples() {}

    private static LeaderAndIsrRequest leaderAndIsr(Scene scene) {
        var states = List.of(new LeaderAndIsrRequest.Partition()
                .topicName(scene.topic())
                .controllerEpoch(scene.controllerEpoch())
                .leader(-1)
                .leaderEpoch(99)
                .partitionEpoch(99)
                .replicas(List.of(0)));
        return new LeaderAndIsrRequest()
                .controllerEpoch(scene.controllerEpoch())
                .ungroupedPartitionStates(states)
                .topicStates(List.of(new LeaderAndIsrRequest.Topic()
                        .topicName(scene.topic())
                        .topicId(scene.topicId())
                        .partitionStates(states)));
    }

    private static StopReplicaRequest stopReplica(Scene scene) {
        return new StopReplicaRequest()
                .controllerEpoch(scene.controllerEpoch())
                .deletePartitions(true)
                .ungroupedPartitions(List.of(new StopReplicaRequest.PartitionV0().topicName(scene.topic())))
                .topics(List.of(
                        new StopReplicaRequest.TopicV1().name(scene.topic()).partitionIndexes(List.of(0))))
                .topicStates(List.of(new StopReplicaRequest.Topic()
                        .topicName(scene.topic())
                        .partitionStates(List.of(new StopReplicaRequest.Partition().deletePartition(true)))));
    }

    private static ElectLeadersRequest elect(Scene scene) {
        return new ElectLeadersRequest()
                .topicPartitions(List.of(
                        new ElectLeadersRequest.Topic().topic(scene.topic()).partitions(List.of(0))));
    }

    private static AlterPartitionReassignmentsRequest cancelMove(Scene scene) {
        return new AlterPartitionReassignmentsRequest()
                .topics(List.of(new AlterPartitionReassignmentsRequest.Topic()
                        .name(scene.topic())
                        .partitions(List.of(new AlterPartitionReassignmentsRequest.Partition()))));
    }

    private static AlterReplicaLogDirsRequest moveToDirectory(Scene scene) {
        var topic = new AlterReplicaLogDirsRequest.Topic().name(scene.topic()).partitions(List.of(0));
        return new AlterReplicaLogDirsRequest()
                .dirs(List.of(new AlterReplicaLogDirsRequest.Directory()
                        .path("/no-log-directory")
                        .topics(List.of(topic))));
    }

    private static DescribeLogDirsRequest describeDirectories(Scene scene) {
        return new DescribeLogDirsRequest()
                .topics(List.of(
                        new DescribeLogDirsRequest.Topic().topic(scene.topic()).partitions(List.of(0))));
    }
}
