package dev.odradek.protocol;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AccessControlEntryFilter;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourcePatternFilter;
import dev.odradek.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** ACLs and their filters, from the fields that several messages have for them. A code that is not known is UNKNOWN. */
public final class AclFields {
    private AclFields() {}

    /** Throws IllegalArgumentException for a code that only a filter may have. */
    public static ResourcePattern pattern(int resourceType, String name, int patternType) {
        return new ResourcePattern(
                ResourceType.fromCode((byte) resourceType), name, PatternType.fromCode((byte) patternType));
    }

    /** Throws IllegalArgumentException for a code that only a filter may have. */
    public static AccessControlEntry entry(String principal, String host, int operation, int permissionType) {
        return new AccessControlEntry(
                principal, host, AclOperation.fromCode((byte) operation), AclPermissionType.fromCode((byte)
                        permissionType));
    }

    public static ResourcePatternFilter patternFilter(int resourceType, @Nullable String name, int patternType) {
        return new ResourcePatternFilter(
                ResourceType.fromCode((byte) resourceType), name, PatternType.fromCode((byte) patternType));
    }

    public static AccessControlEntryFilter entryFilter(
            @Nullable String principal, @Nullable String host, int operation, int permissionType) {
        return new AccessControlEntryFilter(
                principal, host, AclOperation.fromCode((byte) operation), AclPermissionType.fromCode((byte)
                        permissionType));
    }
}
