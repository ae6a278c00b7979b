package dev.odradek.clients.admin;

import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.GroupType;
import java.util.Optional;

/** A group in a list of groups. A simple one has only offsets, from consumers that choose their own partitions. */
public record ConsumerGroupListing(
        String groupId, boolean isSimpleConsumerGroup, Optional<ConsumerGroupState> state, Optional<GroupType> type) {}
