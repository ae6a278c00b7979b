package dev.odradek.server.api.group;

import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.GroupKeys;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.replication.TransactionCheck;
import java.util.List;
import java.util.function.Consumer;

/** The handlers of the APIs that a group's members and administrators use. */
public final class GroupHandlers {
    private GroupHandlers() {}

    /** {@code createMissingTopic} starts to create the named topic, without blocking. */
    public static List<ApiHandler<?, ?>> of(
            GroupCoordinator groups,
            ZooKeeperOffsets inZooKeeper,
            BrokerConfig config,
            MetadataCache metadata,
            TransactionCheck transactions,
            Consumer<String> createMissingTopic) {
        OffsetCheck offsets = new OffsetCheck(metadata, config.get(GroupKeys.OFFSET_METADATA_MAX_BYTES));
        return List.of(
                new FindCoordinatorHandler(metadata, createMissingTopic),
                new JoinGroupHandler(groups),
                new SyncGroupHandler(groups),
                new HeartbeatHandler(groups),
                new LeaveGroupHandler(groups),
                new OffsetCommitHandler(groups, inZooKeeper, offsets),
                new TxnOffsetCommitHandler(groups, offsets, transactions),
                new OffsetFetchHandler(groups, inZooKeeper),
                new OffsetDeleteHandler(groups, metadata),
                new ListGroupsHandler(groups),
                new DescribeGroupsHandler(groups),
                new DeleteGroupsHandler(groups));
    }
}
