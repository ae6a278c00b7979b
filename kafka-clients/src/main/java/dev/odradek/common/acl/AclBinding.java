package dev.odradek.common.acl;

import dev.odradek.common.resource.ResourcePattern;

/** One ACL: an entry, and the resources that it applies to. */
public record AclBinding(ResourcePattern pattern, AccessControlEntry entry) {
    public AclBindingFilter toFilter() {
        return new AclBindingFilter(pattern.toFilter(), entry.toFilter());
    }

    public boolean isUnknown() {
        return pattern.isUnknown() || entry.isUnknown();
    }

    @Override
    public String toString() {
        return "(pattern=" + pattern + ", entry=" + entry + ")";
    }
}
