package dev.odradek.common.errors;

import org.jspecify.annotations.Nullable;

/** The client is not allowed to use the group. */
public class GroupAuthorizationException extends AuthorizationException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String groupId;

    public GroupAuthorizationException(String message, @Nullable String groupId) {
        super(message);
        this.groupId = groupId;
    }

    public GroupAuthorizationException(String message) {
        this(message, null);
    }

    public static GroupAuthorizationException forGroupId(String groupId) {
        return new GroupAuthorizationException("Group '" + groupId + "': the ACLs do not allow this", groupId);
    }

    /** Null if it is not known. */
    public @Nullable String groupId() {
        return groupId;
    }
}
