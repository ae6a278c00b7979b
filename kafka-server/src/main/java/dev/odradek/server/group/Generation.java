package dev.odradek.server.group;

import dev.odradek.protocol.message.GroupMetadataValue;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.SyncGroupRequest;
import dev.odradek.protocol.message.SyncGroupResponse;
import java.util.Objects;

/** What a group's last rebalance settled, and the messages that tell of it. With no members, both names are empty. */
record Generation(int id, String protocolType, String protocol, String leaderId) {
    static final Generation NONE = new Generation(0, "", "", "");

    static Generation of(GroupMetadataValue stored) {
        return new Generation(
                stored.generation(),
                stored.protocolType(),
                Objects.requireNonNullElse(stored.protocol(), ""),
                Objects.requireNonNullElse(stored.leader(), ""));
    }

    Generation withLeader(String memberId) {
        return new Generation(id, protocolType, protocol, memberId);
    }

    boolean isLedBy(Member member) {
        return member.id().equals(leaderId);
    }

    /** Older versions of the request name no protocol. */
    boolean agreesWith(SyncGroupRequest request) {
        return Objects.requireNonNullElse(request.protocolType(), protocolType).equals(protocolType)
                && Objects.requireNonNullElse(request.protocolName(), protocol).equals(protocol);
    }

    /** Only the leader learns of the other members, since it makes the assignment. */
    JoinGroupResponse joinResponse(Member member, Roster roster) {
        JoinGroupResponse response = new JoinGroupResponse()
                .generationId(id)
                .protocolType(protocolType)
                .protocolName(protocol)
                .leader(leaderId)
                .memberId(member.id());
        if (isLedBy(member)) {
            roster.members().forEach(other -> response.members().add(other.toListed(protocol)));
        }
        return response;
    }

    /**
     * For a static member that came back to a stable group. A leader must not assign again, as nobody would hear of
     * the result; one too old to be told so is told that another member leads.
     */
    JoinGroupResponse resumeResponse(Member member, Roster roster) {
        if (isLedBy(member) && !member.canSkipAssignment()) {
            return withLeader(leaderId + "-former").joinResponse(member, roster);
        }
        return joinResponse(member, roster).skipAssignment(isLedBy(member));
    }

    SyncGroupResponse syncResponse(Member member) {
        return new SyncGroupResponse()
                .protocolType(protocolType)
                .protocolName(protocol)
                .assignment(member.assignment());
    }

    GroupMetadataValue toStored(Roster roster) {
        boolean empty = roster.members().isEmpty();
        return new GroupMetadataValue()
                .protocolType(protocolType)
                .generation(id)
                .protocol(empty ? null : protocol)
                .leader(empty ? null : leaderId)
                .members(roster.members().stream()
                        .map(member -> member.toStored(protocol))
                        .toList());
    }
}
