package dev.odradek.clients.admin;

import java.util.Collection;
import java.util.Set;

/** Options for {@link Admin#removeMembersFromConsumerGroup}. */
public final class RemoveMembersFromConsumerGroupOptions
        extends AbstractOptions<RemoveMembersFromConsumerGroupOptions> {
    private final Set<MemberToRemove> members;
    private String reason = "an administrator removed it";

    /** Removes every member. */
    public RemoveMembersFromConsumerGroupOptions() {
        members = Set.of();
    }

    public RemoveMembersFromConsumerGroupOptions(Collection<MemberToRemove> members) {
        if (members.isEmpty()) {
            throw new IllegalArgumentException("Name at least one member, or use the other constructor to remove all");
        }
        this.members = Set.copyOf(members);
    }

    public void reason(String reason) {
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }

    public Set<MemberToRemove> members() {
        return members;
    }

    public boolean removeAll() {
        return members.isEmpty();
    }
}
