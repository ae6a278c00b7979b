package dev.odradek.clients.admin;

import dev.odradek.common.TopicPartition;
import java.util.Set;

/** The partitions that one member reads. */
public record MemberAssignment(Set<TopicPartition> topicPartitions) {}
