package dev.odradek.server.auth;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * One connection's answers. It remembers them for the resources that it was last asked about, so a repeated question
 * allocates nothing. Threads share the slots without a lock: a verdict is immutable, and a lost one is worked out again.
 */
final class AclAccess implements Access {
    /** A power of two. */
    private static final int SLOTS = 128;

    /** A resource may be in any of this many neighbouring slots, so that a few busy ones do not evict each other. */
    private static final int WAYS = 4;

    /** No topic's name is longer. It bounds what a connection can make the broker hold. */
    private static final int MAX_REMEMBERED_NAME = 255;

    private record Verdict(long tableVersion, ResourceType type, String name, int allowed) {}

    private final AclRules rules;
    private final DenialLog denials;
    private final @Nullable Verdict[] verdicts = new Verdict[SLOTS];

    AclAccess(AclRules rules, DenialLog denials) {
        this.rules = rules;
        this.denials = denials;
    }

    @Override
    public boolean allows(AclOperation operation, ResourceType type, String name) {
        return (allowedOn(type, name) & AclRules.bit(operation)) != 0;
    }

    private int allowedOn(ResourceType type, String name) {
        long version = rules.table().version();
        // Names that differ in their last character have neighbouring hash codes; the product scatters them.
        int first = ((name.hashCode() + type.code()) * 0x9E3779B9) >>> 16;
        int slotToFill = first;
        for (int slot = first; slot < first + WAYS; slot++) {
            Verdict known = verdicts[slot % SLOTS];
            if (known == null || known.tableVersion != version) {
                slotToFill = slot;
                break;
            }
            if (known.type == type && known.name.equals(name)) {
                return known.allowed;
            }
        }
        int allowed = rules.allowedOn(type, name);
        if (name.length() <= MAX_REMEMBERED_NAME) {
            verdicts[slotToFill % SLOTS] = new Verdict(version, type, name, allowed);
        }
        return allowed;
    }

    @Override
    public boolean allowsSome(AclOperation operation, ResourceType type) {
        return rules.allowsSome(operation, type);
    }

    @Override
    public void logDenial(AclOperation operation, ResourceType type, String name) {
        denials.add(rules.principal(), rules.host(), operation, type, name);
    }
}
