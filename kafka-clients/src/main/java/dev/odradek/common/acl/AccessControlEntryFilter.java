package dev.odradek.common.acl;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** Selects {@link AccessControlEntry}s. Null and ANY select all; {@code *} selects only the entries that have it. */
public record AccessControlEntryFilter(
        @Nullable String principal, @Nullable String host, AclOperation operation, AclPermissionType permissionType) {
    public static final AccessControlEntryFilter ANY =
            new AccessControlEntryFilter(null, null, AclOperation.ANY, AclPermissionType.ANY);

    public boolean matches(AccessControlEntry entry) {
        return (principal == null || principal.equals(entry.principal()))
                && (host == null || host.equals(entry.host()))
                && (operation == AclOperation.ANY || operation == entry.operation())
                && (permissionType == AclPermissionType.ANY || permissionType == entry.permissionType());
    }

    public boolean matchesAtMostOne() {
        return findIndefiniteField() == null;
    }

    /** Why the filter may match several entries, or null. */
    public @Nullable String findIndefiniteField() {
        if (principal == null || host == null) {
            return principal == null ? "The principal is null" : "The host is null";
        }
        if (operation == AclOperation.ANY || operation.isUnknown()) {
            return "The operation is " + operation;
        }
        return permissionType == AclPermissionType.ANY || permissionType.isUnknown()
                ? "The permission type is " + permissionType
                : null;
    }

    public boolean isUnknown() {
        return operation.isUnknown() || permissionType.isUnknown();
    }

    @Override
    public String toString() {
        return "(principal=" + requireNonNullElse(principal, "<any>") + ", host=" + requireNonNullElse(host, "<any>")
                + ", operation=" + operation + ", permissionType=" + permissionType + ")";
    }
}
