package dev.odradek.common.resource;

import static java.util.Objects.requireNonNull;

/** The resources that an ACL applies to. */
public record ResourcePattern(ResourceType resourceType, String name, PatternType patternType) {
    /** As a literal name, stands for every resource of the type. */
    public static final String WILDCARD_RESOURCE = "*";

    public ResourcePattern {
        requireNonNull(name, "name");
        if (resourceType == ResourceType.ANY || patternType == PatternType.ANY || patternType == PatternType.MATCH) {
            throw new IllegalArgumentException(
                    "ANY and MATCH are for filters. An ACL has one resource type, and is LITERAL or PREFIXED.");
        }
    }

    public ResourcePatternFilter toFilter() {
        return new ResourcePatternFilter(resourceType, name, patternType);
    }

    public boolean isUnknown() {
        return toFilter().isUnknown();
    }

    @Override
    public String toString() {
        return toFilter().toString();
    }
}
