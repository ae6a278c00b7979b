package dev.odradek.server.metrics;

import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.List;

/** The parts of an MBean name, {@code domain:type=TYPE,name=NAME,key=value}, and a sentence that explains it. */
public record MetricName(String domain, String type, String name, String help, List<Tag> tags) {
    private static final String PARTITION = "partition";

    public record Tag(String key, String value) {}

    /** The metrics that share a domain and a type. */
    public record Group(String domain, String type) {
        public MetricName name(String name, String help) {
            return new MetricName(domain, type, name, help, List.of());
        }
    }

    public boolean isOfPartition() {
        return tags.stream().anyMatch(tag -> tag.key.equals(PARTITION));
    }

    public MetricName with(TopicPartition partition) {
        return with("topic", partition.topic()).with(PARTITION, partition.partition());
    }

    public MetricName with(String key, Object value) {
        List<Tag> more = new ArrayList<>(tags);
        more.add(new Tag(key, value.toString()));
        return new MetricName(domain, type, name, help, List.copyOf(more));
    }
}
