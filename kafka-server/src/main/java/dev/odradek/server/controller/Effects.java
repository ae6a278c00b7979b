package dev.odradek.server.controller;

import dev.odradek.protocol.Request;
import dev.odradek.server.zk.ZkWrite;
import java.util.List;

/**
 * What the controller has decided: first make the writes durable, in order, and only then send the requests.
 *
 * @param elections how many of the writes give a partition another leader, the unclean ones included
 */
public record Effects(List<ZkWrite> writes, List<Delivery> deliveries, int elections, int uncleanElections) {
    /** A LeaderAndIsr, UpdateMetadata or StopReplica. One broker must get its requests in order. */
    public record Delivery(int brokerId, Request<?> request) {}
}
