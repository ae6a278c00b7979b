package dev.odradek.server.controller;

import dev.odradek.protocol.Request;
import dev.odradek.server.zk.ZkWrite;
import java.util.List;

/** What the controller has decided: first make the writes durable, in order, and only then send the requests. */
public record Effects(List<ZkWrite> writes, List<Delivery> deliveries) {
    /** A LeaderAndIsr, UpdateMetadata or StopReplica. One broker must get its requests in order. */
    public record Delivery(int brokerId, Request<?> request) {}
}
