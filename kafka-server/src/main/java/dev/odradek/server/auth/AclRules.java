package dev.odradek.server.auth;

import static dev.odradek.common.acl.AclOperation.ALL;
import static dev.odradek.common.acl.AclOperation.ALTER;
import static dev.odradek.common.acl.AclOperation.ALTER_CONFIGS;
import static dev.odradek.common.acl.AclOperation.DELETE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static dev.odradek.common.acl.AclOperation.READ;
import static dev.odradek.common.acl.AclOperation.WRITE;
import static dev.odradek.common.acl.AclPermissionType.ALLOW;
import static dev.odradek.common.acl.AclPermissionType.DENY;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourceType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the ACLs mean for one caller who is not a super user. A set of operations is an int with their {@link #bit}s.
 *
 * @param openWithoutAcls whether a resource to which no ACL applies is open to everyone
 */
record AclRules(AclTable table, boolean openWithoutAcls, String principal, String host) {
    private static final int EVERY_OPERATION = -1;
    private static final int IMPLYING_DESCRIBE = bit(READ) | bit(WRITE) | bit(DELETE) | bit(ALTER);

    static int bit(AclOperation operation) {
        return 1 << operation.code();
    }

    int allowedOn(ResourceType type, String name) {
        boolean anyAcl = false;
        int allowed = 0;
        int denied = 0;
        for (ResourcePattern pattern : table.patternsFor(type, name)) {
            AclTable.Entries entries = table.entriesOf(pattern);
            anyAcl |= entries != null;
            allowed |= named(entries, ALLOW);
            denied |= named(entries, DENY);
        }
        return !anyAcl && openWithoutAcls ? EVERY_OPERATION : withImplied(allowed) & ~denied;
    }

    /** Only what is allowed implies more: to deny Read does not deny Describe. */
    private static int withImplied(int allowed) {
        return allowed
                | ((allowed & IMPLYING_DESCRIBE) == 0 ? 0 : bit(DESCRIBE))
                | ((allowed & bit(ALTER_CONFIGS)) == 0 ? 0 : bit(DESCRIBE_CONFIGS));
    }

    /** Whether some pattern allows the operation itself, and no denial covers the whole of that pattern. */
    boolean allowsSome(AclOperation operation, ResourceType type) {
        if (names(new ResourcePattern(type, ResourcePattern.WILDCARD_RESOURCE, PatternType.LITERAL), DENY, operation)) {
            return false;
        }
        return openWithoutAcls
                || allowsSomeAs(principal, operation, type)
                || allowsSomeAs(AclTable.EVERYONE, operation, type);
    }

    private boolean allowsSomeAs(String grantee, AclOperation operation, ResourceType type) {
        return table.patternsOf(grantee).stream()
                .anyMatch(pattern -> pattern.resourceType() == type
                        && names(pattern, ALLOW, operation)
                        && !isOverruled(pattern, operation));
    }

    /** A literal denial takes one name from a prefix, and leaves all the longer ones. */
    private boolean isOverruled(ResourcePattern allowing, AclOperation operation) {
        boolean literal = allowing.patternType() == PatternType.LITERAL;
        if (literal && allowing.name().equals(ResourcePattern.WILDCARD_RESOURCE)) {
            return false;
        }
        return table.patternsFor(allowing.resourceType(), allowing.name()).stream()
                .anyMatch(other ->
                        (literal || other.patternType() == PatternType.PREFIXED) && names(other, DENY, operation));
    }

    private boolean names(ResourcePattern pattern, AclPermissionType permission, AclOperation operation) {
        return (named(table.entriesOf(pattern), permission) & bit(operation)) != 0;
    }

    private int named(AclTable.@Nullable Entries entries, AclPermissionType permission) {
        return entries == null
                ? 0
                : named(entries.of(principal), permission) | named(entries.of(AclTable.EVERYONE), permission);
    }

    private int named(List<AccessControlEntry> entries, AclPermissionType permission) {
        int operations = 0;
        for (AccessControlEntry entry : entries) {
            if (entry.permissionType() == permission
                    && (entry.host().equals(AclTable.ANY_HOST) || entry.host().equals(host))) {
                operations |= entry.operation() == ALL ? EVERY_OPERATION : bit(entry.operation());
            }
        }
        return operations;
    }
}
