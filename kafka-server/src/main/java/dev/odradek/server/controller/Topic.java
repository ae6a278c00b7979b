package dev.odradek.server.controller;

import dev.odradek.server.zk.TopicAssignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The controller's record of a topic. */
final class Topic {
    final String name;
    final List<Partition> partitions = new ArrayList<>();

    /** While the topic is being deleted, the brokers that have yet to confirm that their replicas are gone. */
    final Set<Integer> stillHolding = new TreeSet<>();

    TopicAssignment assignment;
    int znodeVersion;
    Map<String, String> overrides = Map.of();
    boolean deleting;

    Topic(String name, TopicAssignment assignment) {
        this.name = name;
        this.assignment = assignment;
    }
}
