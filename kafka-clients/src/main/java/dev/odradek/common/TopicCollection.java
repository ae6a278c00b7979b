package dev.odradek.common;

import java.util.Collection;
import java.util.List;

/** Some topics, either all by name or all by id. */
public sealed interface TopicCollection {
    static TopicIdCollection ofTopicIds(Collection<Uuid> topics) {
        return new TopicIdCollection(List.copyOf(topics));
    }

    static TopicNameCollection ofTopicNames(Collection<String> topics) {
        return new TopicNameCollection(List.copyOf(topics));
    }

    /** Topics by id. */
    record TopicIdCollection(Collection<Uuid> topicIds) implements TopicCollection {}

    /** Topics by name. */
    record TopicNameCollection(Collection<String> topicNames) implements TopicCollection {}
}
