package dev.odradek.server.simulation;

import java.util.List;

/** What the models of one history share. A host's index is its broker's id. */
record Cluster(World world, ZooKeeperModel zooKeeper, List<Host> hosts, Checker checker, int minIsr) {}
