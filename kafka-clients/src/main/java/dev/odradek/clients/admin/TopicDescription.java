package dev.odradek.clients.admin;

import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.common.Uuid;
import java.util.List;

/** A topic with its partitions, in the order of their numbers. */
public record TopicDescription(String name, boolean isInternal, List<TopicPartitionInfo> partitions, Uuid topicId) {}
