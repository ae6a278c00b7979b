package dev.odradek.server.api.cluster;

import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.controller.TopicCreator;
import dev.odradek.server.metadata.MetadataCache;
import java.util.List;

/** The handlers that show the cluster, change its topics and speak for the controller. */
public final class ControlHandlers {
    private ControlHandlers() {}

    public static List<ApiHandler<?, ?>> of(
            BrokerConfig config,
            String clusterId,
            MetadataCache metadata,
            Controller controller,
            TopicCreator topicCreator) {
        return List.of(
                new MetadataHandler(
                        clusterId, metadata, topicCreator, config.get(BrokerKeys.AUTO_CREATE_TOPICS_ENABLE)),
                new DescribeClusterHandler(clusterId, metadata),
                new CreateTopicsHandler(config, controller),
                new CreatePartitionsHandler(controller),
                new DeleteTopicsHandler(controller, metadata),
                new AlterPartitionReassignmentsHandler(controller),
                new ListPartitionReassignmentsHandler(controller),
                new ElectLeadersHandler(controller),
                new AlterPartitionHandler(controller),
                new ControlledShutdownHandler(controller),
                new AllocateProducerIdsHandler(controller));
    }
}
