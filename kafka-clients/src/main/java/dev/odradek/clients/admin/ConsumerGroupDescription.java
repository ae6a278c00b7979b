package dev.odradek.clients.admin;

import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.GroupType;
import dev.odradek.common.Node;
import dev.odradek.common.acl.AclOperation;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A group with its members. One that does not exist is {@link ConsumerGroupState#DEAD}. The operations are null unless asked for. */
public record ConsumerGroupDescription(
        String groupId,
        boolean isSimpleConsumerGroup,
        Collection<MemberDescription> members,
        String partitionAssignor,
        GroupType type,
        ConsumerGroupState state,
        Node coordinator,
        @Nullable Set<AclOperation> authorizedOperations) {}
