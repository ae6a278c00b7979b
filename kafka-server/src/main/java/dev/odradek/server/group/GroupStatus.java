package dev.odradek.server.group;

import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.ConsumerProtocolSubscription;
import dev.odradek.protocol.message.DescribeGroupsResponse;
import dev.odradek.protocol.message.ListGroupsResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A group as an administrator and the expiry of offsets see it. It holds only until the group's next event. */
record GroupStatus(Group.Phase phase, String protocolType, Generation generation, Roster roster) {
    private static final String CONSUMER_PROTOCOL = "consumer";

    /** Tells the protocol of JoinGroup and SyncGroup from the one that only KRaft clusters offer. */
    private static final String GROUP_TYPE = "classic";

    boolean isEmpty() {
        return phase == Group.Phase.EMPTY;
    }

    /** Whether nobody is in it or about to join. */
    boolean isDeserted() {
        return isEmpty() && !roster.hasPromises();
    }

    boolean isOfConsumers() {
        return protocolType.equals(CONSUMER_PROTOCOL);
    }

    /** The topics that a member reads. That may be any, if the members are not consumers or one cannot be understood. */
    Predicate<String> topicsInUse() {
        if (!isEmpty() && !isOfConsumers()) {
            return topic -> true;
        }
        Set<String> topics = new HashSet<>();
        try {
            for (Member member : roster.members()) {
                member.protocolNames().forEach(name -> topics.addAll(subscription(member.metadata(name))));
            }
        } catch (MalformedMessageException e) {
            return topic -> true;
        }
        return topics::contains;
    }

    ListGroupsResponse.Group toListed(String groupId) {
        return new ListGroupsResponse.Group()
                .groupId(groupId)
                .protocolType(protocolType)
                .groupState(stateName())
                .groupType(GROUP_TYPE);
    }

    DescribeGroupsResponse.Group toDescribed(String groupId) {
        boolean stable = phase == Group.Phase.STABLE;
        DescribeGroupsResponse.Group group = new DescribeGroupsResponse.Group()
                .groupId(groupId)
                .groupState(stateName())
                .protocolType(protocolType)
                .protocolData(stable ? generation.protocol() : "");
        for (Member member : roster.members()) {
            DescribeGroupsResponse.Member described = member.toDescribed();
            if (stable) {
                described.memberMetadata(member.metadata(generation.protocol())).memberAssignment(member.assignment());
            }
            group.members().add(described);
        }
        return group;
    }

    String stateName() {
        return switch (phase) {
            case EMPTY -> "Empty";
            case GATHERING, JOINING -> "PreparingRebalance";
            case ASSIGNING, STORING -> "CompletingRebalance";
            case STABLE -> "Stable";
        };
    }

    /** Every version begins as the first does. */
    private static List<String> subscription(byte[] metadata) {
        WireReader in = Messages.reader(metadata);
        in.readInt16();
        return ConsumerProtocolSubscription.read(in, 0).topics();
    }
}
