package dev.odradek.common.acl;

import static java.util.Objects.requireNonNull;

/**
 * Allows or denies one operation.
 *
 * @param principal such as {@code User:alice}, or {@code User:*} for everyone
 * @param host an IP address, or {@code *} for all
 */
public record AccessControlEntry(
        String principal, String host, AclOperation operation, AclPermissionType permissionType) {
    public AccessControlEntry {
        requireNonNull(principal, "principal");
        requireNonNull(host, "host");
        if (operation == AclOperation.ANY || permissionType == AclPermissionType.ANY) {
            throw new IllegalArgumentException("ANY is for filters. An ACL allows or denies one operation, or ALL.");
        }
    }

    public AccessControlEntryFilter toFilter() {
        return new AccessControlEntryFilter(principal, host, operation, permissionType);
    }

    public boolean isUnknown() {
        return toFilter().isUnknown();
    }

    @Override
    public String toString() {
        return toFilter().toString();
    }
}
