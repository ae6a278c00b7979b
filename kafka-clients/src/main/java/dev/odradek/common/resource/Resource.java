package dev.odradek.common.resource;

/** One topic, group or other thing that ACLs protect. */
public record Resource(ResourceType resourceType, String name) {
    public static final String CLUSTER_NAME = "kafka-cluster";
    public static final Resource CLUSTER = new Resource(ResourceType.CLUSTER, CLUSTER_NAME);

    public boolean isUnknown() {
        return resourceType.isUnknown();
    }

    @Override
    public String toString() {
        return "(resourceType=" + resourceType + ", name=" + name + ")";
    }
}
