package dev.odradek.clients.admin;

import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.GroupType;
import dev.odradek.common.Node;
import java.util.Collection;

/** A group with its members. One that does not exist is {@link ConsumerGroupState#DEAD}. */
public record ConsumerGroupDescription(
        String groupId,
        boolean isSimpleConsumerGroup,
        Collection<MemberDescription> members,
        String partitionAssignor,
        GroupType type,
        ConsumerGroupState state,
        Node coordinator) {}
