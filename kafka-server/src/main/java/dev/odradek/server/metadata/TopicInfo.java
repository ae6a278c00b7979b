package dev.odradek.server.metadata;

import dev.odradek.common.Uuid;
import java.util.SortedMap;

/** One topic as the controller last announced it. {@code id} is zero if the topic has none. */
public record TopicInfo(String name, Uuid id, SortedMap<Integer, PartitionInfo> partitions) {}
